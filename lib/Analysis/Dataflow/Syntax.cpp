#include "gpulint/Analysis/Dataflow/Syntax.h"

#include "gpulint/Support/RawLexer.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Lex/Preprocessor.h>

namespace gpulint {

using namespace clang;

bool isNullPointer(const Expr *expr, const ASTContext &ast) {
  return expr->IgnoreParenCasts()->isNullPointerConstant(const_cast<ASTContext &>(ast),
                                                         Expr::NPC_ValueDependentIsNotNull);
}

QualType getScalarType(QualType type) {
  while (true) {
    if (type->isPointerType())
      type = type->getPointeeType();
    else if (const ArrayType *array = type->getAsArrayTypeUnsafe())
      type = array->getElementType();
    else if (const auto *vector = type->getAs<VectorType>())
      type = vector->getElementType();
    else
      return type.getCanonicalType().getUnqualifiedType();
  }
}

bool isUnsafeToRepeat(const Expr &expr, const ASTContext &ast) {
  return expr.containsErrors() || expr.HasSideEffects(ast);
}

bool isInSeparateConditional(const ParsedAST &parsed, SourceLocation location,
                             SourceLocation reference) {
  const auto [file, offset] = parsed.getPathAndOffset(location);
  const auto [referenceFile, referenceOffset] = parsed.getPathAndOffset(reference);
  return llvm::any_of(parsed.scan.getEnclosingConditions(file, offset),
                      [&](const PreprocessorScan::Condition *condition) {
                        return !condition->group.contains(referenceFile, referenceOffset);
                      });
}

bool hasConfigurableText(const ParsedAST &parsed, SourceRange tokens) {
  const std::optional<FileRange> span =
      parsed.getFileRange(parsed.sources.getExpansionRange(tokens).getAsRange());
  if (!span)
    return true;
  Preprocessor &preprocessor = parsed.sema.getPreprocessor();
  std::vector<std::string> pendingTexts{parsed.getText(*span).str()};
  llvm::StringSet<> visitedNames;
  while (!pendingTexts.empty()) {
    const std::string text = std::move(pendingTexts.back());
    pendingTexts.pop_back();
    for (const RawToken &token : lexRawTokens(text)) {
      if (token.startsDirective())
        return true;
      if (!token.isIdentifier() || !visitedNames.insert(token.text).second)
        continue;
      const MacroInfo *definition =
          preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(token.text));
      if (definition && parsed.sources.isWrittenInCommandLineFile(definition->getDefinitionLoc()))
        return true;
      for (const PreprocessorScan::Macro &macro : parsed.scan.macros) {
        if (macro.name != token.text)
          continue;
        if (!parsed.scan.getEnclosingConditions(macro.range.file, macro.range.begin).empty())
          return true;
        pendingTexts.push_back(macro.body);
      }
    }
  }
  return false;
}

std::optional<Call> getAsCall(const Stmt *node) {
  Call call;
  if (const auto *callExpr = dyn_cast_or_null<CallExpr>(node)) {
    call = {
        callExpr, callExpr->getDirectCallee(), {}, {callExpr->arg_begin(), callExpr->arg_end()}};
    // A dynamic loader's function pointers are named after the API functions.
    const NamedDecl *calleeDecl =
        call.callee ? call.callee : getReferencedDecl(callExpr->getCallee());
    if (calleeDecl && calleeDecl->getIdentifier())
      call.name = calleeDecl->getName();
    return call;
  }
  const auto *recovery = dyn_cast_or_null<RecoveryExpr>(node);
  if (!recovery || recovery->subExpressions().empty())
    return std::nullopt;
  const auto subExprs = recovery->subExpressions();
  call = {recovery,
          dyn_cast_or_null<FunctionDecl>(getReferencedDecl(subExprs.front())),
          {},
          {subExprs.begin() + 1, subExprs.end()}};
  const auto *overloads = dyn_cast<OverloadExpr>(subExprs.front()->IgnoreParens());
  const IdentifierInfo *name = call.callee ? call.callee->getIdentifier()
                               : overloads ? overloads->getName().getAsIdentifierInfo()
                                           : nullptr;
  if (!name)
    return std::nullopt;
  call.name = name->getName();
  return call;
}

Body::Body(const Decl &owner, const Stmt &root)
    : owner(owner), function(dyn_cast<FunctionDecl>(&owner)), root(root),
      parents_(const_cast<Stmt *>(&root)) {
  for (const Stmt *node : findNodes<Stmt>(&root)) {
    if (const auto *reference = dyn_cast<DeclRefExpr>(node))
      references_[reference->getDecl()].push_back(reference);
    else if (std::optional<Call> call = getAsCall(node))
      calls_.push_back(std::move(*call));
  }
}

