#pragma once

#include "gpulint/Core/Finding.h"
#include "gpulint/Support/SourceCache.h"

namespace gpulint {

/// Returns, for each finding, a hash of its path relative to `root`, its check, its cause and its
/// enclosing statement without whitespace and comments. Equal statements in one file have equal
/// hashes. Baselines store these hashes, so changing the algorithm requires a new baseline version.
std::vector<std::string> computeFingerprints(const std::vector<Finding> &findings,
                                             llvm::StringRef root, SourceCache &sources);

} // namespace gpulint
