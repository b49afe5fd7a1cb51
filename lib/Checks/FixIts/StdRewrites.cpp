#include "FixIts/StdRewrites.h"

#include "FixIts/FixBuilder.h"
#include "FixIts/MinMaxRewrite.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostUses.h"
#include "gpulint/Analysis/Overloads.h"
#include "gpulint/Toolchain/LibraryCalls.h"

#include <llvm/ADT/StringSwitch.h>

namespace gpulint {
namespace {

using clang::Expr;
using llvm::dyn_cast;
using llvm::isa;
using llvm::StringRef;

/// Returns `expr` as spelled in the source, including its parentheses.
const Expr &getSpelledExpr(const Expr &expr) {
  return *expr.IgnoreImplicit();
}

/// Builds the fix for one call in one instantiation.
class CallRewriter {
public:
  CallRewriter(const CheckContext &context, const CallEdge &edge, const clang::CallExpr &call)
      : context_(context), edge_(edge), call_(call), callee_(*edge.callee->decl),
        edits_(context.parsed) {}

  std::optional<Fix> buildFix() {
    const auto *parentRecord = dyn_cast<clang::CXXRecordDecl>(callee_.getDeclContext());
    StringRef name = getIdentifierName(&callee_);
    if (edge_.callee->isProjectCode || !(isSpelledStd(edge_) || isStandardLibrary(callee_)))
      return std::nullopt;
    if (getIdentifierName(parentRecord) == "numeric_limits")
      return rewriteNumericLimit(name);
    if (parentRecord)
      return rewriteFunctor(getIdentifierName(parentRecord));
    if (llvm::is_contained({"malloc", "free", "memcpy", "memset"}, name))
      return rewriteAsGlobalCall(name);
    if (isMinMaxCall(call_))
      return rewriteMinMax(context_, *edge_.caller, call_);
    return name == "swap" ? rewriteSwap() : promoteArguments(name);
  }

private:
  StringRef getSourceText(const Expr &expr) const {
    return context_.parsed.getText(expr.getSourceRange());
  }

  const clang::Stmt *getParent(const clang::Stmt &node) const {
    return context_.callGraph.getParent(*edge_.caller, node);
  }

  /// Returns the source text of a functor's operands; nullopt unless each has exactly the
  /// arithmetic parameter type, so that removing the call removes no conversion.
  std::optional<std::vector<std::string>> getFunctorOperands() const {
    std::vector<std::string> operands;
    for (const Expr *argument : llvm::drop_begin(call_.arguments())) {
      clang::QualType type = argument->getType();
      operands.push_back(edits_.getOperandText(*argument));
      if (operands.back().empty() || !type->isArithmeticType() || type->isEnumeralType() ||
          !context_.ast.hasSameUnqualifiedType(type, ignoreImplicitNodes(*argument).getType()))
        return std::nullopt;
    }
    return operands;
  }

  std::optional<Fix> rewriteFunctor(StringRef name) {
    StringRef operatorSpelling = llvm::StringSwitch<StringRef>(name)
                                     .Case("equal_to", "==")
                                     .Case("not_equal_to", "!=")
                                     .Case("less", "<")
                                     .Case("less_equal", "<=")
                                     .Case("greater", ">")
                                     .Case("greater_equal", ">=")
                                     .Case("plus", "+")
                                     .Case("minus", "-")
                                     .Case("multiplies", "*")
                                     .Case("divides", "/")
                                     .Case("modulus", "%")
                                     .Case("bit_and", "&")
                                     .Case("bit_or", "|")
                                     .Case("bit_xor", "^")
                                     .Default("");
    if (operatorSpelling.empty() || !isa<clang::CXXOperatorCallExpr>(call_) ||
        call_.getNumArgs() != 3 ||
        !isa<clang::CXXTemporaryObjectExpr, clang::CXXFunctionalCastExpr, clang::DeclRefExpr>(
            getSpelledExpr(*call_.getArg(0))))
      return std::nullopt;
    auto operands = getFunctorOperands();
    clang::QualType type = call_.getArg(1)->getType();
    // The functor converts a promoted result back to the operand type.
    bool isComparison = call_.getType()->isBooleanType() && !type->isBooleanType();
    if (!operands || (!isComparison && context_.ast.isPromotableIntegerType(type)))
      return std::nullopt;
    std::string replacement =
        fmt::format("{} {} {}", (*operands)[0], operatorSpelling, (*operands)[1]);
    replaceWithExpression(context_, *edge_.caller, call_, replacement, edits_);
    return edits_.dependOnType(call_, edge_.caller->decl).buildSafeFix(replacement);
  }

