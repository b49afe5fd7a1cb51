#include "Preamble/Hoisting.h"

#include "gpulint/Support/Text.h"

#include <llvm/ADT/StableHashing.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// Returns true if a function-like macro `name` could affect `text`: the name is followed by '(' or
/// appears in a directive.
bool mayUseFunctionLikeMacro(StringRef text, StringRef name) {
  for (std::size_t offset = text.find(name); offset != StringRef::npos;
       offset = text.find(name, offset + 1)) {
    StringRef before = text.slice(text.rfind('\n', offset) + 1, offset);
    StringRef after = text.substr(offset + name.size());
    if ((before.empty() || !isIdentifierCharacter(before.back())) &&
        (after.empty() || !isIdentifierCharacter(after.front())) &&
        (after.ltrim().starts_with("(") || containsAny(before, {"#", "defined"})))
      return true;
  }
  return false;
}

} // namespace

HoistingState::HoistingState(const PreprocessorEventLog &eventLog, SourceFiles &files,
                             PreprocessorEventLog::Timestamp startTime,
                             PreprocessorEventLog::Timestamp endTime)
    : eventLog_(&eventLog), files_(&files), startTime_(startTime), endTime_(endTime) {
  for (const PreprocessorEventLog::FileVisit *visit : eventLog.firstVisits.values()) {
    if (visit->origin == PreprocessorEventLog::Origin::Toolchain)
      toolchainVisits_[visit->id] = visit;
    if (visit->exitTime && visit->exitTime <= startTime) {
      coveredFileIds_.insert(visit->id);
      coveredBytes_ += visit->size;
    }
  }
}

std::size_t HoistingState::getRemainingBytes() const {
  std::size_t remainingBytes = 0;
  for (const PreprocessorEventLog::FileVisit *visit : toolchainVisits_.values())
    if (visit->rootIncludeTime <= endTime_ && !coveredFileIds_.contains(visit->id))
      remainingBytes += visit->size;
  return remainingBytes;
}

std::size_t HoistingState::computeAddedBytes(const ConditionalHashMap &files) const {
  std::size_t addedBytes = 0;
  for (auto [id, conditionalHash] : files) {
    if (coveredFileIds_.contains(id) && toolchainVisits_.contains(id))
      continue;
    const PreprocessorEventLog::FileVisit *visit = toolchainVisits_.lookup(id);
    if (!visit || visit->rootIncludeTime > endTime_ || visit->conditionalHash != conditionalHash)
      return 0;
    addedBytes += visit->size;
  }
  return addedBytes;
}

bool HoistingState::tryHoistFiles(const ConditionalHashMap &files,
                                  llvm::function_ref<bool(StringRef)> containsIdentifier) {
  std::size_t addedBytes = computeAddedBytes(files);
  if (addedBytes == 0)
    return false;
  auto ids = llvm::make_first_range(files);
  PreprocessorEventLog::Timestamp lastIncludeTime = 0;
  for (std::uint64_t id : ids)
    lastIncludeTime = std::max(lastIncludeTime, toolchainVisits_.lookup(id)->rootIncludeTime);
  for (const PreprocessorEventLog::MacroDirective &directive : eventLog_->macroDirectives) {
    auto isAffected = [&](std::uint64_t id) {
      StringRef text = files_->getText(toolchainVisits_.lookup(id)->path).value_or("");
      return !directive.isFunctionLike || mayUseFunctionLikeMacro(text, directive.macro);
    };
    bool isReordered = startTime_ < directive.time && directive.time < lastIncludeTime;
    if (isReordered && containsIdentifier(directive.macro) && llvm::any_of(ids, isAffected))
      return false;
  }
  coveredFileIds_.insert_range(ids);
  coveredBytes_ += addedBytes;
  lastHoistedTime_ = std::max(lastHoistedTime_, lastIncludeTime);
  return true;
}

void HoistingState::collectUncoveredHeaders(const PreprocessorEventLog::FileVisit &header,
                                            IncludeClosure &closure) const {
  if (coveredFileIds_.contains(header.id) || !closure.insert(&header).second)
    return;
  for (const PreprocessorEventLog::Include &include : header.includes)
    if (const PreprocessorEventLog::FileVisit *nested =
            eventLog_->firstVisits.lookup(include.resolvedPath))
      collectUncoveredHeaders(*nested, closure);
}

HoistingState::Candidates HoistingState::findCandidates(std::size_t minByteCount) const {
  auto sumFileSizes = [](const IncludeClosure &closure) {
    return llvm::sum_of(llvm::map_range(closure, [](const auto *file) { return file->size; }));
  };
  auto canBeHoisted = [&](const PreprocessorEventLog::FileVisit *file) {
    return file->origin == PreprocessorEventLog::Origin::Toolchain &&
           file->rootIncludeTime <= endTime_;
  };
  // A sum is used because the iteration order of a closure is unspecified.
  auto computeKey = [](const IncludeClosure &closure) {
    return llvm::sum_of(llvm::map_range(closure, [](const PreprocessorEventLog::FileVisit *file) {
      return llvm::stable_hash_combine(file->id, file->conditionalHash);
    }));
  };
  IncludeClosure combinedClosure;
  std::map<PreprocessorEventLog::Timestamp, std::pair<StringRef, IncludeClosure>> includesByTime;
  llvm::DenseSet<const PreprocessorEventLog::FileVisit *> seen;
  for (const PreprocessorEventLog::FileVisit &visit : eventLog_->visits) {
    if (visit.origin == PreprocessorEventLog::Origin::Toolchain)
      continue;
    for (const PreprocessorEventLog::Include &include : visit.includes) {
      const PreprocessorEventLog::FileVisit *header =
          eventLog_->firstVisits.lookup(include.resolvedPath);
      if (!header || !canBeHoisted(header) || !seen.insert(header).second)
        continue;
      IncludeClosure closure;
      collectUncoveredHeaders(*header, closure);
      if (closure.empty() || !llvm::all_of(closure, canBeHoisted))
        continue;
      combinedClosure.insert_range(closure);
      includesByTime[header->enterTime] = {include.directive, std::move(closure)};
    }
  }
  std::size_t totalBytes = sumFileSizes(combinedClosure);
  if (totalBytes < minByteCount)
    return {};
  Candidates candidates{.allHeaders = IncludeBlock{"", computeKey(combinedClosure)}};
  for (const auto &[directive, closure] : llvm::make_second_range(includesByTime)) {
    candidates.allHeaders->text += directive;
    if (!candidates.firstLargeHeader &&
        sumFileSizes(closure) > std::max(totalBytes / largeHeaderDivisor, minByteCount))
      candidates.firstLargeHeader = {directive.str(), computeKey(closure)};
  }
  return candidates;
}

} // namespace gpulint
