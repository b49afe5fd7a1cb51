#pragma once

#include "gpulint/Report/Report.h"

namespace gpulint {

/// Returns the findings of `report.outcome` that no NOLINT comment suppresses, plus findings for
/// unmatched and unused comments, sorted by location. Sets `suppressedCount` to the number of
/// suppressed findings.
std::vector<Finding> collectUnsuppressedFindings(const Report &report, SourceCache &sources,
                                                 unsigned &suppressedCount);

} // namespace gpulint
