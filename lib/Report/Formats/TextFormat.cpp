// The human-readable terminal report and its summary.
#include "Formats/Formatting.h"
#include "Formats/Renderers.h"

#include <fmt/color.h>

namespace gpulint {
namespace {

constexpr std::size_t maxSummaryListSize = 10;

const fmt::text_style boldStyle = fmt::emphasis::bold;
const fmt::text_style faintStyle = fmt::emphasis::faint;
const fmt::text_style successStyle = fmt::fg(fmt::terminal_color::green);
const fmt::text_style noteStyle = fmt::fg(fmt::terminal_color::cyan);

fmt::text_style getSeverityStyle(Severity severity) {
  using enum fmt::terminal_color;
  return boldStyle | fmt::fg(severity == Severity::Error ? red : magenta);
}

std::string applyStyle(const llvm::raw_ostream &out, fmt::text_style style, llvm::StringRef text) {
  return out.colors_enabled() && !text.empty() ? fmt::format(style, "{}", text) : text.str();
}

void printExcerpt(const Location &location, fmt::text_style style, SourceCache &sources,
                  llvm::raw_ostream &out) {
  const SourceText *source = sources.getSource(location.file);
  if (!source || source->getLine(location.line).empty())
    return;
  auto [before, highlighted, after] = makeExcerpt(*source, location);
  std::string lineNumber = fmt::format("{:5}", location.line);
  out << applyStyle(out, faintStyle, lineNumber + " | ") << before << highlighted << after << '\n'
      << applyStyle(out, faintStyle, std::string(lineNumber.size(), ' ') + " | ")
      << std::string(getDisplayWidth(before), ' ')
      << applyStyle(out, style,
                    fmt::format("{:~<{}}", '^', std::max(getDisplayWidth(highlighted), 1U)))
      << '\n';
}

void printFindingHeader(const Report &report, const Finding &finding, llvm::raw_ostream &out) {
  out << applyStyle(out, boldStyle, formatLocation(report, finding.location) + ": ")
      << applyStyle(out, getSeverityStyle(finding.severity),
                    toString(finding.severity).str() + ": ")
      << applyStyle(out, boldStyle, escapeNonPrintable(finding.message)) << " ["
      << escapeNonPrintable(finding.check) << "]\n";
}

void printDetail(llvm::StringRef line, llvm::raw_ostream &out) {
  if (!line.empty())
    out << "  " << line << '\n';
}

void printList(const std::vector<std::string> &lines, llvm::raw_ostream &out) {
  for (const std::string &line : llvm::ArrayRef(lines).take_front(maxSummaryListSize))
    printDetail(line, out);
  if (lines.size() > maxSummaryListSize)
    printDetail(fmt::format("and {} more", lines.size() - maxSummaryListSize), out);
}

void summarizeStaleEntries(const Report &report, llvm::raw_ostream &out) {
  std::vector<std::string> lines;
  unsigned total = 0;
  for (const BaselineEntry &entry : report.staleEntries) {
    lines.push_back(
        escapeNonPrintable(fmt::format("{} in {}: {}", entry.check, entry.file, entry.message)));
    total += entry.count;
  }
  if (total != 0)
    out << "The baseline lists " << formatCount(total, "stale finding")
        << " (no longer detected; update it with --write-baseline):\n";
  printList(lines, out);
}

void summarizeIncomplete(const Report &report, llvm::raw_ostream &out) {
  std::vector<std::string> lines;
  for (const FileStatus &file : report.outcome.files)
    if (file.state == FileStatus::State::Incomplete)
      lines.push_back(
          fmt::format("'{}': {}", formatPath(report, file.path), escapeNonPrintable(file.reason)));
  if (!lines.empty())
    out << applyStyle(out, getSeverityStyle(Severity::Error), "Not fully checked:") << '\n';
  printList(lines, out);
}

void summarizeFiles(const Report &report, llvm::raw_ostream &out) {
  using enum FileStatus::State;
  out << "Checked " << formatCount(report.getCount(Checked), "file");
  if (!report.outcome.toolchains.empty())
    out << " for " << formatList(report.outcome.toolchains.getNames());
  if (const auto &shard = report.options.shard)
    out << fmt::format(" (shard {}/{})", shard->index, shard->count);
  if (unsigned count = report.getCount(Incomplete))
    out << "; "
        << applyStyle(out, getSeverityStyle(Severity::Error), fmt::format("{} incomplete", count));
  if (unsigned count = report.getCount(Skipped))
    out << "; " << count << " skipped";
  out << ".\n";
}

void summarizeFindings(const Report &report, llvm::raw_ostream &out) {
  std::vector<std::string> severityCounts;
  for (Severity severity : {Severity::Error, Severity::Warning})
    if (unsigned count = report.getCount(severity))
      severityCounts.push_back(
          applyStyle(out, getSeverityStyle(severity), formatCount(count, toString(severity))));
  if (!severityCounts.empty())
    out << "Found " << formatList(severityCounts);
  else if (report.getCount(FileStatus::State::Incomplete) != 0)
    out << "No findings in the code that could be checked";
  else
    out << applyStyle(out, successStyle, "No findings");

  auto countFixable = [&](bool isSafe) {
    return llvm::count_if(report.findings,
                          [&](const Finding &f) { return f.fix && f.fix->isSafe == isSafe; });
  };
  auto printCount = [&](std::size_t count, llvm::StringRef label) {
    if (count != 0)
      out << "; " << count << ' ' << label;
  };
  printCount(countFixable(true), "fixable with --fix");
  printCount(countFixable(false), "fixable with --fix --unsafe-fixes");
  printCount(report.nolintSuppressedCount, "suppressed by NOLINT");
  printCount(report.baselineSuppressedCount, "suppressed by the baseline");
  out << ".\n";
}

} // namespace

void renderText(const Report &report, SourceCache &sources, llvm::raw_ostream &out) {
  for (const Finding &finding : report.findings) {
    printFindingHeader(report, finding, out);
    printExcerpt(finding.location, getSeverityStyle(finding.severity), sources, out);
    printDetail(formatVerdicts(finding), out);
    printDetail(formatCallChain(report, finding), out);
    for (const Note &note : finding.notes) {
      if (note.kind == Note::Kind::Chain)
        continue;
      printDetail(formatLocation(report, note.location) + ": " +
                      applyStyle(out, noteStyle, "note: ") + escapeNonPrintable(note.message),
                  out);
      printExcerpt(note.location, noteStyle, sources, out);
    }
    printDetail(applyStyle(out, successStyle, formatFixOrAdvice(finding)), out);
    out << '\n';
  }
  for (const Annotation &incomplete : collectIncompleteFiles(report))
    printFindingHeader(report, incomplete.finding, out);
}

void renderTotals(const Report &report, llvm::raw_ostream &out) {
  summarizeFiles(report, out);
  summarizeFindings(report, out);
}

void renderSummary(const Report &report, llvm::raw_ostream &out, bool listIncomplete) {
  summarizeStaleEntries(report, out);
  if (listIncomplete)
    summarizeIncomplete(report, out);
  for (const FileStatus &file : report.outcome.files)
    if (file.hasUncheckedKernel)
      out << fmt::format("Skipped {}: {}.\n",
                         escapeNonPrintable(getRelativePath(file.path, report.options.root)),
                         file.reason);
  renderTotals(report, out);
}

} // namespace gpulint
