#include "gpulint/Frontend/InactiveCode.h"

#include "gpulint/Frontend/ParsedAST.h"
#include "gpulint/Frontend/Scan/DirectiveIndex.h"

#include <clang/AST/DeclFriend.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/SetVector.h>

namespace gpulint {

using llvm::StringRef;

bool InactiveCode::Block::containsIdentifier(StringRef name) const {
  return llvm::is_contained(tokens, name);
}

llvm::ArrayRef<RawToken> InactiveCode::Block::getBody() const {
  llvm::ArrayRef<RawToken> all = tokens;
  if (all.size() < 3 || !all[0].startsDirective())
    return all;
  bool isFunctionLike = all.size() > 3 && all[3] == "(" && all[3].begin == all[2].end();
  return all.drop_front(isFunctionLike ? std::min(findClosingParenthesis(all, 3) + 1, all.size())
                                       : 3);
}

bool InactiveCode::Block::mayHaveSideEffects() const {
  llvm::ArrayRef<RawToken> body = getBody();
  return llvm::any_of(llvm::seq(body.size()), [&](std::size_t index) {
    StringRef text = body[index].text;
    if (body[index].isIdentifier() && index + 1 < body.size() && body[index + 1] == "(")
      return !llvm::is_contained(
          {"if", "while", "sizeof", "static_assert", "_Pragma", "__pragma", "__attribute__"}, text);
    return llvm::is_contained(
        {"throw", "++", "--", "=", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="},
        text);
  });
}

llvm::ArrayRef<InactiveCode::Block> InactiveCode::getBlocks(StringRef file) {
  auto [entry, isNew] = blocks_.try_emplace(file);
  if (!isNew)
    return entry->second;
  StringRef text = parsed_.getText(FileRange{file.str(), 0, std::numeric_limits<unsigned>::max()});
  if (text.empty())
    return {};
  llvm::DenseSet<unsigned> activeOffsets;
  for (const PreprocessorScan::CodeRange &code : parsed_.scan.codeRanges)
    if (code.range.file == file)
      activeOffsets.insert(code.range.begin);
  for (const PreprocessorScan::Macro &macro : parsed_.scan.macros)
    if (macro.range.file == file)
      activeOffsets.insert(macro.range.begin);

  using Kind = DirectiveIndex::Kind;
  int depth = 0;
  unsigned disabledEnd = 0; // No configuration compiles an `#if 0` branch.
  const DirectiveIndex directiveIndex = DirectiveIndex::buildFromText(text);
  for (const DirectiveIndex::Entry &indexEntry : directiveIndex.entries) {
    depth += static_cast<int>(indexEntry.kind == Kind::If) -
             static_cast<int>(indexEntry.kind == Kind::Endif);
    if (indexEntry.directive == "if" && text.slice(indexEntry.operandOffset, indexEntry.end) == "0")
      disabledEnd = std::max(disabledEnd, directiveIndex.entries[indexEntry.nextIndex].begin);
    if (depth > 0 && indexEntry.begin >= disabledEnd &&
        (indexEntry.kind == Kind::Code || indexEntry.kind == Kind::Define) &&
        !activeOffsets.contains(indexEntry.begin))
      entry->second.push_back({{file.str(), indexEntry.begin, indexEntry.end},
                               lexRawTokensInRange(text, indexEntry.begin, indexEntry.end)});
  }
  return entry->second;
}

llvm::ArrayRef<InactiveCode::Block> InactiveCode::getBlocks(const clang::Decl &decl) {
  auto [file, begin] = parsed_.getPathAndOffset(decl.getBeginLoc());
  auto [endFile, end] = parsed_.getPathAndOffset(decl.getEndLoc());
  if (file.empty() || file != endFile)
    return {};
  llvm::ArrayRef<Block> blocks = getBlocks(file);
  auto findFirstAfter = [&](unsigned offset) {
    return llvm::partition_point(blocks,
                                 [&](const Block &block) { return block.range.begin < offset; });
  };
  return {findFirstAfter(begin), findFirstAfter(std::max(begin, end))};
}

void InactiveCode::indexMacros() {
  macros_.emplace();
  for (const PreprocessorScan::Macro &macro : parsed_.scan.macros)
    (*macros_)[macro.name].active.push_back(&macro);
  for (StringRef file : parsed_.scan.projectFiles)
    for (const Block &block : getBlocks(file))
      if (block.tokens.size() >= 3 && block.tokens[0].startsDirective())
        (*macros_)[block.tokens[2].text].inactive.push_back(&block);
}

std::vector<const InactiveCode::Block *>
InactiveCode::findMacroAlternatives(clang::SourceRange tokens) {
  if (!macros_)
    indexMacros();
  llvm::SetVector<const MacroDefinitions *> usedMacros;
  auto addMacros = [&](llvm::ArrayRef<RawToken> candidates) {
    for (const RawToken &token : candidates)
      if (auto entry = macros_->find(token.text); entry != macros_->end())
        usedMacros.insert(&entry->second);
  };
  const std::string text =
      parsed_.getText(parsed_.sources.getExpansionRange(tokens).getAsRange()).str();
  addMacros(lexRawTokens(text));
  std::vector<const Block *> alternatives;
  for (std::size_t i = 0; i < usedMacros.size(); ++i) {
    const MacroDefinitions &definitions = *usedMacros[i];
    for (const PreprocessorScan::Macro *macro : definitions.active)
      addMacros(lexRawTokens(macro->body));
    for (const Block *block : definitions.inactive)
      addMacros(block->getBody());
    llvm::append_range(alternatives, definitions.inactive);
  }
  return alternatives;
}

void InactiveCode::indexFunctions(const clang::Decl &decl) {
  if (const auto *templateDecl = llvm::dyn_cast<clang::TemplateDecl>(&decl)) {
    if (templateDecl->getTemplatedDecl())
      indexFunctions(*templateDecl->getTemplatedDecl());
  } else if (const auto *friendDecl = llvm::dyn_cast<clang::FriendDecl>(&decl)) {
    if (friendDecl->getFriendDecl())
      indexFunctions(*friendDecl->getFriendDecl());
  } else if (const auto *function = llvm::dyn_cast<clang::FunctionDecl>(&decl)) {
    if (function->doesThisDeclarationHaveABody() && !function->isImplicit())
      functions_->try_emplace(parsed_.getPathAndOffset(function->getEndLoc()), function);
  } else if (const auto *context = llvm::dyn_cast<clang::DeclContext>(&decl)) {
    for (const clang::Decl *member : context->decls())
      if (parsed_.isProjectCode(member->getLocation()))
        indexFunctions(*member);
  }
}

const clang::FunctionDecl *InactiveCode::findEnclosingFunction(StringRef file, unsigned offset) {
  if (!functions_) {
    functions_.emplace();
    for (const clang::Decl *decl : parsed_.projectDecls)
      indexFunctions(*decl);
  }
  auto next = functions_->lower_bound({file, offset});
  if (next == functions_->end())
    return nullptr;
  auto [beginFile, begin] = parsed_.getPathAndOffset(next->second->getBeginLoc());
  return beginFile == file && begin <= offset ? next->second : nullptr;
}

bool InactiveCode::isConfigurable(clang::SourceLocation location, clang::SourceLocation use) const {
  const clang::SourceManager &sources = parsed_.sources;
  auto [useFile, useOffset] = parsed_.getPathAndOffset(use);
  auto isInOtherBranch = [&](clang::SourceLocation spelling) {
    if (sources.isWrittenInCommandLineFile(spelling))
      return true;
    auto [file, offset] = parsed_.getPathAndOffset(spelling);
    return parsed_.isProjectCode(spelling) &&
           llvm::any_of(parsed_.scan.getEnclosingConditions(file, offset),
                        [&](const PreprocessorScan::Condition *condition) {
                          return !condition->group.contains(useFile, useOffset);
                        });
  };
  for (; location.isMacroID(); location = sources.getImmediateMacroCallerLoc(location))
    if (isInOtherBranch(sources.getSpellingLoc(location)))
      return true;
  return location.isValid() && isInOtherBranch(location);
}

} // namespace gpulint
