#include "Preamble/Prefixes.h"

#include <llvm/ADT/StableHashing.h>

namespace gpulint {
namespace {

using Kind = DirectiveIndex::Kind;

class PrefixFinder {
public:
  PrefixFinder(const PreprocessorEventLog &eventLog, SourceFiles &files)
      : eventLog_(eventLog), files_(files) {}

  std::vector<Prefix> collectPrefixes() {
    State state{{"", eventLog_.commandLine->hash, eventLog_.commandLine->exitTime}};
    state.currentTime = eventLog_.commandLine->exitTime;
    prefixes_.push_back(state.prefix);
    processFile(*eventLog_.mainFile, state);
    return std::move(prefixes_);
  }

private:
  struct State {
    Prefix prefix;
    PreprocessorEventLog::Timestamp currentTime = 0;
    /// If the prefix extended past this timestamp, the directives of an open file would evaluate
    /// differently when processed again.
    PreprocessorEventLog::Timestamp deadline = PreprocessorEventLog::maxTimestamp;
  };

  /// Lowers `state.deadline` so that the prefix ends before the next change of `macro`.
  void requireUnchangedMacro(llvm::StringRef macro, State &state) const {
    auto changes = eventLog_.macroChangeTimes.find(macro);
    if (changes == eventLog_.macroChangeTimes.end())
      return;
    if (auto nextChange = llvm::upper_bound(changes->second, state.currentTime);
        nextChange != changes->second.end())
      state.deadline = std::min(state.deadline, *nextChange);
  }

  bool processDefine(const PreprocessorEventLog::FileVisit &visit,
                     const DirectiveIndex::Entry &entry, State &state) const {
    if (entry.names.empty())
      return false;
    const std::vector<PreprocessorEventLog::Timestamp> changes =
        eventLog_.macroChangeTimes.lookup(entry.names.front());
    auto defineTime = llvm::upper_bound(changes, state.currentTime);
    if (defineTime == changes.end())
      return false;
    state.currentTime = *defineTime;
    requireUnchangedMacro(entry.names.front(), state);
    llvm::StringRef text = files_.getText(visit.path).value_or("").slice(entry.begin, entry.end);
    state.prefix.text += text.str() + "\n";
    state.prefix.key = llvm::stable_hash_combine(state.prefix.key, hashContents(text));
    return true;
  }

  bool processInclude(const PreprocessorEventLog::Include &include, State &state) {
    const PreprocessorEventLog::FileVisit *header = include.visit;
    if (!header)
      return !include.resolvedPath.empty();
    if (header->origin != PreprocessorEventLog::Origin::Toolchain) {
      State nestedState = state;
      bool hasOnlyDirectives = processFile(*header, nestedState);
      if (!header->hasIncludeGuard) {
        state = std::move(nestedState);
        return hasOnlyDirectives;
      }
    }
    state.currentTime = header->exitTime;
    if (state.currentTime > state.deadline)
      return false;
    // A repeated header such as <assert.h>. Omitting it lets more units share the prefix.
    if (header->byteCount == 0 && state.prefix.text.find("define") == std::string::npos)
      return true;
    state.prefix.text += include.directive;
    state.prefix.key = llvm::stable_hash_combine(state.prefix.key, header->hash);
    state.prefix.endTime = state.currentTime;
    prefixes_.push_back(state.prefix);
    return true;
  }

  /// Extends the prefix through `visit`. Returns true if it reaches the end with the file still
  /// open.
  bool processFile(const PreprocessorEventLog::FileVisit &visit, State &state) {
    state.currentTime = std::max(state.currentTime, visit.enterTime);
    state.deadline = std::min(state.deadline, visit.firstSelfReferenceTime);
    return PreprocessorEventLog::forEachActiveEntry(
        visit, files_.getDirectiveIndex(visit.path), [&](const DirectiveIndex::Entry &entry) {
          switch (entry.kind) {
          case Kind::If:
          case Kind::Elif:
            if (auto condition = visit.conditionResults.find(entry.begin);
                condition != visit.conditionResults.end()) {
              state.currentTime = condition->second.time;
              for (llvm::StringRef name : entry.names)
                requireUnchangedMacro(name, state);
            }
            return true;
          case Kind::Else:
          case Kind::Endif:
          case Kind::IncludeGuard:
            return true;
          case Kind::Define:
            return processDefine(visit, entry, state);
          case Kind::Include: {
            const PreprocessorEventLog::Include *include = visit.findInclude(entry);
            return include && entry.directive == "include" && processInclude(*include, state);
          }
          default:
            return false;
          }
        });
  }

  const PreprocessorEventLog &eventLog_;
  SourceFiles &files_;
  std::vector<Prefix> prefixes_;
};

} // namespace

std::vector<Prefix> findPrefixes(const PreprocessorEventLog &eventLog, SourceFiles &files) {
  return PrefixFinder(eventLog, files).collectPrefixes();
}

} // namespace gpulint
