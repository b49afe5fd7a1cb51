// Helpers shared by device-virtual and space-mismatch for an override in another execution space.
#pragma once

#include "gpulint/Analysis/Cuda/Redeclarations.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Sets each toolchain's verdict on `builder` and marks Clang's related errors as handled.
void setOverrideVerdicts(const CheckContext &context, const MismatchedOverride &mismatch,
                         FindingBuilder &builder);

/// Adds a fix to `builder` that gives the override the execution space of the base method.
void addOverrideQualifierFix(CheckContext &context, const MismatchedOverride &mismatch,
                             FindingBuilder &builder);

} // namespace gpulint