  std::optional<Fix> rewriteAsGlobalCall(StringRef name) {
    const clang::DeclRefExpr *reference = getCalleeReference(&call_);
    if (!reference)
      return std::nullopt;
    clang::SourceRange range = reference->getSourceRange();
    const auto *shadow = dyn_cast<clang::UsingShadowDecl>(reference->getFoundDecl());
    if (const auto *introducer = shadow && !reference->hasQualifier()
                                     ? dyn_cast<clang::UsingDecl>(shadow->getIntroducer())
                                     : nullptr)
      if (clang::SourceLocation start = introducer->getQualifierLoc().getBeginLoc();
          start.isFileID())
        range = {start, introducer->getLocation()};
    std::string qualifiedName = "::" + name.str();
    return edits_.replaceText(range, qualifiedName).buildSafeFix(qualifiedName);
  }

  std::optional<Fix> rewriteSwap() {
    const clang::Stmt *parentStmt = getParent(call_);
    const auto *loop = llvm::dyn_cast_or_null<clang::ForStmt>(parentStmt);
    const auto *branch = llvm::dyn_cast_or_null<clang::IfStmt>(parentStmt);
    bool isStatement =
        llvm::isa_and_nonnull<clang::CompoundStmt, clang::WhileStmt, clang::SwitchCase>(
            parentStmt) ||
        (branch && branch->getInit() != &call_) || (loop && loop->getBody() == &call_);
    std::optional<FileRange> range = context_.parsed.getFileRange(call_.getSourceRange());
    if (!isStatement || call_.getNumArgs() != 2 || !range || call_.getBeginLoc().isMacroID())
      return std::nullopt;
    const clang::QualType type = call_.getArg(0)->getType();
    const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
    StringRef a = getSourceText(getSpelledExpr(*call_.getArg(0)));
    StringRef b = getSourceText(getSpelledExpr(*call_.getArg(1)));
    StringRef trailingText =
        context_.parsed.files.getText(range->file).value_or("").substr(range->end);
    bool isBytewiseCopyable =
        type->isScalarType() ||
        (record && !isStandardLibrary(*record) && record->isTriviallyCopyable() &&
         record->hasSimpleCopyConstructor() && record->hasSimpleCopyAssignment());
    if (!isBytewiseCopyable || a.empty() || b.empty() || !trailingText.ltrim().starts_with(";") ||
        getSourceText(call_).contains("swap_"))
      return std::nullopt;
    range->end += trailingText.find(';') + 1;
    // Assigning to one operand could change which object the other denotes, unless both are
    // variables.
    bool areVariables = llvm::all_of(call_.arguments(), [](const Expr *argument) {
      return isa<clang::DeclRefExpr>(getSpelledExpr(*argument)) &&
             argument->getBeginLoc().isFileID();
    });
    std::string block =
        areVariables
            ? fmt::format("{{ auto swap_held = {0}; {0} = {1}; {1} = swap_held; }}", a, b)
            : fmt::format("{{ auto &swap_a = {}; auto &swap_b = {}; auto swap_held = swap_a; "
                          "swap_a = swap_b; swap_b = swap_held; }}",
                          a, b);
    // A class may have a custom swap or no copy constructor.
    return edits_.replaceText(*range, block)
        .dependOnType(call_, edge_.caller->decl)
        .buildSafeFix("swap through a temporary");
  }

