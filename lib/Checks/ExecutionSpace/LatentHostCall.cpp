#include "ExecutionSpace/HostUseFindings.h"
#include "FixIts/Annotate.h"
#include "FixIts/StdRewrites.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostUses.h"
#include "gpulint/Analysis/Overloads.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {
namespace {

/// Whether other template arguments could resolve `edge` to a device function. If so, it is not
/// reported: an instantiation that only the host uses may have host-only argument types.
bool dependsOnTemplateArguments(const CallEdge &edge) {
  if (&getTemplatePattern(*edge.caller->decl) == edge.caller->decl)
    return false;
  const clang::FunctionDecl &callee = *edge.callee->decl;
  const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(edge.expr);
  return !getCalleeReference(call) || callee.isCXXClassMember() || !callee.getIdentifier() ||
         llvm::any_of(callee.parameters(),
                      [](const clang::ParmVarDecl *parameter) {
                        return parameter->getType().getNonReferenceType()->isRecordType();
                      }) ||
         llvm::any_of(callee.getDeclContext()->getRedeclContext()->lookup(callee.getDeclName()),
                      [](const clang::NamedDecl *candidate) {
                        const clang::FunctionDecl *overload =
                            candidate->getUnderlyingDecl()->getAsFunction();
                        return overload && hasExplicitAttr<clang::CUDADeviceAttr>(*overload);
                      });
}

class LatentHostCall : public Check {
  void run(CheckContext &context) override {
    const std::vector<HostUse> &uses = context.getAnalysis<HostUseAnalysis>().uses;
    llvm::DenseSet<clang::SourceLocation> reachedLocations;
    for (const HostUse &hostUse : uses)
      if (!hostUse.isLatent)
        reachedLocations.insert(hostUse.edge->range.getBegin());
    StdRewriter rewriter(context);
    for (const HostUse &hostUse : uses) {
      const CallEdge &edge = *hostUse.edge;
      if (!hostUse.isLatent || reachedLocations.contains(edge.range.getBegin()) ||
          dependsOnTemplateArguments(edge))
        continue;
      FindingBuilder &builder = reportHostUse(context, hostUse);
      if (auto fix = makeGuardExtensionFix(context, edge))
        builder.setFix(std::move(fix));
      else if (hostUse.isInStandardLibrary)
        builder.setFix(rewriter.rewriteCall(edge));
      else
        offerAnnotation(context, builder, *edge.callee->decl);
    }
  }
};

const RegisterCheck<LatentHostCall> latentHostCallEntry({
    .name = "latent-host-call",
    .summary = "A host-device function that no device code uses yet calls a host function.",
    .rationale =
        "The annotation declares that device code may call the function, but the first kernel "
        "that does will fail to compile or be miscompiled. In a template, a call is reported "
        "only if it is host-only for all template arguments.",
    .toolchains = "hipcc and Clang accept it until a kernel reaches it; nvcc warns.",
    .fix = "As for `host-call` and `std-call`.",
    .badExample = R"(inline int next(int n) { return n + 1; }
__host__ __device__ inline int stamp(int n) { return next(n); }
)",
    .goodExample = R"(__host__ __device__ inline int next(int n) { return n + 1; }
__host__ __device__ inline int stamp(int n) { return next(n); }
)",
    .isOptIn = true,
});

} // namespace
} // namespace gpulint
