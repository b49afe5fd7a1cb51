#include "gpulint/Analysis/Cuda/DeviceCode.h"

using namespace clang;

namespace gpulint {

ToolchainSet getDiagnosingToolchains(const CallGraphNode &function, EvaluationContext evaluation) {
  ToolchainSet compilers;
  if (evaluation == EvaluationContext::Unevaluated)
    return compilers;
  if (runsOnDevice(function))
    compilers |= clangFamily;
  bool isAnnotated = function.isDeviceOnlyContext() || function.space == ExecutionSpace::HostDevice;
  if (isAnnotated && !function.isPattern)
    compilers |= onlyNvcc;
  return compilers;
}

bool isInDeadBranch(const AnalysisManager &analyses, const CallGraphNode &function,
                    const Stmt &node) {
  const Stmt *child = &node;
  while (const Stmt *parent = analyses.callGraph.getParent(function, *child)) {
    const Expr *condition = nullptr;
    const Stmt *trueBranch = nullptr;
    if (const auto *branch = dyn_cast<IfStmt>(parent)) {
      condition = branch->getCond();
      trueBranch = branch->getThen();
    } else if (const auto *conditional = dyn_cast<ConditionalOperator>(parent)) {
      condition = conditional->getCond();
      trueBranch = conditional->getTrueExpr();
    }
    if (condition && condition != child)
      if (auto value = evaluateInteger(condition, analyses.ast))
        if ((*value != 0) != (child == trueBranch))
          return true;
    child = parent;
  }
  return false;
}

bool isInEvaluatedRecoveryExpr(const AnalysisManager &analyses, SourceLocation location) {
  return llvm::any_of(analyses.callGraph.getOccurrences<RecoveryExpr>(),
                      [&](const StmtOccurrence<RecoveryExpr> &occurrence) {
                        return occurrence.evaluation == EvaluationContext::Runtime &&
                               containsLocation(analyses, occurrence.node->getSourceRange(),
                                                location);
                      });
}

bool isVirtualDispatch(const CallEdge &edge) {
  const auto *method = dyn_cast<CXXMethodDecl>(edge.callee->decl);
  const auto *call = dyn_cast_or_null<CallExpr>(edge.expr);
  if (!method || !method->isVirtual() || !call)
    return false;
  const Expr *object = call->getNumArgs() > 0 ? call->getArg(0) : nullptr;
  if (const auto *member = dyn_cast<MemberExpr>(call->getCallee()->IgnoreParens()))
    object = member->hasQualifier() ? nullptr : member->getBase();
  return object && !method->getDevirtualizedMethod(object, /*IsAppleKext=*/false);
}

std::string getTypeDisplayName(const AnalysisManager &analyses, QualType type) {
  type = type.getUnqualifiedType();
  if (const CXXRecordDecl *record = type->getAsCXXRecordDecl())
    return record->isLambda() ? "lambda" : getDisplayName(*record);
  return getTypeSpelling(type, analyses.ast);
}

bool containsLocation(const AnalysisManager &analyses, SourceRange range, SourceLocation location) {
  if (range.isInvalid() || location.isInvalid())
    return false;
  const SourceManager &sources = analyses.parsed.sources;
  CharSourceRange expanded = sources.getExpansionRange(range);
  auto [file, begin] = sources.getDecomposedLoc(expanded.getBegin());
  auto [locationFile, offset] = sources.getDecomposedExpansionLoc(location);
  return file == locationFile && begin <= offset &&
         offset <= sources.getFileOffset(expanded.getEnd());
}

namespace {

QualType findSubobjectType(QualType type, llvm::function_ref<bool(QualType)> predicate,
                           llvm::SmallPtrSetImpl<const Decl *> &visited) {
  type = QualType(type->getBaseElementTypeUnsafe(), 0);
  if (type->isDependentType())
    return {};
  if (predicate(type))
    return type;
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !(record = record->getDefinition()) || !visited.insert(record).second)
    return {};
  for (const CXXBaseSpecifier &base : record->bases())
    if (QualType match = findSubobjectType(base.getType(), predicate, visited); !match.isNull())
      return match;
  // A union member may exist only to force an alignment.
  if (!record->isUnion())
    for (const FieldDecl *field : record->fields())
      if (QualType match = findSubobjectType(field->getType(), predicate, visited); !match.isNull())
        return match;
  return {};
}

} // namespace

QualType findSubobjectType(QualType type, llvm::function_ref<bool(QualType)> predicate) {
  llvm::SmallPtrSet<const Decl *, 16> visited;
  return findSubobjectType(type, predicate, visited);
}

bool isManaged(const VarDecl &variable) {
  // Clang has the attribute only for HIP; in CUDA passes `__managed__` expands to an AnnotateAttr.
  return variable.hasAttr<HIPManagedAttr>() ||
         llvm::any_of(variable.specific_attrs<AnnotateAttr>(), [](const AnnotateAttr *attribute) {
           return attribute->getAnnotation() == "managed";
         });
}

llvm::StringRef getMemorySpace(const VarDecl &variable) {
  if (!variable.hasAttrs())
    return {};
  if (hasExplicitAttr<CUDASharedAttr>(variable))
    return "__shared__";
  if (hasExplicitAttr<CUDAConstantAttr>(variable))
    return "__constant__";
  if (isManaged(variable))
    return "__managed__";
  return hasExplicitAttr<CUDADeviceAttr>(variable) ? "__device__" : "";
}

bool isEmittedVariable(const VarDecl &variable) {
  return !variable.isTemplated() && !variable.isInvalidDecl() &&
         variable.isThisDeclarationADefinition() == VarDecl::Definition &&
         (variable.isUsed() ||
          !isDiscardableGVALinkage(variable.getASTContext().GetGVALinkageForVariable(&variable)));
}

const VarDecl *getStaticVariable(const Expr &expr) {
  const VarDecl *variable = nullptr;
  if (const auto *reference = dyn_cast<DeclRefExpr>(&expr))
    variable = dyn_cast<VarDecl>(reference->getDecl());
  else if (const auto *member = dyn_cast<MemberExpr>(&expr))
    variable = dyn_cast<VarDecl>(member->getMemberDecl());
  return variable && variable->hasGlobalStorage() ? variable : nullptr;
}

std::vector<StmtOccurrence<Expr>> findStaticVariableUses(const AnalysisManager &analyses) {
  std::vector<StmtOccurrence<Expr>> uses;
  auto collectUses = [&](const auto &occurrences) {
    for (const auto &occurrence : occurrences)
      if (occurrence.function->isProjectCode && getStaticVariable(*occurrence.node))
        uses.push_back({occurrence.function, occurrence.node, occurrence.evaluation});
  };
  collectUses(analyses.callGraph.getOccurrences<DeclRefExpr>());
  collectUses(analyses.callGraph.getOccurrences<MemberExpr>());
  return uses;
}

bool isSpelledOutsideCaller(const AnalysisManager &analyses, const CallEdge &edge) {
  return edge.expr && edge.expr->getExprLoc().isValid() &&
         !containsLocation(analyses, getTemplatePattern(*edge.caller->decl).getSourceRange(),
                           edge.expr->getExprLoc());
}

} // namespace gpulint
