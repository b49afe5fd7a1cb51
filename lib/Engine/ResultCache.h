// Caches unit outcomes between runs. A unit's key covers everything that is known before parsing.
// Its entry stays valid while each file system query that the parser made has the same result.
//
// A unit has thousands of such inputs, and most are the same for every unit. They are stored
// separately, in content-addressed groups, so that each group is written and validated once.
#pragma once

#include "gpulint/Engine/UnitRunner.h"
#include "gpulint/Support/CanonicalPathCache.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

#include <chrono>

namespace gpulint {

/// An instance memoizes file system state, so create a new one after files may have changed.
class ResultCache {
public:
  explicit ResultCache(std::string directory) : directory_(std::move(directory)) {}

  /// Returns a hash of the gpulint build, `options`, `unit` and the SDKs that `unit` would use.
  std::string computeKey(const Unit &unit, const CheckOptions &options);

  struct Entry {
    std::optional<std::string> payload;      ///< nullopt if an input has changed.
    std::chrono::milliseconds checkDuration; ///< The time spent checking the unit.
  };
  /// Returns the entry for `key`; nullopt if it is missing or corrupt.
  std::optional<Entry> findEntry(llvm::StringRef key);
  /// Returns true if the entry for `key` is missing or the unit's main `file` has changed. This
  /// predicts a miss in `findEntry` without validating the other inputs.
  bool isLikelyStale(llvm::StringRef key, llvm::StringRef file) const;

  /// Stores an entry for `key`; write errors are ignored. Safe to call from concurrent processes.
  void storeEntry(llvm::StringRef key, std::uint64_t fileHash, llvm::StringRef payload,
                  std::vector<UnitInput> inputs, std::chrono::milliseconds checkDuration);

private:
  std::optional<std::string> readCacheFile(llvm::StringRef name) const;
  void writeCacheFile(llvm::StringRef name, llvm::StringRef contents) const;
  std::string serializeInput(const UnitInput &input);
  bool isGroupValid(llvm::StringRef name);
  bool isRecordValid(llvm::StringRef record);

  std::string directory_;
  llvm::StringMap<std::string> environmentKeys_; ///< Keyed by SDK hint.
  CanonicalPathCache canonicalPaths_;
  llvm::StringMap<bool> groupValidity_;
  llvm::StringMap<bool> recordValidity_;
  llvm::StringSet<> storedGroups_;
};

} // namespace gpulint
