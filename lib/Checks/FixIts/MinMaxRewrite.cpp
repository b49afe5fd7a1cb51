#include "FixIts/MinMaxRewrite.h"

#include "FixIts/Effects.h"
#include "FixIts/FixBuilder.h"
#include "FixIts/FixConditions.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Overloads.h"
#include "gpulint/Frontend/InactiveCode.h"

namespace gpulint {
namespace {

using clang::CallExpr;
using clang::Expr;
using llvm::dyn_cast;
using llvm::isa;
using llvm::StringRef;

/// Whether evaluating `expr` twice has the same effect as evaluating it once. In a template
/// pattern, that must hold whichever operators a class type overloads.
bool isRepeatable(const Expr &expr) {
  if (expr.getType().isVolatileQualified())
    return false;
  if (const auto *property = dyn_cast<clang::PseudoObjectExpr>(&expr))
    return isa<clang::MSPropertyRefExpr>(property->getSyntacticForm()); // threadIdx.x
  if (isa<clang::UnaryExprOrTypeTraitExpr>(expr))
    return true;
  auto isPointer = [](const Expr *operand) {
    return operand->getType()->isPointerType() || operand->getType()->isArrayType();
  };
  bool isPure =
      isa<clang::DeclRefExpr, clang::MemberExpr, clang::CastExpr, clang::ParenExpr,
          clang::IntegerLiteral, clang::FloatingLiteral, clang::CharacterLiteral,
          clang::CXXBoolLiteralExpr, clang::CXXThisExpr, clang::CXXScalarValueInitExpr,
          clang::MaterializeTemporaryExpr, clang::SubstNonTypeTemplateParmExpr, clang::InitListExpr,
          clang::CXXUnresolvedConstructExpr, clang::DependentScopeDeclRefExpr>(expr);
  if (const auto *unary = dyn_cast<clang::UnaryOperator>(&expr))
    isPure = !unary->isIncrementDecrementOp() &&
             (!expr.isTypeDependent() || isPointer(unary->getSubExpr()));
  else if (const auto *binary = dyn_cast<clang::BinaryOperator>(&expr))
    isPure = !binary->isAssignmentOp() && !expr.isTypeDependent();
  else if (const auto *subscript = dyn_cast<clang::ArraySubscriptExpr>(&expr))
    isPure = !expr.isTypeDependent() || isPointer(subscript->getLHS());
  else if (const auto *member = dyn_cast<clang::CXXDependentScopeMemberExpr>(&expr))
    isPure = !member->isArrow() || member->getBaseType()->isPointerType();
  return isPure && llvm::all_of(expr.children(), [](const clang::Stmt *child) {
           return llvm::isa_and_nonnull<Expr>(child) && isRepeatable(*llvm::cast<Expr>(child));
         });
}

class MinMaxRewrite {
public:
  MinMaxRewrite(const CheckContext &context, const CallGraphNode &caller, const CallExpr &outermost)
      : context_(context), caller_(caller), outermost_(outermost) {
    forEachNode(&outermost, [&](const clang::Stmt &node) {
      if (isMinMaxCall(node))
        calls_.push_back(llvm::cast<CallExpr>(&node));
    });
  }

  std::optional<Fix> buildFix() const {
    if (!llvm::all_of(calls_, [&](const CallExpr *call) { return isRewritable(*call); }))
      return std::nullopt;
    std::optional<Fix> globalCallFix = makeGlobalCallFix();
    if (globalCallFix && globalCallFix->isSafe)
      return globalCallFix;
    std::optional<Fix> conditionalFix = calls_.size() == 1 ? makeConditionalFix() : std::nullopt;
    return conditionalFix && (conditionalFix->isSafe || !globalCallFix) ? conditionalFix
                                                                        : globalCallFix;
  }

private:
  /// Returns the expression or statement that uses the value of `call`.
  const clang::Stmt *getConsumer(const CallExpr &call) const {
    const clang::Stmt *parent = context_.callGraph.getParent(caller_, call);
    while (llvm::isa_and_nonnull<clang::ParenExpr>(parent))
      parent = context_.callGraph.getParent(caller_, *parent);
    return parent;
  }

