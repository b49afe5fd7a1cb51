#include "gpulint/Fix/SignatureValidator.h"

#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Support/RawLexer.h"
#include "gpulint/Support/Text.h"

#include <llvm/Support/MemoryBuffer.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// Returns true if `literal` is the unqualified, qualified or mangled name of the function `name`,
/// and so could be used in a symbol lookup.
bool matchesFunctionName(StringRef literal, StringRef name) {
  StringRef contents = literal.split('"').second.rsplit('"').first.ltrim('&');
  if (contents.starts_with("_Z"))
    return contents.contains(fmt::format("{}{}", name.size(), name));
  contents = contents.split('<').first;
  return contents == name || contents.ends_with(("::" + name).str());
}

/// If `tokens[index]` is the name in a function prototype, returns the offsets of the parentheses
/// around its parameters. A definition is a different function, or is reported by its own unit.
std::optional<std::pair<unsigned, unsigned>>
findPrototypeParameters(llvm::ArrayRef<RawToken> tokens, std::size_t index) {
  std::size_t first = index;
  while (first > 1 && tokens[first - 1] == "::")
    first -= 2;
  if (first == 0)
    return std::nullopt;
  const RawToken &previous = tokens[first - 1];
  if (!(previous.isIdentifier() || previous == "*" || previous == ")") || previous == "return" ||
      previous == "else")
    return std::nullopt;
  std::size_t open = index + 1;
  if (open < tokens.size() && tokens[open] == "<")
    while (open < tokens.size() && tokens[open] != "(" && tokens[open] != ";" &&
           tokens[open] != "<<")
      ++open;
  if (open >= tokens.size() || tokens[open] != "(")
    return std::nullopt;
  const std::size_t close = findClosingParenthesis(tokens, open);
  if (close + 1 < tokens.size() && tokens[close + 1] == "{")
    return std::nullopt;
  return std::pair(tokens[open].begin, tokens[std::min(close, tokens.size() - 1)].begin);
}

} // namespace

std::string SignatureValidator::operator()(const Fix &fix, const EditedFiles &editedFiles) {
  if (!sourceTexts_) {
    sourceTexts_.emplace();
    for (const std::string &path : listFiles_())
      if (getSourceKind(path))
        if (auto buffer = llvm::MemoryBuffer::getFile(path))
          sourceTexts_->emplace(path, (*buffer)->getBuffer());
  }
  for (const auto &[path, storedText] : *sourceTexts_) {
    auto edited = editedFiles.find(path);
    const std::string &text = edited == editedFiles.end() ? storedText : edited->second.getText();
    for (const std::string &name : fix.changedSignatures) {
      if (!StringRef(text).contains(name))
        continue;
      const std::vector<RawToken> tokens = lexRawTokens(text);
      for (auto [index, token] : llvm::enumerate(tokens)) {
        if (token.isStringLiteral() && !allowsUnsafe_ && matchesFunctionName(token.text, name))
          return fmt::format("a string in {} names '{}', so it may be called by name",
                             getRelativePath(path, root_), name);
        auto parameters = token == name ? findPrototypeParameters(tokens, index) : std::nullopt;
        if (parameters && llvm::none_of(fix.edits, [&](const Edit &edit) {
              return edit.file == path && parameters->first < edit.offset &&
                     edit.offset <= parameters->second;
            }))
          return fmt::format("{} has another declaration of '{}', which would not change",
                             getRelativePath(path, root_), name);
      }
    }
  }
  return "";
}

} // namespace gpulint
