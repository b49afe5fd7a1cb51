// Raw token helpers for code that the AST does not represent: inactive branches, headers that are
// not included, and source text before macro expansion.
#pragma once

#include "gpulint/Frontend/ParsedAST.h"
#include "gpulint/Support/RawLexer.h"

#include <optional>
#include <vector>

namespace gpulint {

inline FileRange getTokenRange(llvm::StringRef file, const RawToken &token) {
  return {file.str(), token.begin, token.end()};
}

/// Returns the tokens that begin in `range`, excluding comments. `range` may extend past EOF.
std::vector<RawToken> lexFileRange(const ParsedAST &parsed, const FileRange &range);

/// Whether the tokens starting at `index` have the spellings in `texts`.
bool matchesTokens(llvm::ArrayRef<RawToken> tokens, std::size_t index,
                   std::initializer_list<llvm::StringRef> texts);

/// Returns the token that appears to declare `name`, or define it as a macro, outside any class or
/// function; nullopt if there is none. This is a lexical heuristic.
std::optional<RawToken> findDeclaration(llvm::ArrayRef<RawToken> tokens, llvm::StringRef name);

/// Returns `range` extended over its leading whitespace and through the end of its last line,
/// including the newline.
FileRange expandToFullLines(const ParsedAST &parsed, FileRange range);

} // namespace gpulint
