#include "FixIts/FixConditions.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

class DeviceRtti : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    for (const auto &occurrence : context.callGraph.getOccurrences<CXXDynamicCastExpr>())
      if (occurrence.function->isProjectCode)
        checkCast(context, occurrence);
    for (const auto &occurrence : context.callGraph.getOccurrences<CXXTypeidExpr>())
      if (occurrence.function->isProjectCode)
        context.reportFinding(occurrence.node->getBeginLoc(), "device code cannot use 'typeid'")
            .markRejectedBy(getDiagnosingToolchains(*occurrence.function, occurrence.evaluation) &
                            onlyNvcc)
            .addCallChain(*occurrence.function)
            .setAdvice("distinguish types with a tag member, a virtual function or std::is_same");
  }

private:
  static void checkCast(CheckContext &context,
                        const StmtOccurrence<CXXDynamicCastExpr> &occurrence) {
    const CallGraphNode &function = *occurrence.function;
    SourceLocation keyword = occurrence.node->getOperatorLoc();
    FindingBuilder &builder =
        context.reportFinding(keyword, "device code cannot use 'dynamic_cast'")
            .markRejectedBy(getDiagnosingToolchains(function, occurrence.evaluation) & onlyNvcc)
            .addCallChain(function);
    if (occurrence.node->getCastKind() != CK_Dynamic) {
      FixBuilder edits(context.parsed);
      edits.replaceText(keyword, "static_cast").dependOnType(*occurrence.node, function.decl);
      // Another configuration may declare other base classes.
      QualType operandType = occurrence.node->getSubExprAsWritten()->getType();
      const CXXRecordDecl *record = operandType->isPointerType()
                                        ? operandType->getPointeeCXXRecordDecl()
                                        : operandType->getAsCXXRecordDecl();
      edits.markUnsafe(record && isConfigurableDeclaration(context, *record, keyword));
      // The cast may be a downcast in another instantiation.
      builder.setFix(function.decl->isTemplateInstantiation()
                         ? edits.buildUnsafeFix("use static_cast")
                         : edits.buildSafeFix("use static_cast"));
      return;
    }
    // Clang emits a call into the C++ runtime, which the device link cannot resolve.
    if (runsOnDevice(function) && function.isReachableFromKernel &&
        occurrence.evaluation == EvaluationContext::Runtime &&
        !isInDeadBranch(context, function, *occurrence.node))
      builder.markRejectedBy(clangFamily);
    builder.setAdvice("test a tag member or a virtual function, then use static_cast");
  }
};

const RegisterCheck<DeviceRtti> deviceRttiEntry({
    .name = "device-rtti",
    .summary = "Device code uses `dynamic_cast` or `typeid`.",
    .rationale =
        "The device has no run-time type information, nor the library routine that searches it.",
    .toolchains = "nvcc rejects both in any annotated function. hipcc and clang fail to link a "
                  "downcast that a kernel reaches.",
    .fix = "A cast to a base class becomes `static_cast`. Safe, except in a template or if the "
           "classes depend on a macro.",
    .badExample = R"(struct Node { __device__ virtual bool is_leaf() const { return false; } };
struct Leaf : Node { __device__ bool is_leaf() const override { return true; } };
__device__ bool ends(Node* node) { return dynamic_cast<Leaf*>(node) != nullptr; }
)",
    .goodExample = R"(struct Node { __device__ virtual bool is_leaf() const { return false; } };
struct Leaf : Node { __device__ bool is_leaf() const override { return true; } };
__device__ bool ends(Node* node) { return node->is_leaf(); }
)",
});

} // namespace
} // namespace gpulint
