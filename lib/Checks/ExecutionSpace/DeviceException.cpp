#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

class DeviceException : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    for (const auto &occurrence : context.callGraph.getOccurrences<CXXThrowExpr>())
      reportKeyword(context, *occurrence.function, occurrence.evaluation,
                    occurrence.node->getThrowLoc(), "throw");
    for (const auto &occurrence : context.callGraph.getOccurrences<CXXTryStmt>())
      reportKeyword(context, *occurrence.function, occurrence.evaluation,
                    occurrence.node->getTryLoc(), "try");
  }

private:
  static void reportKeyword(CheckContext &context, const CallGraphNode &function,
                            EvaluationContext evaluation, SourceLocation keyword,
                            llvm::StringRef spelling) {
    // A library function that throws is reported at its call, by std-call.
    if (!function.isProjectCode)
      return;
    context.reportFinding(keyword, fmt::format("device code cannot use '{}'", spelling))
        .markRejectedBy(getDiagnosingToolchains(function, evaluation))
        .addCallChain(function)
        .setAdvice(function.isDeviceOnlyContext()
                       ? "report the failure through a result or a flag"
                       : "exclude it from the device pass by testing __CUDA_ARCH__ "
                         "and __HIP_DEVICE_COMPILE__");
  }
};

const RegisterCheck<DeviceException> deviceExceptionEntry({
    .name = "device-exception",
    .summary = "Device code uses `throw` or `try`.",
    .rationale =
        "GPUs have no exception handling. A `__host__ __device__` function may throw only in "
        "code that the device pass does not compile.",
    .toolchains = "All reject it in a kernel, in a `__device__` function and in their callees. "
                  "nvcc also rejects it in a `__host__ __device__` function that only the host "
                  "uses; hipcc and clang also reject it in a kernel template that nothing "
                  "instantiates.",
    .fix = "None: the failure has to be reported another way.",
    .badExample = R"(__global__ void root(float* x) {
  if (*x < 0) throw 1;
  *x = sqrtf(*x);
}
)",
    .goodExample = R"(__global__ void root(float* x, int* failed) {
  if (*x < 0) *failed = 1;
  else *x = sqrtf(*x);
}
)",
});

} // namespace
} // namespace gpulint
