// Versions of the project code during the fix loop, and the detection of regressions between them.
#pragma once

#include "gpulint/Engine/Results.h"
#include "gpulint/Fix/Export.h"
#include "gpulint/Support/SourceCache.h"

namespace gpulint {

struct Revision {
  EditedFiles files; ///< The files that any fix refers to, whether or not they changed.
  /// A unit has the same index in every revision. Null for a unit that a trial skips.
  Results results;
  std::vector<AppliedFix> fixes;

  Overlay makeOverlay() const;
  /// Returns the source text that the locations of this revision's findings refer to.
  SourceCache makeSourceCache() const;
  /// Returns true if `result` was computed from this revision's text.
  bool isResultCurrent(const UnitResult &result) const;
  /// Applies the fixes of `findings`, skipping each that conflicts with an earlier one.
  void applyFixes(llvm::ArrayRef<Finding> findings);
};

/// Identifies a finding by its check and a position that edits elsewhere do not change.
struct StableFindingId {
  std::string check;
  std::string file;
  /// For an edited file, (offset in the original text, 0); for any other, (line, column).
  std::pair<std::size_t, unsigned> position;

  auto operator<=>(const StableFindingId &) const = default;
};

/// Maps the findings of `revision` to IDs that are comparable with those of `laterRevision`. All
/// locations within a range that `laterRevision` has replaced map to the same position.
class FindingIdMapper {
public:
  FindingIdMapper(const Revision &revision, const Revision &laterRevision)
      : revision_(revision), laterRevision_(laterRevision), sources_(revision.makeSourceCache()) {}
  StableFindingId getStableId(const Finding &finding);

private:
  const Revision &revision_;
  const Revision &laterRevision_;
  SourceCache sources_;
};

/// A new error or parse failure that fixes caused in a unit, or a finding they failed to remove.
struct Regression {
  std::size_t unitIndex = 0;
  std::string reason;                       ///< The text after "the fix was not applied: ".
  std::optional<StableFindingId> findingId; ///< The finding, if any; a follow-up fix may remove it.
};

/// Returns a regression for each error or parse failure that is in `after` but not in `before`, and
/// for each of `fixedFindings` that is still in `after`.
std::vector<Regression> findRegressions(const Revision &before, const Revision &after,
                                        llvm::ArrayRef<Finding> fixedFindings);

} // namespace gpulint
