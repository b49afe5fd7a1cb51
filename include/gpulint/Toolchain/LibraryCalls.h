// The standard library functions that each toolchain allows in device code. The table is generated
// by probing the compilers; see tools/scripts/probe_library_calls.py.
#pragma once

#include "gpulint/Core/Toolchain.h"

#include <optional>

namespace gpulint {

struct LibraryCall {
  llvm::StringRef name; ///< "sqrt", for a call of `std::sqrt`.
  /// One letter per argument as written: 'f' float, 'd' double, 'l' long double, 'i' any integer,
  /// 'p' pointer, 'o' anything else.
  llvm::StringRef arguments;
  unsigned standard = 17; ///< 11, 14, 17, 20...
  bool hasRelaxedConstexpr = false;
};

/// Returns whether `toolchain` allows `call` in device code, assuming that the runtime header is
/// included before the standard headers; nullopt if no table row matches.
std::optional<bool> isAllowedOnDevice(Toolchain toolchain, const LibraryCall &call);

/// Like `isAllowedOnDevice`, but returns the verdict. With relaxed constexpr, nvcc accepts some
/// calls, such as `std::sin(long double)`, without a diagnostic and then omits them
/// (`Miscompiles`).
std::optional<Verdict> getDeviceVerdict(Toolchain toolchain, const LibraryCall &call);

} // namespace gpulint
