// Toolchain headers affect conditionals in other files only by defining some of the tested macros.
// Reading those headers dominates the time of a scan, so `rescanWithCachedMacros` replays the
// definitions instead.
#pragma once

#include "gpulint/Frontend/SourceFiles.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringSet.h>

namespace clang {
class IdentifierInfo;
class MacroInfo;
class Preprocessor;
} // namespace clang

namespace gpulint {

struct ToolchainEffects {
  /// An #include of a toolchain header from a non-toolchain file.
  struct Include {
    llvm::StringRef header;
    std::uint64_t macroStateHash =
        0;                   ///< Hash of earlier #defines and #undefs in non-toolchain files.
    bool wasEntered = false; ///< False if an include guard skipped the header.
    std::string directives;  ///< Directives with the header's effect on the tested macros.
  };

  std::vector<Include> includes;
  llvm::StringSet<> changedMacros;   ///< All macros that `includes` define or undefine.
  llvm::StringSet<> undefinedMacros; ///< Macros that are tested but never defined.
  /// False if a conditional uses token pasting, or a header also changes macros when included
  /// again.
  bool canBeReplayed = true;

  /// Maps each header to the stub text that replaces it.
  std::map<llvm::StringRef, std::string> buildStubHeaders() const;
  /// Returns true if the replay that recorded `replayed` included the same toolchain headers after
  /// the same macro directives.
  bool matchesReplay(const ToolchainEffects &replayed) const;
};

/// Builds `ToolchainEffects` from preprocessor events.
class EffectsRecorder {
public:
  explicit EffectsRecorder(clang::Preprocessor &preprocessor) : preprocessor_(preprocessor) {}

  void recordToolchainInclude(llvm::StringRef header);
  void recordHeaderEntry() { effects_.includes.back().wasEntered = true; }
  /// Records a macro change that persists after the header ends. `macro` is null for an #undef.
  void recordToolchainMacroChange(const clang::IdentifierInfo *name, const clang::MacroInfo *macro);
  void recordNonToolchainMacroChange(llvm::StringRef file, unsigned offset);
  /// Returns the recorded effects on the macros that `nonToolchainFiles` test.
  ToolchainEffects takeEffects(llvm::ArrayRef<llvm::StringRef> nonToolchainFiles,
                               SourceFiles &files);

private:
  struct MacroChange {
    const clang::IdentifierInfo *name;
    const clang::MacroInfo *macro;
    unsigned includeIndex;
  };

  /// Returns the macros that conditionals and includes in `paths` can expand, in any branch.
  llvm::DenseSet<const clang::IdentifierInfo *>
  findTestedMacros(llvm::ArrayRef<llvm::StringRef> paths, SourceFiles &files);

  clang::Preprocessor &preprocessor_;
  ToolchainEffects effects_;
  std::uint64_t macroStateHash_ = 0;
  std::vector<MacroChange> changes_;
};

} // namespace gpulint
