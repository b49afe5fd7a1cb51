// Unified diffs. The edits identify the changed ranges, so no LCS computation is needed.
#include "gpulint/Fix/Edits.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/STLExtras.h>

namespace gpulint {
namespace {

constexpr std::size_t contextLineCount = 3;

/// Returns the lines of `text`, each including its line ending, if any.
std::vector<llvm::StringRef> splitLines(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size()) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

/// Replaces the original lines [begin, end) with `lines`.
struct LineChange {
  std::size_t begin = 0;
  std::size_t end = 0;
  std::vector<std::string> lines;
};

std::vector<LineChange> computeLineChanges(llvm::StringRef contents, llvm::ArrayRef<Edit> edits) {
  std::vector<LineChange> changes;
  std::size_t line = 0;
  std::size_t countedEnd = 0;
  while (!edits.empty()) {
    // If no newline precedes the edit, npos + 1 wraps to 0, the start of the file.
    const std::size_t firstLineStart = contents.take_front(edits.front().offset).rfind('\n') + 1;
    std::size_t copiedEnd = firstLineStart;
    std::size_t lastLineEnd = 0;
    std::string text;
    do {
      const Edit &edit = edits.consume_front();
      text += contents.slice(copiedEnd, edit.offset);
      text += convertLineEndings(edit.text, contents, edit.offset);
      copiedEnd = edit.offset + edit.length;
      lastLineEnd = std::min(contents.find('\n', copiedEnd), contents.size());
    } while (!edits.empty() && edits.front().offset <= lastLineEnd);
    text += contents.slice(copiedEnd, lastLineEnd + 1);

    line += contents.slice(countedEnd, firstLineStart).count('\n');
    countedEnd = firstLineStart;
    const auto oldLines = splitLines(contents.slice(firstLineStart, lastLineEnd + 1));
    const auto newLines = splitLines(text);
    llvm::ArrayRef removedLines(oldLines);
    llvm::ArrayRef addedLines(newLines);
    std::size_t begin = line;
    for (;
         !removedLines.empty() && !addedLines.empty() && removedLines.front() == addedLines.front();
         ++begin) {
      removedLines = removedLines.drop_front();
      addedLines = addedLines.drop_front();
    }
    while (!removedLines.empty() && !addedLines.empty() &&
           removedLines.back() == addedLines.back()) {
      removedLines = removedLines.drop_back();
      addedLines = addedLines.drop_back();
    }
    if (!removedLines.empty() || !addedLines.empty())
      changes.push_back(
          {begin, begin + removedLines.size(), {addedLines.begin(), addedLines.end()}});
  }
  return changes;
}

void appendLine(std::string &out, char sign, llvm::StringRef line) {
  out += sign;
  out += line;
  if (!line.ends_with("\n"))
    out += "\n\\ No newline at end of file\n";
}

/// Formats a hunk range. An empty range is identified by the preceding line number.
std::string formatLineRange(std::size_t begin, std::size_t count) {
  return fmt::format("{},{}", count == 0 ? begin : begin + 1, count);
}

/// Formats `name` as Git does: a name with special characters is quoted as a C string, and a name
/// with spaces is terminated by a tab.
std::string formatHeaderPath(const std::string &name) {
  auto needsEscape = [](unsigned char c) { return c < ' ' || c > '~' || c == '"' || c == '\\'; };
  if (llvm::none_of(name, needsEscape))
    return llvm::is_contained(name, ' ') ? name + '\t' : name;
  std::string quoted = "\"";
  for (const unsigned char character : name)
    quoted += needsEscape(character) ? fmt::format("\\{:03o}", character)
                                     : std::string(1, static_cast<char>(character));
  return quoted + '"';
}

} // namespace

std::string formatDiffHunks(llvm::StringRef contents, llvm::ArrayRef<Edit> edits) {
  const std::vector<llvm::StringRef> lines = splitLines(contents);
  const std::vector<LineChange> changes = computeLineChanges(contents, edits);
  std::string out;
  std::size_t addedCount = 0;
  std::size_t removedCount = 0;
  for (llvm::ArrayRef remaining(changes); !remaining.empty();) {
    const std::size_t begin =
        remaining.front().begin - std::min(remaining.front().begin, contextLineCount);
    const std::size_t newBegin = begin + addedCount - removedCount;
    std::size_t line = begin;
    std::string body;
    do {
      const LineChange &change = remaining.consume_front();
      for (; line < change.end; ++line)
        appendLine(body, line < change.begin ? ' ' : '-', lines[line]);
      for (const std::string &text : change.lines)
        appendLine(body, '+', text);
      addedCount += change.lines.size();
      removedCount += change.end - change.begin;
    } while (!remaining.empty() && remaining.front().begin <= line + 2 * contextLineCount);
    for (const std::size_t end = std::min(line + contextLineCount, lines.size()); line < end;
         ++line)
      appendLine(body, ' ', lines[line]);
    out +=
        fmt::format("@@ -{} +{} @@\n{}", formatLineRange(begin, line - begin),
                    formatLineRange(newBegin, line + addedCount - removedCount - newBegin), body);
  }
  return out;
}

std::string formatUnifiedDiff(llvm::StringRef path, llvm::StringRef contents,
                              llvm::ArrayRef<Edit> edits) {
  const std::string hunks = formatDiffHunks(contents, edits);
  if (hunks.empty())
    return "";
  const std::string name = path.ltrim('/').str();
  return fmt::format("--- {}\n+++ {}\n{}", formatHeaderPath("a/" + name),
                     formatHeaderPath("b/" + name), hunks);
}

} // namespace gpulint
