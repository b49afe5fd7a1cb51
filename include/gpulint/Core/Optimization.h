// The parsing optimizations. None may change a finding. Each has a name, by which
// --disable-optimization turns it off, and a counter that --verbose prints.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <llvm/ADT/StringRef.h>
#include <string>
#include <vector>

namespace gpulint {

enum class Optimization : std::uint8_t {
  Preambles,               ///< Counts the parses that start from a preamble.
  HeaderHoisting,          ///< Counts the parses whose preamble has reordered headers.
  MacroReplay,             ///< Counts the scans that replay the toolchain's macros.
  ConstexprCache,          ///< Counts the constexpr calls whose result is reused.
  LazyInstantiation,       ///< Counts the instantiations that are deferred.
  BodySkipping,            ///< Counts the library function bodies that are skipped.
  StreamElision,           ///< Counts the instantiations without their stream insertions.
  HostPassMerging,         ///< Counts the host passes that a device pass covers.
  TrialPasses,             ///< Counts the passes that are checked only where they differ.
  WarningAnalysisSkipping, ///< Counts the expressions that Clang does not search for warnings.
};

/// Indexed by `Optimization`.
inline constexpr std::array optimizationNames{"preambles",          "header-hoisting",
                                              "macro-replay",       "constexpr-cache",
                                              "lazy-instantiation", "body-skipping",
                                              "stream-elision",     "host-pass-merging",
                                              "trial-passes",       "warning-analysis-skipping"};

/// Indexed by `Optimization`.
using OptimizationSet = std::bitset<optimizationNames.size()>;

/// Increments this process's counter for `optimization`.
void countOptimization(Optimization optimization);
/// Returns "optimization NAME: COUNT" for each nonzero counter, and resets all counters.
std::vector<std::string> takeOptimizationCounts();

} // namespace gpulint
