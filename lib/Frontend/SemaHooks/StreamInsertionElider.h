// Elides non-dependent stream insertions from repeated instantiations of a template. Error macros
// and test assertions contain many, and Clang repeats overload resolution for each `<<` in every
// instantiation, which is slow in typed test suites. Analyzing one instantiation is sufficient.
#pragma once

#include <clang/AST/Decl.h>

#include <vector>

namespace gpulint {

class StreamInsertionElider {
public:
  explicit StreamInsertionElider(const clang::FunctionDecl &pattern);
  /// Replaces each insertion with a placeholder of the stream's type, or restores the originals.
  void swapInsertions();

private:
  void collectInsertions(clang::Stmt &node, clang::ASTContext &ast);

  /// Pairs of a child pointer in the template's body and the node that `swapInsertions` stores in
  /// it.
  std::vector<std::pair<clang::Stmt **, clang::Stmt *>> swaps_;
  bool isElided_ = false;
};

} // namespace gpulint