  /// The call yields a reference, so only a use of its value can be rewritten.
  bool isRewritable(const CallExpr &call) const {
    const clang::Stmt *consumer = getConsumer(call);
    const auto *cast = llvm::dyn_cast_or_null<clang::ImplicitCastExpr>(consumer);
    bool isRead = (cast && cast->getCastKind() == clang::CK_LValueToRValue) ||
                  (consumer && isMinMaxCall(*consumer));
    clang::QualType type = call.getType();
    return isRead && call.getNumArgs() == (getCalleeName(call) == "clamp" ? 3 : 2) &&
           getCalleeReference(&call) &&
           (type->isPointerType() || (type->isArithmeticType() && !type->isEnumeralType())) &&
           llvm::all_of(call.arguments(), [&](const Expr *argument) {
             return context_.ast.hasSameUnqualifiedType(argument->getType(), type);
           });
  }

  bool isConverted(const Expr &argument) const {
    return !context_.ast.hasSameUnqualifiedType(argument.getType(),
                                                ignoreImplicitNodes(argument).getType());
  }

  /// Whether passing the arguments by value reads the same values as passing references, which are
  /// read only after every argument has been evaluated.
  bool isOrderIndependent(const CallExpr &call, FixBuilder &edits) const {
    auto isStable = [&](const Expr *argument) {
      const auto *name = dyn_cast<clang::DeclRefExpr>(argument->IgnoreParenImpCasts());
      const auto *variable = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
      return ignoreImplicitNodes(*argument).isPRValue() || argument->isEvaluatable(context_.ast) ||
             (variable && variable->hasLocalStorage() && !variable->getType()->isReferenceType() &&
              computeEffect(context_, *caller_.decl, variable, edits) == Effect::Reads);
    };
    return llvm::all_of(call.arguments(), [&](const Expr *argument) {
      auto hasSideEffects = [&](const Expr *other) {
        return other != argument && !isRepeatable(*other) &&
               !isMinMaxCall(*other->IgnoreParenImpCasts());
      };
      return llvm::none_of(call.arguments(), hasSideEffects) || isStable(argument);
    });
  }

  /// In device code, the SDKs' global `min` and `max` are equivalent for `int` and `unsigned`.
  bool hasEquivalentGlobal(const CallExpr &call) const {
    clang::QualType type = call.getType();
    auto overloads =
        context_.ast.getTranslationUnitDecl()->lookup(call.getDirectCallee()->getDeclName());
    return caller_.isDeviceOnlyContext() && getCalleeName(call) != "clamp" &&
           (type->isSpecificBuiltinType(clang::BuiltinType::Int) ||
            type->isSpecificBuiltinType(clang::BuiltinType::UInt)) &&
           !overloads.empty() &&
           llvm::all_of(overloads,
                        [&](const clang::NamedDecl *decl) {
                          return context_.parsed.isSdkCode(decl->getLocation());
                        }) &&
           llvm::none_of(call.arguments(),
                         [&](const Expr *argument) { return isConverted(*argument); });
  }

  /// Replaces each callee with a global function. `fminf`, `fmaxf`, `fmin` and `fmax` treat NaN and
  /// signed zeros differently.
  std::optional<Fix> makeGlobalCallFix() const {
    FixBuilder edits(context_.parsed);
    llvm::SetVector<StringRef> names;
    for (const CallExpr *call : calls_) {
      clang::QualType type = call->getType();
      auto getGlobalName = [&](bool isMin) -> StringRef {
        if (type->isSpecificBuiltinType(clang::BuiltinType::Float))
          return isMin ? "fminf" : "fmaxf";
        if (type->isSpecificBuiltinType(clang::BuiltinType::Double))
          return isMin ? "fmin" : "fmax";
        return isMin ? "::min" : "::max";
      };
      if (type->isPointerType() || isLongDouble(type) || caller_.decl->isConstexpr() ||
          findInPattern(*call, caller_.decl).isTypeDependent())
        return std::nullopt;
      std::string callee = getGlobalName(getCalleeName(*call) != "max").str();
      names.insert(getGlobalName(getCalleeName(*call) != "max"));
      if (getCalleeName(*call) == "clamp") {
        callee += fmt::format("({}", getGlobalName(/*isMin=*/false));
        edits.insertAfter(call->getArg(1)->getSourceRange(), ")");
      }
      edits.replaceText(getCalleeReference(call)->getSourceRange(), callee)
          .dependOnType(*call, caller_.decl)
          .markUnsafe(!hasEquivalentGlobal(*call) || !isOrderIndependent(*call, edits));
      if (type->isRealFloatingType())
        edits.ensureIncluded(context_.parsed.getPathAndOffset(call->getBeginLoc()).first, "math.h",
                             {"cmath"});
    }
    return edits.buildSafeFix(fmt::format("call {}", fmt::join(names, " and ")));
  }

