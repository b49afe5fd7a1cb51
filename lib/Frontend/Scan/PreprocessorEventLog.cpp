#include "Scan/PreprocessorEventLog.h"

#include "Invocation.h"
#include "Scan/ConditionalHashRecorder.h"
#include "gpulint/Support/Text.h"

#include <clang/Frontend/FrontendActions.h>
#include <clang/Lex/DependencyDirectivesScanner.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/ADT/StableHashing.h>

namespace gpulint {
namespace {

using clang::SourceLocation;
using llvm::StringRef;
using Kind = DirectiveIndex::Kind;
using StubHeaders = std::map<StringRef, std::string>;

class CachedDirectivesGetter : public clang::DependencyDirectivesGetter {
public:
  CachedDirectivesGetter(SourceFiles &files, const StubHeaders &stubHeaders)
      : files_(files), stubHeaders_(stubHeaders) {}
  std::unique_ptr<DependencyDirectivesGetter> cloneFor(clang::FileManager &) override {
    return std::make_unique<CachedDirectivesGetter>(files_, stubHeaders_);
  }
  std::optional<llvm::ArrayRef<clang::dependency_directives_scan::Directive>>
  operator()(clang::FileEntryRef file) override {
    if (!stubHeaders_.empty() && stubHeaders_.contains(files_.getCanonicalPath(file.getName())))
      return std::nullopt;
    return files_.getDirectives(file.getName());
  }

private:
  SourceFiles &files_;
  const StubHeaders &stubHeaders_;
};

class EventRecorder : public clang::PPCallbacks {
public:
  EventRecorder(clang::Preprocessor &preprocessor, const CompilerPass &pass,
                const ProjectScope &scope, SourceFiles &files, PreprocessorEventLog &eventLog)
      : preprocessor_(preprocessor), sources_(preprocessor.getSourceManager()), pass_(pass),
        scope_(scope), files_(files), eventLog_(eventLog), effects_(preprocessor),
        hashRecorder_(ConditionalHashRecorder::attachTo(preprocessor)) {}

  void LexedFileChanged(clang::FileID id, LexedFileChangeReason reason,
                        clang::SrcMgr::CharacteristicKind kind, clang::FileID,
                        SourceLocation) override {
    if (reason == LexedFileChangeReason::EnterFile)
      enterFile(id, kind);
    else
      exitFile();
  }

  void InclusionDirective(SourceLocation hashLocation, const clang::Token &, StringRef name,
                          bool isAngled, clang::CharSourceRange, clang::OptionalFileEntryRef file,
                          StringRef, StringRef, const clang::Module *, bool,
                          clang::SrcMgr::CharacteristicKind kind) override {
    PreprocessorEventLog::Include include{sources_.getFileOffset(hashLocation), name.str()};
    if (file) {
      include.resolvedPath = files_.getCanonicalPath(file->getName());
      bool usesSearchPath =
          isAngled || (clang::SrcMgr::isSystem(kind) && !sources_.isInSystemHeader(hashLocation));
      include.directive = usesSearchPath ? fmt::format("#include <{}>\n", name)
                                         : fmt::format("#include \"{}\"\n", file->getName());
      recordSelfReference([&](const OpenFileState &openFile) {
        return openFile.visit->path == include.resolvedPath;
      });
      if (!isInToolchainHeader() &&
          getOrigin(include.resolvedPath, kind) == PreprocessorEventLog::Origin::Toolchain)
        effects_.recordToolchainInclude(include.resolvedPath);
    }
    getCurrentVisit().includes.push_back(std::move(include));
  }

  void SourceRangeSkipped(clang::SourceRange range, SourceLocation) override {
    // Skipped ranges are the only input to this hash that reflects `__has_include` results.
    getCurrentVisit().hash =
        llvm::stable_hash_combine(getCurrentVisit().hash, sources_.getFileOffset(range.getBegin()),
                                  sources_.getFileOffset(range.getEnd()));
  }

