#include "Scan/ToolchainEffects.h"

#include "gpulint/Frontend/Scan/DirectiveIndex.h"
#include "gpulint/Support/Text.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StableHashing.h>

namespace gpulint {

using clang::IdentifierInfo;
using llvm::StringRef;

std::map<StringRef, std::string> ToolchainEffects::buildStubHeaders() const {
  std::map<StringRef, std::string> texts;
  for (const Include &include : includes)
    texts.try_emplace(include.header, "#pragma once\n" + include.directives);
  return texts;
}

bool ToolchainEffects::matchesReplay(const ToolchainEffects &replayed) const {
  return llvm::equal(
      includes, replayed.includes, [](const Include &recorded, const Include &other) {
        return recorded.header == other.header &&
               (!recorded.wasEntered || recorded.macroStateHash == other.macroStateHash);
      });
}

void EffectsRecorder::recordToolchainInclude(StringRef header) {
  effects_.includes.push_back({header, macroStateHash_});
}

void EffectsRecorder::recordToolchainMacroChange(const IdentifierInfo *name,
                                                 const clang::MacroInfo *macro) {
  changes_.push_back({name, macro, static_cast<unsigned>(effects_.includes.size() - 1)});
}

void EffectsRecorder::recordNonToolchainMacroChange(StringRef file, unsigned offset) {
  macroStateHash_ = llvm::stable_hash_combine(macroStateHash_, hashContents(file), offset);
}

llvm::DenseSet<const IdentifierInfo *>
EffectsRecorder::findTestedMacros(llvm::ArrayRef<StringRef> paths, SourceFiles &files) {
  llvm::SetVector<StringRef> tested;
  llvm::DenseMap<StringRef, llvm::SmallVector<const DirectiveIndex::Entry *, 1>> definitionsByName;
  for (StringRef path : paths)
    for (const DirectiveIndex::Entry &entry : files.getDirectiveIndex(path).entries)
      if (entry.kind == DirectiveIndex::Kind::Define && !entry.names.empty())
        definitionsByName[entry.names.front()].push_back(&entry);
      else if (entry.kind != DirectiveIndex::Kind::Code)
        tested.insert_range(entry.names);

  llvm::DenseSet<const IdentifierInfo *> identifiers;
  for (std::size_t i = 0; i < tested.size(); ++i) {
    const IdentifierInfo *name = preprocessor_.getIdentifierInfo(tested[i]);
    identifiers.insert(name);
    if (!name->hadMacroDefinition() && !definitionsByName.contains(tested[i]))
      effects_.undefinedMacros.insert(tested[i]);
    for (const DirectiveIndex::Entry *definition : definitionsByName.lookup(tested[i]))
      tested.insert_range(definition->valueReads);
    for (const clang::MacroDirective *change = preprocessor_.getLocalMacroDirectiveHistory(name);
         change; change = change->getPrevious())
      if (const auto *definition = llvm::dyn_cast<clang::DefMacroDirective>(change))
        for (const clang::Token &token : definition->getInfo()->tokens()) {
          if (token.is(clang::tok::hashhash))
            tested.insert("##");
          else if (const IdentifierInfo *identifier = token.getIdentifierInfo())
            tested.insert(identifier->getName());
        }
  }
  effects_.canBeReplayed &= !tested.contains("##");
  return identifiers;
}

ToolchainEffects EffectsRecorder::takeEffects(llvm::ArrayRef<StringRef> nonToolchainFiles,
                                              SourceFiles &files) {
  llvm::DenseSet<const IdentifierInfo *> tested = findTestedMacros(nonToolchainFiles, files);
  for (const MacroChange &change : changes_) {
    if (!tested.contains(change.name))
      continue;
    effects_.changedMacros.insert(change.name->getName());
    std::string &directives = effects_.includes[change.includeIndex].directives;
    directives += fmt::format("#undef {}\n", change.name->getName());
    if (change.macro)
      directives += fmt::format(
          "#define {}\n",
          clang::Lexer::getSourceText(
              clang::CharSourceRange::getTokenRange(change.macro->getDefinitionLoc(),
                                                    change.macro->getDefinitionEndLoc()),
              preprocessor_.getSourceManager(), preprocessor_.getLangOpts()));
  }
  llvm::DenseSet<StringRef> included;
  for (const ToolchainEffects::Include &include : effects_.includes)
    effects_.canBeReplayed &= included.insert(include.header).second || include.directives.empty();
  return std::move(effects_);
}

} // namespace gpulint
