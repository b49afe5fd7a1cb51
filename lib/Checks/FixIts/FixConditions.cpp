#include "FixIts/FixConditions.h"

#include "gpulint/Frontend/InactiveCode.h"

using namespace clang;

namespace gpulint {

bool dependOnTypesAt(FixBuilder &fix, const CheckContext &context, SourceRange range) {
  bool hasMatch = false;
  for (const StmtOccurrence<Expr> &occurrence : context.callGraph.getOccurrences<Expr>())
    if (occurrence.node->getSourceRange() == range) {
      fix.dependOnType(*occurrence.node, occurrence.function ? occurrence.function->decl : nullptr);
      hasMatch = true;
    }
  return hasMatch;
}

bool isInMacroBody(const CheckContext &context, SourceLocation location) {
  const SourceManager &sources = context.parsed.sources;
  while (sources.isMacroArgExpansion(location))
    location = sources.getImmediateSpellingLoc(location);
  return location.isMacroID();
}

bool isConfigurableDeclaration(const CheckContext &context, const Decl &decl,
                               SourceLocation useLocation) {
  if (!context.parsed.isProjectCode(decl.getLocation()))
    return false;
  auto isConfigurableToken = [&](SourceLocation location) {
    return location.isValid() &&
           context.parsed.getInactiveCode().isConfigurable(location, useLocation);
  };
  auto isConfigurableChild = [&](const Decl *child) {
    return isConfigurableDeclaration(context, *child, useLocation);
  };
  if (isConfigurableToken(decl.getLocation()))
    return true;
  if (const auto *declarator = dyn_cast<DeclaratorDecl>(&decl);
      declarator && isConfigurableToken(declarator->getTypeSpecStartLoc()))
    return true;
  if (const auto *function = dyn_cast<FunctionDecl>(&decl))
    return llvm::any_of(function->parameters(), isConfigurableChild);
  const auto *record = dyn_cast<CXXRecordDecl>(&decl);
  return record && record->hasDefinition() &&
         (llvm::any_of(record->fields(), isConfigurableChild) ||
          llvm::any_of(record->bases(), [&](const CXXBaseSpecifier &base) {
            return isConfigurableToken(base.getBaseTypeLoc());
          }));
}

} // namespace gpulint
