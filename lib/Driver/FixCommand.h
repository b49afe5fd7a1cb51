// Runs the fix loop for --fix, --diff, --export-fixes and --verify.
#pragma once

#include "gpulint/Driver/Driver.h"
#include "gpulint/Fix/FixLoop.h"
#include "gpulint/Report/Report.h"

namespace gpulint {

/// The inputs of a run that are determined before any unit is checked.
struct RunSetup {
  const Options &options;
  const Config &config;
  const Plan &plan;
  const ReportOptions &reportOptions;
};

/// Computes the fixes, then writes, exports or prints them. With --fix, returns the outcome for the
/// fixed text; otherwise nullopt. Source files are unchanged if it returns nullopt or an error.
llvm::Expected<std::optional<RunOutcome>> runFixCommand(const RunSetup &setup, ResultStore &store,
                                                        const Results &results);

} // namespace gpulint
