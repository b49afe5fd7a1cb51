// The AST of one compiler pass. It is valid only during the callback passed to `parseAST`.
#pragma once

#include "gpulint/Core/Finding.h"
#include "gpulint/Frontend/FileOrigins.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>
#include <optional>
#include <string>
#include <vector>

namespace gpulint {

/// A Clang error, or a warning listed in `enabledWarnings` (ASTConsumers.cpp).
struct ParseDiagnostic {
  /// A format argument of the message. Only the members that apply to its kind are set.
  struct Argument {
    std::string text; ///< A string, an identifier, or the name of a declaration.
    std::int64_t number = 0;
    const clang::NamedDecl *decl = nullptr;
    clang::QualType type;
  };

  unsigned id = 0; ///< Compare with clang::diag::*, never the message.
  bool isError = false;
  clang::SourceLocation location;
  std::vector<clang::SourceRange> ranges;
  std::string message;
  std::vector<Argument> arguments;
  std::vector<ParseDiagnostic> notes;
  /// The function, lambda or instantiation whose body was being parsed; null if none.
  const clang::FunctionDecl *function = nullptr;
  /// The name of the check that accounts for this diagnostic; empty if none does. An unhandled
  /// error makes the unit incomplete.
  llvm::StringRef handlingCheck;
  /// True if `handlingCheck` only assumes that this error follows from an earlier one.
  bool isCascading = false;

  bool isHandled() const { return !handlingCheck.empty(); }
};

class InactiveCode;
class Instantiator;

/// Returns true if Clang rejected the initializer of `variable`, which is in device memory. The
/// variable remains valid in the AST.
bool hasRejectedInitializer(const clang::VarDecl &variable);

class ParsedAST {
public:
  ParsedAST(const Unit &unit, const CompilerPass &pass, const PreprocessorScan &scan,
            const FrontendOptions &options, SourceFiles &files, clang::Sema &sema,
            std::vector<clang::Decl *> projectDecls, std::deque<ParseDiagnostic> &diagnostics);
  ~ParsedAST();

  const Unit &unit;
  const CompilerPass &pass;
  const PreprocessorScan &scan;
  const FrontendOptions &options;
  SourceFiles &files;
  clang::Sema &sema;
  clang::ASTContext &ast;
  const clang::SourceManager &sources;
  /// The top-level declarations in project files. Traverse these instead of the translation unit,
  /// which would deserialize the whole preamble.
  const std::vector<clang::Decl *> projectDecls;
  std::deque<ParseDiagnostic> &diagnostics;
  /// Returns true if hoisted headers may have changed a template instantiation.
  std::function<bool()> hasIncludeOrderViolation = [] { return false; };

  /// Returns true if the expansion location of `location` is in a project file.
  bool isProjectCode(clang::SourceLocation location) const;
  /// Returns true if `location` is in an SDK header or a built-in header of Clang or gpulint.
  bool isSdkCode(clang::SourceLocation location) const;
  /// Returns the canonical path of the file that contains the expansion location; empty if none.
  llvm::StringRef getPath(clang::SourceLocation location) const;
  /// Returns the path and file offset of `location`, for comparison with the ranges in `scan`.
  std::pair<llvm::StringRef, unsigned> getPathAndOffset(clang::SourceLocation location) const;

  /// Returns true if `a` precedes `b` in the original include order, which a preamble may not
  /// preserve for toolchain headers.
  bool isBefore(clang::SourceLocation a, clang::SourceLocation b) const;

  /// Returns the location to report for `tokens`. Tokens written in a macro argument map to that
  /// argument; other tokens from a macro map to its expansion.
  Location getLocation(clang::SourceRange tokens) const;
  Location getLocation(const FileRange &range) const;

  /// Returns the byte range of `tokens`; nullopt unless they are contiguous in one file. Also
  /// nullopt for tokens from a macro body, or from an argument of a macro that stringifies or
  /// pastes.
  std::optional<FileRange> getFileRange(clang::SourceRange tokens) const;
  llvm::StringRef getText(const FileRange &range) const;
  /// Returns the text of `getFileRange(tokens)`; empty if there is no such range.
  llvm::StringRef getText(clang::SourceRange tokens) const;

  /// Returns the definition of `function`, instantiating it if it was deferred; null if it has
  /// none.
  const clang::FunctionDecl *getOrInstantiateDefinition(const clang::FunctionDecl &function) const;
  /// Performs the deferred instantiations that can involve project code. Returns the library
  /// functions among them.
  std::vector<const clang::FunctionDecl *> instantiatePendingTemplates() const;

  InactiveCode &getInactiveCode() const { return *inactiveCode_; }

private:
  FileOrigins origins_;
  std::unique_ptr<Instantiator> instantiator_;
  std::unique_ptr<InactiveCode> inactiveCode_;
};

/// Parses `unit` for `pass` and calls `callback` with the AST. Returns an error if no AST was
/// built.
llvm::Error parseAST(const Unit &unit, const CompilerPass &pass, const PreprocessorScan &scan,
                     const FrontendOptions &options, SourceFiles &files,
                     llvm::function_ref<void(ParsedAST &)> callback);

} // namespace gpulint
