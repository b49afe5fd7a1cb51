#include "gpulint/Support/RawLexer.h"

#include <clang/Basic/LangOptions.h>
#include <clang/Lex/Lexer.h>

namespace gpulint {

using namespace clang;

std::vector<RawToken> lexRawTokens(const std::string &text) {
  return lexRawTokensInRange(text, 0, text.size());
}

RawLexer::RawLexer(StringRef buffer, unsigned begin, Options options)
    : buffer_(buffer), options_(options) {
  static const LangOptions language = [] {
    LangOptions cxx17;
    cxx17.CPlusPlus = cxx17.CPlusPlus11 = cxx17.CPlusPlus14 = cxx17.CPlusPlus17 = true;
    cxx17.LineComment = cxx17.RawStringLiterals = cxx17.DollarIdents = true;
    return cxx17;
  }();
  lexer_ = std::make_unique<Lexer>(SourceLocation(), language, buffer.begin(),
                                   buffer.begin() + begin, buffer.end());
  lexer_->SetCommentRetentionState(options.keepComments);
}

RawLexer::~RawLexer() = default;

std::optional<RawToken> RawLexer::lexToken() {
  Token token;
  lexer_->LexFromRawLexer(token);
  if (token.is(tok::eof))
    return std::nullopt;
  const unsigned end = lexer_->getCurrentBufferOffset();
  StringRef spelling = buffer_.slice(end - token.getLength(), end);
  // Clang includes an immediately preceding line splice in the token.
  while (token.needsCleaning() &&
         (spelling.consume_front("\\\n") || spelling.consume_front("\\\r\n"))) {
  }
  RawToken rawToken{token.getKind(), spelling, unsigned(end - spelling.size()),
                    token.isAtStartOfLine()};
  if (rawToken.startsLine)
    inDirective_ = rawToken.startsDirective();
  rawToken.inDirective = inDirective_;
  if (options_.joinTemplateStrings && token.is(tok::unknown) && spelling.rtrim() == "\"") {
    const std::size_t stringEnd = buffer_.find("\";", end);
    // Without a terminator, no later search can succeed either.
    options_.joinTemplateStrings = stringEnd != StringRef::npos;
    if (options_.joinTemplateStrings) {
      rawToken.kind = tok::string_literal;
      rawToken.text = buffer_.slice(rawToken.begin, stringEnd + 1);
      lexer_->seek(rawToken.end(), /*IsAtStartOfLine=*/false);
    }
  }
  return rawToken;
}

std::vector<RawToken> lexRawTokensInRange(StringRef buffer, unsigned begin, unsigned limit,
                                          bool keepComments) {
  RawLexer lexer(buffer, begin, {.keepComments = keepComments, .joinTemplateStrings = true});
  std::vector<RawToken> tokens;
  for (auto token = lexer.lexToken(); token && token->begin < limit; token = lexer.lexToken())
    tokens.push_back(*token);
  return tokens;
}

ArrayRef<RawToken> getFirstLine(ArrayRef<RawToken> tokens) {
  return tokens.take_until(
      [&](const RawToken &token) { return token.startsLine && &token != tokens.begin(); });
}

std::size_t findClosingParenthesis(ArrayRef<RawToken> tokens, std::size_t openIndex) {
  for (int depth = 0; openIndex < tokens.size(); ++openIndex) {
    depth += (tokens[openIndex] == "(") - (tokens[openIndex] == ")");
    if (depth <= 0)
      break;
  }
  return openIndex;
}

std::string removeLineSplices(StringRef text) {
  std::string joined;
  while (!text.empty())
    if (!text.consume_front("\\\n") && !text.consume_front("\\\r\n")) {
      joined += text.front();
      text = text.drop_front();
    }
  return joined;
}

} // namespace gpulint
