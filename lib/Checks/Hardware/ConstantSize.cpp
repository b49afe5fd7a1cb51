#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

class ConstantSize : public Check {
public:
  void run(CheckContext &context) override {
    constexpr std::int64_t maxByteCount = 64 << 10;
    if (!context.isDevicePass() || context.pass.dialect != Dialect::Cuda)
      return;
    std::int64_t byteCount = 0;
    for (const auto &[function, variable, evaluation] : context.callGraph.getVariables()) {
      if (function || getMemorySpace(*variable) != "__constant__" ||
          !isEmittedVariable(*variable) || variable->getType()->isIncompleteType())
        continue;
      byteCount += context.ast.getTypeSizeInChars(variable->getType()).getQuantity();
      if (byteCount <= maxByteCount)
        continue;
      context
          .reportFinding(
              variable->getLocation(),
              fmt::format("'{}' brings the unit's constant memory to {} bytes, and the limit is {}",
                          getDisplayName(*variable), byteCount, maxByteCount))
          .markRejectedBy(cudaCompilers)
          .setAdvice("declare the largest variables __device__");
      return;
    }
  }
};

const RegisterCheck<ConstantSize> constantSizeEntry({
    .name = "constant-size",
    .summary = "The `__constant__` variables of a translation unit exceed 64 KB.",
    .rationale =
        "NVIDIA GPUs have 64 KB of constant memory for a module's variables. A variable is "
        "counted if it is used or has external linkage. The variables of units that are "
        "linked with `-rdc` are not added together.",
    .toolchains = "ptxas rejects it for nvcc and Clang. HIP has no such limit.",
    .fix = "None.",
    .badExample = R"(__constant__ float table[20000];
__global__ void look_up(float* x, int i) { *x = table[i]; }
)",
    .goodExample = R"(__device__ float table[20000];
__global__ void look_up(float* x, int i) { *x = table[i]; }
)",
});

} // namespace
} // namespace gpulint
