// One render function per format, each defined in the corresponding *Format.cpp.
#pragma once

#include "gpulint/Report/Formats/Formats.h"

namespace gpulint {

void renderText(const Report &report, SourceCache &sources, llvm::raw_ostream &out);
void renderJson(const Report &report, SourceCache &sources, llvm::raw_ostream &out);
void renderSarif(const Report &report, SourceCache &sources, llvm::raw_ostream &out);
void renderGitHub(const Report &report, SourceCache &sources, llvm::raw_ostream &out);
void renderGitLab(const Report &report, SourceCache &sources, llvm::raw_ostream &out);
void renderJUnit(const Report &report, SourceCache &sources, llvm::raw_ostream &out);
void renderHtml(const Report &report, SourceCache &sources, llvm::raw_ostream &out);

/// Writes the two summary lines with the file and finding counts.
void renderTotals(const Report &report, llvm::raw_ostream &out);

} // namespace gpulint
