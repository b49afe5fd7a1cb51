// GitLab's Code Quality report.
#include "Formats/Formatting.h"
#include "Formats/Renderers.h"

#include <llvm/Support/JSON.h>

namespace gpulint {

void renderGitLab(const Report &report, SourceCache & /*sources*/, llvm::raw_ostream &out) {
  using llvm::json::Object;
  llvm::json::OStream json(out, 2);
  json.array([&] {
    for (const Annotation &annotation : collectAnnotations(report)) {
      const Finding &finding = annotation.finding;
      std::string description = finding.check + ": " + escapeNonPrintable(finding.message);
      if (!finding.verdicts.empty())
        description += " (" + formatVerdicts(finding) + ")";
      json.value(Object{{"check_name", finding.check},
                        {"description", description},
                        {"fingerprint", annotation.fingerprint},
                        {"severity", finding.severity == Severity::Error ? "critical" : "minor"},
                        {"location", Object{{"path", formatPath(report, finding.location.file)},
                                            {"lines", Object{{"begin", finding.location.line}}}}}});
    }
  });
  out << '\n';
}

} // namespace gpulint
