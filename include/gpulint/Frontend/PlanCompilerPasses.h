// Selects a minimal set of compiler passes for a unit that together cover, for each toolchain, all
// project code that the toolchain would compile.
#pragma once

#include "gpulint/Frontend/Scan/PreprocessorScan.h"

namespace gpulint {

/// Whether a conditional of `scan` tests a macro whose name contains one of `substrings`.
bool testsAnyMacro(const PreprocessorScan &scan, std::initializer_list<llvm::StringRef> substrings);

struct PlannedPass {
  CompilerPass pass;
  PreprocessorScan scan;
  bool isSecondary = false; ///< True unless this is the first pass for its toolchains.
  /// The ranges compiled by exactly one of this pass and that first pass. Empty if the passes also
  /// differ outside project code.
  std::vector<FileRange> changedRanges;
};

/// Returns the passes to parse. Within a dialect, device passes precede host passes.
std::vector<PlannedPass> planCompilerPasses(const Unit &unit, const FrontendOptions &options,
                                            SourceFiles &files);

/// Returns the host pass that corresponds to `devicePass`.
PlannedPass planHostPass(CompilerPass devicePass, const Unit &unit, const FrontendOptions &options,
                         SourceFiles &files);

} // namespace gpulint
