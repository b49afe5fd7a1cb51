#include "gpulint/Frontend/ParsedAST.h"

#include "Scan/PreprocessorEventLog.h"
#include "SemaHooks/Instantiator.h"
#include "gpulint/Frontend/InactiveCode.h"
#include "gpulint/Frontend/SourceOrder.h"

#include <clang/Lex/Lexer.h>
#include <clang/Lex/Preprocessor.h>

namespace gpulint {
namespace {

using clang::SourceLocation;
using llvm::StringRef;

/// Returns true if the token at `location` is an argument of a macro whose body contains # or ##.
bool mayBeStringifiedOrPasted(SourceLocation location, clang::Preprocessor &preprocessor) {
  const clang::SourceManager &sources = preprocessor.getSourceManager();
  for (; location.isMacroID(); location = sources.getImmediateSpellingLoc(location)) {
    if (!sources.isMacroArgExpansion(location))
      continue;
    SourceLocation parameterLocation = sources.getImmediateExpansionRange(location).getBegin();
    StringRef name =
        clang::Lexer::getImmediateMacroName(parameterLocation, sources, preprocessor.getLangOpts());
    // `assert` stringifies its argument only for the failure message.
    if (name == "assert")
      continue;
    const clang::MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
    if (!macro || llvm::any_of(macro->tokens(), [](const clang::Token &token) {
          return token.isOneOf(clang::tok::hash, clang::tok::hashhash);
        }))
      return true;
  }
  return false;
}

} // namespace

ParsedAST::ParsedAST(const Unit &unit, const CompilerPass &pass, const PreprocessorScan &scan,
                     const FrontendOptions &options, SourceFiles &files, clang::Sema &sema,
                     std::vector<clang::Decl *> projectDecls,
                     std::deque<ParseDiagnostic> &diagnostics)
    : unit(unit), pass(pass), scan(scan), options(options), files(files), sema(sema),
      ast(sema.getASTContext()), sources(sema.getSourceManager()),
      projectDecls(std::move(projectDecls)), diagnostics(diagnostics),
      origins_(scan, pass.sdk, files), instantiator_(std::make_unique<Instantiator>(*this)),
      inactiveCode_(std::make_unique<InactiveCode>(*this)) {}

ParsedAST::~ParsedAST() = default;

bool ParsedAST::isProjectCode(SourceLocation location) const {
  return origins_.getOrigin(location, sources).isProjectCode;
}

bool ParsedAST::isSdkCode(SourceLocation location) const {
  return origins_.getOrigin(location, sources).isSdkCode;
}

StringRef ParsedAST::getPath(SourceLocation location) const {
  return origins_.getOrigin(location, sources).path;
}

std::pair<StringRef, unsigned> ParsedAST::getPathAndOffset(SourceLocation location) const {
  if (location.isInvalid())
    return {};
  location = sources.getFileLoc(location);
  return {getPath(location), sources.getFileOffset(location)};
}

bool ParsedAST::isBefore(SourceLocation a, SourceLocation b) const {
  const PreprocessorEventLog &eventLog = *scan.eventLog;
  auto getTimestamp = [&](SourceLocation location) {
    return eventLog.getTimestamp(getPath(location),
                                 sources.getFileOffset(sources.getExpansionLoc(location)));
  };
  if (a.isValid() && b.isValid() &&
      eventLog.isToolchainHeader(getPath(a)) != eventLog.isToolchainHeader(getPath(b)))
    if (auto first = getTimestamp(a), second = getTimestamp(b); first && second)
      return *first < *second;
  return gpulint::isBeforeInSource(sources, a, b);
}

Location ParsedAST::getLocation(clang::SourceRange tokens) const {
  auto [path, begin] = getPathAndOffset(tokens.getBegin());
  if (path.empty())
    return {};
  auto getTokenEnd = [&](SourceLocation token) {
    token = sources.getFileLoc(token);
    return sources.getFileOffset(token) +
           clang::Lexer::MeasureTokenLength(token, sources, ast.getLangOpts());
  };
  auto [lastPath, lastOffset] = getPathAndOffset(tokens.getEnd());
  return files.getLocation(
      path, begin,
      getTokenEnd(lastPath == path && lastOffset >= begin ? tokens.getEnd() : tokens.getBegin()));
}

Location ParsedAST::getLocation(const FileRange &range) const {
  return files.getLocation(range.file, range.begin, range.end);
}

std::optional<FileRange> ParsedAST::getFileRange(clang::SourceRange tokens) const {
  if (tokens.isInvalid() || mayBeStringifiedOrPasted(tokens.getBegin(), sema.getPreprocessor()) ||
      mayBeStringifiedOrPasted(tokens.getEnd(), sema.getPreprocessor()))
    return std::nullopt;
  clang::CharSourceRange characters = clang::Lexer::makeFileCharRange(
      clang::CharSourceRange::getTokenRange(tokens), sources, ast.getLangOpts());
  StringRef path = getPath(characters.getBegin());
  if (characters.isInvalid() || path.empty())
    return std::nullopt;
  return FileRange{path.str(), sources.getFileOffset(characters.getBegin()),
                   sources.getFileOffset(characters.getEnd())};
}

StringRef ParsedAST::getText(const FileRange &range) const {
  StringRef fileText = pass.mainText && range.file == unit.file
                           ? StringRef(*pass.mainText)
                           : files.getText(range.file).value_or("");
  return fileText.slice(range.begin, range.end);
}

StringRef ParsedAST::getText(clang::SourceRange tokens) const {
  std::optional<FileRange> range = getFileRange(tokens);
  return range ? getText(*range) : "";
}

const clang::FunctionDecl *
ParsedAST::getOrInstantiateDefinition(const clang::FunctionDecl &function) const {
  return instantiator_->getOrInstantiateDefinition(function);
}

std::vector<const clang::FunctionDecl *> ParsedAST::instantiatePendingTemplates() const {
  return instantiator_->instantiatePendingTemplates();
}

} // namespace gpulint
