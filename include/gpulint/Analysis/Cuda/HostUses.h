// Uses of host functions in actual or potential device code, with each toolchain's verdict.
// host-call, std-call and latent-host-call each report a subset.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

/// Returns the pass's toolchains for which the callee has no device version, regardless of the
/// caller.
ToolchainSet getToolchainsWithoutDeviceVersion(const AnalysisManager &analyses,
                                               const CallEdge &edge);

/// Whether `edge` names its callee through `std::`, through a using-declaration that does, or by a
/// global name that nvcc resolves to the standard library's, as in `sqrt(2)`.
bool isSpelledStd(const CallEdge &edge);

/// Whether `edge` calls a builtin that GCC and Clang declare implicitly, such as
/// `__builtin_bswap32`. A call with constant arguments is folded, and needs no device version.
bool isRuntimeBuiltinCall(const CallEdge &edge);

/// Whether Clang diagnoses `edge` while parsing, in the host pass too. That applies to overload
/// resolution in a kernel or `__device__` function; other diagnostics are deferred until the caller
/// is emitted.
bool isDiagnosedImmediately(const AnalysisManager &analyses, const CallEdge &edge);

/// Whether project code calls a compiler builtin that the table of library calls has no row for.
bool isUnprobedBuiltin(const CallEdge &edge);

/// Returns the argument types of `call`, encoded as in `LibraryCall::arguments`.
std::string encodeArgumentKinds(const clang::CallExpr &call);

struct HostUse {
  const CallEdge *edge = nullptr;
  /// The edge from project code into the library that contains `edge`; otherwise `edge` itself.
  const CallEdge *entryEdge = nullptr;
  std::map<Toolchain, Verdict> verdicts;
  bool isLatent = false;            ///< The caller is host-device and unreachable from device code.
  bool isInStandardLibrary = false; ///< The host-only function is in the standard library.
};

/// Finds all such uses in a pass. Get it with `AnalysisManager::getAnalysis`.
struct HostUseAnalysis {
  explicit HostUseAnalysis(const AnalysisManager &analyses);
  std::vector<HostUse> uses;
};

} // namespace gpulint
