// Checks one unit. This header includes no Clang headers.
#pragma once

#include "gpulint/Checks/CheckOptions.h"
#include "gpulint/Core/Outcome.h"
#include "gpulint/Frontend/SourceFiles.h"
#include "gpulint/Project/Unit.h"

namespace gpulint {

/// Parses the distinct compiler passes of `unit` and runs the checks on each. Clang can crash, hang
/// or recurse deeply on invalid input, so call this in a worker process with a large stack.
UnitOutcome checkUnit(const Unit &unit, const CheckOptions &options, SourceFiles &files);

} // namespace gpulint
