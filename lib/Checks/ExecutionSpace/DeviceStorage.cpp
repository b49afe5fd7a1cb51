#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

/// Returns the static variable whose storage `lvalue` designates, directly or as a member or an
/// array element; null if there is none.
const VarDecl *getBaseVariable(const Expr &lvalue) {
  const Expr *expr = lvalue.IgnoreParens();
  if (const auto *member = dyn_cast<MemberExpr>(expr);
      member && !member->isArrow() && isa<FieldDecl>(member->getMemberDecl()))
    return member->getMemberDecl()->getType()->isReferenceType()
               ? nullptr
               : getBaseVariable(*member->getBase());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expr)) {
    const Expr *array = element->getBase()->IgnoreParenImpCasts();
    return array->getType()->isArrayType() ? getBaseVariable(*array) : nullptr;
  }
  const VarDecl *variable = getStaticVariable(*expr);
  return variable && !variable->getType()->isReferenceType() ? variable : nullptr;
}

class DeviceStorage : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (ParseDiagnostic *error : context.getDiagnostics({diag::err_cuda_vla}))
      context.markHandled(*error,
                          llvm::any_of(context.callGraph.getVariables(),
                                       [&](const StmtOccurrence<VarDecl> &occurrence) {
                                         return occurrence.function &&
                                                occurrence.function->decl == error->function &&
                                                occurrence.node->getType()->isVariableArrayType();
                                       }));
  }

  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    for (const StmtOccurrence<VarDecl> &occurrence : context.callGraph.getVariables())
      if (occurrence.function && occurrence.function->isProjectCode)
        checkLocal(context, occurrence);
    for (const auto &[function, node, evaluation] :
         context.callGraph.getOccurrences<BinaryOperator>())
      if (node->isAssignmentOp())
        checkWrite(context, {function, node->getLHS(), evaluation});
    for (const auto &[function, node, evaluation] :
         context.callGraph.getOccurrences<UnaryOperator>())
      if (node->isIncrementDecrementOp())
        checkWrite(context, {function, node->getSubExpr(), evaluation});
  }

private:
  static void checkLocal(CheckContext &context, const StmtOccurrence<VarDecl> &occurrence) {
    const VarDecl &variable = *occurrence.node;
    ToolchainSet diagnosingToolchains =
        getDiagnosingToolchains(*occurrence.function, occurrence.evaluation);
    if (variable.getTSCSpec() != TSCS_unspecified)
      context.reportFinding(variable.getLocation(), "device code has no thread-local storage")
          .markRejectedBy(diagnosingToolchains & onlyNvcc)
          .markAtRiskOn(diagnosingToolchains)
          .addCallChain(*occurrence.function)
          .setAdvice("a plain local variable already belongs to one GPU thread");
    if (variable.getType()->isVariableArrayType())
      context
          .reportFinding(variable.getLocation(),
                         "device code cannot have an array of variable length")
          .markRejectedBy(diagnosingToolchains & cudaCompilers)
          .markAtRiskOn(diagnosingToolchains)
          .addCallChain(*occurrence.function)
          .setAdvice("give it a constant size, or use dynamic shared memory");
  }

  static void checkWrite(CheckContext &context, const StmtOccurrence<Expr> &occurrence) {
    const VarDecl *variable =
        occurrence.function->isProjectCode ? getBaseVariable(*occurrence.node) : nullptr;
    if (!variable || getMemorySpace(*variable) != "__constant__" ||
        occurrence.evaluation != EvaluationContext::Runtime)
      return;
    ToolchainSet diagnosingToolchains =
        getDiagnosingToolchains(*occurrence.function, occurrence.evaluation);
    bool isWholeVariable = isa<DeclRefExpr>(occurrence.node->IgnoreParens());
    context
        .reportFinding(
            occurrence.node->getSourceRange(),
            fmt::format("device code writes __constant__ variable '{}'", variable->getName()))
        .markRejectedBy(isWholeVariable ? diagnosingToolchains & onlyNvcc : ToolchainSet())
        .markAtRiskOn(runsOnDevice(*occurrence.function) ? diagnosingToolchains : ToolchainSet())
        .addCallChain(*occurrence.function)
        .addNote(variable->getLocation(), "declared here")
        .setAdvice("declare it __device__, or set it from the host with cudaMemcpyToSymbol");
  }
};

const RegisterCheck<DeviceStorage> deviceStorageEntry({
    .name = "device-storage",
    .summary = "Device code needs a kind of storage that the device lacks.",
    .rationale =
        "The device has no thread-local variables and no arrays of variable length, and it "
        "cannot write `__constant__` memory.",
    .toolchains =
        "nvcc rejects these, but only warns of a write to a constant's element or member. "
        "clang rejects the array. hipcc 5 fails in its back end on the first two, unless "
        "they are optimised away.",
    .fix = "None.",
    .badExample = R"(__constant__ int step;
__global__ void advance(int* x) { *x += step++; }
)",
    .goodExample = R"(__constant__ int step;
__global__ void advance(int* x) { *x += step; }
)",
});

} // namespace
} // namespace gpulint
