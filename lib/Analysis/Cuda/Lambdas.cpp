#include "gpulint/Analysis/Cuda/Lambdas.h"

#include "gpulint/Analysis/Cuda/Qualifiers.h"

#include <clang/AST/ASTLambda.h>

using namespace clang;

namespace gpulint {

const FunctionDecl *getEnclosingFunction(const Decl &decl) {
  return cast_or_null<FunctionDecl>(decl.getParentFunctionOrMethod());
}

bool isInDeviceOnlyCode(const Decl &decl) {
  for (const FunctionDecl *enclosing = getEnclosingFunction(decl); enclosing;
       enclosing = getEnclosingFunction(*enclosing))
    if (ExecutionSpace space = getDeclaredExecutionSpace(*enclosing);
        space == ExecutionSpace::Device || space == ExecutionSpace::Kernel)
      return true;
  return false;
}

bool isExtendedClosure(const CXXRecordDecl &record) {
  return record.isLambda() &&
         getDeclaredExecutionSpace(*record.getLambdaCallOperator()) != ExecutionSpace::Host &&
         getEnclosingFunction(record) && !isInDeviceOnlyCode(record);
}

std::vector<HostLambda> findHostLambdas(const AnalysisManager &analyses) {
  std::vector<HostLambda> lambdas;
  for (const StmtOccurrence<LambdaExpr> &occurrence :
       analyses.callGraph.getOccurrences<LambdaExpr>())
    if (occurrence.function->isProjectCode && !occurrence.function->isDeviceOnlyContext() &&
        !isInDeviceOnlyCode(*occurrence.node->getLambdaClass()))
      lambdas.push_back({occurrence.node, occurrence.function,
                         getDeclaredExecutionSpace(*occurrence.node->getCallOperator())});
  return lambdas;
}

llvm::DenseSet<const CXXRecordDecl *> findKernelReachableClosures(const AnalysisManager &analyses) {
  llvm::DenseSet<const CXXRecordDecl *> closures;
  for (const CallGraphNode *function : analyses.callGraph.getFunctions())
    if (function->isReachableFromKernel && isLambdaCallOperator(function->decl))
      closures.insert(cast<CXXMethodDecl>(function->decl)->getParent());
  return closures;
}

bool isDirectCallArgument(const AnalysisManager &analyses, const HostLambda &lambda) {
  const Stmt *node = analyses.callGraph.getParent(*lambda.enclosingFunction, *lambda.expr);
  while (isa_and_nonnull<ImplicitCastExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr,
                         CXXConstructExpr, ParenExpr>(node))
    node = analyses.callGraph.getParent(*lambda.enclosingFunction, *node);
  return isa_and_nonnull<CallExpr>(node);
}

const TagDecl *findTag(QualType type, TagFilter predicate) {
  if (type.isNull())
    return nullptr;
  if (QualType pointee = type->getPointeeType(); !pointee.isNull())
    return findTag(pointee, predicate);
  if (type->isArrayType())
    return findTag(QualType(type->getBaseElementTypeUnsafe(), 0), predicate);
  if (const auto *function = type->getAs<FunctionProtoType>()) {
    for (QualType parameter : function->param_types())
      if (const TagDecl *match = findTag(parameter, predicate))
        return match;
    return findTag(function->getReturnType(), predicate);
  }
  const TagDecl *tag = type->getAsTagDecl();
  if (!tag || predicate(*tag))
    return tag;
  const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(tag);
  return specialization ? findTag(specialization->getTemplateArgs().asArray(), predicate) : nullptr;
}

const TagDecl *findTag(llvm::ArrayRef<TemplateArgument> arguments, TagFilter predicate) {
  for (const TemplateArgument &argument : arguments) {
    const TagDecl *match = nullptr;
    if (argument.getKind() == TemplateArgument::Type)
      match = findTag(argument.getAsType(), predicate);
    else if (argument.getKind() == TemplateArgument::Pack)
      match = findTag(argument.pack_elements(), predicate);
    if (match)
      return match;
  }
  return nullptr;
}

bool isUnnameable(const TagDecl &tag) {
  const auto *record = dyn_cast<CXXRecordDecl>(&tag);
  if (isInDeviceOnlyCode(tag) || (record && isExtendedClosure(*record)))
    return false;
  return getEnclosingFunction(tag) || (record && record->isLambda()) ||
         tag.getAccess() == AS_private || tag.getAccess() == AS_protected;
}

} // namespace gpulint
