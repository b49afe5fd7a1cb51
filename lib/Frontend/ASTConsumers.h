// Consumers shared by the parse of a unit and the build of a preamble. Both collect Clang
// diagnostics and project declarations, and skip function bodies that cannot affect findings.
#pragma once

#include "Preamble/IncludeOrderValidator.h"
#include "SemaHooks/ClangHooks.h"
#include "gpulint/Frontend/ParsedAST.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/SemaConsumer.h>

namespace gpulint {

/// The inputs of one parse or preamble build.
struct ParseInputs {
  const Unit &unit;
  const CompilerPass &pass;
  const PreprocessorScan &scan;
  const FrontendOptions &options;
  SourceFiles &files;
  PreprocessorEventLog::Timestamp lastHoistedTime =
      0;                    ///< Include timestamp of the last hoisted header.
  bool isReordered = false; ///< Hoisting reordered this text or code in the preamble.
  std::vector<std::string> deferredMacros; ///< Operands of the -D flags that the preamble omits.
};

class DiagnosticCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &diagnostic) override;

  std::deque<ParseDiagnostic> diagnostics;
  const clang::Sema *sema = nullptr;

private:
  bool isLastDiagnosticStored_ = false;
};

class DeclCollector : public clang::SemaConsumer {
public:
  DeclCollector(const ParseInputs &inputs, DiagnosticCollector &diagnostics);

  void InitializeSema(clang::Sema &sema) override;
  bool HandleTopLevelDecl(clang::DeclGroupRef group) override;
  void HandleInterestingDecl(clang::DeclGroupRef) override {}
  bool shouldSkipFunctionBody(clang::Decl *decl) override;

  bool isProjectCode(clang::SourceLocation location);
  /// Returns true if hoisted headers may have changed the meaning of the text parsed so far.
  bool hasIncludeOrderViolation() const;
  /// Returns the AST at the end of parsing. `preambleDecls` precede the collected declarations.
  ParsedAST makeParsedAST(std::vector<clang::Decl *> preambleDecls);

  std::vector<clang::Decl *> projectDecls;
  clang::Sema *sema = nullptr;

private:
  const ParseInputs &inputs_;
  DiagnosticCollector &diagnostics_;
  FileOrigins origins_;
  std::optional<ConstexprCallCache> constexprCache_;
  std::optional<IncludeOrderValidator> orderValidator_;
};

/// Creates a compiler that reports only errors and the warnings that checks use.
llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
makeParsingCompiler(const ParseInputs &inputs, DiagnosticCollector &diagnostics);

} // namespace gpulint
