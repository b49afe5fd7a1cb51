// The events of one preprocessor run over the directives of a compiler pass. `PreprocessorScan` and
// the preamble selection are both derived from it.
#pragma once

#include "Scan/ToolchainEffects.h"
#include "gpulint/Frontend/Scan/DirectiveIndex.h"
#include "gpulint/Frontend/Scan/PreprocessorScan.h"

#include <llvm/ADT/DenseMap.h>

#include <deque>
#include <limits>

namespace gpulint {

struct PreprocessorEventLog {
  /// A logical clock that counts preprocessor events.
  using Timestamp = unsigned;
  static constexpr Timestamp maxTimestamp = std::numeric_limits<Timestamp>::max();

  enum class Origin : std::uint8_t { Project, ThirdParty, Toolchain };
  struct FileVisit;

  struct Include {
    unsigned offset = 0; ///< Offset of the '#'.
    std::string spelling;
    llvm::StringRef resolvedPath;
    std::string directive; ///< An #include that resolves to this file from any file.
    const FileVisit *visit =
        nullptr; ///< Null if the file is missing or skipped by its include guard.
  };

  struct ConditionResult {
    bool isTaken = false;
    Timestamp time = 0;
    std::vector<std::string> undefinedReads;
  };

  /// One inclusion of a file, from entry to exit.
  struct FileVisit {
    llvm::StringRef path; ///< Canonical; empty for the command line's pseudo-file.
    Origin origin = Origin::Toolchain;
    bool hasIncludeGuard = false;
    bool isRepeated = false; ///< The file was entered earlier.
    Timestamp enterTime = 0;
    Timestamp exitTime = 0;
    /// For a toolchain header, the timestamp of the #include in the enclosing non-toolchain file.
    Timestamp rootIncludeTime = 0;
    /// When this file was first included again, or its guard macro tested, while it was open.
    Timestamp firstSelfReferenceTime = maxTimestamp;
    std::uint64_t id = 0;              ///< See `computeFileId`.
    std::uint64_t conditionalHash = 0; ///< See `ConditionalHashRecorder`.
    std::size_t size = 0;              ///< In bytes, excluding nested includes.
    std::uint64_t hash = 0;            ///< Covers the active text, including nested includes.
    std::size_t byteCount = 0;         ///< Bytes first read in this visit or in nested visits.
    std::vector<Include> includes;
    /// For a non-toolchain file, the evaluated conditionals, keyed by the offset of the '#'.
    llvm::DenseMap<unsigned, ConditionResult> conditionResults;

    const Include *findInclude(const DirectiveIndex::Entry &entry) const;
  };

  /// A #define or #undef outside the toolchain.
  struct MacroDirective {
    llvm::StringRef macro;
    bool isFunctionLike = false;
    Timestamp time = 0;
  };

  std::deque<FileVisit> visits;
  llvm::DenseMap<llvm::StringRef, const FileVisit *> firstVisits;
  std::vector<MacroDirective> macroDirectives;
  llvm::BumpPtrAllocator macroNames;
  /// For each macro that a toolchain header undefines, the `rootIncludeTime` of the last such
  /// header.
  llvm::StringMap<Timestamp> macroUndefTimes;
  ToolchainEffects toolchainEffects;
  /// The command-line macros that directives in toolchain headers read.
  llvm::StringSet<> macrosReadByToolchain;
  const FileVisit *mainFile = nullptr;
  const FileVisit *commandLine = nullptr;
  /// The timestamps of each #define and #undef of macros that non-toolchain files test or define.
  llvm::StringMap<std::vector<Timestamp>> macroChangeTimes;

  /// Returns the timestamp at which `offset` in `path` is first read; nullopt if it is not read.
  /// The value is only comparable with those of toolchain headers: a greater one is included later.
  std::optional<Timestamp> getTimestamp(llvm::StringRef path, unsigned offset) const;
  bool isToolchainHeader(llvm::StringRef path) const;

  /// Calls `visitor` on each active entry of `visit`. Returns false as soon as `visitor` does.
  static bool forEachActiveEntry(const FileVisit &visit, const DirectiveIndex &directiveIndex,
                                 llvm::function_ref<bool(const DirectiveIndex::Entry &)> visitor);
};

/// Returns a hash of the file's canonical path and contents.
std::uint64_t computeFileId(llvm::StringRef path, SourceFiles &files);

/// Maps the ID of each file (see `computeFileId`) to the hash of its conditional results.
using ConditionalHashMap = std::map<std::uint64_t, std::uint64_t>;

/// Preprocesses the directives of `pass`. If `cachedEffects` is non-null, replays them instead of
/// reading toolchain headers.
llvm::Expected<std::unique_ptr<PreprocessorEventLog>>
recordPreprocessorEvents(const Unit &unit, const CompilerPass &pass, const FrontendOptions &options,
                         SourceFiles &files, const ToolchainEffects *cachedEffects = nullptr);

} // namespace gpulint
