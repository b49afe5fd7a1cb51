// JUnit XML. A finding is a failure, an incomplete file is an error, and a file without findings is
// a passing test.
#include "Formats/Formatting.h"
#include "Formats/Renderers.h"

#include <llvm/ADT/StringSet.h>

namespace gpulint {
namespace {

std::string formatTestCase(llvm::StringRef path, llvm::StringRef name, llvm::StringRef body) {
  return fmt::format(R"(    <testcase classname="{0}" name="{1}" file="{0}" time="0">{2})"
                     "</testcase>\n",
                     escapeMarkup(path), escapeMarkup(name), body);
}

std::string formatResultElement(llvm::StringRef element, llvm::StringRef type,
                                llvm::StringRef message, llvm::StringRef text) {
  return fmt::format(R"(<{0} type="{1}" message="{2}">{3}</{0}>)", element, type,
                     escapeMarkup(message), escapeMarkup(text));
}

} // namespace

void renderJUnit(const Report &report, SourceCache & /*sources*/, llvm::raw_ostream &out) {
  using enum FileStatus::State;
  std::vector<std::string> cases;
  llvm::StringSet<> failedFiles;
  llvm::StringMap<unsigned> titleCounts;
  for (const Finding &finding : report.findings) {
    failedFiles.insert(finding.location.file);
    std::string location = formatLocation(report, finding.location);
    std::string title = escapeNonPrintable(finding.check) + " at " + location;
    // GitLab discards test cases with duplicate names.
    if (unsigned occurrence = ++titleCounts[title]; occurrence > 1)
      title += fmt::format(" ({})", occurrence);
    std::string message = escapeNonPrintable(finding.message);
    std::string text = fmt::format("{}: {}: {}\n{}", location, toString(finding.severity), message,
                                   fmt::join(formatDetailLines(report, finding), "\n"));
    cases.push_back(
        formatTestCase(formatPath(report, finding.location.file), title,
                       formatResultElement("failure", toString(finding.severity), message, text)));
  }
  for (const FileStatus &file : report.outcome.files) {
    std::string path = formatPath(report, file.path);
    std::string reason = escapeNonPrintable(file.reason);
    if (file.state != Checked)
      cases.push_back(
          formatTestCase(path, path,
                         formatResultElement(file.state == Incomplete ? "error" : "skipped",
                                             toString(file.state), reason, reason)));
    else if (!failedFiles.contains(file.path))
      cases.push_back(formatTestCase(path, path, ""));
  }
  std::string totals = fmt::format(
      R"(name="gpulint" tests="{}" failures="{}" errors="{}" skipped="{}")", cases.size(),
      report.findings.size(), report.getCount(Incomplete), report.getCount(Skipped));
  out << fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
                     "  <testsuite {0}>\n{1}  </testsuite>\n</testsuites>\n",
                     totals, fmt::join(cases, ""));
}

} // namespace gpulint
