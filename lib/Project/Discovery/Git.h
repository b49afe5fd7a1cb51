// The git queries that planning uses.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace gpulint {

/// Returns the top level of the work tree that contains the canonical `directory`; empty if there
/// is none. Does not start a process.
std::string findGitTopLevel(llvm::StringRef directory);

/// Returns the ignored paths in the work tree `topLevel`. An ignored directory is listed without
/// its contents.
llvm::Expected<std::vector<std::string>> listGitIgnoredPaths(llvm::StringRef topLevel);

llvm::Expected<std::vector<std::string>> listGitTrackedPaths(llvm::StringRef topLevel);

/// Returns the paths that differ from the merge base of `revision` and HEAD, including uncommitted,
/// untracked and deleted files. A changed submodule is listed as one path.
llvm::Expected<std::vector<std::string>> listGitChangedPaths(llvm::StringRef topLevel,
                                                             llvm::StringRef revision);

} // namespace gpulint
