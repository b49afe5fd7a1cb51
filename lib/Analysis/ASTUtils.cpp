#include "gpulint/Analysis/ASTUtils.h"

#include <clang/AST/ExprCXX.h>

using namespace clang;

namespace gpulint {

void forEachNode(const Stmt *root, llvm::function_ref<void(const Stmt &)> visit,
                 LambdaBodies lambdaBodies) {
  if (!root)
    return;
  visit(*root);
  const auto *lambda = dyn_cast<LambdaExpr>(root);
  for (const Stmt *child : root->children())
    if (!lambda || lambdaBodies == LambdaBodies::Include || child != lambda->getBody())
      forEachNode(child, visit, lambdaBodies);
}

const ValueDecl *getReferencedDecl(const Stmt *node) {
  const auto *expr = dyn_cast_or_null<Expr>(node);
  expr = expr ? expr->IgnoreParenCasts() : nullptr;
  if (const auto *reference = dyn_cast_or_null<DeclRefExpr>(expr))
    return reference->getDecl();
  const auto *member = dyn_cast_or_null<MemberExpr>(expr);
  return member ? member->getMemberDecl() : nullptr;
}

const VarDecl *getReferencedVariable(const Stmt *node) {
  return dyn_cast_or_null<VarDecl>(getReferencedDecl(node));
}

llvm::StringRef getIdentifierName(const NamedDecl *decl) {
  return decl && decl->getIdentifier() ? decl->getName() : llvm::StringRef();
}

llvm::StringRef getCalleeName(const Stmt &node) {
  const auto *call = dyn_cast<CallExpr>(&node);
  return call ? getIdentifierName(call->getDirectCallee()) : "";
}

std::optional<std::int64_t> evaluateInteger(const Expr *expr, const ASTContext &ast) {
  Expr::EvalResult result;
  if (expr->isValueDependent() || !expr->EvaluateAsInt(result, ast))
    return std::nullopt;
  return result.Val.getInt().extOrTrunc(64).getSExtValue();
}

} // namespace gpulint