  std::optional<Fix> makeConditionalFix() const {
    FixBuilder edits(context_.parsed);
    const clang::DeclRefExpr &callee = *getCalleeReference(&outermost_);
    std::vector<std::string> operands;
    for (const Expr *argument : outermost_.arguments()) {
      std::string text = edits.getOperandText(*argument);
      if (text.empty() || text.size() > maxRepeatedOperandLength || !isRepeatable(*argument))
        return std::nullopt;
      // Another configuration may give a macro side effects, or a class may overload operators.
      edits.markUnsafe(!isRepeatable(findInPattern(*argument, caller_.decl)) ||
                       (argument->getBeginLoc().isMacroID() &&
                        !ignoreImplicitNodes(*argument).isEvaluatable(context_.ast) &&
                        context_.parsed.getInactiveCode().isConfigurable(
                            argument->getBeginLoc(), outermost_.getBeginLoc())));
      edits.dependOnMacros(argument->getSourceRange());
      if (isConverted(*argument)) {
        StringRef type =
            callee.getNumTemplateArgs() == 1
                ? context_.parsed.getText(callee.template_arguments()[0].getSourceRange())
                : "";
        if (type.empty())
          return std::nullopt;
        text = fmt::format("static_cast<{}>({})", type,
                           context_.parsed.getText(argument->getSourceRange()));
      }
      operands.push_back(std::move(text));
    }
    // For another type, explicit template arguments may convert, an unqualified name may find
    // another function, and a callee may be overloaded on the result's constness.
    const clang::Stmt *consumer = context_.callGraph.getParent(caller_, *getConsumer(outermost_));
    if (callee.hasExplicitTemplateArgs() || !callee.hasQualifier() ||
        llvm::isa_and_nonnull<CallExpr>(consumer))
      edits.dependOnType(outermost_, caller_.decl);
    if (!callee.hasExplicitTemplateArgs())
      edits.ignoreInactiveBranches();

    StringRef name = getCalleeName(outermost_);
    std::string replacement =
        name == "min"   ? fmt::format("{1} < {0} ? {1} : {0}", operands[0], operands[1])
        : name == "max" ? fmt::format("{0} < {1} ? {1} : {0}", operands[0], operands[1])
                        : fmt::format("{0} < {1} ? {1} : {2} < {0} ? {2} : {0}", operands[0],
                                      operands[1], operands[2]);
    replaceWithExpression(context_, caller_, outermost_, replacement, edits);
    return edits.buildSafeFix(replacement);
  }

  const CheckContext &context_;
  const CallGraphNode &caller_;
  const CallExpr &outermost_;
  std::vector<const CallExpr *> calls_; ///< `outermost_` and those nested in its arguments.
};

} // namespace

bool isMinMaxCall(const clang::Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  const clang::FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && !callee->isCXXClassMember() && isStandardLibrary(*callee) &&
         llvm::is_contained({"min", "max", "clamp"}, getIdentifierName(callee));
}

std::optional<Fix> rewriteMinMax(const CheckContext &context, const CallGraphNode &caller,
                                 const CallExpr &call) {
  const CallExpr *outermost = &call;
  for (const clang::Stmt *node = &call; llvm::isa_and_nonnull<Expr>(node);
       node = context.callGraph.getParent(caller, *node))
    if (isMinMaxCall(*node))
      outermost = llvm::cast<CallExpr>(node);
  return MinMaxRewrite(context, caller, *outermost).buildFix();
}

void replaceWithExpression(const CheckContext &context, const CallGraphNode &caller,
                           const CallExpr &call, std::string &replacement, FixBuilder &edits) {
  const clang::Stmt *parent = context.callGraph.getParent(caller, call);
  while (llvm::isa_and_nonnull<clang::ImplicitCastExpr, clang::FullExpr>(parent))
    parent = context.callGraph.getParent(caller, *parent);
  const auto *assignment = llvm::dyn_cast_or_null<clang::BinaryOperator>(parent);
  bool isCompleteValue =
      llvm::isa_and_nonnull<clang::ReturnStmt, clang::DeclStmt, clang::ParenExpr, clang::IfStmt>(
          parent) ||
      (assignment && assignment->isAssignmentOp() &&
       assignment->getRHS()->IgnoreImplicit() == &call);
  if (!isCompleteValue || !call.getBeginLoc().isFileID())
    replacement = "(" + replacement + ")";
  edits.replaceText(call.getSourceRange(), replacement);
}

} // namespace gpulint
