#include "BodyWalk.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpulint {
namespace {

using llvm::dyn_cast;

/// Visits the outermost expressions in a type: array bounds, template arguments, decltype operands.
class TypeExprVisitor : public clang::ConstDynamicRecursiveASTVisitor {
public:
  explicit TypeExprVisitor(
      llvm::function_ref<void(const clang::Stmt *, EvaluationContext)> callback)
      : callback_(callback) {}

  bool TraverseStmt(const clang::Stmt *expr) override {
    callback_(expr, EvaluationContext::Constant);
    return true;
  }
  bool TraverseDecltypeTypeLoc(clang::DecltypeTypeLoc type, bool) override {
    callback_(type.getUnderlyingExpr(), EvaluationContext::Unevaluated);
    return true;
  }
  bool TraverseTypeOfExprTypeLoc(clang::TypeOfExprTypeLoc type, bool) override {
    callback_(type.getUnderlyingExpr(), EvaluationContext::Unevaluated);
    return true;
  }

private:
  llvm::function_ref<void(const clang::Stmt *, EvaluationContext)> callback_;
};

/// An implicit virtual destructor has the execution space of the one that it overrides.
bool isDeclaredForDevice(const clang::CXXMethodDecl &method) {
  if (getExecutionSpace(method) != ExecutionSpace::Inferred)
    return getExecutionSpace(method) != ExecutionSpace::Host;
  return llvm::any_of(method.overridden_methods(), [](const clang::CXXMethodDecl *overridden) {
    return isDeclaredForDevice(*overridden);
  });
}

class BodyWalker {
public:
  BodyWalker(clang::ASTContext &ast, BodyListener &listener) : ast_(ast), listener_(listener) {}

  void walkFunction(const clang::FunctionDecl &function) {
    if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) {
      for (const clang::CXXCtorInitializer *initializer : constructor->inits())
        walkStmt(initializer->getInit());
      addVirtualMethodEdges(*constructor);
    }
    walkStmt(function.getBody());
    if (const auto *destructor = dyn_cast<clang::CXXDestructorDecl>(&function))
      addSubobjectDestructorEdges(*destructor);
  }

  void walkStmt(const clang::Stmt *node) {
    if (!node)
      return;
    if (const auto *list = dyn_cast<clang::InitListExpr>(node); list && list->getSemanticForm())
      node = list->getSemanticForm();
    listener_.onNode(*node, evaluation_);
    if (const auto *expr = dyn_cast<clang::Expr>(node))
      addExprEdges(*expr);
    if (!walkSpecialOperands(*node))
      for (const clang::Stmt *child : node->children())
        walkStmt(child);
  }

private:
  void walkInContext(const clang::Stmt *node, EvaluationContext evaluation) {
    llvm::SaveAndRestore evaluationScope(evaluation_, std::max(evaluation_, evaluation));
    walkStmt(node);
  }

  void addEdge(const clang::FunctionDecl *callee, CallEdge::Kind kind, const clang::Expr *expr,
               clang::SourceRange range) {
    if (callee)
      listener_.onEdge(*callee, {.kind = kind,
                                 .evaluation = evaluation_,
                                 .expr = expr,
                                 .isForSharedVariable = isInSharedVariable_,
                                 .range = range});
  }

  void addDestructorEdge(clang::QualType type, const clang::Expr *expr, clang::SourceRange range) {
    if (type.isNull() || type->isDependentType())
      return;
    const clang::CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
    if (record && record->hasDefinition() && !record->hasTrivialDestructor())
      addEdge(record->getDestructor(), CallEdge::Kind::Destroy, expr, range);
  }

  void addSubobjectDestructorEdges(const clang::CXXDestructorDecl &destructor) {
    const clang::CXXRecordDecl &record = *destructor.getParent();
    if (record.isUnion())
      return;
    for (const clang::FieldDecl *field : record.fields())
      addDestructorEdge(field->getType(), nullptr, field->getLocation());
    for (const clang::CXXBaseSpecifier &base : record.bases())
      addDestructorEdge(base.getType(), nullptr, base.getSourceRange());
  }

  /// A constructor references the vtable, and thus its class's device-callable virtual functions.
  void addVirtualMethodEdges(const clang::CXXConstructorDecl &constructor) {
    const clang::CXXRecordDecl &record = *constructor.getParent();
    if (record.isDependentContext() || !record.isPolymorphic())
      return;
    for (const clang::CXXMethodDecl *method : record.methods())
      if (method->isVirtual() && !method->isPureVirtual() && isDeclaredForDevice(*method))
        addEdge(method, CallEdge::Kind::Virtual, nullptr, constructor.getLocation());
  }

