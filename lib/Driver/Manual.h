// Renders the checks' manual entries for --list-checks, --explain and docs/checks.md.
#pragma once

#include "gpulint/Core/CheckInfo.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace gpulint {

/// Returns the code checks and the NOLINT comment checks, sorted by name.
const std::vector<CheckInfo> &getKnownChecks();

/// Returns one line per check, with its name and summary.
std::string listChecks();

/// Returns the Markdown entry of check `name`, or the whole manual if `name` is "all". Returns an
/// error that suggests the closest name if `name` is unknown.
llvm::Expected<std::string> explainCheck(llvm::StringRef name);

} // namespace gpulint
