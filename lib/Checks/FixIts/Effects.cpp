#include "FixIts/Effects.h"

#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostCode.h"
#include "gpulint/Analysis/Cuda/Lambdas.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Analysis/Cuda/Tokens.h"
#include "gpulint/Checks/Check.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/ParentMap.h>
#include <llvm/ADT/SmallPtrSet.h>

#include <map>

using namespace clang;

namespace gpulint {
namespace {

/// Whether `function` passes `variable` (anything, if it is null) to a project macro that is
/// defined under a condition. Another definition of the macro may write to its argument.
bool isPassedToConditionalMacro(const CheckContext &context, const FunctionDecl &function,
                                const ValueDecl *variable) {
  std::optional<FileRange> body = context.parsed.getFileRange(function.getBody()->getSourceRange());
  if (!body)
    return false;
  std::vector<RawToken> tokens = lexFileRange(context.parsed, *body);
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (!tokens[i].isIdentifier() || tokens[i + 1].text != "(")
      continue;
    bool namesVariable = !variable;
    for (std::size_t j = i + 2, end = findClosingParenthesis(tokens, i + 1); j < end; ++j)
      namesVariable |= tokens[j].text == getIdentifierName(variable);
    if (namesVariable &&
        llvm::any_of(context.scan.macros, [&](const PreprocessorScan::Macro &macro) {
          return macro.name == tokens[i].text &&
                 !context.scan.getEnclosingConditions(macro.range.file, macro.range.begin).empty();
        }))
      return true;
  }
  return false;
}

/// Appends the operands of the return statements in `node` to `values`, skipping nested lambdas.
void collectReturnValues(const Stmt *node, std::vector<const Expr *> &values) {
  if (!node || isa<LambdaExpr>(node))
    return;
  if (const auto *statement = dyn_cast<ReturnStmt>(node); statement && statement->getRetValue())
    values.push_back(statement->getRetValue());
  for (const Stmt *child : node->children())
    collectReturnValues(child, values);
}

/// Tracks an object from each reference to it through parent expressions, variables and callees.
class EffectAnalyzer {
public:
  EffectAnalyzer(const CheckContext &context, const FunctionDecl &entryFunction, FixBuilder &edits)
      : context_(context), entryFunction_(entryFunction), edits_(edits) {}

  /// Whether `analyzeVariable` found the object's address compared with, or subtracted from,
  /// another object's address.
  bool isAddressCompared() const {
    return llvm::any_of(pointerComparisons_, [&](const BinaryOperator *comparison) {
      auto isUnrelated = [&](const Expr *operand) {
        return !comparedPointers_.contains(operand) &&
               operand->IgnoreParenImpCasts()->isNullPointerConstant(
                   context_.ast, Expr::NPC_ValueDependentIsNotNull) == Expr::NPCK_NotNull;
      };
      return isUnrelated(comparison->getLHS()) || isUnrelated(comparison->getRHS());
    });
  }

  /// Returns the effect of `function` on `variable`, or on its pointee if `isIndirect`.
  Effect analyzeVariable(const FunctionDecl &function, const ValueDecl *variable, bool isIndirect) {
    auto [entry, isNew] = effectCache_.try_emplace({&function, variable}, Effect::Reads);
    if (!isNew)
      return entry->second;
    dependOnConfiguration(function, variable);
    std::vector<Stmt *> roots{function.getBody()};
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
      for (const CXXCtorInitializer *initializer : constructor->inits())
        roots.push_back(initializer->getInit());
    Effect effect = Effect::Reads;
    for (Stmt *root : roots) {
      ParentMap parents(root);
      Body body{function, parents};
      forEachNode(root, [&](const Stmt &node) {
        const auto *reference = dyn_cast<DeclRefExpr>(&node);
        if (!variable && isa<CXXThisExpr>(node))
          effect = std::max(effect, analyzeParent(body, cast<Expr>(node), true));
        else if (reference && reference->getDecl() == variable)
          effect = std::max(effect, isIndirect ? analyzePointerUse(body, *reference) //
                                               : analyzeParent(body, *reference, false));
      });
    }
    return entry->second = effect;
  }

private:
  struct Body {
    const FunctionDecl &function;
    const ParentMap &parents;
  };

  void dependOnConfiguration(const FunctionDecl &function, const ValueDecl *variable) {
    if (!context_.parsed.isProjectCode(function.getLocation()))
      return;
    if (!variable)
      edits_.dependOnBody(function);
    else if (variable->getIdentifier())
      edits_.dependOnUses(*variable);
    dependOnDeclaration(context_, function, edits_);
    edits_.markUnsafe(isPassedToConditionalMacro(context_, function, variable));
  }