  void If(SourceLocation location, clang::SourceRange, ConditionValueKind value) override {
    recordCondition(location, value == CVK_True);
  }
  void Elif(SourceLocation location, clang::SourceRange, ConditionValueKind value,
            SourceLocation) override {
    if (value != CVK_NotEvaluated)
      recordCondition(location, value == CVK_True);
  }
  void Ifdef(SourceLocation location, const clang::Token &name,
             const clang::MacroDefinition &macro) override {
    Defined(name, macro, {});
    recordCondition(location, static_cast<bool>(macro));
  }
  void Ifndef(SourceLocation location, const clang::Token &name,
              const clang::MacroDefinition &macro) override {
    Defined(name, macro, {});
    recordCondition(location, !macro);
  }
  using PPCallbacks::Elifdef;
  using PPCallbacks::Elifndef;
  void Elifdef(SourceLocation location, const clang::Token &name,
               const clang::MacroDefinition &macro) override {
    Ifdef(location, name, macro);
  }
  void Elifndef(SourceLocation location, const clang::Token &name,
                const clang::MacroDefinition &macro) override {
    Ifndef(location, name, macro);
  }
  void Defined(const clang::Token &name, const clang::MacroDefinition &macro,
               clang::SourceRange) override {
    recordMacroRead(name, macro);
    if (macro)
      recordSelfReference([&](const OpenFileState &openFile) {
        return openFile.directiveIndex &&
               openFile.directiveIndex->guardMacro == name.getIdentifierInfo()->getName();
      });
  }

  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &macro,
                    clang::SourceRange, const clang::MacroArgs *) override {
    recordMacroRead(name, macro);
  }

  void MacroDefined(const clang::Token &name, const clang::MacroDirective *directive) override {
    recordMacroChange(name, directive->getMacroInfo());
  }
  void MacroUndefined(const clang::Token &name, const clang::MacroDefinition &macro,
                      const clang::MacroDirective *) override {
    if (macro && isInToolchainHeader())
      eventLog_.macroUndefTimes[name.getIdentifierInfo()->getName()] =
          getCurrentVisit().rootIncludeTime;
    recordMacroChange(name, nullptr);
  }

  void EndOfMainFile() override {
    std::vector<StringRef> nonToolchainFiles;
    for (const PreprocessorEventLog::FileVisit &visit : eventLog_.visits)
      if (visit.origin != PreprocessorEventLog::Origin::Toolchain && !visit.isRepeated)
        nonToolchainFiles.push_back(visit.path);
    eventLog_.toolchainEffects = effects_.takeEffects(nonToolchainFiles, files_);
    eventLog_.toolchainEffects.canBeReplayed &= !toolchainIncludesNonToolchainFile_;
    for (StringRef path : nonToolchainFiles)
      for (const DirectiveIndex::Entry &entry : files_.getDirectiveIndex(path).entries) {
        if (entry.kind == Kind::Code)
          break; // A prefix cannot extend past the first code in an open file.
        for (StringRef name : entry.names)
          trackedMacros_.insert(preprocessor_.getIdentifierInfo(name));
      }
    for (const MacroChange &change : changes_)
      if (trackedMacros_.contains(change.name))
        eventLog_.macroChangeTimes[change.name->getName()].push_back(change.time);
  }

private:
  struct OpenFileState {
    PreprocessorEventLog::FileVisit *visit;
    clang::OptionalFileEntryRef file;
    const DirectiveIndex *directiveIndex;
    clang::FileID id;
  };

  struct MacroChange {
    const clang::IdentifierInfo *name;
    const clang::MacroInfo *macro; ///< Null for an #undef.
    PreprocessorEventLog::Timestamp time;
  };

  PreprocessorEventLog::FileVisit &getCurrentVisit() { return *includeStack_.back().visit; }
  bool isInToolchainHeader() const {
    return includeStack_.back().file && !includeStack_.back().directiveIndex;
  }

