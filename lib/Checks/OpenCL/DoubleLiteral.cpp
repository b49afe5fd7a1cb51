#include "OpenCL/KernelCheck.h"
#include "gpulint/OpenCL/Analysis/Precision.h"

#include <map>
#include <set>

namespace gpulint {
namespace {

using namespace clang;

/// One occurrence of a double constant in the AST. A constant in a macro body may have several.
struct ConstantOccurrence {
  const Body *body;
  const FloatingLiteral *literal;
  const Expr *outermostExpr;
  SourceLocation token; ///< The literal, or a macro name such as M_PI.
  bool isBuiltinMacro;
  bool isInDoubleExpr;
};

struct DoubleConstant {
  std::optional<FileRange> spellingRange;
  std::vector<ConstantOccurrence> occurrences;
  std::string noFixReason; ///< Why no fix is offered; empty if one is.
};

/// Whether the constant is converted to a configurable floating-point type before any arithmetic.
bool isConvertedToConfigurableType(const ConstantOccurrence &occurrence,
                                   const ConfigurableTypeFinder &configurableTypes) {
  const Body &body = *occurrence.body;
  const Expr *operand = body.getOutermostWrapper(occurrence.literal);
  for (const UnaryOperator *sign;
       (sign = dyn_cast_or_null<UnaryOperator>(body.getParent(operand)));)
    operand = body.getOutermostWrapper(sign);
  const Stmt *user = body.getParent(operand);
  if (const auto *cast = dyn_cast_or_null<ExplicitCastExpr>(user))
    return configurableTypes.isConfigurableType(cast->getTypeInfoAsWritten());
  std::vector<const Stmt *> operands;
  if (const auto *conditional = dyn_cast_or_null<ConditionalOperator>(user))
    operands = {conditional->getTrueExpr(), conditional->getFalseExpr()};
  else if (isa_and_nonnull<BinaryOperator, RecoveryExpr>(user) && !getAsCall(user))
    operands.assign(user->child_begin(), user->child_end());
  return configurableTypes.hasConfigurableDestination(operand) ||
         llvm::any_of(operands, [&](const Stmt *other) {
           const Expr *value = cast<Expr>(other)->IgnoreParenImpCasts();
           const auto *cast = dyn_cast<ExplicitCastExpr>(value);
           if (cast)
             return configurableTypes.isConfigurableType(cast->getTypeInfoAsWritten());
           return !getScalarType(value->getType())->isIntegerType() &&
                  configurableTypes.hasConfigurableOperand(value);
         });
}

/// Whether the macro that defines the constant is also named in another #if group that contains
/// "double".
bool isUsedInSkippedCode(const ParsedAST &parsed, const FileRange &spellingRange) {
  const auto macro = llvm::find_if(parsed.scan.macros, [&](const PreprocessorScan::Macro &macro) {
    return macro.range.contains(spellingRange.file, spellingRange.begin);
  });
  return macro != parsed.scan.macros.end() &&
         llvm::any_of(parsed.scan.conditions, [&](const PreprocessorScan::Condition &condition) {
           const StringRef group = parsed.getText(condition.group);
           return !condition.group.contains(spellingRange.file, spellingRange.begin) &&
                  group.contains("double") && group.contains(macro->name);
         });
}

std::string getNoFixReason(const ParsedAST &parsed, const DoubleConstant &constant) {
  if (!constant.spellingRange)
    return "give the constant an 'f' suffix where it is defined";
  llvm::APFloat value = constant.occurrences.front().literal->getValue();
  bool isInexact = false;
  const auto status =
      value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  if ((status & (llvm::APFloat::opOverflow | llvm::APFloat::opUnderflow)) || value.isDenormal())
    return "the value is outside the range of float";
  if (isUsedInSkippedCode(parsed, *constant.spellingRange))
    return "the macro is also used by double-precision code; cast it to float where it is used";
  for (const ConstantOccurrence &occurrence : constant.occurrences) {
    if (occurrence.isInDoubleExpr)
      return "the macro is also used by double-precision code; cast it to float here";
    const ConfigurableTypeFinder configurableTypes(parsed, *occurrence.body, occurrence.token);
    if ((parsed.pass.openCLProfile->isTemplate() ||
         configurableTypes.hasConfigurableOperand(occurrence.outermostExpr) ||
         configurableTypes.hasConfigurableDestination(occurrence.outermostExpr)) &&
        (isInexact || !isConvertedToConfigurableType(occurrence, configurableTypes)))
      return "the code may also be built for double, where an 'f' suffix would change it";
    if (occurrence.outermostExpr->containsErrors() &&
        llvm::any_of(findNodes<Expr>(occurrence.outermostExpr),
                     [](const Expr *node) { return getScalarType(node->getType())->isHalfType(); }))
      return "cast the constant to half";
  }
  return {};
}

/// Whether the macro that defines the constant is named in an #if group or in another macro, where
/// another configuration may expand it in an expression that was not parsed.
bool mayHaveUnparsedExpansions(const ParsedAST &parsed, const FileRange &spellingRange) {
  const auto definition =
      llvm::find_if(parsed.scan.macros, [&](const PreprocessorScan::Macro &macro) {
        return macro.range.contains(spellingRange.file, spellingRange.begin);
      });
  if (definition == parsed.scan.macros.end())
    return false;
  const auto referencesMacro = [&](const std::string &text) {
    return llvm::any_of(lexRawTokens(text),
                        [&](const RawToken &token) { return token.text == definition->name; });
  };
  return llvm::any_of(
             parsed.scan.macros,
             [&](const PreprocessorScan::Macro &macro) { return referencesMacro(macro.body); }) ||
         llvm::any_of(parsed.scan.conditions, [&](const PreprocessorScan::Condition &condition) {
           return !condition.group.contains(spellingRange.file, spellingRange.begin) &&
                  referencesMacro(parsed.getText(condition.group).str());
         });
}

/// Whether `location` is under an #if that tests only an fp64 macro.
bool isGuardedByFp64Test(const ParsedAST &parsed, SourceLocation location) {
  const auto [file, offset] = parsed.getPathAndOffset(location);
  return llvm::any_of(parsed.scan.getEnclosingConditions(file, offset),
                      [](const PreprocessorScan::Condition *condition) {
                        return !condition->names.empty() &&
                               llvm::all_of(condition->names, [](StringRef name) {
                                 return name == "defined" || name.ends_with("_fp64");
                               });
                      });
}

/// Whether parsing the literal's digits as a float gives `expected`. Rounding them to double first
/// can give an adjacent float.
bool parsesAsFloat(const ParsedAST &parsed, const FloatingLiteral &literal,
                   const llvm::APFloat &expected) {
  llvm::SmallString<32> buffer;
  const StringRef digits = Lexer::getSpelling(parsed.sources.getSpellingLoc(literal.getLocation()),
                                              buffer, parsed.sources, parsed.ast.getLangOpts());
  llvm::APFloat value(llvm::APFloat::IEEEsingle());
  auto status = value.convertFromString(digits, llvm::APFloat::rmNearestTiesToEven);
  return !llvm::errorToBool(status.takeError()) && value.bitwiseIsEqual(expected);
}

/// Returns the outermost expression that only parenthesizes, negates or selects the value of
/// `expr`.
const Expr *skipValueForwarding(const Body &body, const Expr *expr) {
  while (true) {
    const Stmt *parent = body.getParent(expr);
    const auto *unary = dyn_cast_or_null<UnaryOperator>(parent);
    const auto *conditional = dyn_cast_or_null<ConditionalOperator>(parent);
    const bool isSign = unary && (unary->getOpcode() == UO_Minus || unary->getOpcode() == UO_Plus);
    const bool isSelection =
        conditional && conditional->getCond() != expr &&
        conditional->getTrueExpr()->IgnoreParenImpCasts()->getType()->isRealFloatingType() &&
        conditional->getFalseExpr()->IgnoreParenImpCasts()->getType()->isRealFloatingType();
    if (!isa_and_nonnull<ParenExpr>(parent) && !isSign && !isSelection)
      return expr;
    expr = cast<Expr>(parent);
  }
}

/// Whether `operation` has the same result in float as in double, given that `constant`, one of its
/// operands, is exact in float. That holds for a comparison with a float. It also holds for one +,
/// - or * that is rounded to float at once, because double has over twice the precision of float.
/// OpenCL does not require float division to be correctly rounded.
bool isPrecisionIndependent(const ParsedAST &parsed, const Body &body,
                            const BinaryOperator &operation, const Expr &constant) {
  const Expr *operand = operation.getLHS() == &constant ? operation.getRHS() : operation.getLHS();
  if (!operand->IgnoreParenImpCasts()->getType()->isFloat32Type() ||
      (operand->getBeginLoc().isMacroID() &&
       hasConfigurableText(parsed, operand->getSourceRange())))
    return false;
  if (operation.isComparisonOp())
    return true;
  const BinaryOperatorKind opcode =
      operation.isCompoundAssignmentOp()
          ? BinaryOperator::getOpForCompoundAssignment(operation.getOpcode())
          : operation.getOpcode();
  if (opcode != BO_Add && opcode != BO_Sub && opcode != BO_Mul)
    return false;
  // A float multiplication and a float addition may be contracted into one fma.
  if (opcode != BO_Mul && llvm::any_of(findNodes<BinaryOperator>(operand), [](const auto *inner) {
        return inner->getOpcode() == BO_Mul && inner->getType()->isRealFloatingType();
      }))
    return false;
  if (operation.isCompoundAssignmentOp())
    return operation.getRHS() == &constant;
  const auto *conversion =
      dyn_cast_or_null<ImplicitCastExpr>(body.getParent(skipValueForwarding(body, &operation)));
  return conversion && conversion->getType()->isFloat32Type();
}

/// Whether an 'f' suffix provably keeps the result of `occurrence` on every device. `isRejected`
/// means that the expression compiles only without fp64, where the constant is already a float.
bool suffixPreservesResult(const ParsedAST &parsed, const ConstantOccurrence &occurrence,
                           bool isRejected) {
  const Body &body = *occurrence.body;
  llvm::APFloat value = occurrence.literal->getValue();
  bool isInexact = false;
  value.convert(llvm::APFloat::IEEEsingle(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  if (!parsesAsFloat(parsed, *occurrence.literal, value) ||
      (parsed.sources.isMacroArgExpansion(occurrence.token) &&
       hasConfigurableText(parsed, occurrence.token)))
    return false;
  // Without fp64, Clang converts every double literal to float, so the AST proves nothing.
  if (!parsed.pass.openCLProfile->hasFp64)
    return isGuardedByFp64Test(parsed, occurrence.token);

  const Expr *constant = skipValueForwarding(body, occurrence.literal);
  const auto *conversion = dyn_cast_or_null<CastExpr>(body.getParent(constant));
  if (conversion && !isInexact)
    return true;
  const ConfigurableTypeFinder configurableTypes(parsed, body, occurrence.token);
  if (parsed.pass.openCLProfile->isTemplate() ||
      configurableTypes.hasConfigurableOperand(occurrence.outermostExpr) ||
      configurableTypes.hasConfigurableDestination(occurrence.outermostExpr))
    return false;
  if (isRejected || (conversion && getScalarType(conversion->getType())->isFloat32Type()))
    return true;
  const auto *operation = dyn_cast_or_null<BinaryOperator>(body.getParent(constant));
  return operation && !isInexact && isPrecisionIndependent(parsed, body, *operation, *constant);
}

class DoubleLiteral : public KernelCheck {
public:
  void classifyErrors(CheckContext &context) override {
    if (context.ast.getLangOpts().SinglePrecisionConstants)
      return;
    const std::deque<Body> bodies = collectBodies(context.parsed);
    std::map<SourceLocation, DoubleConstant> constants;
    for (const Body &body : bodies)
      collectConstants(context.parsed, body, constants);

    // Mixing suffixed and unsuffixed constants in one call would make it ambiguous.
    std::set<const Expr *> unfixableExprs;
    for (auto &[location, constant] : constants)
      if (constant.noFixReason = getNoFixReason(context.parsed, constant);
          !constant.noFixReason.empty())
        for (const ConstantOccurrence &occurrence : constant.occurrences)
          if (!findNodes<CallExpr>(occurrence.outermostExpr).empty() ||
              occurrence.outermostExpr->containsErrors())
            unfixableExprs.insert(occurrence.outermostExpr);
    for (auto &[location, constant] : constants) {
      if (constant.noFixReason.empty() && !context.pass.openCLProfile->isTemplate() &&
          llvm::any_of(constant.occurrences, [&](const ConstantOccurrence &occurrence) {
            return unfixableExprs.contains(occurrence.outermostExpr);
          }))
        constant.noFixReason = "another constant in the expression must remain double";
      reportConstant(context, constant);
    }
  }

private:
  static void collectConstants(const ParsedAST &parsed, const Body &body,
                               std::map<SourceLocation, DoubleConstant> &constants) {
    const SourceManager &sources = parsed.sources;
    llvm::DenseMap<const Expr *, bool> usesDoublesCache;
    for (const FloatingLiteral *literal : body.findAll<FloatingLiteral>()) {
      if (!literal->getType()->isDoubleType())
        continue;
      SourceLocation token = literal->getLocation();
      const bool isBuiltinMacro = sources.isInSystemHeader(sources.getSpellingLoc(token)) ||
                                  parsed.isSdkCode(sources.getSpellingLoc(token));
      if (isBuiltinMacro) {
        if (!Lexer::getImmediateMacroName(token, sources, parsed.ast.getLangOpts())
                 .starts_with("M_"))
          continue;
        while (sources.isMacroArgExpansion(token))
          token = sources.getImmediateSpellingLoc(token);
        token = sources.getImmediateExpansionRange(token).getBegin();
      }
      const Expr *outermostExpr = getOutermostExpr(body, literal);
      if (isa_and_nonnull<UnaryExprOrTypeTraitExpr>(body.getUser(literal)))
        continue;
      const auto [cacheEntry, isNew] = usesDoublesCache.try_emplace(outermostExpr);
      if (isNew)
        cacheEntry->second = usesDoubles(body, outermostExpr);
      DoubleConstant &constant = constants[sources.getSpellingLoc(token)];
      constant.spellingRange = getSpellingFileRange(parsed, token);
      constant.occurrences.push_back(
          {&body, literal, outermostExpr, token, isBuiltinMacro, cacheEntry->second});
    }
  }

  /// Whether the constant makes Clang reject its expression, as in `float4 * 0.5`.
  static bool causesError(CheckContext &context, const ConstantOccurrence &occurrence) {
    const Expr *node = occurrence.literal;
    while (node != occurrence.outermostExpr && !isa<RecoveryExpr>(node) &&
           node->getType()->isDoubleType())
      node = cast<Expr>(occurrence.body->getParent(node));
    if (!isa<RecoveryExpr>(node))
      return false;
    bool isErrorCause = false;
    for (ParseDiagnostic &error : context.parsed.diagnostics) {
      const KernelError kind = classifyKernelError(context.parsed, error);
      if ((kind == KernelError::WiderScalar || kind == KernelError::AmbiguousCall) &&
          context.parsed.sources.isPointWithin(error.location, node->getBeginLoc(),
                                               node->getEndLoc())) {
        context.markHandled(error);
        isErrorCause = true;
      }
    }
    return isErrorCause;
  }

  void reportConstant(CheckContext &context, const DoubleConstant &constant) {
    const ParsedAST &parsed = context.parsed;
    // Skip constants that an earlier profile checked. In a profile without fp64, intentional
    // double-precision code is indistinguishable from float code.
    if (constant.spellingRange && !checkedRanges_.insert(*constant.spellingRange).second &&
        !context.pass.openCLProfile->isPrimary)
      return;
    std::vector<ConstantOccurrence> violations;
    llvm::copy_if(constant.occurrences, std::back_inserter(violations),
                  [](const ConstantOccurrence &occurrence) { return !occurrence.isInDoubleExpr; });
    if (violations.empty() || (!constant.spellingRange && !context.pass.openCLProfile->isPrimary))
      return;
    bool isAnyRejected = false, preservesResults = true;
    for (const ConstantOccurrence &occurrence : violations) {
      const bool isRejected = causesError(context, occurrence);
      isAnyRejected |= isRejected;
      preservesResults = preservesResults && suffixPreservesResult(parsed, occurrence, isRejected);
    }

    const ConstantOccurrence &firstViolation = violations.front();
    const std::string text = Lexer::getSpelling(parsed.sources.getSpellingLoc(firstViolation.token),
                                                buffer_, parsed.sources, context.ast.getLangOpts())
                                 .str();
    const bool reportsAtSpelling =
        constant.spellingRange && violations.size() == constant.occurrences.size();
    FindingBuilder &builder = context.reportFinding(
        reportsAtSpelling ? parsed.getLocation(*constant.spellingRange)
                          : parsed.getLocation(firstViolation.token),
        fmt::format("'{}' is a double constant in single-precision code{}", text,
                    isAnyRejected ? ", which devices with fp64 reject here" : ""));
    if (isAnyRejected)
      markRejectedByProfile(context, builder);
    else
      builder.markAtRiskOn({Toolchain::OpenCL});
    if (constant.spellingRange && !reportsAtSpelling)
      builder.addNote(parsed.getLocation(*constant.spellingRange), "the constant is written here");
    std::set<Location> notedLocations{reportsAtSpelling
                                          ? parsed.getLocation(*constant.spellingRange)
                                          : parsed.getLocation(firstViolation.token)};
    for (const ConstantOccurrence &occurrence : violations)
      if (notedLocations.size() < 5 &&
          notedLocations.insert(parsed.getLocation(occurrence.token)).second)
        builder.addNote(occurrence.token, "it is used here");
    if (!constant.noFixReason.empty()) {
      builder.setAdvice(constant.noFixReason);
      return;
    }

    const FileRange &range = *constant.spellingRange;
    const StringRef suffix = firstViolation.isBuiltinMacro ? "_F" : "f";
    FixBuilder fix(parsed);
    fix.replaceText(FileRange{range.file, range.end, range.end}, suffix.str());
    const std::string description = fmt::format("write {}{}", text, suffix);
    // A macro in a header may be used by double-precision code in a file outside this unit.
    const bool isShared = range.file != context.unit.file && firstViolation.token.isMacroID() &&
                          parsed.getLocation(firstViolation.token) != parsed.getLocation(range);
    // The suffix is not an identifier, even if an inactive branch names a variable `f`.
    fix.ignoreInactiveBranches().markUnsafe(!preservesResults || isShared ||
                                            mayHaveUnparsedExpansions(parsed, range));
    builder.setFix(fix.buildSafeFix(description));
  }

  std::set<FileRange> checkedRanges_;
  llvm::SmallString<32> buffer_;
};

const RegisterCheck<DoubleLiteral> doubleLiteralEntry({
    .name = "cl-double-literal",
    .summary = "A kernel uses a double constant in a single-precision expression.",
    .rationale =
        "`0.5` and `M_PI` are doubles. A device with fp64 evaluates the enclosing expression in "
        "slow double precision, and one without it warns or fails. An expression with a double "
        "variable, cast, parameter or destination is not reported, nor is a kernel built with "
        "`-cl-single-precision-constant`.",
    .toolchains = "Compilers without fp64 warn. With fp64, `pow(f, 2.2)` and `float4 * 0.9` are "
                  "rejected.",
    .fix = "Append `f`, or write `M_PI_F`. Safe only where no result changes: the constant is "
           "converted to float before any arithmetic; it is exact in float and is compared with a "
           "float, or used in one `+`, `-` or `*` whose result is stored as a float; or only "
           "devices without fp64 compile the expression. Otherwise unsafe, as it is in a macro "
           "that a header defines or that an `#if` branch or another macro uses. None for a value "
           "outside float's range or a macro shared with double code. Where the type may become "
           "double, only exact values converted directly to that type are fixed.",
    .badExample = R"(__kernel void grow(__global float *v) { v[get_global_id(0)] *= 1.1; }
)",
    .goodExample = R"(__kernel void grow(__global float *v) { v[get_global_id(0)] *= 1.1f; }
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
