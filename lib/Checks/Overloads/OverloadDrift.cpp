#include "Overloads/Overloads.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostCode.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

std::vector<const Expr *> getArguments(const ExternalCall &call) {
  return {&call.getArgument(0), &call.getArgument(1)};
}

bool fitsInt(const CheckContext &context, const Expr &value) {
  const ASTContext &ast = context.ast;
  QualType type = value.getType();
  if (!type->isIntegralOrEnumerationType())
    return false;
  if (ast.isPromotableIntegerType(type) || ASTContext::hasSameUnqualifiedType(type, ast.IntTy))
    return true;
  std::optional<std::int64_t> constant = evaluateInteger(&value, context.ast);
  return constant && llvm::isInt<32>(*constant);
}

std::optional<Fix> makeHostMinMaxFix(const CheckContext &context, const ExternalCall &call) {
  const ASTContext &ast = context.ast;
  QualType firstType = call.getArgumentType(0);
  QualType secondType = call.getArgumentType(1);
  if (call.isDependent || !firstType->isBuiltinType() || !secondType->isBuiltinType())
    return std::nullopt;
  QualType commonType = isWider(ast, secondType, firstType) ? secondType : firstType;

  FixBuilder fix(context.parsed);
  std::string name = call.callee->getName().str();
  if (call.caller->space != ExecutionSpace::Host) {
    // `std::min` is not callable in device code.
    if (!commonType->isRealFloatingType())
      return std::nullopt;
    name = fmt::format("f{}{}", name, commonType == ast.FloatTy ? "f" : "");
  } else {
    name = "std::" + name;
    if (firstType != secondType)
      name += fmt::format("<{}>", getTypeDisplayName(context, commonType));
    StringRef file = context.parsed.getPath(call.calleeReference->getLocation());
    if (llvm::none_of(context.scan.includes, [&](const PreprocessorScan::Include &include) {
          return include.spelling == "algorithm" && include.range.file == file;
        }))
      fix.addToIncludes(file, "#include <algorithm>\n");
  }
  return fix.replaceText(call.calleeReference->getSourceRange(), name)
      .buildUnsafeFix(fmt::format("call '{}'", name));
}

std::string formatMissingHostOverload(StringRef name) {
  return fmt::format("Clang has no global '{}' on the host when it compiles CUDA", name);
}

/// Reports `min` and `max` calls that are missing from the AST. Clang drops such a call from a
/// host-device function that is known to be emitted.
void reportDroppedMinMax(CheckContext &context) {
  if (context.pass.side != Side::Host || context.pass.dialect != Dialect::Cuda)
    return;
  for (const ParseDiagnostic *error : context.getDiagnostics({diag::err_ref_bad_target}))
    if (StringRef name = context.parsed.getText(SourceRange(error->location));
        isMinOrMax(name) && !error->notes.empty() &&
        context.parsed.isSdkCode(error->notes.front().location))
      context.reportFinding(error->location, formatMissingHostOverload(name))
          .markRejectedBy({Toolchain::Clang})
          .setCause(name.str());
}

/// Reports a host call to the global `min` or `max`. On the host, nvcc declares all of the device
/// overloads, HIP only the `int` overload, and Clang none.
void reportHostMinMax(CheckContext &context, const ExternalCall &call) {
  std::vector<const Expr *> arguments = getArguments(call);
  bool hasFloatingArgument = llvm::any_of(
      arguments, [](const Expr *argument) { return argument->getType()->isRealFloatingType(); });
  bool truncates = hasFloatingArgument || llvm::any_of(arguments, [&](const Expr *argument) {
                     return argument->getType()->isIntegerType() && !fitsInt(context, *argument);
                   });
  StringRef name = call.callee->getName();
  FindingBuilder &builder = context.reportFinding(
      call.calleeReference->getSourceRange(),
      truncates ? fmt::format("on the host only nvcc has this global '{}'; HIP's converts both "
                              "arguments to int",
                              name)
                : formatMissingHostOverload(name));
  builder.markRejectedBy({Toolchain::Clang})
      .setCause(name.str())
      .setFix(makeHostMinMaxFix(context, call))
      .setAdvice(fmt::format("call 'std::{}' on the host, or compare the values directly", name));
  // Clang's HIP headers declare additional host overloads if this macro is set.
  bool hasExtendedHostOverloads =
      llvm::is_contained(context.unit.flags, "-D__HIP_DEFINE_EXTENDED_HOST_MIN_MAX__=1");
  if (truncates && !hasExtendedHostOverloads)
    builder.setVerdict({Toolchain::Hipcc},
                       hasFloatingArgument ? Verdict::Miscompiles : Verdict::AtRisk);
}

