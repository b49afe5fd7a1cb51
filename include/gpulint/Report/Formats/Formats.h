// Report output formats. A report can be rendered any number of times.
#pragma once

#include "gpulint/Report/Report.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/raw_ostream.h>

namespace gpulint {

struct Format {
  llvm::StringRef name;
  llvm::StringRef extension; ///< The conventional file extension, or empty if there is none.
  /// The text format uses colors if `out.colors_enabled()`; see `shouldUseColor`.
  void (*render)(const Report &report, SourceCache &sources, llvm::raw_ostream &out);
};

/// Returns all formats: text, json, sarif, github, gitlab, junit and html.
llvm::ArrayRef<Format> getAllFormats();
const Format *findFormat(llvm::StringRef name);

/// Returns true if `out` is a color terminal and NO_COLOR is unset or empty.
bool shouldUseColor(const llvm::raw_ostream &out);

/// Writes the summary for standard error: counts, toolchains, stale baseline entries, and why files
/// are incomplete. Set `listIncomplete` to false if a text report already listed those files on the
/// terminal.
void renderSummary(const Report &report, llvm::raw_ostream &out, bool listIncomplete = true);

} // namespace gpulint