  std::optional<Fix> rewriteNumericLimit(StringRef member) {
    struct Row {
      clang::BuiltinType::Kind type;
      StringRef min, max, lowest, epsilon, infinity;
    };
    using Type = clang::BuiltinType;
    static constexpr std::array<Row, 8> rows{{
        {Type::Float, "FLT_MIN", "FLT_MAX", "(-FLT_MAX)", "FLT_EPSILON", "HUGE_VALF"},
        {Type::Double, "DBL_MIN", "DBL_MAX", "(-DBL_MAX)", "DBL_EPSILON", "HUGE_VAL"},
        {Type::Int, "INT_MIN", "INT_MAX", "INT_MIN"},
        {Type::UInt, "0U", "UINT_MAX", "0U"},
        {Type::Long, "LONG_MIN", "LONG_MAX", "LONG_MIN"},
        {Type::ULong, "0UL", "ULONG_MAX", "0UL"},
        {Type::LongLong, "LLONG_MIN", "LLONG_MAX", "LLONG_MIN"},
        {Type::ULongLong, "0ULL", "ULLONG_MAX", "0ULL"},
    }};
    // A typedef or a template parameter may denote another type in another configuration.
    StringRef typeSpelling = getSourceText(call_).split('<').second.split('>').first.trim();
    bool isBuiltinTypeSpelling = llvm::all_of(llvm::split(typeSpelling, ' '), [](StringRef token) {
      return llvm::is_contained({"float", "double", "int", "long", "unsigned", "signed"}, token);
    });
    const auto *row = llvm::find_if(
        rows, [&](const Row &row) { return call_.getType()->isSpecificBuiltinType(row.type); });
    if (!isBuiltinTypeSpelling || row == rows.end())
      return std::nullopt;
    StringRef macro = llvm::StringSwitch<StringRef>(member)
                          .Case("min", row->min)
                          .Case("max", row->max)
                          .Case("lowest", row->lowest)
                          .Case("epsilon", row->epsilon)
                          .Case("infinity", row->infinity)
                          .Default("");
    if (macro.empty())
      return std::nullopt;
    StringRef header = macro.starts_with("HUGE") ? "cmath"
                       : row->epsilon.empty()    ? "climits"
                                                 : "cfloat";
    return edits_
        .ensureIncluded(context_.parsed.getPathAndOffset(call_.getBeginLoc()).first, header)
        .replaceText(call_.getSourceRange(), macro.str())
        .buildSafeFix(macro.str());
  }

  /// Casts the arguments to double, as the library's overloads for integer and mixed arguments do.
  std::optional<Fix> promoteArguments(StringRef name) {
    std::string kinds = encodeArgumentKinds(call_);
    std::string doubleKinds(kinds.size(), 'd');
    bool isClassificationFunction =
        llvm::is_contained({"isnan", "isinf", "isfinite", "signbit"}, name);
    bool computesInDouble = kinds != std::string(kinds.size(), 'f');
    if (kinds.empty() || kinds.find_first_not_of("fdi") != std::string::npos || name == "abs" ||
        !(isClassificationFunction || computesInDouble) ||
        !llvm::all_of(gpuCompilers.getMembers(), [&](Toolchain toolchain) {
          return isAllowedOnDevice(toolchain, {name, doubleKinds}).value_or(false);
        }))
      return std::nullopt;
    bool isInTemplate =
        &getTemplatePattern(*edge_.caller->decl) != edge_.caller->decl || edge_.caller->isPattern;
    for (auto [argument, kind] : llvm::zip(call_.arguments(), kinds))
      if (kind != 'd' || isInTemplate)
        edits_.wrapTokens(getSpelledExpr(*argument).getSourceRange(), "static_cast<double>(", ")");
    return edits_.dependOnType(call_, edge_.caller->decl)
        .buildSafeFix("convert the argument to double");
  }

  const CheckContext &context_;
  const CallEdge &edge_;
  const clang::CallExpr &call_;
  const clang::FunctionDecl &callee_;
  FixBuilder edits_;
};

} // namespace

std::optional<Fix> StdRewriter::rewriteCall(const CallEdge &edge) {
  auto getSpellingLocation = [&](const CallEdge &call) {
    return context_.parsed.sources.getSpellingLoc(call.expr->getExprLoc());
  };
  if (!edge.caller->isProjectCode || !llvm::isa_and_nonnull<clang::CallExpr>(edge.expr))
    return std::nullopt;
  if (callsByLocation_.empty())
    for (const CallGraphNode *function : context_.callGraph.getFunctions())
      for (const CallEdge &other : function->edges)
        if (function->isProjectCode && llvm::isa_and_nonnull<clang::CallExpr>(other.expr))
          callsByLocation_[getSpellingLocation(other)].push_back(&other);

  auto [cacheEntry, isNew] = fixCache_.try_emplace(getSpellingLocation(edge));
  if (!isNew)
    return cacheEntry->second;
  auto computeFix = [&](const CallEdge &call) {
    return CallRewriter(context_, call, *llvm::cast<clang::CallExpr>(call.expr)).buildFix();
  };
  std::optional<Fix> fix = computeFix(edge);
  for (const CallEdge *other : callsByLocation_.lookup(getSpellingLocation(edge)))
    if (fix && computeFix(*other) != fix)
      fix.reset();
  return cacheEntry->second = fix;
}

} // namespace gpulint
