// The directories that store cached results and preambles.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace gpulint {

/// The persistent cache directory or, if that is disabled or unwritable, a temporary directory for
/// this run's preambles. The destructor prunes a persistent directory and removes a temporary one.
class CacheDirectory {
public:
  /// An empty `path` selects "gpulint" under the user's cache directory.
  CacheDirectory(bool isEnabled, llvm::StringRef path);
  ~CacheDirectory();
  CacheDirectory(const CacheDirectory &) = delete;
  CacheDirectory &operator=(const CacheDirectory &) = delete;

  /// Returns the directory for results; empty if results are not cached.
  const std::string &getResultsPath() const { return resultsPath_; }
  /// Returns the directory for preambles; empty if creating a temporary directory failed too.
  const std::string &getPreamblesPath() const { return preamblesPath_; }

private:
  std::string resultsPath_;
  std::string preamblesPath_;
};

} // namespace gpulint
