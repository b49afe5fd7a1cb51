// Caches `canonicalizePath` for many files in few directories: each directory is resolved once.
#pragma once

#include <llvm/ADT/StringMap.h>

#include <string>

namespace gpulint {

/// Entries are never invalidated. Create a new cache if the file system may have changed.
class CanonicalPathCache {
public:
  const std::string &getPath(llvm::StringRef path);

private:
  llvm::StringMap<std::string> cache_;
};

} // namespace gpulint
