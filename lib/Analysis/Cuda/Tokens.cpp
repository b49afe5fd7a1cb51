#include "gpulint/Analysis/Cuda/Tokens.h"

using namespace clang;

namespace gpulint {

std::vector<RawToken> lexFileRange(const ParsedAST &parsed, const FileRange &range) {
  std::optional<StringRef> text = parsed.files.getText(range.file);
  if (!text || range.begin >= text->size())
    return {};
  return lexRawTokensInRange(*text, range.begin, range.end);
}

bool matchesTokens(ArrayRef<RawToken> tokens, std::size_t index,
                   std::initializer_list<StringRef> texts) {
  return llvm::all_of(
      texts, [&](StringRef text) { return index < tokens.size() && tokens[index++].text == text; });
}

std::optional<RawToken> findDeclaration(ArrayRef<RawToken> tokens, StringRef name) {
  std::vector<bool> isLocalScope; // For each open bracket, whether its contents are local.
  bool opensNamespace = false;
  bool inInitializer = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const RawToken &token = tokens[i];
    if (token.inDirective) {
      if (matchesTokens(tokens, i, {"#", "define", name}))
        return tokens[i + 2];
    } else if (token.text == "(" || token.text == "{") {
      bool isLinkageSpec = i > 0 && tokens[i - 1].isStringLiteral();
      isLocalScope.push_back(token.text == "(" || !(opensNamespace || isLinkageSpec));
      opensNamespace = false;
    } else if (token.text == ")" || token.text == "}") {
      if (!isLocalScope.empty())
        isLocalScope.pop_back();

      inInitializer = false;
    } else if (token.text == ";" || token.text == "=" || token.text == "namespace") {
      opensNamespace = token.text == "namespace";
      inInitializer = token.text == "=";
    } else if (token.text == name && i > 0 && i + 1 < tokens.size() && !inInitializer &&
               !llvm::is_contained(isLocalScope, true)) {
      const RawToken &previousToken = tokens[i - 1];
      if (((previousToken.isIdentifier() && previousToken != "return" && previousToken != "else") ||
           llvm::is_contained({"*", "&", ">", "}"}, previousToken.text)) &&
          llvm::is_contained({"(", "=", ";", "{", "[", ":", "<"}, tokens[i + 1].text))
        return token;
    }
  }
  return std::nullopt;
}

FileRange expandToFullLines(const ParsedAST &parsed, FileRange range) {
  StringRef text = parsed.files.getText(range.file).value_or("");
  StringRef precedingText = text.take_front(range.begin).rtrim(" \t");
  range.begin = precedingText.size();
  if (range.end == 0 || text[range.end - 1] != '\n')
    range.end = std::min(text.find('\n', range.end), text.size() - 1) + 1;
  return range;
}

} // namespace gpulint
