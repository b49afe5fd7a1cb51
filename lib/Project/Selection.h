// Filters a plan for --changed and --shard.
#pragma once

#include "Discovery/IncludeGraph.h"
#include "gpulint/Project/Plan.h"

namespace gpulint {

class UnitFactory;

/// Returns, for each of `files`, the ascending indices of the `units` that may read it.
std::vector<std::vector<std::size_t>> findDependentUnits(llvm::ArrayRef<std::string> files,
                                                         llvm::ArrayRef<Unit> units,
                                                         IncludeGraph &graph);

/// Restricts `plan` to the files changed since `revision` and the units that may read them. If the
/// configuration or a compile command may have changed, `plan` is left unmodified.
llvm::Error filterByChanges(Plan &plan, llvm::StringRef revision, const Config &config,
                            UnitFactory &factory);

std::string computePlanDigest(const Plan &plan, const Config &config);
void filterByShard(Plan &plan, Shard shard, IncludeGraph &graph);

} // namespace gpulint
