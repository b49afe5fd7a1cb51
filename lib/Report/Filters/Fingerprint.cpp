#include "Filters/Fingerprint.h"

#include "gpulint/Core/Outcome.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// A file's text without the parts that a formatter may change: whitespace, comments, line
/// continuations and the quotes that split a long string literal. Each preprocessor directive is
/// enclosed in semicolons. Version 1 baselines store hashes of exactly this text, also for code
/// that does not lex, so it does not use `RawLexer`.
class NormalizedCode {
public:
  explicit NormalizedCode(const SourceText &source) {
    StringRef bytes = source.getBytes();
    char quote = 0;
    bool isInDirective = false;
    bool isAtLineStart = true;
    for (std::size_t i = source.getOffset(1, 1); i < bytes.size(); ++i) {
      char c = bytes[i];
      StringRef rest = bytes.substr(i);
      if (c == '\\') {
        i += rest.starts_with("\\\r\n") ? 2 : 1;
      } else if (c == '\n' || c == '\r') {
        if (isInDirective)
          appendCharacter(';', i);
        quote = 0;
        isInDirective = false;
        isAtLineStart = true;
      } else if (!quote && rest.starts_with("//")) {
        i = std::min(bytes.find_first_of("\r\n", i), bytes.size()) - 1;
      } else if (!quote && rest.starts_with("/*")) {
        i = std::min(bytes.find("*/", i + 2), bytes.size()) + 1;
      } else if (c == quote) {
        quote = 0;
      } else if (!quote && (c == '"' || (c == '\'' && (i == 0 || !llvm::isDigit(bytes[i - 1]))))) {
        quote = c;
      } else if (!llvm::isSpace(c)) {
        if (c == '#' && isAtLineStart) {
          appendCharacter(';', i);
          isInDirective = true;
        }
        appendCharacter(c, i);
        isAtLineStart = false;
      }
    }
  }

  /// Returns the normalized code around the file `offset`, up to the nearest semicolon or brace on
  /// each side.
  StringRef getStatementAt(std::size_t offset) const {
    constexpr std::size_t maxContextLength = 200;
    std::size_t index = llvm::upper_bound(offsets_, offset) - offsets_.begin();
    StringRef before = StringRef(code_).take_front(index).take_back(maxContextLength);
    StringRef after = StringRef(code_).substr(index, maxContextLength);
    before = before.substr(before.find_last_of(";{}") + 1);
    after = after.take_front(after.find_first_of(";{}"));
    return StringRef(code_).substr(index - before.size(), before.size() + after.size());
  }

private:
  void appendCharacter(char c, std::size_t offset) {
    code_ += c;
    offsets_.push_back(offset);
  }

  std::string code_;
  std::vector<std::size_t> offsets_; ///< The file offset of each character of `code_`.
};

} // namespace

std::vector<std::string> computeFingerprints(const std::vector<Finding> &findings, StringRef root,
                                             SourceCache &sources) {
  llvm::StringMap<NormalizedCode> files;
  std::vector<std::string> result;
  for (const Finding &finding : findings) {
    const Location &location = finding.location;
    StringRef statement;
    if (const SourceText *source = sources.getSource(location.file))
      statement =
          files.try_emplace(location.file, *source)
              .first->second.getStatementAt(source->getOffset(location.line, location.column));
    std::string key = fmt::format("{}\n{}\n{}\n{}", getRelativePath(location.file, root),
                                  finding.check, finding.cause, statement);
    result.push_back(fmt::format("{:016x}", hashContents(key)));
  }
  return result;
}

} // namespace gpulint