  /// A copy is const in a lambda that is not mutable. Where the original binds to a non-const
  /// `boundType`, the copy selects another overload or does not compile.
  bool dependsOnConstness(const Body &body, QualType boundType) const {
    return &body.function == &entryFunction_ && isLambdaCallOperator(&entryFunction_) &&
           cast<CXXMethodDecl>(entryFunction_).isConst() && !boundType.isNull() &&
           !boundType.isConstant(context_.ast);
  }

  Effect analyzePointerUse(const Body &body, const DeclRefExpr &reference) {
    const auto *parent = dyn_cast_or_null<Expr>(body.parents.getParentIgnoreParens(&reference));
    const auto *load = dyn_cast_or_null<ImplicitCastExpr>(parent);
    const auto *unary = dyn_cast_or_null<UnaryOperator>(parent);
    if ((load && load->getCastKind() == CK_LValueToRValue) ||
        (unary && unary->isIncrementDecrementOp()))
      return analyzeParent(body, *parent, true);
    return Effect::Unknown;
  }

  /// Returns the effect of the parents of `expr`, which is the object or a subobject, or a pointer
  /// to one if `isPointer`.
  Effect analyzeParent(const Body &body, const Expr &expr, bool isPointer) {
    const Stmt *parent = body.parents.getParent(&expr);
    if (!parent) // `expr` is a member initializer.
      return expr.isTypeDependent() ? Effect::Unknown : Effect::Modifies;
    const auto *outer = dyn_cast<Expr>(parent);
    if (const auto *declarations = dyn_cast<DeclStmt>(parent))
      return analyzeBinding(body, *declarations, expr, isPointer);
    // A return value is analyzed at the call site, and a lambda's body with the enclosing body.
    if (!outer || isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, LambdaExpr>(outer))
      return isa<AsmStmt>(parent) ? Effect::Modifies : Effect::Reads;
    if (isa<ParenExpr, FullExpr, ConditionalOperator, PackExpansionExpr>(outer))
      return analyzeParent(body, *outer, isPointer);
    if (const auto *conversion = dyn_cast<CastExpr>(outer))
      return analyzeCast(body, *conversion, isPointer);
    if (isa<ArraySubscriptExpr>(outer) && isPointer)
      return analyzeParent(body, *outer, false);
    if (const auto *member = dyn_cast<MemberExpr>(outer))
      return analyzeMemberAccess(body, *member);
    if (const auto *unary = dyn_cast<UnaryOperator>(outer)) {
      if (unary->isIncrementDecrementOp())
        return Effect::Modifies;
      if (unary->getOpcode() == (isPointer ? UO_Deref : UO_AddrOf))
        return analyzeParent(body, *outer, !isPointer);
    }
    if (const auto *binary = dyn_cast<BinaryOperator>(outer)) {
      if (binary->isAssignmentOp() && (isPointer || binary->getLHS() == &expr))
        return Effect::Modifies;
      if (isPointer && binary->getType()->isIntegerType()) {
        comparedPointers_.insert(&expr);
        pointerComparisons_.push_back(binary);
      }
      if (isPointer)
        return binary->getType()->isPointerType() ? analyzeParent(body, *outer, true)
                                                  : Effect::Reads;
    }
    if (const auto *call = dyn_cast<CallExpr>(outer)) {
      int index = llvm::find(call->arguments(), &expr) - call->arg_begin();
      const auto *method = dyn_cast_or_null<CXXMethodDecl>(call->getDirectCallee());
      bool hasObjectArgument = isa<CXXOperatorCallExpr>(call) && method && !method->isStatic();
      return analyzeArgument(body, *call, call->getDirectCallee(), index - hasObjectArgument,
                             isPointer);
    }
    if (const auto *construction = dyn_cast<CXXConstructExpr>(outer)) {
      int index = llvm::find(construction->arguments(), &expr) - construction->arg_begin();
      return analyzeArgument(body, *construction, construction->getConstructor(), index, isPointer);
    }
    return Effect::Unknown;
  }

  static const CXXRecordDecl *getObjectClass(const Expr &expr) {
    QualType type = expr.getType();
    return type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  }

  Effect analyzeCast(const Body &body, const CastExpr &conversion, bool isPointer) {
    switch (conversion.getCastKind()) {
    case CK_LValueToRValue:
    case CK_LValueToRValueBitCast:
    case CK_ToVoid:
    case CK_PointerToBoolean:
      return Effect::Reads;
    case CK_PointerToIntegral:
      return Effect::Modifies;
    case CK_DerivedToBase:
    case CK_UncheckedDerivedToBase:
      upcastClasses_.insert(getObjectClass(*conversion.getSubExpr()));
      return analyzeParent(body, conversion, isPointer);
    case CK_BaseToDerived:
    case CK_Dynamic:
      // A copy of a base subobject is sliced.
      return std::max(analyzeParent(body, conversion, isPointer),
                      upcastClasses_.contains(getObjectClass(conversion)) ? Effect::Reads
                                                                          : Effect::Unknown);
    default:
      return analyzeParent(body, conversion,
                           isPointer || conversion.getCastKind() == CK_ArrayToPointerDecay);
    }
  }

