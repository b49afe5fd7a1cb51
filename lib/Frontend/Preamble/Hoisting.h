// Units include the same few large toolchain headers, but in different orders and often after
// project code. To let them share a preamble, those headers are hoisted: parsed before their
// #include is reached. `HoistingState` selects the headers that may be hoisted, and
// `IncludeOrderValidator` then validates the reordered code.
#pragma once

#include "Scan/PreprocessorEventLog.h"

#include <llvm/ADT/DenseSet.h>

namespace gpulint {

class HoistingState {
public:
  /// A header is large if it and its includes exceed 1/`largeHeaderDivisor` of the remaining bytes.
  static constexpr std::size_t largeHeaderDivisor = 5;

  /// The unit is parsed in order up to `startTime`. Headers included by `endTime` may be hoisted.
  HoistingState(const PreprocessorEventLog &eventLog, SourceFiles &files,
                PreprocessorEventLog::Timestamp startTime, PreprocessorEventLog::Timestamp endTime);

  /// Returns the size in bytes of the headers covered so far, in order or hoisted.
  std::size_t getCoveredBytes() const { return coveredBytes_; }
  /// Returns the include timestamp of the last hoisted header; 0 if none is hoisted.
  PreprocessorEventLog::Timestamp getLastHoistedTime() const { return lastHoistedTime_; }
  /// Returns the size in bytes of the remaining toolchain headers, hoistable or not.
  std::size_t getRemainingBytes() const;

  /// Returns the number of bytes that hoisting `files` would add; 0 unless the unit includes each
  /// of them with the same conditional hash.
  std::size_t computeAddedBytes(const ConditionalHashMap &files) const;
  /// Hoists `files`. Returns false if they add no bytes, or would be moved before a project macro
  /// directive that affects them. `containsIdentifier` tests whether they use a name.
  bool tryHoistFiles(const ConditionalHashMap &files,
                     llvm::function_ref<bool(llvm::StringRef)> containsIdentifier);

  struct IncludeBlock {
    std::string text;
    std::uint64_t key = 0; ///< Hash of the files that `text` includes in this unit.
  };
  struct Candidates {
    std::optional<IncludeBlock> allHeaders;       ///< Every hoistable header, in include order.
    std::optional<IncludeBlock> firstLargeHeader; ///< The first large header.
  };
  /// Returns the includes that can be hoisted next. Omits a candidate below `minByteCount` bytes.
  Candidates findCandidates(std::size_t minByteCount) const;

private:
  using IncludeClosure = llvm::DenseSet<const PreprocessorEventLog::FileVisit *>;
  /// Adds `header` and its transitive includes to `closure`, except those already covered.
  void collectUncoveredHeaders(const PreprocessorEventLog::FileVisit &header,
                               IncludeClosure &closure) const;

  const PreprocessorEventLog *eventLog_;
  SourceFiles *files_;
  PreprocessorEventLog::Timestamp startTime_;
  PreprocessorEventLog::Timestamp endTime_;
  PreprocessorEventLog::Timestamp lastHoistedTime_ = 0;
  std::size_t coveredBytes_ = 0;
  llvm::DenseMap<std::uint64_t, const PreprocessorEventLog::FileVisit *> toolchainVisits_;
  llvm::DenseSet<std::uint64_t> coveredFileIds_;
};

} // namespace gpulint
