#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"
#include "gpulint/Analysis/Cuda/Redeclarations.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {
namespace {

class SpaceOverload : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (const RedeclarationPair &pair : findRedeclarationPairs(context)) {
      if (!pair.areOverloads())
        continue;
      if (pair.error)
        context.markHandled(*pair.error);
      context
          .reportFinding(pair.later->getLocation(),
                         fmt::format("the overloads of '{}' differ only in their execution space",
                                     pair.later->getNameAsString()))
          .markRejectedBy(pair.error ? gpuCompilers : onlyNvcc)
          .addNote(pair.earlier->getLocation(),
                   fmt::format("the {} overload is here",
                               getQualifierSpelling(getDeclaredExecutionSpace(*pair.earlier))))
          .setAdvice("write one __host__ __device__ function that tests __CUDA_ARCH__ and "
                     "__HIP_DEVICE_COMPILE__");
    }
  }
};

const RegisterCheck<SpaceOverload> spaceOverloadEntry({
    .name = "space-overload",
    .summary = "Two functions differ only in `__host__` and `__device__`.",
    .rationale =
        "Clang treats the execution space as part of a function's signature. nvcc does not, and "
        "reports a redefinition.",
    .toolchains = "nvcc rejects it. hipcc and clang accept a `__host__` and a `__device__` "
                  "overload, but neither together with a `__host__ __device__` overload.",
    .fix = "None: the bodies have to be merged.",
    .badExample = R"(__host__ int side() { return 0; }
__device__ int side() { return 1; }
)",
    .goodExample = R"(__host__ __device__ int side() {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return 1;
#else
  return 0;
#endif
}
)",
});

} // namespace
} // namespace gpulint
