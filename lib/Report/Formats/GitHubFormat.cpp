// Workflow commands, which GitHub Actions shows as annotations on a pull request.
#include "Formats/Formatting.h"
#include "Formats/Renderers.h"

namespace gpulint {
namespace {

std::string percentEncode(llvm::StringRef text, llvm::StringRef reservedCharacters) {
  std::string escaped;
  for (char c : text)
    escaped += reservedCharacters.contains(c) ? fmt::format("%{:02X}", c) : std::string(1, c);
  return escaped;
}

} // namespace

void renderGitHub(const Report &report, SourceCache &sources, llvm::raw_ostream &out) {
  for (const auto &[finding, fingerprint] : collectAnnotations(report)) {
    Location location = toCodePointColumns(finding.location, sources);
    out << fmt::format("::{} file={},line={},endLine={}", toString(finding.severity),
                       percentEncode(formatPath(report, location.file), "%:,"), location.line,
                       location.endLine);
    if (location.endLine == location.line)
      out << fmt::format(",col={},endColumn={}", location.column, location.endColumn);
    // The job log shows only the message, so the message repeats the location.
    std::vector<std::string> lines = formatDetailLines(report, finding);
    lines.insert(lines.begin(), formatLocation(report, finding.location) + ": " +
                                    escapeNonPrintable(finding.message));
    out << fmt::format(",title=gpulint ({})::{}\n",
                       percentEncode(escapeNonPrintable(finding.check), "%:,"),
                       percentEncode(llvm::join(lines, "\n"), "%\n"));
  }
}

} // namespace gpulint
