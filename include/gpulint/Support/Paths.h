// Path utilities, and the set of paths that belong to the project.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace gpulint {

/// Returns `path` as an absolute path with symlinks resolved. A relative `path` is resolved against
/// `base`, or the current directory if `base` is empty. If the path does not exist, only its "."
/// and ".." components are removed.
std::string canonicalizePath(llvm::StringRef path, llvm::StringRef base = {});

/// Returns true if `path` is `directory` or a descendant of it. Both must be canonical.
bool isWithin(llvm::StringRef path, llvm::StringRef directory);

/// Returns `path` relative to `directory`, or unchanged if it is outside `directory`.
std::string getRelativePath(llvm::StringRef path, llvm::StringRef directory);

/// Returns the names of the entries of `directory`, sorted; empty if it cannot be read.
std::vector<std::string> listFileNames(llvm::StringRef directory);

/// The paths that a run covers: the project root and the paths given on the command line.
struct ProjectScope {
  std::string root;
  std::vector<std::string> explicitPaths;

  bool contains(llvm::StringRef path) const;
};

} // namespace gpulint
