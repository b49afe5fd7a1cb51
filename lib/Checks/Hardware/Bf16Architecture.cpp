#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

bool isBfloat16(QualType type) {
  type = type.getNonReferenceType();
  const CXXRecordDecl *record =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  return llvm::is_contained({"__nv_bfloat16", "__nv_bfloat162"}, getIdentifierName(record));
}

/// Whether `function` requires sm_80 in CUDA 12.1, whose <cuda_bf16.h> declares only a few
/// conversions for all architectures.
bool requiresSm80InOldCuda(const CheckContext &context, const FunctionDecl &function) {
  if (function.isCXXClassMember() || function.getPrimaryTemplate() ||
      !context.parsed.isSdkCode(function.getLocation()) ||
      !function.getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      llvm::is_contained({"__bfloat162float", "__double2bfloat16", "__float2bfloat16",
                          "__float2bfloat162_rn", "__float2bfloat16_rd", "__float2bfloat16_rn",
                          "__float2bfloat16_ru", "__float2bfloat16_rz", "__floats2bfloat162_rn",
                          "__high2float", "__low2float"},
                         getIdentifierName(&function)))
    return false;
  // Without the operators, scalar arithmetic still compiles through the conversion to float.
  if (function.isOverloadedOperator())
    return false;
  return isBfloat16(function.getReturnType()) ||
         llvm::any_of(function.parameters(), [](const ParmVarDecl *parameter) {
           return isBfloat16(parameter->getType());
         });
}

bool isGuardedByCudaVersion(const CheckContext &context, SourceLocation location) {
  auto [file, offset] = context.parsed.getPathAndOffset(location);
  for (const PreprocessorScan::Condition *condition :
       context.scan.getEnclosingConditions(file, offset))
    for (StringRef name : condition->names)
      if (name == "CUDART_VERSION" || name == "CUDA_VERSION" || name.starts_with("__CUDACC_VER_"))
        return true;
  return false;
}

class Bf16Architecture : public Check {
public:
  void run(CheckContext &context) override {
    constexpr unsigned minBfloat16Capability = 80;
    unsigned capability = context.pass.getComputeCapability();
    if (!context.isDevicePass() || context.pass.isDefaultArchitecture || capability == 0 ||
        capability >= minBfloat16Capability)
      return;
    for (const CallGraphNode *function : context.callGraph.getFunctions()) {
      if (!function->isProjectCode || !runsOnDevice(*function))
        continue;
      for (const CallEdge &edge : function->edges)
        if (edge.evaluation == EvaluationContext::Runtime &&
            requiresSm80InOldCuda(context, *edge.callee->decl) &&
            !isGuardedByCudaVersion(context, edge.range.getBegin()))
          context
              .reportFinding(
                  edge.range,
                  fmt::format("before CUDA 12.2, '{}' for bfloat16 exists only from sm_80 on",
                              edge.callee->decl->getNameAsString()))
              .markAtRiskOn(cudaCompilers)
              .addCallChain(*function)
              .setAdvice(
                  "below sm_80, compute in float with __bfloat162float and __float2bfloat16");
    }
  }
};

const RegisterCheck<Bf16Architecture> bf16ArchitectureEntry({
    .name = "bf16-architecture",
    .summary = "Code built below sm_80 calls a bfloat16 function that older CUDA lacks there.",
    .rationale =
        "Before CUDA 12.2, `<cuda_bf16.h>` declares little more than the conversions to and from "
        "`float` for architectures below sm_80. The check runs only if the flags name such an "
        "architecture. A call under a test of the CUDA version is not reported, and operators are "
        "not checked.",
    .toolchains = "A warning, since current toolkits accept the call.",
    .fix = "None.",
    .badExample = R"(#ifndef __HIP__
#include <cuda_bf16.h>
__global__ void first(const __nv_bfloat162* x, float* y) {
  *y = __bfloat162float(__low2bfloat16(*x));
}
#endif
)",
    .goodExample = R"(#ifndef __HIP__
#include <cuda_bf16.h>
__global__ void first(const __nv_bfloat162* x, float* y) { *y = __low2float(*x); }
#endif
)",
    .exampleFlags = "-arch=sm_75",
});

} // namespace
} // namespace gpulint
