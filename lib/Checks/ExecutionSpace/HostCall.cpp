#include "ExecutionSpace/HostUseFindings.h"
#include "FixIts/Annotate.h"
#include "FixIts/DisabledQualifier.h"
#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostUses.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {
namespace {

/// Whether `condition`, in a template, has a constant value in every instantiation.
bool isAlwaysConstant(const clang::Expr &condition) {
  bool isConstant = true;
  forEachNode(&condition, [&](const clang::Stmt &node) {
    if (const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(&node)) {
      const auto *variable = llvm::dyn_cast<clang::VarDecl>(reference->getDecl());
      isConstant &= variable ? variable->isConstexpr()
                             : llvm::isa<clang::NonTypeTemplateParmDecl, clang::EnumConstantDecl>(
                                   reference->getDecl());
    } else if (const auto *member = llvm::dyn_cast<clang::DependentScopeDeclRefExpr>(&node)) {
      // Only standard type traits qualify: in a project class, `value` may be a mutable variable.
      const clang::NestedNameSpecifier qualifier = member->getQualifier();
      const auto *trait = qualifier.getKind() == clang::NestedNameSpecifier::Kind::Type
                              ? qualifier.getAsType()->getAs<clang::TemplateSpecializationType>()
                              : nullptr;
      const clang::TemplateDecl *traitDecl =
          trait ? trait->getTemplateName().getAsTemplateDecl() : nullptr;
      isConstant &= traitDecl && isStandardLibrary(*traitDecl) &&
                    member->getDeclName().getAsString() == "value";
    } else {
      isConstant &= llvm::isa<clang::BinaryOperator, clang::UnaryOperator, clang::ParenExpr,
                              clang::ImplicitCastExpr, clang::IntegerLiteral,
                              clang::CXXBoolLiteralExpr, clang::UnaryExprOrTypeTraitExpr>(node);
    }
  });
  // `if constexpr` does not narrow an integer to bool.
  const clang::Expr &spelledCondition = *condition.IgnoreParenImpCasts();
  return isConstant && condition.isInstantiationDependent() &&
         (spelledCondition.isTypeDependent() || spelledCondition.getType()->isBooleanType());
}

/// Returns a fix that inserts `constexpr` into the `if` around `edge`, if template arguments make
/// that branch dead in the device instantiation.
std::optional<Fix> makeIfConstexprFix(const CheckContext &context, const CallEdge &edge) {
  const clang::FunctionDecl &pattern = getTemplatePattern(*edge.caller->decl);
  if (!context.ast.getLangOpts().CPlusPlus17 || &pattern == edge.caller->decl || !edge.expr ||
      edge.caller->isDeviceOnlyContext() ||
      pattern.getDeclaredReturnType()->getContainedAutoType() ||
      !isInDeadBranch(context, *edge.caller, *edge.expr))
    return std::nullopt;
  const clang::IfStmt *innermost = nullptr;
  forEachNode(pattern.getBody(), [&](const clang::Stmt &node) {
    const auto *branch = llvm::dyn_cast<clang::IfStmt>(&node);
    if (branch && branch->getCond() && !branch->isConstexpr() &&
        containsLocation(context, branch->getSourceRange(), edge.range.getBegin()) &&
        isAlwaysConstant(*branch->getCond()))
      innermost = branch;
  });
  if (!innermost)
    return std::nullopt;
  return FixBuilder(context.parsed)
      .insertAfter(innermost->getIfLoc(), " constexpr")
      .dependOnBody(pattern)
      .buildSafeFix("use 'if constexpr'");
}

class HostCall : public Check {
  void run(CheckContext &context) override {
    for (const HostUse &hostUse : context.getAnalysis<HostUseAnalysis>().uses) {
      if (hostUse.isLatent || hostUse.isInStandardLibrary)
        continue;
      const CallEdge &edge = *hostUse.edge;
      FindingBuilder &builder = reportHostUse(context, hostUse);
      if (auto fix = makeGuardExtensionFix(context, edge))
        builder.setFix(std::move(fix));
      else if (auto ifConstexprFix = makeIfConstexprFix(context, edge))
        builder.setFix(std::move(ifConstexprFix));
      else if (!diagnoseDisabledQualifier(context, builder, getTemplatePattern(*edge.callee->decl)))
        offerAnnotation(context, builder, *edge.callee->decl);
    }
    if (context.isDevicePass())
      checkDeviceFunctionPointers(context);
  }

