#include "FixIts/QualifierEdits.h"

#include "FixIts/Effects.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/SetVector.h>
#include <set>

using namespace clang;

namespace gpulint {
namespace {

bool isQualifierKeyword(llvm::StringRef name) {
  return name == "__host__" || name == "__device__" || name == "__global__";
}

/// Whether `identifier` is a qualifier, or a macro that expands only to qualifiers.
bool expandsOnlyToQualifiers(Preprocessor &preprocessor, const IdentifierInfo *identifier,
                             unsigned depth = 0) {
  constexpr unsigned maxMacroDepth = 8;
  if (!identifier || depth == maxMacroDepth)
    return false;
  if (isQualifierKeyword(identifier->getName()))
    return true;
  const MacroInfo *macro = preprocessor.getMacroInfo(identifier);
  return macro && macro->isObjectLike() && llvm::all_of(macro->tokens(), [&](const Token &token) {
           return expandsOnlyToQualifiers(preprocessor, token.getIdentifierInfo(), depth + 1);
         });
}

/// Returns the locations of the tokens that spell the qualifiers written on `function`, in source
/// order; nullopt if one of them is a macro that also expands to other tokens.
std::optional<std::set<SourceLocation>> findQualifierTokens(const CheckContext &context,
                                                            const FunctionDecl &function) {
  Preprocessor &preprocessor = context.parsed.sema.getPreprocessor();
  std::set<SourceLocation> tokenLocations;
  for (const Attr *attribute : function.attrs()) {
    if (!isa<CUDAHostAttr, CUDADeviceAttr, CUDAGlobalAttr>(attribute) || attribute->isImplicit() ||
        attribute->isInherited())
      continue;
    SourceLocation tokenLocation = context.parsed.sources.getExpansionLoc(attribute->getLocation());
    llvm::StringRef text = context.parsed.getText(SourceRange(tokenLocation));
    if (text.empty() ||
        !expandsOnlyToQualifiers(preprocessor, preprocessor.getIdentifierInfo(text)))
      return std::nullopt;
    tokenLocations.insert(tokenLocation);
  }
  return tokenLocations;
}

/// Whether the body of `function` uses no device-only construct. Callees are not checked.
bool isBodyPortable(const CheckContext &context, const FunctionDecl &function) {
  bool isPortable = function.hasBody();
  forEachNode(function.getBody(), [&](const Stmt &node) {
    const auto *expr = dyn_cast<Expr>(&node);
    const VarDecl *variable = expr ? getStaticVariable(*expr) : nullptr;
    // A static local would have separate host and device instances.
    if (isa<AsmStmt, RecoveryExpr>(node) ||
        (variable && (!getMemorySpace(*variable).empty() || isBuiltinVariable(context, *variable) ||
                      (variable->isStaticLocal() && !variable->getType().isConstQualified()))))
      isPortable = false;
  });
  return isPortable;
}

bool hasDependentCall(const FunctionDecl &function) {
  bool hasMatch = false;
  forEachNode(function.getBody(), [&](const Stmt &node) {
    const auto *call = dyn_cast<CallExpr>(&node);
    hasMatch |= call && call->isTypeDependent();
  });
  return hasMatch;
}

} // namespace

bool removeQualifiers(const CheckContext &context, const FunctionDecl &function,
                      FixBuilder &edits) {
  auto tokenLocations = findQualifierTokens(context, function);
  if (!tokenLocations)
    return false;
  for (SourceLocation tokenLocation : *tokenLocations)
    edits.removeTokens(tokenLocation);
  return true;
}

bool copyQualifiers(const CheckContext &context, const FunctionDecl &source,
                    const FunctionDecl &function, FixBuilder &edits) {
  auto existingTokens = findQualifierTokens(context, function);
  if (!existingTokens)
    return false;
  std::vector<llvm::StringRef> spellings;
  auto sourceTokens = findQualifierTokens(context, source);
  // Another configuration may define a macro differently, so expanding or replacing one is unsafe.
  edits.markUnsafe(!sourceTokens ||
                   llvm::any_of(*existingTokens, [&](SourceLocation tokenLocation) {
                     return !isQualifierKeyword(context.parsed.getText(SourceRange(tokenLocation)));
                   }));
  std::vector<const PreprocessorScan::Condition *> targetConditions =
      getEnclosingConditions(context, function.getLocation());
  for (SourceLocation tokenLocation : sourceTokens.value_or(std::set<SourceLocation>())) {
    spellings.push_back(context.parsed.getText(SourceRange(tokenLocation)));
    // The condition may hide the keyword from a plain C++ compiler.
    if (isQualifierKeyword(spellings.back()))
      for (const PreprocessorScan::Condition *condition :
           getEnclosingConditions(context, tokenLocation))
        edits.markUnsafe(!llvm::is_contained(targetConditions, condition));
  }
  if (spellings.empty())
    spellings.push_back(getQualifierSpelling(getDeclaredExecutionSpace(source)));
  std::string text = llvm::join(spellings, " ");
  if (existingTokens->empty()) {
    // If the specifiers begin with a macro, insert the qualifiers before its expansion.
    SourceLocation start = function.getInnerLocStart();
    if (start.isMacroID() && !Lexer::isAtStartOfMacroExpansion(start, context.parsed.sources,
                                                               context.ast.getLangOpts(), &start))
      return false;
    if (function.getLocation().isMacroID())
      return false;
    edits.insertBefore(start, text + " ");
    return true;
  }
  edits.replaceText(*existingTokens->begin(), text);
  for (SourceLocation tokenLocation : llvm::drop_begin(*existingTokens))
    edits.removeTokens(tokenLocation);
  return true;
}

std::optional<Fix> makeAddHostQualifierFix(CheckContext &context, const FunctionDecl &function) {
  FixBuilder edits(context.parsed);
  bool isSafe = true;
  std::set<SourceLocation> editedLocations;
  llvm::SetVector<const CallGraphNode *> worklist;
  worklist.insert(&context.callGraph.analyzeBody(function));
  for (std::size_t index = 0; index < worklist.size(); ++index) {
    const CallGraphNode &current = *worklist[index];
    const FunctionDecl &pattern = getTemplatePattern(*current.decl);
    if (!current.isProjectCode || !isBodyPortable(context, *current.decl))
      return std::nullopt;
    isSafe &= !hasDependentCall(pattern);
    // An inactive branch may contain device-only code or a host version of the function.
    edits.dependOnBody(*current.decl);
    dependOnDeclaration(context, pattern, edits);
    // Every file that includes a non-inline definition would define the host symbol.
    if (const FunctionDecl *definition = pattern.getDefinition())
      isSafe &= definition->isInlined() || definition->isTemplated() ||
                !definition->isExternallyVisible() ||
                (!context.unit.isHeader &&
                 context.parsed.getPath(definition->getLocation()) == context.unit.file);
    for (const FunctionDecl *declaration : pattern.redecls()) {
      if (getDeclaredExecutionSpace(*declaration) != ExecutionSpace::Device)
        continue;
      auto tokenLocations = findQualifierTokens(context, *declaration);
      if (!tokenLocations || tokenLocations->size() != 1)
        return std::nullopt;
      // A macro may hide the qualifier from a plain C++ compiler that also compiles this file.
      isSafe &= context.parsed.getText(SourceRange(*tokenLocations->begin())) == "__device__";
      if (editedLocations.insert(*tokenLocations->begin()).second)
        edits.insertBefore(*tokenLocations->begin(), "__host__ ");
    }
    for (const CallEdge &edge : current.edges)
      if (edge.callee->isDeviceOnlyContext() && !hasHostOverload(context, *edge.callee->decl))
        worklist.insert(&context.callGraph.analyzeBody(*edge.callee->decl));
  }
  std::string description =
      fmt::format("add __host__ to '{}'", getDisplayName(getTemplatePattern(function)));
  std::optional<Fix> fix =
      isSafe ? edits.buildSafeFix(description) : edits.buildUnsafeFix(description);
  if (fix)
    fix->isAdditive = true;
  return fix;
}

} // namespace gpulint
