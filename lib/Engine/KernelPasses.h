// Selects the OpenCL profiles under which each kernel of a file is checked.
#pragma once

#include "PassRunner.h"

namespace gpulint {

/// Checks the kernels in `file`, which is the main file of the unit of `runner` or one of its
/// headers.
void checkKernelPasses(PassRunner &runner, const std::string &file);

} // namespace gpulint
