// Text formatting shared by all report formats. All returned text is printable: it has been escaped
// by `escapeNonPrintable`.
#pragma once

#include "gpulint/Report/Formats/Formats.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>

namespace gpulint {

/// Returns `path` relative to the project root.
std::string formatPath(const Report &report, llvm::StringRef path);

/// Returns, for example, "src/a.cu:14:10".
std::string formatLocation(const Report &report, const Location &location);

/// Returns, for example, "nvcc builds wrong code; hipcc and clang accept it".
std::string formatVerdicts(const Finding &finding);

/// Returns "fix: ...", "unsafe fix: ...", "advice: ..." or an empty string.
std::string formatFixOrAdvice(const Finding &finding);

/// Returns, for example, "via scale (src/a.cu:8) -> relu<float> (src/b.cuh:13)"; empty if there is
/// no call chain. The middle of a long chain is elided.
std::string formatCallChain(const Report &report, const Finding &finding);

/// Returns the verdicts, call chain, notes and fix or advice as lines, for formats that have no
/// separate fields for them.
std::vector<std::string> formatDetailLines(const Report &report, const Finding &finding);

/// The first line of a location, split at the location's start and end. Tabs are expanded, and a
/// very long line is truncated around the location.
struct Excerpt {
  std::string before;
  std::string highlighted;
  std::string after;
};
Excerpt makeExcerpt(const SourceText &source, const Location &location);

/// Formats a source line that has no highlighted range.
std::string formatSourceLine(llvm::StringRef line);

/// Escapes printable `text` for XML and HTML.
std::string escapeMarkup(llvm::StringRef text);

/// Returns the width of printable `text` in terminal columns.
unsigned getDisplayWidth(llvm::StringRef text);

/// Returns `location` with its columns in Unicode code points and its end not before its start.
Location toCodePointColumns(Location location, SourceCache &sources);

/// The pseudo-check under which `collectAnnotations` reports an incomplete file.
extern const CheckInfo incompleteFileCheck;

struct Annotation {
  Finding finding;
  std::string fingerprint;
};

/// Returns an error for each incomplete file, for formats that can only represent findings.
std::vector<Annotation> collectIncompleteFiles(const Report &report);

/// Returns the incomplete files followed by the findings, so that a service that truncates the list
/// still shows that the run was incomplete.
std::vector<Annotation> collectAnnotations(const Report &report);

} // namespace gpulint
