// Builds a report from the outcome of a run. `makeReport` removes the findings suppressed by NOLINT
// comments and the baseline; Formats.h renders the result.
#pragma once

#include "gpulint/Core/CheckInfo.h"
#include "gpulint/Core/Outcome.h"
#include "gpulint/Report/Filters/Baseline.h"
#include "gpulint/Support/SourceCache.h"

#include <functional>
#include <optional>

namespace gpulint {

/// Identifies one shard of a run.
struct ShardId {
  unsigned index = 1; ///< 1-based.
  unsigned count = 1;
  /// A digest of the entire run's units and settings, independent of the checkout path. Shards can
  /// be merged only if their digests are equal.
  std::string planDigest;
};

struct ReportOptions {
  std::string root;
  std::string version;           ///< The gpulint version.
  std::vector<CheckInfo> checks; ///< All registered checks.
  /// Returns true if `check`, which may be one of `getNolintChecks()`, was enabled for `file`.
  std::function<bool(llvm::StringRef check, llvm::StringRef file)> isEnabled =
      [](llvm::StringRef, llvm::StringRef) { return true; };
  /// True if neither path arguments nor --changed restricted the run. Otherwise a header may have
  /// unchecked includers, so its NOLINT comments and baseline entries are never reported as unused.
  bool isWholeProject = false;
  Baseline baseline;
  std::optional<ShardId> shard;
};

struct Report {
  ReportOptions options;
  RunOutcome outcome;            ///< Includes the suppressed findings.
  std::vector<Finding> findings; ///< Findings to report, fix and gate on; sorted by location.
  /// Parallel to `findings`: identifiers that are stable across line moves and unique in the
  /// report.
  std::vector<std::string> fingerprints;
  unsigned nolintSuppressedCount = 0;
  unsigned baselineSuppressedCount = 0;
  Baseline staleEntries; ///< Each `count` is the number of unmatched occurrences.

  unsigned getCount(Severity severity) const;
  unsigned getCount(FileStatus::State state) const;
};

/// Builds the report. `outcome` must contain merged findings with their final severities.
Report makeReport(RunOutcome outcome, ReportOptions options, SourceCache &sources);

/// Returns the checks "unused-nolint" and "unmatched-nolint", whose findings `makeReport` adds.
const std::vector<CheckInfo> &getNolintChecks();

struct BaselineUpdate {
  unsigned recordedCount = 0; ///< Findings recorded from this run.
  unsigned keptCount = 0;     ///< Previous findings outside this run's coverage.
  unsigned removedCount = 0;  ///< Previous findings that no longer occur.
};

/// Writes every finding not suppressed by NOLINT to the baseline at `path`. Existing entries for
/// files and checks that this run did not cover are kept. Fails if `report` is a single shard.
llvm::Expected<BaselineUpdate> updateBaseline(llvm::StringRef path, const Report &report,
                                              SourceCache &sources);

struct MergedShards {
  RunOutcome outcome;
  /// `isWholeProject` and `isEnabled` come from the shards' `ReportOptions`, so that merging does
  /// not require --checks.
  bool isWholeProject = false;
  std::function<bool(llvm::StringRef check, llvm::StringRef file)> isEnabled;
};

/// Merges the JSON shard reports at `paths` into the outcome of an unsharded run in the checkout at
/// `root`. A file is incomplete if it is incomplete in any shard, otherwise checked if any shard
/// checked it. Fails if a shard is missing, duplicated or from another run, or if the checkout's
/// file contents differ.
llvm::Expected<MergedShards> mergeShards(const std::vector<std::string> &paths,
                                         llvm::StringRef root, SourceCache &sources);

} // namespace gpulint