/// Whether `function` only compares its two parameters and returns one, like the SDK's template.
bool isPlainComparison(const FunctionDecl &function) {
  const auto *body = dyn_cast_or_null<CompoundStmt>(getTemplatePattern(function).getBody());
  const auto *returnStmt =
      body && body->size() == 1 ? dyn_cast<ReturnStmt>(body->body_front()) : nullptr;
  const auto *conditional =
      returnStmt && returnStmt->getRetValue()
          ? dyn_cast<ConditionalOperator>(returnStmt->getRetValue()->IgnoreParens())
          : nullptr;
  if (!conditional)
    return false;
  auto isParameter = [](const Stmt *operand) {
    return isa<DeclRefExpr, UnresolvedLookupExpr>(cast<Expr>(operand)->IgnoreParenImpCasts());
  };
  const Expr *condition = conditional->getCond()->IgnoreParenImpCasts();
  return isa<BinaryOperator, CXXOperatorCallExpr>(condition) &&
         llvm::all_of(condition->children(), isParameter) &&
         isParameter(conditional->getTrueExpr()) && isParameter(conditional->getFalseExpr());
}

/// Reports a call that resolves to HIP's device template instead of the project's host-device
/// template. Both match equally well, and Clang prefers the `__device__` candidate.
void reportShadowedTemplate(CheckContext &context, const ExternalCall &call,
                            const FunctionDecl &projectTemplate) {
  if (!call.callee->getPrimaryTemplate() || !projectTemplate.getPrimaryTemplate() ||
      !context.parsed.isProjectCode(projectTemplate.getLocation()) ||
      isPlainComparison(projectTemplate))
    return;
  FindingBuilder &builder = context.reportFinding(
      call.calleeReference->getSourceRange(),
      fmt::format("HIP's '{}' template is called here instead of the project's own",
                  call.callee->getName()));
  builder.markAtRiskOn({Toolchain::Hipcc})
      .addNote(projectTemplate.getLocation(), "the project's template is declared here")
      .setAdvice("qualify the call, or rename the template");
  if (call.isUnqualified())
    builder.setFix(
        makeQualifyCallFix(context, call.calleeReference->getLocation(), projectTemplate, false));
}

void reportMinMax(CheckContext &context) {
  UnqualifiedLookup visibleNames(context);
  std::optional<HostReachability> hostReachability;
  reportDroppedMinMax(context);
  for (const ExternalCall &call : findExternalCalls(context, isMinOrMax)) {
    if (call.call->getNumArgs() != 2 || !context.parsed.isSdkCode(call.callee->getLocation()) ||
        !call.calleeReference->getFoundDecl()
             ->getDeclContext()
             ->getRedeclContext()
             ->isTranslationUnit())
      continue;
    if (const FunctionDecl *bestCandidate = findBestOverload(
            context, visibleNames.findAdditionalOverloads(call), getArguments(call))) {
      if (context.pass.dialect == Dialect::Hip && context.isDevicePass())
        reportShadowedTemplate(context, call, *bestCandidate);
      continue;
    }
    if (!context.includesHostPass() || call.caller->isDeviceOnlyContext())
      continue;
    if (call.caller->space != ExecutionSpace::Host && !hostReachability)
      hostReachability.emplace(context);
    // A non-dependent call is recorded only for the template pattern, not its instantiations.
    auto isEmittedInstantiation = [&](const CallGraphNode *function) {
      return hostReachability->isEmitted(*function) &&
             &getTemplatePattern(*function->decl) == call.caller->decl;
    };
    if (call.caller->space == ExecutionSpace::Host || hostReachability->isEmitted(*call.caller) ||
        (call.caller->isPattern &&
         llvm::any_of(context.callGraph.getFunctions(), isEmittedInstantiation)))
      reportHostMinMax(context, call);
  }
}

class OverloadDrift : public Check {
public:
  bool supportsPass(const CompilerPass &pass) const override { return mayUseOverloads(pass); }

  void run(CheckContext &context) override {
    if (!context.ast.getLangOpts().CPlusPlus)
      return;
    if (context.pass.isGpu())
      reportMinMax(context);
    reportLibstdcxx5Drift(context);
  }
};

const RegisterCheck<OverloadDrift> overloadDriftEntry({
    .name = "overload-drift",
    .summary = "A call silently resolves to a different overload on another toolchain.",
    .rationale = R"(The call compiles, but does not resolve to the intended function.

- **`min` and `max` on the host.** nvcc declares global overloads for every arithmetic type. HIP
  declares only `min(int, int)`, so `min(1.75f, 2.5f)` is 1. This covers host-device functions that
  host code calls.
- **A project's own `min` or `max` template** matches as well as HIP's, which is preferred in
  device code. A template that only compares its arguments is not reported.
- **libstdc++ 5.** The global `abs` takes only `int`. `std::abs` returns `double` for a `short`, and
  for any integer without `<cstdlib>`. The global `sqrt` and the other math functions compute in
  `double`, which is reported only when `gcc5` is a target.)",
    .toolchains = "hipcc truncates host `min` and `max`, clang rejects them, and nvcc accepts "
                  "them. The libstdc++ 5 rules are built in and do not require an old compiler.",
    .fix = "Writes `fabs` or `std::sqrt`, converts a `short` to `int`, or adds the include. These "
           "fixes are unsafe if `gcc5` is a target, because they change its result, or if the "
           "argument's type depends on a macro. Writing `std::min`, `fminf` or the template's "
           "namespace changes the result under HIP and is unsafe.",
    .badExample = R"(float capRate(float rate, float limit) { return min(rate, limit); }
)",
    .goodExample = R"(#include <algorithm>

float capRate(float rate, float limit) { return std::min(rate, limit); }
)",
});

} // namespace
} // namespace gpulint
