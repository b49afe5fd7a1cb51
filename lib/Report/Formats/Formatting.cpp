#include "Formats/Formatting.h"

#include "gpulint/Support/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace gpulint {

using llvm::StringRef;

namespace {

constexpr std::size_t maxSourceLineLength = 200;
constexpr std::size_t truncatedContextLength = 60;
constexpr std::size_t maxFunctionNameLength = 100;
constexpr std::size_t stepsPerChainEnd = 4;
constexpr unsigned tabWidth = 8;

/// Returns the index of the first byte of the UTF-8 character that contains byte `index`.
std::size_t findCharacterStart(StringRef text, std::size_t index) {
  for (int i = 0; i < 3 && index > 0 && index < text.size() && (text[index] & 0xC0) == 0x80; ++i)
    --index;
  return index;
}

std::string truncateEnd(StringRef text, std::size_t maxSize) {
  return text.size() <= maxSize ? text.str()
                                : text.take_front(findCharacterStart(text, maxSize)).str() + "...";
}

std::string truncateStart(StringRef text, std::size_t maxSize) {
  return text.size() <= maxSize
             ? text.str()
             : "..." + text.substr(findCharacterStart(text, text.size() - maxSize)).str();
}

/// Returns `text` escaped and with tabs expanded. `column` is the starting column on entry and the
/// ending column on return.
std::string expandTabs(StringRef text, unsigned &column) {
  std::string result;
  bool isAfterTab = false;
  for (StringRef segment : llvm::split(text, '\t')) {
    std::string expanded(std::exchange(isAfterTab, true) ? tabWidth - (column % tabWidth) : 0, ' ');
    expanded += escapeNonPrintable(segment);
    column += getDisplayWidth(expanded);
    result += expanded;
  }
  return result;
}

} // namespace

std::string escapeMarkup(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream out(escaped);
  llvm::printHTMLEscaped(text, out);
  return escaped;
}

unsigned getDisplayWidth(StringRef text) {
  return llvm::sys::unicode::columnWidthUTF8(text);
}

std::string formatPath(const Report &report, StringRef path) {
  return escapeNonPrintable(getRelativePath(path, report.options.root));
}

std::string formatLocation(const Report &report, const Location &location) {
  std::string path = formatPath(report, location.file);
  // The GitHub Actions runner interprets a line that starts with "::" as a workflow command.
  StringRef prefix = StringRef(path).ltrim().starts_with("::") ? "./" : "";
  return fmt::format("{}{}:{}:{}", prefix, path, location.line, location.column);
}

std::string formatVerdicts(const Finding &finding) {
  struct Phrase {
    Verdict verdict;
    StringRef singular, plural;
  };
  static constexpr Phrase phrases[] = {
      {Verdict::Rejects, "rejects it", "reject it"},
      {Verdict::Miscompiles, "builds wrong code", "build wrong code"},
      {Verdict::AtRisk, "is at risk", "are at risk"},
      {Verdict::Accepts, "accepts it", "accept it"}};
  std::vector<std::string> clauses;
  for (const Phrase &phrase : phrases) {
    std::vector<std::string> names;
    for (auto [toolchain, verdict] : finding.verdicts)
      if (verdict == phrase.verdict)
        names.push_back(toString(toolchain).str());
    if (!names.empty())
      clauses.push_back(fmt::format("{} {}", formatList(names),
                                    names.size() == 1 ? phrase.singular : phrase.plural));
  }
  return llvm::join(clauses, "; ");
}

std::string formatFixOrAdvice(const Finding &finding) {
  if (finding.fix)
    return (finding.fix->isSafe ? "fix: " : "unsafe fix: ") +
           escapeNonPrintable(finding.fix->description);
  return finding.advice.empty() ? "" : "advice: " + escapeNonPrintable(finding.advice);
}

std::string formatCallChain(const Report &report, const Finding &finding) {
  std::vector<std::string> steps;
  for (const Note &note : finding.notes)
    if (note.kind == Note::Kind::Chain)
      steps.push_back(fmt::format(
          "{} ({}:{})", escapeNonPrintable(truncateEnd(note.function, maxFunctionNameLength)),
          formatPath(report, note.location.file), note.location.line));
  if (steps.size() > (2 * stepsPerChainEnd) + 1) {
    steps[stepsPerChainEnd] = fmt::format("({} more)", steps.size() - (2 * stepsPerChainEnd));
    steps.erase(steps.begin() + stepsPerChainEnd + 1, steps.end() - stepsPerChainEnd);
  }
  return steps.empty() ? "" : "via " + llvm::join(steps, " -> ");
}

std::vector<std::string> formatDetailLines(const Report &report, const Finding &finding) {
  std::vector lines{formatVerdicts(finding), formatCallChain(report, finding)};
  for (const Note &note : finding.notes)
    if (note.kind != Note::Kind::Chain)
      lines.push_back(formatLocation(report, note.location) +
                      ": note: " + escapeNonPrintable(note.message));
  lines.push_back(formatFixOrAdvice(finding));
  std::erase(lines, "");
  return lines;
}

Excerpt makeExcerpt(const SourceText &source, const Location &location) {
  StringRef line = source.getLine(location.line);
  std::size_t begin = std::min<std::size_t>(std::max(location.column, 1U) - 1, line.size());
  std::size_t end = begin;
  if (location.endLine > location.line)
    end = line.size();
  else if (location.endLine == location.line && location.endColumn > location.column)
    end = location.endColumn - 1;
  std::size_t limit =
      line.size() > maxSourceLineLength ? truncatedContextLength : maxSourceLineLength;
  unsigned column = 0;
  return {expandTabs(truncateStart(line.take_front(begin), limit), column),
          expandTabs(truncateEnd(line.slice(begin, end), limit), column),
          expandTabs(truncateEnd(line.substr(end), limit), column)};
}

std::string formatSourceLine(StringRef line) {
  unsigned column = 0;
  return expandTabs(truncateEnd(line, maxSourceLineLength), column);
}

Location toCodePointColumns(Location location, SourceCache &sources) {
  location.line = std::max(location.line, 1U);
  location.column = std::max(location.column, 1U);
  std::tie(location.endLine, location.endColumn) = std::max(
      std::pair(location.line, location.column), std::pair(location.endLine, location.endColumn));
  if (const SourceText *source = sources.getSource(location.file)) {
    location.column = source->getCodePointColumn(location.line, location.column);
    location.endColumn = source->getCodePointColumn(location.endLine, location.endColumn);
  }
  return location;
}

const CheckInfo incompleteFileCheck{
    .name = "incomplete",
    .summary = "A file could not be fully checked.",
    .rationale = "Defects in this file may have been missed. The message gives the cause."};

std::vector<Annotation> collectIncompleteFiles(const Report &report) {
  std::vector<Annotation> result;
  for (const FileStatus &file : report.outcome.files)
    if (file.state == FileStatus::State::Incomplete)
      result.push_back({{.check = incompleteFileCheck.name.str(),
                         .severity = Severity::Error,
                         .message = "not fully checked: " + file.reason,
                         .location = {file.path, 1, 1, 1, 1}},
                        fmt::format("{:016x}", hashContents(formatPath(report, file.path)))});
  return result;
}

std::vector<Annotation> collectAnnotations(const Report &report) {
  std::vector<Annotation> result = collectIncompleteFiles(report);
  for (auto [finding, fingerprint] : llvm::zip_equal(report.findings, report.fingerprints))
    result.push_back({finding, fingerprint});
  return result;
}

} // namespace gpulint
