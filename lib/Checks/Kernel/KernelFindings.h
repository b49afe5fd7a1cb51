// Locates findings about a kernel's signature.
#pragma once

#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Reports a finding in the signature of `kernel` at `range` or, for a library kernel, at its
/// launch in project code. Returns null if neither is in project code.
FindingBuilder *reportAtKernel(CheckContext &context, const Kernel &kernel,
                               clang::SourceRange range, std::string message);

} // namespace gpulint
