#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Liveness.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Toolchain/PtxInstructions.h"

#include <clang/Basic/Builtins.h>

using namespace clang;

namespace gpulint {
namespace {

class ArchitectureFeature : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass() ||
        !llvm::is_contained(context.unit.architectures, context.pass.architecture))
      return;
    if (context.pass.dialect == Dialect::Cuda)
      checkPtxInstructions(context);
    else
      checkAmdBuiltins(context);
  }

private:
  static void checkPtxInstructions(CheckContext &context) {
    for (const auto &occurrence : context.callGraph.getOccurrences<GCCAsmStmt>()) {
      const CallGraphNode &function = *occurrence.function;
      if (!function.isProjectCode || !function.isReachableFromKernel)
        continue;
      auto instruction =
          findUnsupportedInstruction(occurrence.node->getAsmString(), context.pass.architecture);
      if (instruction && isLiveInKernel(context, occurrence))
        context
            .reportFinding(occurrence.node->getAsmLoc(),
                           fmt::format("PTX instruction '{}' requires {}", instruction->opcode,
                                       instruction->requirement))
            .markRejectedBy(cudaCompilers)
            .addCallChain(function)
            .setAdvice(fmt::format(
                "guard it with a test of __CUDA_ARCH__ or __CUDA_ARCH_SPECIFIC__ that excludes {}",
                context.pass.architecture));
    }
  }

  /// Clang checks a builtin's target features during code generation, before it optimizes.
  static void checkAmdBuiltins(CheckContext &context) {
    for (const CallGraphNode *function : context.callGraph.getFunctions()) {
      if (!function->isEmitted || !function->isProjectCode)
        continue;
      for (const CallEdge &edge : function->edges) {
        const StringRef name = getIdentifierName(edge.callee->decl);
        const unsigned builtin =
            name.starts_with("__builtin_amdgcn_") ? edge.callee->decl->getBuiltinID() : 0;
        if (builtin == 0)
          continue;
        const StringRef requiredFeatures = context.ast.BuiltinInfo.getRequiredFeatures(builtin);
        llvm::StringMap<bool> features;
        context.ast.getFunctionFeatureMap(features, function->decl);
        if (!Builtin::evaluateRequiredTargetFeatures(requiredFeatures, features) &&
            isInLiveChain(context, edge))
          context
              .reportFinding(edge.range, fmt::format("'{}' requires target feature '{}'", name,
                                                     requiredFeatures))
              .markRejectedBy(onlyHipcc)
              .addCallChain(*function)
              .setAdvice(fmt::format("guard it with a test of the architecture that excludes {}",
                                     context.pass.architecture));
      }
    }
  }
};

const RegisterCheck<ArchitectureFeature> architectureFeatureEntry({
    .name = "architecture-feature",
    .summary = "Device code uses an instruction that one of its architectures lacks.",
    .rationale =
        "The check covers the `__builtin_amdgcn_*` builtins, and inline PTX instructions that "
        "were introduced after sm_75, such as `cp.async`, `mbarrier` and `wgmma`. It runs "
        "only for architectures that the flags name. `-arch=sm_90a` also compiles for sm_90. "
        "Code that a constant condition disables is not reported.",
    .toolchains =
        "hipcc rejects the builtin during code generation. ptxas rejects the instruction for "
        "nvcc and Clang.",
    .fix = "None: the other architectures need a separate implementation.",
    .badExample = R"(#ifndef __HIP__
__global__ void wait_for_copies() { asm volatile("cp.async.wait_all;"); }
#endif
)",
    .goodExample = R"(#ifndef __HIP__
__global__ void wait_for_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;");
#endif
}
#endif
)",
    .exampleFlags = "-arch=sm_75",
});

} // namespace
} // namespace gpulint
