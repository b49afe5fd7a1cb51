// Errors about undeclared names. Several checks diagnose their causes.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

struct UndeclaredName {
  ParseDiagnostic *error;
  std::string name;
  std::string scope; ///< "std" for `std::name`, "." for an object's member, or empty.
};

/// Whether the project or a library includes a header that was not found and may declare any name.
bool hasMissingHeaders(const AnalysisManager &analyses);

/// Returns the undeclared names in project code, in diagnostic order; empty if `hasMissingHeaders`.
std::vector<UndeclaredName> findUndeclaredNames(const AnalysisManager &analyses);

} // namespace gpulint
