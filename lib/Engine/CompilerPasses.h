// Selects and orders the passes of a CUDA, HIP, C or C++ unit.
#pragma once

#include "PassRunner.h"

namespace gpulint {

/// Checks each distinct compiler pass of the unit of `runner`.
void checkCompilerPasses(PassRunner &runner);

} // namespace gpulint
