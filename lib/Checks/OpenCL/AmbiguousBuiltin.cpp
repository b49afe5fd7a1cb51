#include "OpenCL/KernelCheck.h"
#include "gpulint/OpenCL/Analysis/Precision.h"

#include <llvm/Support/Regex.h>

namespace gpulint {
namespace {

using namespace clang;

/// Whether all parameters of the built-in function `name` have the same scalar type.
bool hasUniformParameterType(StringRef name) {
  return !llvm::Regex("^(ldexp|pown|rootn|select|upsample|frexp|remquo|lgamma_r|shuffle2?|"
                      "v(load|store).*|convert_.*|(read|write)_image.*|atom.*|.*group_.*)$")
              .match(name);
}

/// Returns the numeric literal that `argument` is or negates; null for any other expression.
const Expr *getNumericLiteral(const Expr *argument) {
  argument = argument->IgnoreParenImpCasts();
  if (const auto *sign = dyn_cast<UnaryOperator>(argument); sign && sign->getOpcode() == UO_Minus)
    argument = sign->getSubExpr();
  return isa<IntegerLiteral, FloatingLiteral>(argument) ? argument : nullptr;
}

/// Rewrites the literal `argument` as the same value of `type`. Returns false if that is
/// impossible.
bool rewriteLiteral(const ParsedAST &parsed, const Expr &argument, QualType type, FixBuilder &fix) {
  const ASTContext &ast = parsed.ast;
  const Expr *literal = getNumericLiteral(&argument);
  const std::string text = getKernelText(parsed, literal->getSourceRange());
  if (text.empty() || literal->getBeginLoc().isMacroID())
    return false;
  const StringRef suffix = type->isFloat32Type() ? "f" : "";
  if (const auto *floatingLiteral = dyn_cast<FloatingLiteral>(literal)) {
    llvm::APFloat value = floatingLiteral->getValue();
    const StringRef digits = StringRef(text).rtrim("fF");
    bool isInexact = true;
    if (type->isFloat32Type() || type->isDoubleType())
      value.convert(ast.getFloatTypeSemantics(type), llvm::APFloat::rmNearestTiesToEven,
                    &isInexact);
    // 0.1f converts to double exactly, but the literal 0.1 has a different value.
    if (isInexact || !value.bitwiseIsEqual(llvm::APFloat(value.getSemantics(), digits)))
      return false;
    fix.replaceText(literal->getSourceRange(), (digits + suffix).str());
    return true;
  }
  const std::optional<std::int64_t> value = evaluateInteger(&argument, ast);
  // A negated unsigned literal wraps around, and has another value in any other type.
  const bool isNegated = argument.IgnoreParenImpCasts() != literal;
  if (!value || ((*value < 0 || isNegated) && argument.getType()->isUnsignedIntegerType()))
    return false;
  if (type->isFloat32Type() || type->isDoubleType()) {
    fix.replaceText(literal->getSourceRange(), fmt::format("{}.0{}", std::abs(*value), suffix));
    return std::abs(*value) <= 1 << 24;
  }
  if (!type->isIntegerType() || type->isBooleanType())
    return false;
  const unsigned bitWidth = ast.getTypeSize(type);
  const bool isUnsigned = type->isUnsignedIntegerType();
  if (isUnsigned ? *value < 0 || !llvm::isUIntN(bitWidth, *value) : !llvm::isIntN(bitWidth, *value))
    return false;
  // The width of size_t and similar types is device-dependent, and short types have no suffix.
  const std::string name = getKernelTypeName(parsed, type);
  if (bitWidth < 32 || StringRef(name).ends_with("_t") || (!isUnsigned && text.starts_with("0x")))
    fix.insertBefore(argument.getSourceRange(), fmt::format("({})", name));
  else
    fix.replaceText(
        literal->getSourceRange(),
        fmt::format("{}{}", StringRef(text).rtrim("uUlL"),
                    bitWidth == 32 ? (isUnsigned ? "u" : "") : (isUnsigned ? "UL" : "L")));
  return true;
}

std::optional<Fix> buildLiteralTypeFix(const ParsedAST &parsed, const Body &body,
                                       const Call &call) {
  if (!hasUniformParameterType(call.name) || parsed.pass.openCLProfile->isTemplate() ||
      ConfigurableTypeFinder(parsed, body, call.expr->getBeginLoc())
          .hasConfigurableOperand(call.expr))
    return std::nullopt;
  QualType commonType;
  for (const Expr *argument : call.arguments) {
    if (getNumericLiteral(argument))
      continue;
    const QualType type = argument->getType();
    if (!commonType.isNull() && getScalarType(commonType) != getScalarType(type))
      return std::nullopt;
    commonType = type->isVectorType() ? getScalarType(type) : type.getUnqualifiedType();
  }
  if (commonType.isNull()) { // As in sqrt(2): use the precision of the enclosing expression.
    if (llvm::is_contained({"min", "max", "clamp"}, call.name))
      return std::nullopt;
    commonType = usesDoubles(body, getOutermostExpr(body, call.expr)) ? parsed.ast.DoubleTy
                                                                      : parsed.ast.FloatTy;
  }
  FixBuilder fix(parsed);
  for (const Expr *argument : call.arguments)
    if (getScalarType(argument->getType()) != getScalarType(commonType) &&
        !rewriteLiteral(parsed, *argument, commonType, fix))
      return std::nullopt;
  for (const Expr *argument : call.arguments)
    dependOnOperandTypes(fix, parsed, body, *argument);
  return fix.buildSafeFix(
      fmt::format("write the constant as '{}'", getKernelTypeName(parsed, commonType)));
}

class AmbiguousBuiltin : public KernelErrorCheck {
public:
  void classifyErrors(CheckContext &context) override {
    std::vector<ParseDiagnostic *> errors = context.getDiagnostics({diag::err_ovl_ambiguous_call});
    if (errors.empty())
      return;
    for (const Body &body : collectBodies(context.parsed))
      for (const Call &call : body.getCalls()) {
        const auto error = llvm::find_if(errors, [&](const ParseDiagnostic *error) {
          return error->location == call.expr->getBeginLoc();
        });
        if (error != errors.end() && isa<RecoveryExpr>(call.expr) &&
            !isCausedByDoubleLiteral(context, body, call)) {
          context.markHandled(**error);
          reportAmbiguousCall(context, body, call);
        }
      }
  }

private:
  static bool isCausedByDoubleLiteral(CheckContext &context, const Body &body, const Call &call) {
    return !context.ast.getLangOpts().SinglePrecisionConstants &&
           llvm::any_of(call.arguments,
                        [](const Expr *argument) { return argument->getType()->isDoubleType(); }) &&
           !usesDoubles(body, getOutermostExpr(body, call.expr));
  }

