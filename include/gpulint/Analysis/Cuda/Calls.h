// Calls as written in project code, for the checks that analyze overload resolution.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

#include <llvm/ADT/DenseMap.h>

namespace gpulint {

/// A resolved call, in project code, of a free function that is declared outside the project.
struct ExternalCall {
  const CallGraphNode *caller;
  const clang::CallExpr *call;
  const clang::DeclRefExpr *calleeReference;
  const clang::FunctionDecl *callee;
  /// Whether the callee depends on template arguments, so that an edit affects other
  /// instantiations.
  bool isDependent;

  bool isUnqualified() const { return !calleeReference->hasQualifier(); }
  /// Returns the argument at `index` without its implicit conversions.
  const clang::Expr &getArgument(unsigned index) const;
  clang::QualType getArgumentType(unsigned index) const;
};

/// Returns the calls whose callee name satisfies `predicate`. A non-dependent call in a template is
/// listed once, not per instantiation.
std::vector<ExternalCall> findExternalCalls(const AnalysisManager &analyses,
                                            llvm::function_ref<bool(llvm::StringRef)> predicate);

/// Whether `name` is a <cmath> function with overloads for each floating-point type.
bool isOverloadedMathFunction(llvm::StringRef name);
bool isMinOrMax(llvm::StringRef name);

/// Returns the spelling of arithmetic `type` for a fix: its typedef name if that is declared at
/// namespace scope and is not reserved, otherwise the canonical type.
std::string getArithmeticTypeSpelling(const AnalysisManager &analyses, clang::QualType type);

/// Finds further candidates for an unqualified name whose lookup reaches the global scope.
class UnqualifiedLookup {
public:
  explicit UnqualifiedLookup(const AnalysisManager &analyses) : analyses_(analyses) {}

  /// Returns the overloads that project declarations and using-directives add to `call`.
  std::vector<clang::NamedDecl *> findAdditionalOverloads(const ExternalCall &call);
  bool isUnderUsingNamespaceStd(const ExternalCall &call);

private:
  std::vector<const clang::NamespaceDecl *> getNominatedNamespaces(const ExternalCall &call);

  const AnalysisManager &analyses_;
  /// Block-scope using-directives, which DeclContext lookup does not store. Collected on first use.
  std::optional<std::vector<const clang::UsingDirectiveDecl *>> localDirectives_;
};

/// Returns the best of `overloads` for `arguments`, ignoring execution spaces; null if there is no
/// unique best viable function.
const clang::FunctionDecl *
findBestOverload(const AnalysisManager &analyses, llvm::ArrayRef<clang::NamedDecl *> overloads,
                 llvm::ArrayRef<const clang::Expr *> arguments,
                 clang::TemplateArgumentListInfo *templateArguments = nullptr);

/// A call at the location of an error, whether or not overload resolution succeeded.
struct DiagnosedCall {
  const CallGraphNode *caller;
  const clang::Expr *expr;
  const clang::Expr *callee;
  std::vector<const clang::Expr *> arguments;
};

/// Returns the call in project code whose callee is named at `location`; nullopt if there is none.
std::optional<DiagnosedCall> findCallAt(const AnalysisManager &analyses,
                                        clang::SourceLocation location);

/// Returns the location of `error` if it is in project code, otherwise that of its first
/// instantiation note in project code; invalid if there is neither.
clang::SourceLocation findProjectOrigin(const AnalysisManager &analyses,
                                        const ParseDiagnostic &error);

} // namespace gpulint