  void recordMacroRead(const clang::Token &name, const clang::MacroDefinition &macro) {
    if (macro && isInToolchainHeader() &&
        sources_.isInFileID(macro.getMacroInfo()->getDefinitionLoc(),
                            preprocessor_.getPredefinesFileID()))
      eventLog_.macrosReadByToolchain.insert(name.getIdentifierInfo()->getName());
  }

  void recordMacroChange(const clang::Token &token, const clang::MacroInfo *macro) {
    const clang::IdentifierInfo *name = token.getIdentifierInfo();
    changes_.push_back({name, macro, ++currentTime_});
    if (!includeStack_.back().directiveIndex)
      return;
    effects_.recordNonToolchainMacroChange(getCurrentVisit().path,
                                           sources_.getFileOffset(token.getLocation()));
    bool expandsToItself = macro && macro->isObjectLike() && macro->getNumTokens() == 1 &&
                           macro->getReplacementToken(0).getIdentifierInfo() == name;
    if (!expandsToItself)
      eventLog_.macroDirectives.push_back({name->getName().copy(eventLog_.macroNames),
                                           macro && macro->isFunctionLike(), currentTime_});
  }

  /// Records the macro changes that persist after the toolchain header `header`. Compares with the
  /// current definitions, because Clang has no callback for `#pragma pop_macro`.
  void recordPersistentMacros(const PreprocessorEventLog::FileVisit &header) {
    auto first = llvm::partition_point(
        changes_, [&](const MacroChange &change) { return change.time < header.enterTime; });
    for (const MacroChange &change : llvm::make_range(first, changes_.end()))
      if (preprocessor_.getMacroInfo(change.name) == change.macro)
        effects_.recordToolchainMacroChange(change.name, change.macro);
  }

  PreprocessorEventLog::Origin getOrigin(StringRef path,
                                         clang::SrcMgr::CharacteristicKind kind) const {
    if (pass_.sdk.containsHeader(path) || isPlatformHeader(path))
      return PreprocessorEventLog::Origin::Toolchain;
    bool isInstalled =
        isInstalledHeader(path) &&
        (!scope_.contains(path) || isInstalledHeader("/" + getRelativePath(path, scope_.root)));
    return clang::SrcMgr::isSystem(kind) || isInstalled ? PreprocessorEventLog::Origin::ThirdParty
                                                        : PreprocessorEventLog::Origin::Project;
  }

  void enterFile(clang::FileID id, clang::SrcMgr::CharacteristicKind kind) {
    PreprocessorEventLog::FileVisit &visit = eventLog_.visits.emplace_back();
    visit.enterTime = ++currentTime_;
    auto file = sources_.getFileEntryRefForID(id);
    if (!file) {
      eventLog_.commandLine = &visit;
      includeStack_.push_back({&visit, file, nullptr});
      return;
    }
    visit.path = files_.getCanonicalPath(file->getName());
    visit.origin =
        includeStack_.empty() ? PreprocessorEventLog::Origin::Project : getOrigin(visit.path, kind);
    visit.isRepeated = !eventLog_.firstVisits.try_emplace(visit.path, &visit).second;
    visit.size = file->getSize();
    visit.byteCount = visit.isRepeated ? 0 : visit.size;
    visit.id = computeFileId(visit.path, files_);
    visit.hash = llvm::stable_hash_combine(visit.id, static_cast<unsigned>(visit.origin));
    if (includeStack_.empty())
      eventLog_.mainFile = &visit;
    else if (!getCurrentVisit().includes.empty())
      getCurrentVisit().includes.back().visit = &visit;
    bool isIndexed = visit.origin != PreprocessorEventLog::Origin::Toolchain;
    bool isIncludedByToolchain = !includeStack_.empty() && isInToolchainHeader();
    visit.rootIncludeTime =
        isIncludedByToolchain ? getCurrentVisit().rootIncludeTime : visit.enterTime;
    toolchainIncludesNonToolchainFile_ |= isIncludedByToolchain && isIndexed;
    if (!isIncludedByToolchain && !isIndexed)
      effects_.recordHeaderEntry();
    includeStack_.push_back(
        {&visit, file, isIndexed ? &files_.getDirectiveIndex(visit.path) : nullptr, id});
  }