  Effect analyzeMemberAccess(const Body &body, const MemberExpr &member) {
    if (const auto *field = dyn_cast<FieldDecl>(member.getMemberDecl()))
      return field->getType()->isReferenceType() ? Effect::Reads
                                                 : analyzeParent(body, member, false);
    const auto *method = dyn_cast<CXXMethodDecl>(member.getMemberDecl());
    if (!method || method->isStatic())
      return Effect::Reads;
    const auto *call = dyn_cast_or_null<CallExpr>(body.parents.getParentIgnoreParens(&member));
    return call ? analyzeArgument(body, *call, method, -1, true) : Effect::Unknown;
  }

  Effect analyzeBinding(const Body &body, const DeclStmt &declarations, const Expr &value,
                        bool isPointer) {
    for (const Decl *decl : declarations.decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->getInit() == &value)
        if (!isa<DecompositionDecl>(variable))
          return variable->hasLocalStorage() ? analyzeVariable(body.function, variable, isPointer)
                                             : Effect::Modifies;
    return Effect::Unknown;
  }

  /// Returns the effect of passing the object as argument `index`; -1 is the implicit object
  /// argument.
  Effect analyzeArgument(const Body &body, const Expr &call, const FunctionDecl *callee, int index,
                         bool isPointer) {
    if (!callee || index >= static_cast<int>(callee->getNumParams()))
      return Effect::Unknown;
    if (callee->isTrivial())
      return index < 0 ? Effect::Modifies : Effect::Reads;
    llvm::StringRef name = getIdentifierName(callee);
    if (callee->isInStdNamespace() && callee->getNumParams() == 1 &&
        (name == "move" || name == "forward")) {
      // A parameter that is passed by value is always forwarded as an rvalue.
      bool changesCategory =
          name == "forward" && call.isLValue() && &body.function == &entryFunction_;
      return std::max(analyzeParent(body, call, isPointer),
                      changesCategory ? Effect::Unknown : Effect::Reads);
    }

    const auto *method = dyn_cast<CXXMethodDecl>(callee);
    QualType boundType = index < 0 ? method->getFunctionObjectParameterType()
                                   : callee->getParamDecl(index)->getType()->getPointeeType();
    const FunctionDecl *definition = context_.parsed.getOrInstantiateDefinition(*callee);
    Effect effect = Effect::Unknown;
    if (definition && definition->getBody() && !(method && method->isVirtual())) {
      effect = index < 0 ? analyzeVariable(*definition, nullptr, true)
                         : analyzeVariable(*definition, definition->getParamDecl(index), isPointer);
    } else if (!boundType.isNull() && !boundType.isConstQualified()) {
      effect = Effect::Modifies;
    }
    if (dependsOnConstness(body, boundType))
      effect = std::max(effect, Effect::Unknown);
    if (call.isGLValue() || call.getType()->isPointerType())
      if (mayReturnSubobject(definition))
        effect = std::max(effect, analyzeParent(body, call, !call.isGLValue()));
    return effect;
  }

  /// Whether `definition` may return a reference or pointer to a subobject. False for an accessor
  /// such as `return data_[i]`, which dereferences a pointer member.
  static bool mayReturnSubobject(const FunctionDecl *definition) {
    if (!definition || !definition->getBody())
      return true;
    bool mayAlias = false;
    forEachNode(definition->getBody(), [&](const Stmt &node) {
      const auto *statement = dyn_cast<ReturnStmt>(&node);
      if (!statement || !statement->getRetValue())
        return;
      const Expr *value =
          statement->getRetValue()->IgnoreParenNoopCasts(definition->getASTContext());
      if (const auto *element = dyn_cast<ArraySubscriptExpr>(value))
        value = element->getBase();
      else if (const auto *unary = dyn_cast<UnaryOperator>(value))
        value = unary->getSubExpr();
      const auto *member = dyn_cast<MemberExpr>(value->IgnoreParenImpCasts());
      mayAlias |= !member || !value->isPRValue() || !member->getType()->isPointerType();
    });
    return mayAlias;
  }

  const CheckContext &context_;
  const FunctionDecl &entryFunction_;
  FixBuilder &edits_;
  llvm::SmallPtrSet<const CXXRecordDecl *, 4> upcastClasses_;
  /// The operands of `pointerComparisons_` that point into the object.
  llvm::SmallPtrSet<const Expr *, 4> comparedPointers_;
  std::vector<const BinaryOperator *> pointerComparisons_;
  std::map<std::pair<const FunctionDecl *, const ValueDecl *>, Effect> effectCache_;
};

} // namespace

