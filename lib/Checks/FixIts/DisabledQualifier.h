#pragma once

#include "gpulint/Checks/Check.h"

namespace gpulint {

/// If a macro on `function` would expand to `__device__` in a skipped #if branch, adds a note at
/// that condition to `builder`, with a fix if a safe one exists, and returns true. Annotating each
/// affected function would only hide the root cause.
bool diagnoseDisabledQualifier(CheckContext &context, FindingBuilder &builder,
                               const clang::FunctionDecl &function);

} // namespace gpulint