  static void reportAmbiguousCall(CheckContext &context, const Body &body, const Call &call) {
    std::vector<std::string> types;
    for (const Expr *argument : call.arguments)
      types.push_back(getKernelTypeName(context.parsed, argument->getType()));
    FindingBuilder &builder = context.reportFinding(
        call.expr->getSourceRange(), fmt::format("no overload of '{}' is the best match for ({})",
                                                 call.name, fmt::join(types, ", ")));
    markRejectedByProfile(context, builder);
    if (std::optional<Fix> fix = buildLiteralTypeFix(context.parsed, body, call))
      builder.setFix(std::move(fix));
    else
      builder.setAdvice("cast the arguments to the parameter type of the intended overload");
  }
};

const RegisterCheck<AmbiguousBuiltin> ambiguousBuiltinEntry({
    .name = "cl-ambiguous-builtin",
    .summary = "A built-in function is called with arguments of mixed types.",
    .rationale =
        "Built-in functions are overloaded on one type for all their arguments, so `max(uint, "
        "int)` is ambiguous. Some vendors' compilers still select an overload. If a double "
        "constant is the cause, `cl-double-literal` reports it instead.",
    .toolchains = "Compilers built on Clang reject it.",
    .fix = "Safe: rewrite a literal that converts exactly, such as `1` as `1u`. Unsafe if the type "
           "of another argument depends on the configuration. Otherwise none.",
    .badExample = R"(__kernel void raise(__global uint *v) { v[0] = max(v[0], 1); }
)",
    .goodExample = R"(__kernel void raise(__global uint *v) { v[0] = max(v[0], 1u); }
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