  /// Reports device variables that are initialised with the address of a host function.
  static void checkDeviceFunctionPointers(CheckContext &context) {
    for (auto occurrence : context.callGraph.getVariables()) {
      // Clang rejects an initialiser that contains a call; shared-init reports that.
      if (occurrence.function || getMemorySpace(*occurrence.node).empty() ||
          !occurrence.node->getInit() || occurrence.node->isInvalidDecl() ||
          hasRejectedInitializer(*occurrence.node))
        continue;
      forEachNode(occurrence.node->getInit(), [&](const clang::Stmt &node) {
        const auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(&node);
        const auto *function =
            reference ? llvm::dyn_cast<clang::FunctionDecl>(reference->getDecl()) : nullptr;
        if (!function || getExecutionSpace(*function) != ExecutionSpace::Host ||
            !context.parsed.isProjectCode(function->getLocation()))
          return;
        FindingBuilder &builder = context.reportFinding(
            reference->getSourceRange(),
            fmt::format("'{}' is host-only, but device variable '{}' points to it",
                        getDisplayName(*function), getDisplayName(*occurrence.node)));
        builder.markAtRiskOn(clangFamily)
            .setVerdict(onlyNvcc,
                        isEmittedVariable(*occurrence.node) ? Verdict::Rejects : Verdict::AtRisk)
            .addNote(function->getLocation(), "declared here");
        offerAnnotation(context, builder, *function);
      });
    }
  }
};

const RegisterCheck<HostCall> hostCallEntry({
    .name = "host-call",
    .summary = "Device code uses a function that has no device version.",
    .rationale =
        "Every use is followed from each kernel and `__device__` function: calls, operators, "
        "constructors, destructors, conversions, default arguments, member initialisers, "
        "range-for and addresses, through templates, macros, lambdas and a library's kernels. A "
        "host-device function that other translation units can link to is compiled for the "
        "device too. A compiler builtin such as `__builtin_bswap32` is host-only if a probe of "
        "that compiler shows so. A call through a function pointer is followed if the pointer is a "
        "constant. A function whose address initializes a device variable is device code, and a "
        "virtual function is device code if device code constructs its class.",
    .toolchains = "hipcc and Clang reject it, in a kernel or `__device__` function even if that is "
                  "unused or the call is unevaluated. nvcc rejects it in a kernel or a used "
                  "`__device__` function. In a host-device function nvcc only warns, or under "
                  "`nv_exec_check_disable` emits no diagnostic, and generates incorrect code. nvcc "
                  "treats a `constexpr` function as host-only unless `--expt-relaxed-constexpr` is "
                  "given.",
    .fix = "Safe: annotates the callee and its transitive callees, in every declaration, with the "
           "project's own macro, if each body is visible, editable and valid on the device. Unsafe "
           "if an inactive `#if` branch redeclares one of them or may contain host code. Where a "
           "guard tests only one vendor's device macro, or a qualifier macro is defined only for "
           "CUDA, it adds the other vendor's test. Where template arguments make the call "
           "unreachable, it changes the `if` to `if constexpr`.",
    .badExample = R"(float blend(float a, float b) { return 0.25f * a + 0.75f * b; }
__global__ void smooth(float *v) { v[0] = blend(v[0], v[1]); }
)",
    .goodExample =
        R"(__host__ __device__ float blend(float a, float b) { return 0.25f * a + 0.75f * b; }
__global__ void smooth(float *v) { v[0] = blend(v[0], v[1]); }
)",
});

} // namespace
} // namespace gpulint
