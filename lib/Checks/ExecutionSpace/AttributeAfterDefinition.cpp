#include "gpulint/Analysis/Cuda/Tokens.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace gpulint {
namespace {

/// Returns the include stack of `location`, starting at the main file, followed by `location`.
std::vector<FileRange> getIncludeStack(const ParsedAST &parsed, SourceLocation location) {
  std::vector<FileRange> includeStack;
  auto [file, offset] = parsed.getPathAndOffset(location);
  includeStack.push_back({file.str(), offset, offset});
  while (true) {
    auto include =
        llvm::find_if(parsed.scan.includes, [&](const PreprocessorScan::Include &candidate) {
          return candidate.resolvedPath == includeStack.back().file &&
                 !candidate.range.file.empty();
        });
    if (include == parsed.scan.includes.end() || llvm::is_contained(includeStack, include->range))
      break;
    includeStack.push_back(include->range);
  }
  std::ranges::reverse(includeStack);
  return includeStack;
}

/// Returns the namespace-scope declaration whose source text contains `location`; null if none.
const Decl *findDeclarationContaining(const ParsedAST &parsed, SourceLocation location) {
  auto [file, offset] = parsed.getPathAndOffset(location);
  const Decl *nearest = nullptr;
  unsigned nearestEnd = ~0U;
  // Attributes may precede a declaration's begin location, so search by its end location.
  std::vector<const Decl *> decls(parsed.projectDecls.begin(), parsed.projectDecls.end());
  for (std::size_t i = 0; i < decls.size(); ++i) {
    const Decl *decl = decls[i];
    auto [endFile, end] = parsed.getPathAndOffset(decl->getEndLoc());
    // A trailing attribute follows the end location, but is on the same line.
    if (isa<NamespaceDecl, LinkageSpecDecl>(decl))
      llvm::append_range(decls, cast<DeclContext>(decl)->decls());
    else if (endFile == file && end < nearestEnd &&
             offset < expandToFullLines(parsed, {file.str(), end, end + 1}).end)
      std::tie(nearest, nearestEnd) = std::pair(decl, end);
  }
  return nearest;
}

/// Returns the full lines of `decl`, including leading attributes; nullopt if they do not contain
/// `requiredLocation`, or if other code precedes `decl` on its first line.
std::optional<FileRange> getDeclarationLines(const ParsedAST &parsed, const Decl &decl,
                                             SourceLocation requiredLocation) {
  auto [file, begin] = parsed.getPathAndOffset(decl.getBeginLoc());
  StringRef text = parsed.files.getText(file).value_or("");
  FileRange lines{file.str(), static_cast<unsigned>(text.take_front(begin).rfind('\n') + 1),
                  parsed.getPathAndOffset(decl.getEndLoc()).second + 1};
  std::vector<RawToken> precedingTokens = lexFileRange(parsed, {lines.file, lines.begin, begin});
  lines = expandToFullLines(parsed, lines);
  if (!lines.contains(file, parsed.getPathAndOffset(requiredLocation).second) ||
      llvm::any_of(precedingTokens,
                   [](const RawToken &token) { return StringRef(";{}").contains(token.text); }))
    return std::nullopt;
  return lines;
}

/// Moves the declaration, or the #include that provides it, above the definition or its #include.
std::optional<Fix> makeReorderFix(const ParsedAST &parsed, SourceLocation attribute,
                                  SourceLocation definition) {
  std::vector<FileRange> attributeStack = getIncludeStack(parsed, attribute);
  std::vector<FileRange> definitionStack = getIncludeStack(parsed, definition);
  auto [source, destination] = std::ranges::mismatch(attributeStack, definitionStack);
  if (source == attributeStack.end() || destination == definitionStack.end() ||
      source->file != destination->file ||
      parsed.scan.getEnclosingConditions(source->file, source->begin) !=
          parsed.scan.getEnclosingConditions(destination->file, destination->begin))
    return std::nullopt;

  const Decl *redeclaration = findDeclarationContaining(parsed, attribute);
  const Decl *definitionDecl = findDeclarationContaining(parsed, definition);
  bool movesInclude = source + 1 != attributeStack.end();
  if (!redeclaration || !definitionDecl ||
      (!movesInclude &&
       !redeclaration->getLexicalDeclContext()->Equals(definitionDecl->getLexicalDeclContext())))
    return std::nullopt;
  std::optional<FileRange> movedRange =
      movesInclude ? expandToFullLines(parsed, *source)
                   : getDeclarationLines(parsed, *redeclaration, attribute);
  std::optional<FileRange> insertionRange =
      destination + 1 != definitionStack.end()
          ? expandToFullLines(parsed, *destination)
          : getDeclarationLines(parsed, *definitionDecl, definition);
  if (!movedRange || !insertionRange || insertionRange->end > movedRange->begin)
    return std::nullopt;
  if (std::vector<RawToken> tokens = lexFileRange(parsed, *movedRange);
      !movesInclude &&
      (tokens.back().text != ";" ||
       llvm::count_if(tokens, [](const RawToken &token) { return token.text == ";"; }) != 1))
    return std::nullopt;
  std::string text = parsed.getText(*movedRange).rtrim().str() + "\n";
  llvm::erase(text, '\r');
  insertionRange->end = insertionRange->begin;
  return FixBuilder(parsed)
      .replaceText(*movedRange, "")
      .replaceText(*insertionRange, text)
      .buildUnsafeFix(movesInclude ? "include the declaration first" : "put the declaration first");
}

class AttributeAfterDefinition : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    const ParsedAST &parsed = context.parsed;
    for (ParseDiagnostic *warning :
         context.getDiagnostics({diag::warn_attribute_precede_definition})) {
      context.markHandled(*warning);
      if (warning->notes.empty())
        continue;
      SourceLocation definition = warning->notes.front().location;
      llvm::SmallString<32> buffer;
      StringRef name = Lexer::getSpelling(parsed.sources.getSpellingLoc(warning->location), buffer,
                                          parsed.sources, context.ast.getLangOpts());
      context
          .reportFinding(warning->location,
                         fmt::format("attribute '{}' comes after the definition, and is ignored",
                                     name.trim('_')))
          .markAtRiskOn(clangFamily)
          .addNote(definition, "the definition")
          .setFix(makeReorderFix(parsed, warning->location, definition))
          .setAdvice("put the declaration first, or the attribute on the definition");
    }
  }
};

const RegisterCheck<AttributeAfterDefinition> attributeAfterDefinitionEntry({
    .name = "attribute-after-definition",
    .summary = "A redeclaration adds an attribute that the earlier definition lacks.",
    .rationale =
        "The attribute has no effect, so a function is not inlined, exported or bounded as its "
        "declaration specifies. The usual cause is two headers included in the wrong order.",
    .toolchains = "hipcc and clang warn and ignore the attribute. nvcc emits no diagnostic.",
    .fix = "Moves the declaration, or its include, above the definition. The attribute then takes "
           "effect, so it is unsafe.",
    .badExample = R"(__device__ inline float ease(float t) { return t * t; }
__device__ inline __attribute__((always_inline)) float ease(float t);
)",
    .goodExample = R"(__device__ inline __attribute__((always_inline)) float ease(float t);
__device__ inline float ease(float t) { return t * t; }
)",
});

} // namespace
} // namespace gpulint
