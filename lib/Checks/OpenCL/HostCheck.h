// Base class and helpers for the checks of OpenCL host code.
#pragma once

#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/Dataflow/Paths.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

class HostCheck : public Check {
public:
  bool supportsPass(const CompilerPass &pass) const override {
    return !pass.openCLProfile && pass.toolchains.contains(Toolchain::OpenCL) &&
           (!pass.isGpu() || pass.side == Side::Host || pass.coversHostPass);
  }
};

/// A standalone statement that stores a call's status code directly in a variable.
struct StatusStatement {
  const clang::Stmt *statement;
  std::string variable;
};
std::optional<StatusStatement> findStatusStatement(const ParsedAST &parsed, const Body &body,
                                                   const clang::Expr &call);

/// Like `ParsedAST::getFileRange`, but also accepts `tokens` in an argument that an error-checking
/// macro stringifies.
std::optional<FileRange> getWrittenFileRange(const ParsedAST &parsed, clang::SourceRange tokens);

/// Returns the file range of `statement`, including its semicolon; nullopt if it begins in a macro
/// argument or covers only part of a macro expansion.
std::optional<FileRange> getStatementFileRange(const ParsedAST &parsed,
                                               const clang::Stmt &statement);

/// Inserts the lines `before` and `after` around `statement`, at its indentation. Adds braces if it
/// is an unbraced branch. A leading tab in a line denotes one indentation level.
void insertStatementsAround(FixBuilder &fix, const ParsedAST &parsed, const Body &body,
                            const clang::Stmt &statement, llvm::ArrayRef<std::string> before,
                            llvm::ArrayRef<std::string> after);

/// Returns the leading whitespace of the line on which `range` starts.
llvm::StringRef getLineIndentation(const ParsedAST &parsed, const FileRange &range);

} // namespace gpulint
