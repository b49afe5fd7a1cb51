// Lexes C-family text without preprocessing. The text need not be valid code.
#pragma once

#include <clang/Basic/TokenKinds.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace clang {
class Lexer;
} // namespace clang

namespace gpulint {

struct RawToken {
  clang::tok::TokenKind kind = clang::tok::unknown;
  llvm::StringRef text; ///< Points into the lexed text.
  unsigned begin = 0;
  bool startsLine = false;
  bool inDirective = false;

  unsigned end() const { return begin + text.size(); }
  bool isIdentifier() const { return kind == clang::tok::raw_identifier; }
  bool isStringLiteral() const { return clang::tok::isStringLiteral(kind); }
  bool startsDirective() const { return startsLine && kind == clang::tok::hash; }
  bool operator==(llvm::StringRef spelling) const { return text == spelling; }
};

/// Yields the tokens of a buffer one at a time. A null byte must follow the buffer.
class RawLexer {
public:
  struct Options {
    bool keepComments = false;
    /// A quote at the end of a line starts a string literal that extends to the next `";`, as in
    /// clBLAS-style templates.
    bool joinTemplateStrings = false;
  };

  explicit RawLexer(llvm::StringRef buffer) : RawLexer(buffer, 0, Options()) {}
  RawLexer(llvm::StringRef buffer, unsigned begin, Options options);
  ~RawLexer();

  /// Returns the next token; nullopt at the end of the buffer.
  std::optional<RawToken> lexToken();

private:
  llvm::StringRef buffer_;
  Options options_;
  std::unique_ptr<clang::Lexer> lexer_;
  bool inDirective_ = false;
};

/// Returns the tokens of `text`, excluding comments, with template strings joined.
std::vector<RawToken> lexRawTokens(const std::string &text);
std::vector<RawToken> lexRawTokens(std::string &&) = delete;
/// Returns the tokens that begin in [`begin`, `limit`). A null byte must follow `buffer`.
std::vector<RawToken> lexRawTokensInRange(llvm::StringRef buffer, unsigned begin, unsigned limit,
                                          bool keepComments = false);

/// Returns the prefix of `tokens` that is on the first logical line.
llvm::ArrayRef<RawToken> getFirstLine(llvm::ArrayRef<RawToken> tokens);

/// Returns the index of the parenthesis that closes `tokens[openIndex]`; `tokens.size()` if none.
std::size_t findClosingParenthesis(llvm::ArrayRef<RawToken> tokens, std::size_t openIndex);

/// Returns `text` without its line splices (backslash-newline pairs).
std::string removeLineSplices(llvm::StringRef text);

} // namespace gpulint