  /// Returns the function that the pointer `callee` points to, if it is a constant; otherwise null.
  const clang::FunctionDecl *findConstantTarget(const clang::Expr &callee) const {
    clang::Expr::EvalResult result;
    if (callee.isInstantiationDependent() || callee.containsErrors() ||
        !callee.getType()->isFunctionPointerType() || !callee.EvaluateAsRValue(result, ast_) ||
        !result.Val.isLValue())
      return nullptr;
    return llvm::dyn_cast_or_null<clang::FunctionDecl>(
        result.Val.getLValueBase().dyn_cast<const clang::ValueDecl *>());
  }

  void addCallEdge(const clang::CallExpr &call) {
    const clang::Expr *calleeExpr = call.getCallee()->IgnoreParenImpCasts();
    clang::SourceRange range = calleeExpr->getSourceRange();
    if (const auto *member = dyn_cast<clang::MemberExpr>(calleeExpr))
      range = member->getMemberLoc().isValid() ? member->getMemberLoc() : call.getSourceRange();
    if (const auto *address = dyn_cast<clang::UnaryOperator>(calleeExpr))
      calleeExpr = address->getSubExpr()->IgnoreParenImpCasts();
    calleeExprs_.insert(calleeExpr);
    addEdge(call.getDirectCallee() ? call.getDirectCallee() : findConstantTarget(*calleeExpr),
            llvm::isa<clang::CUDAKernelCallExpr>(call) ? CallEdge::Kind::Launch
                                                       : CallEdge::Kind::Call,
            &call, range);
  }

  void addExprEdges(const clang::Expr &expr) {
    using Kind = CallEdge::Kind;
    if (const auto *callExpr = dyn_cast<clang::CallExpr>(&expr)) {
      addCallEdge(*callExpr);
    } else if (const auto *reference = dyn_cast<clang::DeclRefExpr>(&expr)) {
      if (!calleeExprs_.contains(reference))
        addEdge(dyn_cast<clang::FunctionDecl>(reference->getDecl()), Kind::Address, reference,
                reference->getSourceRange());
      for (const clang::TemplateArgumentLoc &argument : reference->template_arguments())
        if (argument.getArgument().getKind() == clang::TemplateArgument::Expression)
          walkInContext(argument.getSourceExpression(), EvaluationContext::Constant);
    } else if (const auto *atomic = dyn_cast<clang::AtomicExpr>(&expr)) {
      // An AtomicExpr is written as a builtin call, but does not reference the FunctionDecl.
      addEdge(ast_.getTranslationUnitDecl()
                  ->lookup(&ast_.Idents.get(atomic->getOpAsString()))
                  .find_first<clang::FunctionDecl>(),
              Kind::Call, atomic, atomic->getBuiltinLoc());
    } else if (const auto *construct = dyn_cast<clang::CXXConstructExpr>(&expr)) {
      addEdge(construct->getConstructor(), Kind::Call, construct, construct->getLocation());
    } else if (const auto *inherited = dyn_cast<clang::CXXInheritedCtorInitExpr>(&expr)) {
      addEdge(inherited->getConstructor(), Kind::Call, inherited, inherited->getLocation());
    } else if (const auto *temporary = dyn_cast<clang::CXXBindTemporaryExpr>(&expr)) {
      addDestructorEdge(temporary->getType(), temporary, temporary->getSourceRange());
    } else if (const auto *newExpr = dyn_cast<clang::CXXNewExpr>(&expr)) {
      addEdge(newExpr->getOperatorNew(), Kind::Call, newExpr, newExpr->getBeginLoc());
    } else if (const auto *deleteExpr = dyn_cast<clang::CXXDeleteExpr>(&expr)) {
      if (!deleteExpr->getArgument()->isTypeDependent())
        addDestructorEdge(deleteExpr->getDestroyedType(), deleteExpr, deleteExpr->getBeginLoc());
      addEdge(deleteExpr->getOperatorDelete(), Kind::Call, deleteExpr, deleteExpr->getBeginLoc());
    }
  }

  void walkType(const clang::TypeSourceInfo *typeInfo) {
    if (typeInfo && !llvm::isa<clang::BuiltinType>(typeInfo->getType()))
      TypeExprVisitor([&](const clang::Stmt *expr, EvaluationContext evaluation) {
        walkInContext(expr, evaluation);
      }).TraverseTypeLoc(typeInfo->getTypeLoc());
  }

