#include "SemaHooks/StreamInsertionElider.h"
#include "gpulint/Core/Optimization.h"

#include <clang/AST/ExprCXX.h>

namespace gpulint {
namespace {

/// Returns the expression `*(Stream *)nullptr`, where `Stream` is the type of `stream`.
clang::Expr *makeStreamPlaceholder(const clang::Expr &stream, clang::ASTContext &ast) {
  clang::SourceLocation location = stream.getBeginLoc();
  clang::QualType type = stream.getType().getCanonicalType();
  clang::QualType pointer = ast.getPointerType(type);
  clang::Expr *null = clang::CStyleCastExpr::Create(
      ast, pointer, clang::VK_PRValue, clang::CK_NullToPointer,
      new (ast) clang::CXXNullPtrLiteralExpr(ast.NullPtrTy, location), /*BasePath=*/nullptr, {},
      ast.getTrivialTypeSourceInfo(pointer, location), location, location);
  return clang::UnaryOperator::Create(ast, null, clang::UO_Deref, type, clang::VK_LValue,
                                      clang::OK_Ordinary, location, /*CanOverflow=*/false, {});
}

} // namespace

StreamInsertionElider::StreamInsertionElider(const clang::FunctionDecl &pattern) {
  collectInsertions(*pattern.getBody(), pattern.getASTContext());
}

void StreamInsertionElider::collectInsertions(clang::Stmt &node, clang::ASTContext &ast) {
  // A lambda may run on the device, and the first instantiation may have discarded a branch.
  const auto *branch = llvm::dyn_cast<clang::IfStmt>(&node);
  if (llvm::isa<clang::LambdaExpr>(node) || (branch && branch->isConstexpr()))
    return;
  for (clang::Stmt *&child : node.children()) {
    const auto *call = llvm::dyn_cast_or_null<clang::CXXOperatorCallExpr>(child);
    if (call && call->getOperator() == clang::OO_LessLess && call->isLValue() &&
        !call->isInstantiationDependent())
      swaps_.emplace_back(&child, makeStreamPlaceholder(*call, ast));
    else if (child)
      collectInsertions(*child, ast);
  }
}

void StreamInsertionElider::swapInsertions() {
  isElided_ = !isElided_;
  if (isElided_ && !swaps_.empty())
    countOptimization(Optimization::StreamElision);
  for (auto &[slot, replacement] : swaps_)
    std::swap(*slot, replacement);
}

} // namespace gpulint
