// A fix shared by several checks: annotating a host function as host-device.
#pragma once

#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Offers to annotate every declaration of `callee` and of its transitive callees with the
/// project's annotation macro. If a definition is missing, invalid in device code or outside
/// project code, sets advice on `builder` instead of a fix.
void offerAnnotation(CheckContext &context, FindingBuilder &builder,
                     const clang::FunctionDecl &callee);

} // namespace gpulint
