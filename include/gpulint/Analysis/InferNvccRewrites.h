#pragma once

#include "gpulint/Frontend/ParsedAST.h"

namespace gpulint {

/// Returns the rewrites of the parsed pass, plus those that would resolve its errors. Adds none
/// unless nvcc is the pass's only toolchain. Call after template instantiation.
NvccCompatibilityRewrites inferNvccRewrites(const ParsedAST &parsed);

} // namespace gpulint
