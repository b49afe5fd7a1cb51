// The result of checking one unit, and of a whole run.
#pragma once

#include "gpulint/Core/Finding.h"

#include <cstdint>
#include <string>
#include <vector>

namespace gpulint {

/// A path accessed while checking a unit. The unit's result is valid while no input changes.
struct UnitInput {
  enum class State : std::uint8_t { Absent, Directory, File };
  std::string path;
  State state = State::Absent;
  std::uint64_t hash = 0; ///< For a file, `hashContents` of its bytes.

  auto operator<=>(const UnitInput &) const = default;
};

std::uint64_t hashContents(llvm::StringRef bytes);
/// Returns the `UnitInput::hash` of a directory whose sorted file names were read.
std::uint64_t hashListing(const std::vector<std::string> &fileNames);

struct UnitOutcome {
  std::vector<Finding> findings;
  ToolchainSet toolchains;               ///< The toolchains that the unit was checked for.
  std::vector<std::string> projectFiles; ///< The project files read, including the main file.
  std::vector<std::string>
      incompleteReasons; ///< Why the unit is incomplete; each includes a suggested fix.
  /// The distinct parse errors that no finding covers, as "FILE: MESSAGE", including those that do
  /// not make the unit incomplete. A fix must not introduce a new one.
  std::vector<std::string> parseErrors;
  std::vector<std::string> log; ///< The flags, SDK and compiler passes used, for --verbose.
  /// The number of kernels and device functions defined in the main file, and the number of those
  /// that have no parse errors.
  unsigned deviceFunctionCount = 0;
  unsigned analyzedDeviceFunctionCount = 0;
  std::vector<UnitInput> inputs;
};

struct FileStatus {
  enum class State : std::uint8_t { Checked, Incomplete, Skipped };
  std::string path;
  State state = State::Checked;
  std::string reason;              ///< Empty for a checked file.
  bool hasUncheckedKernel = false; ///< The summary names such a skipped file.

  auto operator<=>(const FileStatus &) const = default;
};

llvm::StringRef toString(FileStatus::State state);

/// Returns why a file is incomplete if `finding`, which masks unchecked code, is suppressed.
std::string describeMaskingFinding(const Finding &finding);

struct RunOutcome {
  std::vector<Finding> findings;
  std::vector<FileStatus> files;
  ToolchainSet toolchains;
};

} // namespace gpulint
