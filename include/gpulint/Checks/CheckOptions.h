// The interface of the checks for later stages. It includes no Clang headers.
#pragma once

#include "gpulint/Core/CheckInfo.h"
#include "gpulint/Frontend/CompilerPass.h"

#include <set>
#include <string>
#include <vector>

namespace gpulint {

struct CheckOptions {
  FrontendOptions frontend;
  std::set<std::string, std::less<>> checks; ///< The names of the enabled checks.
  std::string annotationMacro;               ///< The macro that fixes insert; inferred if empty.
};

/// Returns the manual entry of every check, sorted by name.
const std::vector<CheckInfo> &getAllChecks();

} // namespace gpulint
