#pragma once

#include "gpulint/Frontend/PlanCompilerPasses.h"

namespace gpulint {

/// Builds the toolchain layers for each of `passes` that no other worker has claimed. Otherwise,
/// with an empty cache, all workers would block on the preamble of each pass in turn.
void prebuildPreambles(const Unit &unit, llvm::ArrayRef<PlannedPass> passes,
                       const FrontendOptions &options, SourceFiles &files);

} // namespace gpulint
