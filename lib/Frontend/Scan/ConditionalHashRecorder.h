// Hashes the results of each file's conditionals. If a header has the same hash in two units, the
// same branches of it are active.
#pragma once

#include "gpulint/Toolchain/Sdk.h"

#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/StableHashing.h>

namespace gpulint {

class ConditionalHashRecorder : public clang::PPCallbacks {
public:
  /// Creates a recorder that `preprocessor` owns.
  static const ConditionalHashRecorder &attachTo(clang::Preprocessor &preprocessor) {
    auto *recorder = new ConditionalHashRecorder(preprocessor.getSourceManager());
    preprocessor.addPPCallbacks(std::unique_ptr<ConditionalHashRecorder>(recorder));
    return *recorder;
  }

  /// Returns the hash for `file`. For platform and Clang headers, it covers only `__has_include`:
  /// their conditionals select e.g. which one declares `size_t`, and any include order is
  /// equivalent.
  std::uint64_t getHash(clang::FileID file, llvm::StringRef path) const {
    bool isPlatform = isPlatformHeader(path) || path.contains("/clang/");
    Hashes fileHashes = hashes_.lookup(file);
    return llvm::stable_hash_combine(fileHashes.hasIncludeResults,
                                     isPlatform ? 0 : fileHashes.conditionResults);
  }

private:
  using Location = clang::SourceLocation;
  using Macro = clang::MacroDefinition;
  struct Hashes {
    std::uint64_t conditionResults = 0;
    std::uint64_t hasIncludeResults = 0;
  };

  explicit ConditionalHashRecorder(const clang::SourceManager &sources) : sources_(sources) {}

  void recordResult(Location location, bool result,
                    std::uint64_t Hashes::*member = &Hashes::conditionResults) {
    std::uint64_t &hash = hashes_[sources_.getFileID(sources_.getExpansionLoc(location))].*member;
    hash = llvm::stable_hash_combine(hash, result);
  }

  void If(Location location, clang::SourceRange, ConditionValueKind value) override {
    recordResult(location, value == CVK_True);
  }
  void Elif(Location location, clang::SourceRange, ConditionValueKind value, Location) override {
    if (value != CVK_NotEvaluated)
      recordResult(location, value == CVK_True);
  }
  void Ifdef(Location location, const clang::Token &, const Macro &macro) override {
    recordResult(location, static_cast<bool>(macro));
  }
  void Ifndef(Location location, const clang::Token &, const Macro &macro) override {
    recordResult(location, !macro);
  }
  void HasInclude(Location location, llvm::StringRef, bool, clang::OptionalFileEntryRef file,
                  clang::SrcMgr::CharacteristicKind) override {
    recordResult(location, file.has_value(), &Hashes::hasIncludeResults);
  }

  const clang::SourceManager &sources_;
  llvm::DenseMap<clang::FileID, Hashes> hashes_;
};

} // namespace gpulint
