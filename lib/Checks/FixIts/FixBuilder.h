#pragma once

#include "gpulint/Frontend/ParsedAST.h"

#include <optional>
#include <set>
#include <string>

namespace gpulint {

/// Returns the expression of the template pattern that `expr` was instantiated from, or `expr` if
/// `function`, which contains it, is not an instantiation.
const clang::Expr &findInPattern(const clang::Expr &expr, const clang::FunctionDecl *function);

/// Whether `expr` may have another type in another instantiation or configuration.
bool mayTypeVary(const ParsedAST &parsed, const clang::Expr &expr,
                 const clang::FunctionDecl *enclosingFunction);

/// Collects the edits of one fix. If an edit is impossible, for example because its text comes from
/// a macro's body, there is no fix.
class FixBuilder {
public:
  explicit FixBuilder(const ParsedAST &parsed) : parsed_(parsed) {}

  FixBuilder &replaceText(clang::SourceRange tokens, std::string text);
  FixBuilder &replaceText(const FileRange &range, std::string text);
  FixBuilder &insertBefore(clang::SourceRange tokens, std::string text);
  FixBuilder &insertAfter(clang::SourceRange tokens, std::string text);
  FixBuilder &wrapTokens(clang::SourceRange tokens, std::string prefix, std::string suffix);
  /// Removes `tokens` and the spaces and tabs that follow them.
  FixBuilder &removeTokens(clang::SourceRange tokens);
  /// Inserts `lines` after the leading includes of `file`, or before the first one if
  /// `insertFirst`, outside any conditional except the include guard.
  FixBuilder &addToIncludes(llvm::StringRef file, std::string lines, bool insertFirst = false);
  /// Adds `#include <header>` to `file`, unless it includes `header` or one of `alternatives`.
  FixBuilder &ensureIncluded(llvm::StringRef file, llvm::StringRef header,
                             llvm::ArrayRef<llvm::StringRef> alternatives = {});

  /// Returns the text of `expr`, parenthesized if it has a low-precedence operator or comes from a
  /// macro; empty if the text cannot be copied.
  std::string getOperandText(const clang::Expr &expr) const;

  FixBuilder &markUnsafe(bool condition = true);
  /// Marks the fix unsafe if `mayTypeVary(expr)`.
  FixBuilder &dependOnType(const clang::Expr &expr, const clang::FunctionDecl *enclosingFunction);
  /// Marks the fix unsafe if an inactive #if branch in the scope of `decl` names it.
  FixBuilder &dependOnUses(const clang::NamedDecl &decl);
  /// Marks the fix unsafe if the definition of `function` has an inactive #if branch, and calls
  /// `dependOnMacros` for its body.
  FixBuilder &dependOnBody(const clang::FunctionDecl &function);
  /// Marks the fix unsafe if a macro in `tokens` has an inactive definition with side effects.
  FixBuilder &dependOnMacros(clang::SourceRange tokens);
  /// Declares that the edits are correct whatever inactive #if branches do with their variables.
  FixBuilder &ignoreInactiveBranches();
  /// See `Fix::changedSignatures`.
  FixBuilder &changeSignature(const clang::FunctionDecl &function);

  /// Returns the fix; nullopt if an edit is impossible or deletes a directive. It is unsafe
  /// if it was marked unsafe, deletes a comment, or edits text with a local variable that an
  /// inactive #if branch of the function names.
  std::optional<Fix> buildSafeFix(std::string description) const;
  std::optional<Fix> buildUnsafeFix(std::string description) const;

private:
  enum class Safety : std::uint8_t { Safe, Unsafe, Invalid };
  Safety getSafety() const;
  bool editsVariableOfInactiveBranch() const;

  std::optional<FileRange> requireFileRange(clang::SourceRange tokens);
  /// Returns true if the first of `tokens` comes from a project macro. Another configuration may
  /// define the macro differently, so the range can be wrapped but not replaced or qualified.
  bool beginsInMacro(clang::SourceRange tokens) const;

  const ParsedAST &parsed_;
  std::vector<Edit> edits_;
  std::vector<FileRange> wrappedRanges_; ///< The text that insertions are attached to.
  std::set<std::string> changedSignatures_;
  bool isValid_ = true;
  bool isUnsafe_ = false;
  bool ignoresInactiveBranches_ = false;
};

} // namespace gpulint
