// A baseline lists known findings, so that only new ones are reported.
#pragma once

#include "gpulint/Core/Toolchain.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace gpulint {

struct BaselineEntry {
  std::string file; ///< Relative to the project root.
  std::string check;
  std::string fingerprint;
  unsigned count = 1;      ///< The number of findings with this fingerprint.
  std::string message;     ///< Informational; not used for matching.
  ToolchainSet toolchains; ///< Affected toolchains. Only a run covering all can mark it stale.
  bool hidesErrors = true; ///< False if it was recorded for warnings only.

  auto operator<=>(const BaselineEntry &) const = default;
};

using Baseline = std::vector<BaselineEntry>;

llvm::Expected<Baseline> readBaseline(llvm::StringRef path);

/// Atomically replaces the file at `path` with `baseline`.
llvm::Error writeBaseline(llvm::StringRef path, Baseline baseline);

} // namespace gpulint
