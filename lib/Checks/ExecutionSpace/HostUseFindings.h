// Helpers shared by host-call, std-call and latent-host-call to report a use of a host function.
#pragma once

#include "gpulint/Analysis/Cuda/HostUses.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Reports `hostUse` with its verdicts, its call chain and the callee's declaration.
FindingBuilder &reportHostUse(CheckContext &context, const HostUse &hostUse);

/// Returns a fix that adds the other vendor's device-pass macro to the #if around `edge`; nullopt
/// unless that #if tests only one vendor's macro.
std::optional<Fix> makeGuardExtensionFix(const CheckContext &context, const CallEdge &edge);

} // namespace gpulint