  void exitFile() {
    OpenFileState exitedFile = includeStack_.back();
    includeStack_.pop_back();
    exitedFile.visit->exitTime = ++currentTime_;
    exitedFile.visit->conditionalHash =
        hashRecorder_.getHash(exitedFile.id, exitedFile.visit->path);
    exitedFile.visit->hasIncludeGuard =
        exitedFile.file &&
        preprocessor_.getHeaderSearchInfo().isFileMultipleIncludeGuarded(*exitedFile.file);
    getCurrentVisit().hash =
        llvm::stable_hash_combine(getCurrentVisit().hash, exitedFile.visit->hash);
    getCurrentVisit().byteCount += exitedFile.visit->byteCount;
    if (exitedFile.file && !exitedFile.directiveIndex && !isInToolchainHeader())
      recordPersistentMacros(*exitedFile.visit);
  }

  void recordSelfReference(llvm::function_ref<bool(const OpenFileState &)> matches) {
    for (const OpenFileState &openFile : includeStack_)
      if (openFile.directiveIndex && matches(openFile))
        openFile.visit->firstSelfReferenceTime =
            std::min(openFile.visit->firstSelfReferenceTime, currentTime_);
  }

  void recordCondition(SourceLocation location, bool isTaken) {
    const DirectiveIndex *directiveIndex = includeStack_.back().directiveIndex;
    if (!directiveIndex)
      return;
    unsigned offset = sources_.getFileOffset(location);
    auto entry =
        llvm::partition_point(directiveIndex->entries, [&](const DirectiveIndex::Entry &entry) {
          return entry.end <= offset;
        });
    if (entry == directiveIndex->entries.end())
      return;
    PreprocessorEventLog::ConditionResult &result =
        getCurrentVisit().conditionResults[entry->begin] = {isTaken, ++currentTime_};
    for (StringRef name : entry->valueReads)
      if (!preprocessor_.isMacroDefined(name))
        result.undefinedReads.push_back(name.str());
  }

  clang::Preprocessor &preprocessor_;
  const clang::SourceManager &sources_;
  const CompilerPass &pass_;
  const ProjectScope &scope_;
  SourceFiles &files_;
  PreprocessorEventLog &eventLog_;
  std::vector<OpenFileState> includeStack_;
  EffectsRecorder effects_;
  const ConditionalHashRecorder &hashRecorder_;
  bool toolchainIncludesNonToolchainFile_ = false;
  PreprocessorEventLog::Timestamp currentTime_ = 0;
  std::vector<MacroChange> changes_;
  llvm::DenseSet<const clang::IdentifierInfo *> trackedMacros_;
};

class RecordEventsAction : public clang::PreprocessOnlyAction {
public:
  RecordEventsAction(const CompilerPass &pass, const ProjectScope &scope, SourceFiles &files,
                     PreprocessorEventLog &eventLog)
      : pass_(pass), scope_(scope), files_(files), eventLog_(eventLog) {}

private:
  bool BeginSourceFileAction(clang::CompilerInstance &compiler) override {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    preprocessor.addPPCallbacks(
        std::make_unique<EventRecorder>(preprocessor, pass_, scope_, files_, eventLog_));
    emulateToolchain(preprocessor, pass_, scope_, files_);
    return true;
  }

  const CompilerPass &pass_;
  const ProjectScope &scope_;
  SourceFiles &files_;
  PreprocessorEventLog &eventLog_;
};

} // namespace