Effect computeEffect(const CheckContext &context, const FunctionDecl &function,
                     const ValueDecl *variable, FixBuilder &edits) {
  if (!function.doesThisDeclarationHaveABody() || !function.getBody())
    return Effect::Unknown;
  EffectAnalyzer analyzer(context, function, edits);
  Effect effect = analyzer.analyzeVariable(function, variable, false);
  return analyzer.isAddressCompared() ? std::max(effect, Effect::Unknown) : effect;
}

Effect getCopyEffect(const CheckContext &context, QualType type) {
  // The smallest limit of any toolchain on the total size of a kernel's arguments.
  constexpr int maxPortableArgumentBytes = 4096;
  if (type->isDependentType())
    return Effect::Unknown;
  if (!type->isObjectType() || type->isIncompleteType() || type->isVariablyModifiedType() ||
      type.isVolatileQualified() ||
      context.ast.getTypeSizeInChars(type).getQuantity() > maxPortableArgumentBytes / 2)
    return Effect::Modifies;
  CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record)
    return Effect::Reads;
  const CXXConstructorDecl *copyConstructor =
      context.parsed.sema.LookupCopyingConstructor(record, Qualifiers::Const);
  // A destructor would run on the copy, and release what the original owns.
  if (!copyConstructor || copyConstructor->isDeleted() ||
      copyConstructor->getAccess() != AS_public || record->isDynamicClass() ||
      (copyConstructor->isTrivial() && record->hasNonTrivialDestructor()))
    return Effect::Modifies;
  return copyConstructor->isTrivial() ? Effect::Reads : Effect::Unknown;
}

std::vector<const PreprocessorScan::Condition *> getEnclosingConditions(const CheckContext &context,
                                                                        SourceLocation location) {
  auto [file, offset] = context.parsed.getPathAndOffset(location);
  return context.scan.getEnclosingConditions(file, offset);
}

void dependOnDeclaration(const CheckContext &context, const NamedDecl &declaration,
                         FixBuilder &edits) {
  std::vector<const PreprocessorScan::Condition *> conditions =
      getEnclosingConditions(context, declaration.getLocation());
  if (conditions.empty())
    return;
  // Operators and constructors cannot be searched for by name.
  if (declaration.getIdentifier())
    edits.dependOnUses(declaration);
  else
    edits.markUnsafe(llvm::any_of(conditions, [](const PreprocessorScan::Condition *condition) {
      return condition->groupHasElse || !condition->isTaken;
    }));
}

void dependOnInstantiations(const CheckContext &context, const FunctionDecl &function,
                            FixBuilder &edits) {
  for (const FunctionDecl *scope = &function; scope; scope = getEnclosingFunction(*scope)) {
    if (!scope->isTemplateInstantiation())
      continue;
    edits.markUnsafe(isDeclaredInHeader(context, *scope));
    if (scope->getIdentifier())
      edits.dependOnUses(getTemplatePattern(*scope));
  }
}

void dependOnHostCalls(const CheckContext &context, const LambdaExpr &lambda, FixBuilder &edits) {
  const auto &reachability = context.getAnalysis<HostReachability>();
  edits.markUnsafe(llvm::any_of(reachability.getFunctions(), [&](const CallGraphNode *function) {
    return function->decl->getParent() == lambda.getLambdaClass() &&
           isLambdaCallOperator(function->decl) && reachability.findHostCall(*function);
  }));
}

void dependOnDeducedReturnType(const FunctionDecl &function, FixBuilder &edits) {
  edits.dependOnBody(function);
  // Aliases such as size_t and int64_t name `long` on LP64 platforms only.
  QualType returnType = function.getReturnType();
  bool isLong = returnType->isSpecificBuiltinType(BuiltinType::Long) ||
                returnType->isSpecificBuiltinType(BuiltinType::ULong);
  std::vector<const Expr *> values;
  collectReturnValues(function.getBody(), values);
  for (const Expr *value : values)
    forEachNode(value, [&](const Stmt &node) {
      if (const auto *operand = dyn_cast<Expr>(&node); operand && !operand->getType().isNull()) {
        edits.dependOnType(*operand, &function);
        edits.markUnsafe(isLong && operand->getType()->isIntegerType() &&
                         !operand->getType().isCanonical());
      }
    });
}

std::optional<Fix> buildFixForEffect(Effect effect, const FixBuilder &edits,
                                     std::string description) {
  if (effect == Effect::Modifies)
    return std::nullopt;
  return effect == Effect::Reads ? edits.buildSafeFix(std::move(description))
                                 : edits.buildUnsafeFix(std::move(description));
}

} // namespace gpulint