std::vector<const VarDecl *> Body::getVariables() const {
  std::vector<const VarDecl *> variables;
  if (const auto *global = dyn_cast<VarDecl>(&owner))
    variables.push_back(global);
  for (const DeclStmt *statement : findAll<DeclStmt>())
    for (const Decl *decl : statement->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl))
        variables.push_back(variable);
  return variables;
}

ArrayRef<const DeclRefExpr *> Body::getReferences(const ValueDecl &variable) const {
  const auto entry = references_.find(&variable);
  if (entry == references_.end())
    return {};
  return entry->second;
}

std::vector<Write> Body::getWrites(const VarDecl &variable) const {
  std::vector<Write> writes;
  if (variable.hasInit() && !isa<ParmVarDecl>(variable))
    writes.push_back({Write::Kind::Assign, variable.getInit()});
  for (const DeclRefExpr *reference : getReferences(variable)) {
    const Expr *wrapper = getOutermostWrapper(reference);
    const Stmt *parentStmt = getParent(wrapper);
    const auto *binary = dyn_cast_or_null<BinaryOperator>(parentStmt);
    const auto *unary = dyn_cast_or_null<UnaryOperator>(parentStmt);
    if (binary && binary->isAssignmentOp() && binary->getLHS() == wrapper) {
      const BinaryOperatorKind kind = binary->getOpcode();
      writes.push_back({kind == BO_Assign                              ? Write::Kind::Assign
                        : kind == BO_AddAssign || kind == BO_SubAssign ? Write::Kind::Increment
                                                                       : Write::Kind::Unknown,
                        binary->getRHS()});
    } else if (unary && unary->isIncrementDecrementOp()) {
      writes.push_back({Write::Kind::Increment});
    } else if (const auto *recovery = dyn_cast_or_null<RecoveryExpr>(parentStmt)) {
      if (recovery->subExpressions().size() == 2 && recovery->subExpressions()[0] == wrapper)
        writes.push_back({Write::Kind::Assign, recovery->subExpressions()[1]});
    } else if (wrapper->isGLValue() && !wrapper->getType().isConstQualified() &&
               !(binary && binary->isTypeDependent())) {
      writes.emplace_back();
    }
  }
  return writes;
}

const Expr *Body::getOutermostWrapper(const Expr *expr) const {
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr>(
      getParent(expr)))
    expr = cast<Expr>(getParent(expr));
  return expr;
}

const VarDecl *Body::getDestination(const Expr *expr) const {
  expr = getOutermostWrapper(expr);
  if (expr == &root)
    return dyn_cast<VarDecl>(&owner);
  if (const auto *statement = dyn_cast_or_null<DeclStmt>(getParent(expr)))
    for (const Decl *decl : statement->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->getInit() == expr)
        return variable;
  const auto *assignment = dyn_cast_or_null<BinaryOperator>(getParent(expr));
  if (!assignment || assignment->getOpcode() != BO_Assign || assignment->getRHS() != expr)
    return nullptr;
  return getReferencedVariable(assignment->getLHS());
}

bool Body::contains(const Stmt *outer, const Stmt *inner) const {
  while (inner && inner != outer)
    inner = getParent(inner);
  return inner != nullptr;
}

const Stmt *Body::getEnclosingLoop(const Stmt *node) const {
  while ((node = getParent(node))) {
    const auto *doLoop = dyn_cast<DoStmt>(node);
    if (isa<ForStmt, WhileStmt, CXXForRangeStmt>(node) ||
        (doLoop && evaluateInteger(doLoop->getCond(), owner.getASTContext()) != 0))
      break;
  }
  return node;
}

bool Body::isStatement(const Stmt *node) const {
  const Stmt *parentStmt = getParent(node);
  if (const auto *ifStmt = dyn_cast_or_null<IfStmt>(parentStmt))
    return node == ifStmt->getThen() || node == ifStmt->getElse();
  return isa_and_nonnull<CompoundStmt, LabelStmt>(parentStmt) &&
         !isa_and_nonnull<StmtExpr>(getParent(parentStmt));
}

std::deque<Body> collectBodies(const ParsedAST &parsed) {
  std::deque<Body> bodies;
  for (const Decl *decl : parsed.projectDecls) {
    const auto *function = dyn_cast<FunctionDecl>(decl);
    const auto *variable = dyn_cast<VarDecl>(decl);
    if (function && function->doesThisDeclarationHaveABody() && function->getBody())
      bodies.emplace_back(*decl, *function->getBody());
    else if (variable && variable->getInit())
      bodies.emplace_back(*decl, *variable->getInit());
  }
  return bodies;
}

} // namespace gpulint
