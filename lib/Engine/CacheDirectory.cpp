#include "gpulint/Engine/CacheDirectory.h"

#include "gpulint/Support/Paths.h"

#include <llvm/Support/CachePruning.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;

constexpr std::uint64_t maxResultBytes = 512ULL << 20;
constexpr std::uint64_t maxPreambleBytes = 4ULL << 30;

bool makeWritableDirectory(const std::string &path) {
  return !fs::create_directories(path, /*IgnoreExisting=*/true, fs::owner_all) &&
         fs::is_directory(path) && fs::can_write(path);
}

/// Prunes `directory` to `maxBytes`. Removes only llvmcache-* files, least recently used first.
void pruneDirectory(llvm::StringRef directory, std::uint64_t maxBytes) {
  llvm::CachePruningPolicy policy;
  policy.Interval = std::chrono::minutes(1);
  policy.Expiration = std::chrono::days(30);
  policy.MaxSizeBytes = maxBytes;
  llvm::pruneCache(directory, policy);
}

} // namespace

CacheDirectory::CacheDirectory(bool isEnabled, llvm::StringRef path) {
  llvm::SmallString<128> root(path);
  if (root.empty() && llvm::sys::path::cache_directory(root))
    llvm::sys::path::append(root, "gpulint");
  if (isEnabled && !root.empty()) {
    const std::string directory = canonicalizePath(root);
    if (makeWritableDirectory(directory + "/results") &&
        makeWritableDirectory(directory + "/preambles")) {
      resultsPath_ = directory + "/results";
      preamblesPath_ = directory + "/preambles";
      return;
    }
  }
  if (!fs::createUniqueDirectory("gpulint", root))
    preamblesPath_ = canonicalizePath(root);
}

CacheDirectory::~CacheDirectory() {
  if (!resultsPath_.empty()) {
    pruneDirectory(resultsPath_, maxResultBytes);
    pruneDirectory(preamblesPath_, maxPreambleBytes);
  } else if (!preamblesPath_.empty()) {
    std::ignore = fs::remove_directories(preamblesPath_);
  }
}

} // namespace gpulint
