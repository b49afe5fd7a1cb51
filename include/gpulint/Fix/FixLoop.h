// Applies fixes in memory, in repeated rounds, and keeps those that cause no regression.
//
// A round applies all non-conflicting fixes as one trial and rechecks the units that read an edited
// file. Errors that this exposes are fixed within the same trial. If a regression remains, the
// fixes are bisected to find those that cause it, and the round proceeds without them.
#pragma once

#include "gpulint/Fix/Revision.h"

namespace gpulint {

struct FixPolicy {
  bool unsafeFixes = false;
  bool allowIncomplete = false; ///< Allows edits to files that no complete unit has read.
  /// Returns the findings that the report would show for the given results.
  std::function<std::vector<Finding>(const Results &, SourceCache &)> getVisibleFindings;
  /// Returns why `path` must not be edited, such as "is excluded"; empty if it is editable.
  std::function<std::string(llvm::StringRef path)> getUneditableReason;
  /// Returns the project's units that may read any of `paths`, including unselected units.
  std::function<llvm::Expected<std::vector<Unit>>(const std::vector<std::string> &paths)>
      findDependentUnits;
  /// If set, returns why a fix with `changedSignatures` must not be applied; empty if it may be.
  std::function<std::string(const Fix &, const EditedFiles &)> findSignatureConflict;
  /// If set, runs as the final validation of each trial and returns additional regressions.
  std::function<llvm::Expected<std::vector<Regression>>(const Revision &before,
                                                        const Revision &after)>
      verifyTrial;
};

struct FixOutcome {
  Revision revision; ///< Contains results for the selected units only.
  /// Findings whose fix was rejected. The `advice` of each contains the reason.
  std::vector<Finding> rejectedFindings;
  bool converged = true; ///< False if fixes were still pending at the round limit.
};

/// Computes the fixed text without writing any file. `selected` are the results for the files on
/// disk. Returns an error if a file to edit has changed since those results were computed.
llvm::Expected<FixOutcome> runFixLoop(ResultStore &store, const Results &selected,
                                      const FixPolicy &policy);

} // namespace gpulint
