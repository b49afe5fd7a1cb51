#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

class KernelCall : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    reportDiagnostics(context, diag::err_global_call_not_config,
                      "a kernel is called without '<<<...>>>'",
                      "launch it, or make it a __device__ function");
    // If Clang rejected a declaration, its `__global__` attribute may have been dropped.
    if (llvm::all_of(context.parsed.diagnostics, [](const ParseDiagnostic &other) {
          return other.isHandled() || other.id == diag::err_kern_call_not_global_function;
        }))
      reportDiagnostics(context, diag::err_kern_call_not_global_function,
                        "only a kernel can be launched",
                        "declare the function __global__, or call it without '<<<...>>>'");
    // Without a compile command, the real build probably passes the flag and gpulint does not.
    if (context.unit.hasCommand && context.pass.dialect == Dialect::Cuda)
      reportDiagnostics(context, diag::err_cuda_device_kernel_launch_require_rdc,
                        "a launch from device code needs relocatable device code",
                        "compile with nvcc's -rdc=true or Clang's -fgpu-rdc");
  }

private:
  static void reportDiagnostics(CheckContext &context, unsigned diagnosticId, const char *message,
                                const char *advice) {
    for (ParseDiagnostic *error : context.getDiagnostics({diagnosticId}))
      if (context.parsed.isProjectCode(error->location)) {
        context.markHandled(*error);
        // nvcc accepts a kernel call inside `decltype`.
        bool isAllowed = diagnosticId == diag::err_global_call_not_config &&
                         !isInEvaluatedRecoveryExpr(context, error->location);
        context.reportFinding(error->location, message)
            .markRejectedBy(isAllowed ? clangFamily : gpuCompilers)
            .setAdvice(advice);
      }
  }
};

const RegisterCheck<KernelCall> kernelCallEntry({
    .name = "kernel-call",
    .summary = "A kernel is called like a function, or a function is launched like a kernel.",
    .rationale =
        "A `__global__` function runs only through a launch, and nothing else can be launched. "
        "A launch from device code also needs relocatable device code, which is checked when "
        "the file has a compile command.",
    .toolchains = "All reject it, except that nvcc allows such a call within `decltype`.",
    .fix = "None.",
    .badExample = R"(__global__ void clear(int* cell) { *cell = 0; }
void reset(int* cell) { clear(cell); }
)",
    .goodExample = R"(__global__ void clear(int* cell) { *cell = 0; }
void reset(int* cell) { clear<<<1, 1>>>(cell); }
)",
});

} // namespace
} // namespace gpulint
