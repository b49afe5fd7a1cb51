// Computes the outcome of each unit, from the result cache or in a worker process.
#pragma once

#include "gpulint/Engine/UnitRunner.h"
#include "gpulint/Support/WorkerPool.h"

#include <functional>

namespace gpulint {

/// Receives the outcome of `units[index]`. `outcome.inputs` contains only the files that a fix
/// could edit, by canonical path, and is empty if the worker terminated abnormally.
using OutcomeSink = llvm::function_ref<void(std::size_t index, UnitOutcome outcome)>;

/// Passes the outcome of each of `units` to the sink, in any order.
using CheckUnits =
    std::function<llvm::Error(llvm::ArrayRef<const Unit *> units, const Overlay &, OutcomeSink)>;

struct UnitChecker {
  std::function<CheckOptions(const Unit &)> getCheckOptions;
  WorkerLimits limits;
  std::string cacheDirectory; ///< Empty to disable the result cache.
  bool verbose = false;

  /// Implements `CheckUnits`. Shows progress if standard error is a terminal. The result cache is
  /// neither read nor written if `overlay` is non-empty.
  llvm::Error operator()(llvm::ArrayRef<const Unit *> units, const Overlay &overlay,
                         OutcomeSink sink) const;
};

} // namespace gpulint
