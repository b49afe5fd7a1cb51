// On-demand template instantiation. A template is instantiated if project code requires it,
// directly or through other instantiations, or if one of its arguments involves a project
// declaration. The rest are a library's uses of its own templates, and are deferred until device
// code reaches them.
#pragma once

#include "SemaHooks/StreamInsertionElider.h"
#include "gpulint/Frontend/ParsedAST.h"

namespace gpulint {

class Instantiator {
public:
  explicit Instantiator(const ParsedAST &parsed) : parsed_(parsed), sema_(parsed.sema) {}

  /// The next two methods implement the `ParsedAST` methods of the same names.
  const clang::FunctionDecl *getOrInstantiateDefinition(const clang::FunctionDecl &function);
  std::vector<const clang::FunctionDecl *> instantiatePendingTemplates();
  /// Performs pending standard library instantiations, so that a preamble's users can share them.
  void instantiateStandardLibrary();

private:
  void instantiateDecl(clang::ValueDecl &decl, clang::SourceLocation pointOfInstantiation);
  void instantiateFunction(clang::FunctionDecl &function,
                           clang::SourceLocation pointOfInstantiation);
  void drainPendingInstantiations(
      llvm::function_ref<void(clang::ValueDecl &, clang::SourceLocation)> callback);

  bool isRequiredByProject(const clang::ValueDecl &decl,
                           clang::SourceLocation pointOfInstantiation);
  bool involvesProjectCode(const clang::Decl &decl);
  bool involvesProjectCode(clang::QualType type);
  bool involvesProjectCode(llvm::ArrayRef<clang::TemplateArgument> arguments);

  const ParsedAST &parsed_;
  clang::Sema &sema_;
  llvm::DenseMap<const clang::Decl *, bool> involvesProjectCodeCache_;
  /// The nesting depth of each instantiation that another one requested.
  llvm::DenseMap<const clang::Decl *, unsigned> depths_;
  /// Has an entry for each host function template that has been instantiated.
  llvm::DenseMap<const clang::FunctionDecl *, StreamInsertionElider> insertionEliders_;
  bool depthLimitExceeded_ = false;
};

} // namespace gpulint
