#include "gpulint/Frontend/Scan/PreprocessorScan.h"

#include "Scan/PreprocessorEventLog.h"

namespace gpulint {
namespace {

using llvm::StringRef;
using Kind = DirectiveIndex::Kind;

/// Builds a `PreprocessorScan` by traversing an event log in translation order.
class ScanBuilder {
public:
  ScanBuilder(SourceFiles &files, PreprocessorScan &scan) : files_(files), scan_(scan) {}

  void visitFile(const PreprocessorEventLog::FileVisit &file) {
    bool isNew = !file.path.empty() && visitedPaths_.insert(file.path).second;
    if (isNew && file.origin != PreprocessorEventLog::Origin::Toolchain)
      for (const DirectiveIndex::Entry &entry : files_.getDirectiveIndex(file.path).entries)
        if (entry.kind == Kind::If || entry.kind == Kind::Elif)
          scan_.testedNames.insert_range(entry.names);
    if (file.origin != PreprocessorEventLog::Origin::Project) {
      for (const PreprocessorEventLog::Include &include : file.includes)
        visitInclude(file, include, {file.path.str(), include.offset, include.offset});
      return;
    }
    const DirectiveIndex &directiveIndex = files_.getDirectiveIndex(file.path);
    if (isNew) {
      scan_.projectFiles.push_back(file.path.str());
      scan_.passDependentNames.insert_range(directiveIndex.passDependentNames);
      scan_.testedNames.insert_range(directiveIndex.passDependentNames);
    }
    PreprocessorEventLog::forEachActiveEntry(file, directiveIndex,
                                             [&](const DirectiveIndex::Entry &entry) {
                                               recordEntry(file, directiveIndex, entry);
                                               return true;
                                             });
  }

  void visitCommandLine(const PreprocessorEventLog::FileVisit &commandLine, const Unit &unit) {
    for (const PreprocessorEventLog::Include &include : commandLine.includes) {
      if (llvm::is_contained(unit.flags, "-include" + include.spelling)) {
        scan_.includes.push_back({{}, include.spelling, include.resolvedPath.str(), ++eventIndex_});
        scan_.firstIncludeIndices.try_emplace(include.spelling, eventIndex_);
      }
      visitInclude(commandLine, include, {});
    }
  }

private:
  void visitInclude(const PreprocessorEventLog::FileVisit &includer,
                    const PreprocessorEventLog::Include &include, const FileRange &range) {
    PreprocessorScan::Include scannedInclude{range, include.spelling, include.resolvedPath.str(),
                                             ++eventIndex_};
    if (includer.origin != PreprocessorEventLog::Origin::Toolchain)
      scan_.firstIncludeIndices.try_emplace(include.spelling, scannedInclude.eventIndex);
    if (includer.origin == PreprocessorEventLog::Origin::Project)
      scan_.includes.push_back(scannedInclude);
    if (include.resolvedPath.empty())
      scan_.missingIncludes.push_back(scannedInclude);
    if (include.visit)
      visitFile(*include.visit);
  }

  void recordEntry(const PreprocessorEventLog::FileVisit &file,
                   const DirectiveIndex &directiveIndex, const DirectiveIndex::Entry &entry) {
    FileRange range{file.path.str(), entry.begin, entry.end};
    scan_.usesGpuKeywords |= entry.hasGpuKeyword;
    switch (entry.kind) {
    case Kind::Code:
      scan_.codeRanges.push_back({range, ++eventIndex_});
      scan_.runtimeNames.insert_range(entry.names);
      break;
    case Kind::Include:
      if (const PreprocessorEventLog::Include *include = file.findInclude(entry))
        visitInclude(file, *include, range);
      break;
    case Kind::Define:
      if (!entry.names.empty())
        recordMacro(entry, range);
      break;
    case Kind::If:
    case Kind::Elif:
      if (auto condition = file.conditionResults.find(entry.begin);
          condition != file.conditionResults.end())
        recordCondition(directiveIndex, entry, range, condition->second);
      break;
    case Kind::Error:
      scan_.hasActiveErrorDirective = true;
      break;
    default:
      break;
    }
  }

  void recordMacro(const DirectiveIndex::Entry &entry, const FileRange &range) {
    StringRef name = entry.names.front();
    StringRef rest =
        files_.getText(range.file).value_or("").slice(entry.operandOffset + name.size(), entry.end);
    bool isFunctionLike = rest.starts_with("(");
    StringRef body = (isFunctionLike ? rest.split(')').second : rest).trim(" \t\r\n\\");
    scan_.macros.push_back({range, name.str(), body.str(), isFunctionLike, ++eventIndex_});
  }

