// Enumerates a project's files, excluding build output and tool directories.
#pragma once

#include "gpulint/Core/Outcome.h"
#include "gpulint/Support/Paths.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace gpulint {

class SourceTree {
public:
  struct Listing {
    std::vector<std::string> files;          ///< Canonical paths, with any extension.
    std::vector<std::string> submoduleFiles; ///< Files in submodules.
    std::vector<FileStatus> skipped;         ///< Skipped paths that are reported to the user.
  };

  SourceTree(const ProjectScope &scope, std::vector<std::string> &warnings)
      : scope_(scope), warnings_(warnings) {}

  /// Lists `directory` recursively, even if git ignores `directory` itself. The result is cached.
  const Listing &listDirectory(const std::string &directory);
  /// Returns the directories to search for a header or for its includers.
  std::vector<std::string> getSearchDirectories() const;
  /// Returns the files under `getSearchDirectories()` whose file name is `name`.
  llvm::ArrayRef<llvm::StringRef> findFilesByName(llvm::StringRef name);

private:
  class Walker;
  void loadIgnoredPaths(const std::string &topLevel);

  const ProjectScope &scope_;
  std::vector<std::string> &warnings_;
  llvm::StringMap<Listing> listings_;
  llvm::StringSet<> queriedWorkTrees_;
  llvm::StringSet<> ignoredPaths_;
  std::optional<llvm::StringMap<std::vector<llvm::StringRef>>> filesByName_;
};

} // namespace gpulint
