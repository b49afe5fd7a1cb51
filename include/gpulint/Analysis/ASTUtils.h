// Small queries on statements and declarations that do not depend on a compiler pass.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace gpulint {

enum class LambdaBodies : std::uint8_t { Include, Exclude };

/// Calls `visit` on `root`, which may be null, and on all its descendants, in preorder.
void forEachNode(const clang::Stmt *root, llvm::function_ref<void(const clang::Stmt &)> visit,
                 LambdaBodies lambdaBodies = LambdaBodies::Include);

/// Returns the nodes of class `Node` in `root`, in preorder, excluding lambda bodies.
template <class Node> std::vector<const Node *> findNodes(const clang::Stmt *root) {
  std::vector<const Node *> matches;
  forEachNode(
      root,
      [&](const clang::Stmt &node) {
        if (const auto *match = llvm::dyn_cast<Node>(&node))
          matches.push_back(match);
      },
      LambdaBodies::Exclude);
  return matches;
}

/// Returns the variable, member or function that `node` references, ignoring casts; null if none.
const clang::ValueDecl *getReferencedDecl(const clang::Stmt *node);
/// Returns `getReferencedDecl(node)` if that is a variable; otherwise null.
const clang::VarDecl *getReferencedVariable(const clang::Stmt *node);

/// Returns the name of `decl` if it is a simple identifier; empty otherwise or if `decl` is null.
llvm::StringRef getIdentifierName(const clang::NamedDecl *decl);

/// Returns the identifier of the direct callee of `node`; empty if `node` is not such a call.
llvm::StringRef getCalleeName(const clang::Stmt &node);

/// Returns the low 64 bits of an integer constant expression; nullopt if `expr` is not one.
std::optional<std::int64_t> evaluateInteger(const clang::Expr *expr, const clang::ASTContext &ast);

} // namespace gpulint
