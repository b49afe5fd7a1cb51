#include "DroppedLaunches.h"

#include "gpulint/Support/RawLexer.h"

#include <llvm/ADT/SetVector.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// Returns the identifiers in the source text of the body, including those missing from the AST.
std::vector<StringRef> collectBodyIdentifiers(const ParsedAST &parsed,
                                              const clang::FunctionDecl &function) {
  std::vector<StringRef> names;
  const clang::Stmt *body = function.getBody();
  if (!body || !parsed.isProjectCode(body->getBeginLoc()))
    return names;
  auto [file, begin] = parsed.getPathAndOffset(body->getBeginLoc());
  auto [endFile, end] = parsed.getPathAndOffset(body->getEndLoc());
  for (const PreprocessorScan::CodeRange &code : parsed.scan.codeRanges)
    if (code.range.begin < end && begin < code.range.end && code.range.file == file &&
        file == endFile)
      for (const RawToken &token :
           lexRawTokensInRange(parsed.files.getText(file).value_or(""),
                               std::max(begin, code.range.begin), std::min(end, code.range.end)))
        if (token.isIdentifier())
          names.push_back(token.text);
  return names;
}

StringRef getFunctionName(const clang::FunctionDecl &function) {
  const clang::NamedDecl *namedDecl = &function;
  if (const auto *constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(&function))
    namedDecl = constructor->getParent();
  return namedDecl->getIdentifier() ? namedDecl->getName() : "";
}

/// Returns the names of the kernel templates and of the templates that transitively reference one.
llvm::SetVector<StringRef> findLauncherNames(const ParsedAST &parsed, const CallGraph &callGraph) {
  llvm::SetVector<StringRef> launcherNames;
  llvm::StringMap<std::vector<StringRef>> referrersByName;
  for (const CallGraphNode *function : callGraph.getFunctions()) {
    if (!function->isPattern)
      continue;
    if (function->space == ExecutionSpace::Kernel)
      launcherNames.insert(getFunctionName(*function->decl));
    else if (!function->isDeviceOnlyContext())
      for (StringRef name : collectBodyIdentifiers(parsed, *function->decl))
        referrersByName[name].push_back(getFunctionName(*function->decl));
  }
  for (std::size_t index = 0; index < launcherNames.size(); ++index)
    launcherNames.insert_range(referrersByName.lookup(launcherNames[index]));
  return launcherNames;
}

} // namespace

bool hasDroppedLaunch(const ParsedAST &parsed, const CallGraph &callGraph,
                      const llvm::DenseSet<const clang::FunctionDecl *> &invalidFunctions) {
  llvm::SetVector<StringRef> launcherNames = findLauncherNames(parsed, callGraph);
  if (launcherNames.empty())
    return false;
  // A call to a function with an invalid declaration triggers no diagnostic of its own.
  llvm::DenseSet<const clang::FunctionDecl *> functionsWithErrors = invalidFunctions;
  for (auto occurrence : callGraph.getOccurrences<clang::RecoveryExpr>())
    functionsWithErrors.insert(&getTemplatePattern(*occurrence.function->decl));

  llvm::DenseMap<const clang::FunctionDecl *, llvm::StringMap<std::set<unsigned>>> edgeOffsets;
  for (const CallGraphNode *function : callGraph.getFunctions())
    for (const CallEdge &edge : function->edges)
      if (!function->isPattern && edge.callee->decl->isTemplateInstantiation() &&
          edge.callee->decl->isDefined() && !edge.callee->decl->isInvalidDecl())
        edgeOffsets[&getTemplatePattern(*function->decl)][getFunctionName(*edge.callee->decl)]
            .insert(parsed.getPathAndOffset(edge.range.getBegin()).second);

  return llvm::any_of(functionsWithErrors, [&](const clang::FunctionDecl *function) {
    llvm::StringMap<std::size_t> tokenCounts;
    return llvm::any_of(collectBodyIdentifiers(parsed, *function), [&](StringRef name) {
      return launcherNames.contains(name) &&
             ++tokenCounts[name] > edgeOffsets[function][name].size();
    });
  });
}

} // namespace gpulint