  void recordCondition(const DirectiveIndex &directiveIndex, const DirectiveIndex::Entry &entry,
                       const FileRange &range,
                       const PreprocessorEventLog::ConditionResult &condition) {
    const DirectiveIndex::Entry *last = &entry;
    bool hasElse = false;
    for (; &directiveIndex.entries[last->nextIndex] != last;
         last = &directiveIndex.entries[last->nextIndex])
      hasElse |= last->kind == Kind::Else;
    scan_.conditions.push_back(
        {.range = range,
         .directive = entry.directive.str(),
         .expression = {range.file, entry.operandOffset, entry.end},
         .branch = {range.file, entry.end,
                    std::max(entry.end, directiveIndex.entries[entry.nextIndex].begin)},
         .group = {range.file, directiveIndex.entries[entry.groupStartIndex].begin, last->end},
         .isTaken = condition.isTaken,
         .groupHasElse = hasElse,
         .names = {entry.names.begin(), entry.names.end()},
         .undefinedReads = condition.undefinedReads,
         .eventIndex = ++eventIndex_});
  }

  SourceFiles &files_;
  PreprocessorScan &scan_;
  llvm::StringSet<> visitedPaths_;
  unsigned eventIndex_ = 0;
};

PreprocessorScan buildScan(const PreprocessorEventLog &eventLog, const Unit &unit,
                           SourceFiles &files) {
  PreprocessorScan result;
  ScanBuilder builder(files, result);
  builder.visitCommandLine(*eventLog.commandLine, unit);
  builder.visitFile(*eventLog.mainFile);
  for (const PreprocessorScan::Macro &macro : result.macros)
    result.runtimeNames.erase(macro.name);
  return result;
}

} // namespace

unsigned PreprocessorScan::getEventIndex(StringRef file, unsigned offset) const {
  unsigned eventIndex = 0;
  auto findEvent = [&](const auto &events) {
    auto match = llvm::find_if(
        events, [&](const auto &event) { return event.range.contains(file, offset); });
    if (match != events.end())
      eventIndex = match->eventIndex;
    return match != events.end();
  };
  return findEvent(codeRanges) || findEvent(includes) || findEvent(macros) || findEvent(conditions)
             ? eventIndex
             : 0;
}

std::optional<unsigned>
PreprocessorScan::findFirstIncludeIndex(llvm::ArrayRef<StringRef> spellings) const {
  std::optional<unsigned> first;
  for (StringRef spelling : spellings)
    if (auto match = firstIncludeIndices.find(spelling); match != firstIncludeIndices.end())
      first = std::min(first.value_or(match->second), match->second);
  return first;
}

std::vector<const PreprocessorScan::Condition *>
PreprocessorScan::getEnclosingConditions(StringRef file, unsigned offset) const {
  std::vector<const Condition *> enclosing;
  for (const Condition &condition : conditions)
    if (condition.group.contains(file, offset) && condition.branch.begin <= offset)
      enclosing.push_back(&condition);
  return enclosing;
}

PreprocessorScan scanPreprocessor(const Unit &unit, const CompilerPass &pass,
                                  const FrontendOptions &options, SourceFiles &files) {
  auto recordedLog = recordPreprocessorEvents(unit, pass, options, files);
  if (!recordedLog)
    return {.errorMessage = llvm::toString(recordedLog.takeError())};
  PreprocessorScan result = buildScan(**recordedLog, unit, files);
  result.eventLog = std::move(*recordedLog);
  return result;
}

std::optional<PreprocessorScan>
rescanWithCachedMacros(const Unit &unit, const CompilerPass &pass, const FrontendOptions &options,
                       SourceFiles &files, const PreprocessorScan &baseScan,
                       llvm::function_ref<bool(StringRef, bool)> mayDiffer) {
  if (!baseScan.eventLog)
    return std::nullopt;
  const ToolchainEffects &cachedEffects = baseScan.eventLog->toolchainEffects;
  if (!cachedEffects.canBeReplayed ||
      llvm::any_of(cachedEffects.changedMacros.keys(),
                   [&](StringRef name) { return mayDiffer(name, true); }) ||
      llvm::any_of(cachedEffects.undefinedMacros.keys(),
                   [&](StringRef name) { return mayDiffer(name, false); }))
    return std::nullopt;
  auto recordedLog = llvm::expectedToOptional(
      recordPreprocessorEvents(unit, pass, options, files, &cachedEffects));
  // A file that `baseScan` did not visit may test macros that the cached effects omit.
  auto isInBaseScan = [&](StringRef path) { return baseScan.eventLog->firstVisits.contains(path); };
  if (!recordedLog || !cachedEffects.matchesReplay((*recordedLog)->toolchainEffects) ||
      !llvm::all_of((*recordedLog)->firstVisits.keys(), isInBaseScan))
    return std::nullopt;
  return buildScan(**recordedLog, unit, files);
}

} // namespace gpulint