const PreprocessorEventLog::Include *
PreprocessorEventLog::FileVisit::findInclude(const DirectiveIndex::Entry &entry) const {
  auto match = llvm::partition_point(
      includes, [&](const Include &include) { return include.offset < entry.begin; });
  return match != includes.end() && match->offset < entry.end ? &*match : nullptr;
}

std::optional<PreprocessorEventLog::Timestamp>
PreprocessorEventLog::getTimestamp(StringRef path, unsigned offset) const {
  const FileVisit *visit = firstVisits.lookup(path);
  if (!visit)
    return std::nullopt;
  if (visit->origin == Origin::Toolchain)
    return visit->rootIncludeTime;
  auto nextInclude = llvm::partition_point(
      visit->includes, [&](const Include &include) { return include.offset < offset; });
  for (const Include &include :
       llvm::reverse(llvm::make_range(visit->includes.begin(), nextInclude)))
    if (include.visit)
      return include.visit->exitTime;
  return visit->enterTime;
}

bool PreprocessorEventLog::isToolchainHeader(StringRef path) const {
  const FileVisit *visit = firstVisits.lookup(path);
  return visit && visit->origin == Origin::Toolchain;
}

bool PreprocessorEventLog::forEachActiveEntry(
    const FileVisit &visit, const DirectiveIndex &directiveIndex,
    llvm::function_ref<bool(const DirectiveIndex::Entry &)> visitor) {
  const std::vector<DirectiveIndex::Entry> &entries = directiveIndex.entries;
  bool isSeekingBranch =
      false; // True if this directive was reached from a branch that was not taken.
  for (unsigned i = 0; i < entries.size();) {
    const DirectiveIndex::Entry &entry = entries[i];
    auto condition = visit.conditionResults.find(entry.begin);
    bool wasEvaluated = condition != visit.conditionResults.end();
    bool skipsBranch =
        wasEvaluated ? !condition->second.isTaken
                     : entry.kind == Kind::Elif || (entry.kind == Kind::Else && !isSeekingBranch);
    if (!visitor(entry))
      return false;
    isSeekingBranch = skipsBranch && wasEvaluated;
    i = skipsBranch && entry.nextIndex > i ? entry.nextIndex : i + 1;
  }
  return true;
}

std::uint64_t computeFileId(StringRef path, SourceFiles &files) {
  return llvm::stable_hash_combine(hashContents(path), files.getContentHash(path));
}

llvm::Expected<std::unique_ptr<PreprocessorEventLog>>
recordPreprocessorEvents(const Unit &unit, const CompilerPass &pass, const FrontendOptions &options,
                         SourceFiles &files, const ToolchainEffects *cachedEffects) {
  const StubHeaders stubHeaders = cachedEffects ? cachedEffects->buildStubHeaders() : StubHeaders();
  clang::IgnoringDiagConsumer ignoredDiagnostics;
  // Text substitutions apply only to the parse; the scan uses the directives of the original file.
  CompilerPass unmodifiedPass = pass;
  unmodifiedPass.mainText = nullptr;
  unmodifiedPass.nvccRewrites = {};
  auto compiler = makeCompiler(unit, unmodifiedPass, files, ignoredDiagnostics);
  if (!compiler)
    return compiler.takeError();
  (*compiler)->getDiagnostics().setSuppressAllDiagnostics(true);
  (*compiler)->setDependencyDirectivesGetter(
      std::make_unique<CachedDirectivesGetter>(files, stubHeaders));
  for (const auto &[header, text] : stubHeaders)
    (*compiler)->getPreprocessorOpts().addRemappedFile(
        header, llvm::MemoryBuffer::getMemBuffer(text, header).release());
  auto result = std::make_unique<PreprocessorEventLog>();
  RecordEventsAction action(pass, options.scope, files, *result);
  (*compiler)->ExecuteAction(action);
  if (!result->mainFile || !result->commandLine)
    return makeError("the file cannot be read");
  return result;
}

} // namespace gpulint