  void walkDecl(const clang::Decl &decl) {
    listener_.onDecl(decl, evaluation_);
    if (const auto *alias = dyn_cast<clang::TypedefNameDecl>(&decl))
      walkType(alias->getTypeSourceInfo());
    if (const auto *assertion = dyn_cast<clang::StaticAssertDecl>(&decl))
      walkInContext(assertion->getAssertExpr(), EvaluationContext::Constant);
    const auto *variable = dyn_cast<clang::VarDecl>(&decl);
    if (!variable)
      return;
    walkType(variable->getTypeSourceInfo());
    llvm::SaveAndRestore sharedScope(isInSharedVariable_,
                                     variable->hasAttr<clang::CUDASharedAttr>());
    walkInContext(variable->getInit(), variable->isConstexpr() ? EvaluationContext::Constant
                                                               : EvaluationContext::Runtime);
    addDestructorEdge(variable->getType(), nullptr, variable->getLocation());
    if (const auto *decomposed = dyn_cast<clang::DecompositionDecl>(variable))
      for (const clang::BindingDecl *binding : decomposed->bindings())
        if (const clang::VarDecl *holdingVariable = binding->getHoldingVar())
          walkStmt(holdingVariable->getInit());
  }

  void walkConstexprIf(const clang::IfStmt &ifStmt) {
    walkStmt(ifStmt.getInit());
    walkStmt(ifStmt.getConditionVariableDeclStmt());
    walkInContext(ifStmt.getCond(), EvaluationContext::Constant);
    std::optional<const clang::Stmt *> activeBranch;
    if (ifStmt.getCond() && !ifStmt.getCond()->isInstantiationDependent())
      activeBranch = ifStmt.getNondiscardedCase(ast_);
    // If the condition is still instantiation-dependent, either branch may be discarded.
    for (const clang::Stmt *body : {ifStmt.getThen(), ifStmt.getElse()})
      walkInContext(body, activeBranch == body ? EvaluationContext::Runtime
                                               : EvaluationContext::Discarded);
  }

  /// Walks `node` if its operands are not its children or have a different evaluation context.
  /// Returns false if the caller must walk the children.
  bool walkSpecialOperands(const clang::Stmt &node) {
    if (const auto *statement = dyn_cast<clang::DeclStmt>(&node)) {
      for (const clang::Decl *decl : statement->decls())
        walkDecl(*decl);
    } else if (const auto *lambda = dyn_cast<clang::LambdaExpr>(&node)) {
      listener_.onDecl(*lambda->getLambdaClass(), evaluation_);
      for (const clang::Expr *capture : lambda->capture_inits())
        walkStmt(capture);
    } else if (const auto *argument = dyn_cast<clang::CXXDefaultArgExpr>(&node)) {
      walkStmt(argument->getExpr());
    } else if (const auto *initializer = dyn_cast<clang::CXXDefaultInitExpr>(&node)) {
      walkStmt(initializer->getExpr());
    } else if (const auto *constant = dyn_cast<clang::ConstantExpr>(&node)) {
      walkInContext(constant->getSubExpr(), EvaluationContext::Constant);
    } else if (const auto *loop = dyn_cast<clang::ArrayInitLoopExpr>(&node)) {
      walkStmt(loop->getCommonExpr()->getSourceExpr());
      walkStmt(loop->getSubExpr());
    } else if (const auto *pseudo = dyn_cast<clang::PseudoObjectExpr>(&node)) {
      // threadIdx.x is a property; its object appears only in the semantic form's opaque values.
      for (const clang::Expr *semanticExpr : pseudo->semantics()) {
        const auto *binding = dyn_cast<clang::OpaqueValueExpr>(semanticExpr);
        walkStmt(binding ? binding->getSourceExpr() : semanticExpr);
      }
      walkStmt(pseudo->getSyntacticForm());
    } else if (const auto *ifStmt = dyn_cast<clang::IfStmt>(&node);
               ifStmt && ifStmt->isConstexpr()) {
      walkConstexprIf(*ifStmt);
    } else if (isUnevaluated(node)) {
      for (const clang::Stmt *child : node.children())
        walkInContext(child, EvaluationContext::Unevaluated);
    } else {
      if (const auto *list = dyn_cast<clang::InitListExpr>(&node))
        walkStmt(list->getArrayFiller());
      return false;
    }
    return true;
  }

  static bool isUnevaluated(const clang::Stmt &node) {
    const auto *typeId = dyn_cast<clang::CXXTypeidExpr>(&node);
    return llvm::isa<clang::UnaryExprOrTypeTraitExpr, clang::CXXNoexceptExpr>(node) ||
           (typeId && !typeId->isPotentiallyEvaluated());
  }

  clang::ASTContext &ast_;
  BodyListener &listener_;
  EvaluationContext evaluation_ = EvaluationContext::Runtime;
  bool isInSharedVariable_ = false;
  llvm::SmallPtrSet<const clang::Expr *, 32> calleeExprs_;
};

} // namespace

void walkBody(const clang::FunctionDecl &function, BodyListener &listener) {
  BodyWalker(function.getASTContext(), listener).walkFunction(function);
}

void walkExpression(const clang::Expr &expr, clang::ASTContext &ast, BodyListener &listener) {
  BodyWalker(ast, listener).walkStmt(&expr);
}

} // namespace gpulint
