#include "gpulint/OpenCL/Analysis/Precision.h"

#include "gpulint/OpenCL/Profile.h"

#include <clang/AST/TypeLoc.h>

namespace gpulint {
namespace {

using namespace clang;

bool isDouble(QualType type) {
  return getScalarType(type)->isDoubleType();
}

bool isExplicitlyDouble(const Stmt *node, const SourceManager &sources) {
  if (const std::optional<Call> call = getAsCall(node)) {
    if (call->name.contains("_double"))
      return true;
    // Built-in functions are ignored: their precision is that of their arguments.
    const FunctionDecl *callee = call->callee;
    return callee && !callee->isImplicit() &&
           (isDouble(callee->getReturnType()) ||
            llvm::any_of(callee->parameters(), [](const ParmVarDecl *parameter) {
              return isDouble(parameter->getType());
            }));
  }
  if (const auto *literal = dyn_cast<FloatingLiteral>(node))
    return literal->getLocation().isMacroID() &&
           Lexer::getImmediateMacroName(literal->getLocation(), sources, {}).starts_with("DBL_");
  if (const auto *reinterpreted = dyn_cast<AsTypeExpr>(node))
    return isDouble(reinterpreted->getType()) || isDouble(reinterpreted->getSrcExpr()->getType());
  return isa<DeclRefExpr, MemberExpr, ExplicitCastExpr, CompoundLiteralExpr>(node) &&
         isDouble(cast<Expr>(node)->getType());
}

} // namespace

const Expr *getOutermostExpr(const Body &body, const Expr *node) {
  while (const auto *parent = dyn_cast_or_null<Expr>(body.getParent(node))) {
    const auto *binary = dyn_cast<BinaryOperator>(parent);
    if ((binary && binary->isCommaOp()) ||
        (isa<InitListExpr>(parent) && !parent->getType()->isVectorType()))
      break;
    node = parent;
  }
  return node;
}

bool usesDoubles(const Body &body, const Expr *outermost) {
  const SourceManager &sources = body.owner.getASTContext().getSourceManager();
  if (llvm::any_of(findNodes<Stmt>(outermost),
                   [&](const Stmt *node) { return isExplicitlyDouble(node, sources); }))
    return true;
  if (isa_and_nonnull<ReturnStmt>(body.getParent(outermost)))
    return body.function && isDouble(body.function->getReturnType());
  if (isa_and_nonnull<InitListExpr>(body.getParent(outermost)) && !outermost->containsErrors())
    return isDouble(outermost->getType());
  while (const auto *list = dyn_cast_or_null<InitListExpr>(body.getParent(outermost)))
    outermost = list;
  const VarDecl *variable = body.getDestination(outermost);
  return variable && isDouble(variable->getType());
}

bool ConfigurableTypeFinder::isConfigurableType(const TypeSourceInfo *typeInfo,
                                                bool isAliased) const {
  if (!typeInfo)
    return false;
  TypeLoc innermostType = typeInfo->getTypeLoc();
  while (innermostType.getNextTypeLoc())
    innermostType = innermostType.getNextTypeLoc();
  if (!getScalarType(innermostType.getType())->isRealFloatingType() ||
      innermostType.getBeginLoc().isInvalid())
    return false;
  const SourceManager &sources = parsed_.sources;
  const SourceLocation spellingLocation = sources.getSpellingLoc(innermostType.getBeginLoc());
  if (sources.isWrittenInCommandLineFile(spellingLocation) ||
      sources.isWrittenInScratchSpace(spellingLocation))
    return true;
  if (!parsed_.isProjectCode(spellingLocation))
    return false;
  isAliased |= innermostType.getBeginLoc().isMacroID();
  const auto [file, offset] = parsed_.getPathAndOffset(spellingLocation);
  const auto [useFile, useOffset] = parsed_.getPathAndOffset(sources.getSpellingLoc(useLocation_));
  for (const PreprocessorScan::Condition *condition :
       parsed_.scan.getEnclosingConditions(file, offset))
    if (!condition->group.contains(useFile, useOffset) &&
        (isAliased || parsed_.getText(condition->group).contains("double")))
      return true;
  // The host code may select among several strings to prepend to the kernel.
  if (isAliased && sources.isWrittenInMainFile(spellingLocation) &&
      offset < parsed_.pass.openCLProfile->source->begin)
    return true;
  const auto alias = innermostType.getAs<TypedefTypeLoc>();
  return alias && isConfigurableType(alias.getDecl()->getTypeSourceInfo(), true);
}

bool ConfigurableTypeFinder::isConfigurableType(const ValueDecl *decl) const {
  const auto *declarator = dyn_cast_or_null<DeclaratorDecl>(decl);
  return declarator && isConfigurableType(declarator->getTypeSourceInfo());
}

bool ConfigurableTypeFinder::hasConfigurableOperand(const Expr *expr) const {
  return llvm::any_of(findNodes<Expr>(expr), [&](const Expr *node) {
    if (const auto *cast = dyn_cast<ExplicitCastExpr>(node))
      return isConfigurableType(cast->getTypeInfoAsWritten());
    if (const auto *literal = dyn_cast<CompoundLiteralExpr>(node))
      return isConfigurableType(literal->getTypeSourceInfo());
    const ValueDecl *decl = isa<DeclRefExpr, MemberExpr>(node) ? getReferencedDecl(node) : nullptr;
    const auto *function = dyn_cast_or_null<FunctionDecl>(decl);
    return isConfigurableType(decl) ||
           (function && llvm::any_of(function->parameters(), [&](const ValueDecl *parameter) {
              return isConfigurableType(parameter);
            }));
  });
}

bool ConfigurableTypeFinder::hasConfigurableDestination(const Expr *expr) const {
  while (const auto *list = dyn_cast_or_null<InitListExpr>(body_.getUser(expr))) {
    if (const RecordDecl *record = list->getType()->getAsRecordDecl())
      return llvm::any_of(record->fields(),
                          [&](const ValueDecl *field) { return isConfigurableType(field); });
    expr = list;
  }
  if (const auto *literal = dyn_cast_or_null<CompoundLiteralExpr>(body_.getUser(expr)))
    return isConfigurableType(literal->getTypeSourceInfo());
  if (isa_and_nonnull<ReturnStmt>(body_.getUser(expr)))
    return isConfigurableType(body_.function);
  return isConfigurableType(body_.getDestination(expr));
}

} // namespace gpulint
