// AST queries shared by the OpenCL checks, for kernels and host code. Kernels often contain errors,
// so the queries also support Clang's RecoveryExpr nodes.
#pragma once

#include "gpulint/Analysis/ASTUtils.h"
#include "gpulint/Frontend/ParsedAST.h"

#include <clang/AST/Expr.h>
#include <clang/AST/ParentMap.h>

#include <deque>

namespace gpulint {

bool isNullPointer(const clang::Expr *expr, const clang::ASTContext &ast);
/// Returns `type` with all pointer, array and vector levels removed.
clang::QualType getScalarType(clang::QualType type);
/// Returns true if `expr` contains an error or may have a side effect.
bool isUnsafeToRepeat(const clang::Expr &expr, const clang::ASTContext &ast);

/// Whether an #if group contains `location` but not `reference`, so that another configuration may
/// compile `reference` without `location`.
bool isInSeparateConditional(const ParsedAST &parsed, clang::SourceLocation location,
                             clang::SourceLocation reference);
/// Whether the source text of `tokens` contains a directive, or expands a macro that is defined by
/// -D or under #if. A range within a macro expansion is extended to the whole invocation.
bool hasConfigurableText(const ParsedAST &parsed, clang::SourceRange tokens);

/// A call by name, whether or not Clang accepted its arguments.
struct Call {
  const clang::Expr *expr = nullptr;
  const clang::FunctionDecl *callee = nullptr; ///< Null if overload resolution failed.
  llvm::StringRef name;
  std::vector<const clang::Expr *> arguments;
};
std::optional<Call> getAsCall(const clang::Stmt *node);

/// An initialization or modification of a variable.
struct Write {
  enum class Kind : std::uint8_t {
    Assign,    ///< Stores `value`, by an initializer or `=`.
    Increment, ///< Adds or subtracts `value`, or 1 if `value` is null.
    Unknown,   ///< Another operator, or a write through the variable's address.
  };
  Kind kind = Kind::Unknown;
  const clang::Expr *value = nullptr;
};

/// A function body, or the initializer of a global variable.
class Body {
public:
  Body(const clang::Decl &owner, const clang::Stmt &root);

  const clang::Decl &owner;
  const clang::FunctionDecl *const function;
  const clang::Stmt &root;

  template <class Node> std::vector<const Node *> findAll() const { return findNodes<Node>(&root); }
  const std::vector<Call> &getCalls() const { return calls_; }
  std::vector<const clang::VarDecl *> getVariables() const;
  llvm::ArrayRef<const clang::DeclRefExpr *> getReferences(const clang::ValueDecl &variable) const;
  std::vector<Write> getWrites(const clang::VarDecl &variable) const;

  const clang::Stmt *getParent(const clang::Stmt *node) const { return parents_.getParent(node); }
  /// Returns `expr` together with its enclosing parentheses and implicit conversions.
  const clang::Expr *getOutermostWrapper(const clang::Expr *expr) const;
  /// Returns the node that uses the value of `expr`: the parent of `getOutermostWrapper(expr)`.
  const clang::Stmt *getUser(const clang::Expr *expr) const {
    return getParent(getOutermostWrapper(expr));
  }
  /// Returns the variable that `expr` initializes or is assigned to; null if none.
  const clang::VarDecl *getDestination(const clang::Expr *expr) const;
  bool contains(const clang::Stmt *outer, const clang::Stmt *inner) const;
  /// Returns the innermost loop that contains `node`, ignoring `do { } while (0)`; null if none.
  const clang::Stmt *getEnclosingLoop(const clang::Stmt *node) const;
  /// Returns true if `node` is a complete statement in a block or a branch of an `if`.
  bool isStatement(const clang::Stmt *node) const;

private:
  clang::ParentMap parents_;
  std::vector<Call> calls_;
  llvm::DenseMap<const clang::ValueDecl *, std::vector<const clang::DeclRefExpr *>> references_;
};

/// Returns the bodies in the project files of a C or OpenCL C compiler pass.
std::deque<Body> collectBodies(const ParsedAST &parsed);

} // namespace gpulint
