// Checks whether inactive #if branches make it unsafe to annotate a function.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

/// Whether `location` is in an #if branch that tests a device-pass macro, so that the host pass
/// compiles different code there.
bool isDevicePassOnly(const AnalysisManager &analyses, clang::SourceLocation location);

/// Whether an inactive branch seems to declare `function` in a configuration that also compiles one
/// of its known declarations. An annotation would then be missing from the former.
bool hasInactiveRedeclaration(const AnalysisManager &analyses, const clang::FunctionDecl &function);

/// Whether an inactive branch of the body, which no pass of this unit compiles, may contain code
/// that breaks a build once `function` is device code.
bool mayHaveInactiveHostCode(const AnalysisManager &analyses, const clang::FunctionDecl &function);

} // namespace gpulint
