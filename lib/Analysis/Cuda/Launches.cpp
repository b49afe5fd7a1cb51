#include "gpulint/Analysis/Cuda/Launches.h"

#include "gpulint/Analysis/ASTUtils.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"

using namespace clang;

namespace gpulint {
namespace {

constexpr unsigned maxTraceDepth = 4;

/// Returns the storage of `variable`, which is not a reference, as `function` names it. In host
/// code, a `__device__` or `__constant__` variable names a placeholder in host memory.
Storage getVariableStorage(const CallGraphNode &function, const VarDecl &variable) {
  llvm::StringRef memorySpace = getMemorySpace(variable);
  if (memorySpace.empty())
    return variable.isStaticLocal() && function.isDeviceOnlyContext() ? Storage::Pointee
                                                                      : Storage::Host;
  return isManaged(variable) || (function.isDeviceOnlyContext() && memorySpace != "__shared__")
             ? Storage::Pointee
             : Storage::Unknown;
}

Storage traceStorage(const AnalysisManager &analyses, const CallGraphNode &function,
                     const Expr &object, unsigned depth, Storage fallback);

/// Returns the combined storage of argument `index` over all calls of `callee`; that of the
/// implicit object argument if `index` is nullopt.
Storage traceCallers(const AnalysisManager &analyses, const FunctionDecl &callee,
                     std::optional<unsigned> index, unsigned depth, Storage fallback) {
  if (depth == maxTraceDepth)
    return fallback;
  Storage storage = mayHaveUnseenCallers(analyses, callee) ? fallback : Storage::Unknown;
  for (const CallGraphNode *caller : analyses.callGraph.getFunctions()) {
    if (!caller->isProjectCode || caller->isPattern ||
        (caller->isDeviceOnlyContext() && getExecutionSpace(callee) == ExecutionSpace::Host))
      continue;
    for (const CallEdge &edge : caller->edges) {
      if (!declaresSameEntity(edge.callee->decl, &callee))
        continue;
      const auto *call = dyn_cast_or_null<CallExpr>(edge.expr);
      const auto *memberCall = dyn_cast_or_null<CXXMemberCallExpr>(call);
      if (!call || isa<CXXOperatorCallExpr>(call)) {
        storage = std::max(storage, fallback);
        continue;
      }
      const Expr *object = nullptr;
      if (index && *index < call->getNumArgs())
        object = call->getArg(*index);
      else if (!index && memberCall)
        object = memberCall->getImplicitObjectArgument();
      if (!object)
        continue;
      bool isThroughPointer = !index && object->getType()->isPointerType() &&
                              !isa<CXXThisExpr>(object->IgnoreParenImpCasts());
      storage = std::max(storage, isThroughPointer ? Storage::Pointee
                                                   : traceStorage(analyses, *caller, *object,
                                                                  depth + 1, fallback));
    }
  }
  return storage == Storage::Unknown ? fallback : storage;
}

/// Whether `pointer` is a local variable of a host function that always holds the result of the
/// standard `new`, `malloc` or `calloc`.
bool pointsToHostHeap(const AnalysisManager &analyses, const CallGraphNode &function,
                      const Expr &pointer) {
  const VarDecl *variable = getReferencedVariable(&pointer);
  if (function.space != ExecutionSpace::Host || !variable || !variable->isLocalVarDecl() ||
      !variable->getType()->isPointerType() || !variable->getInit())
    return false;
  const Expr *value = variable->getInit()->IgnoreParenCasts();
  const auto *allocation = dyn_cast<CXXNewExpr>(value);
  const FunctionDecl *allocator = allocation ? allocation->getOperatorNew() : nullptr;
  if (allocator ? !allocator->isReplaceableGlobalAllocationFunction() ||
                      analyses.parsed.isProjectCode(allocator->getLocation())
                : !llvm::is_contained({"malloc", "calloc"}, getCalleeName(*value)))
    return false;
  bool isUnchanged = true;
  forEachNode(function.decl->getBody(), [&](const Stmt &node) {
    // cudaHostRegister and its HIP counterpart make heap memory accessible to the device.
    isUnchanged &= !getCalleeName(node).ends_with("HostRegister");
    if (const auto *reference = dyn_cast<DeclRefExpr>(&node);
        reference && reference->getDecl() == variable) {
      const auto *load =
          dyn_cast_or_null<ImplicitCastExpr>(analyses.callGraph.getParent(function, node));
      isUnchanged &= load && load->getCastKind() == CK_LValueToRValue;
    }
  });
  return isUnchanged;
}

Storage traceStorage(const AnalysisManager &analyses, const CallGraphNode &function,
                     const Expr &object, unsigned depth, Storage fallback) {
  if (isa<MaterializeTemporaryExpr>(object.IgnoreParens()))
    return Storage::Host;
  const Expr *expr = object.IgnoreParenCasts();
  if (isa<CXXThisExpr>(expr))
    return traceCallers(analyses, *function.decl, std::nullopt, depth, fallback);
  if (expr->isTypeDependent())
    return fallback;
  if (expr->isPRValue())
    return Storage::Host;

  auto tracePointee = [&](const Expr &pointer) {
    const Expr *base = pointer.IgnoreParenImpCasts();
    if (isa<CXXThisExpr>(base) || base->getType()->isArrayType())
      return traceStorage(analyses, function, *base, depth, fallback);
    // Another unit may replace the allocation function, so the heap is no proof of host memory.
    return fallback != Storage::Pointee && pointsToHostHeap(analyses, function, *base)
               ? Storage::Host
               : Storage::Pointee;
  };
  if (const auto *member = dyn_cast<MemberExpr>(expr))
    return member->isArrow()
               ? tracePointee(*member->getBase())
               : traceStorage(analyses, function, *member->getBase(), depth, fallback);
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(expr))
    return tracePointee(*element->getBase());
  if (const auto *unary = dyn_cast<UnaryOperator>(expr); unary && unary->getOpcode() == UO_Deref)
    return tracePointee(*unary->getSubExpr());
  if (const auto *conditional = dyn_cast<ConditionalOperator>(expr))
    return std::max(
        traceStorage(analyses, function, *conditional->getTrueExpr(), depth, fallback),
        traceStorage(analyses, function, *conditional->getFalseExpr(), depth, fallback));
  if (const auto *call = dyn_cast<CallExpr>(expr)) {
    llvm::StringRef name = getIdentifierName(call->getDirectCallee());
    bool isCast = (name == "move" || name == "forward") && call->getNumArgs() == 1;
    // Any other returned reference, such as a smart pointer's, may refer to any memory.
    return isCast ? traceStorage(analyses, function, *call->getArg(0), depth, fallback)
                  : Storage::Pointee;
  }

  const auto *name = dyn_cast<DeclRefExpr>(expr);
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable)
    return fallback;
  if (!variable->getType()->isReferenceType())
    return getVariableStorage(function, *variable);
  if (const auto *parameter = dyn_cast<ParmVarDecl>(variable)) {
    const auto *enclosingFunction = dyn_cast<FunctionDecl>(parameter->getDeclContext());
    return enclosingFunction ? traceCallers(analyses, *enclosingFunction,
                                            parameter->getFunctionScopeIndex(), depth, fallback)
                             : fallback;
  }
  return variable->getInit() && depth < maxTraceDepth
             ? traceStorage(analyses, function, *variable->getInit(), depth + 1, fallback)
             : fallback;
}

} // namespace

bool Kernel::isOnlyLaunchedByDevice() const {
  return !launches.empty() && llvm::all_of(launches, [](const Launch &launch) {
    return launch.function->isDeviceOnlyContext();
  });
}

std::vector<Kernel> collectKernels(const AnalysisManager &analyses) {
  llvm::DenseMap<const FunctionDecl *, std::vector<Launch>> launches;
  for (const Launch &launch : analyses.callGraph.getOccurrences<CUDAKernelCallExpr>())
    if (const FunctionDecl *callee = launch.node->getDirectCallee())
      launches[callee->getCanonicalDecl()].push_back(launch);
  std::vector<Kernel> kernels;
  for (const CallGraphNode *function : analyses.callGraph.getFunctions())
    if (function->space == ExecutionSpace::Kernel && !function->decl->isInvalidDecl())
      kernels.push_back({function, launches.lookup(function->decl->getCanonicalDecl())});
  return kernels;
}

Storage getStorage(const AnalysisManager &analyses, const CallGraphNode &function,
                   const Expr &object, Storage fallback) {
  return traceStorage(analyses, function, object, 0, fallback);
}

Storage getThisStorage(const AnalysisManager &analyses, const FunctionDecl &method,
                       Storage fallback) {
  return traceCallers(analyses, method, std::nullopt, 0, fallback);
}

bool isDeclaredInHeader(const AnalysisManager &analyses, const FunctionDecl &function) {
  return analyses.unit.isHeader ||
         llvm::any_of(getTemplatePattern(function).redecls(), [&](const FunctionDecl *declaration) {
           return analyses.parsed.getPath(declaration->getLocation()) != analyses.unit.file;
         });
}

bool mayHaveUnseenCallers(const AnalysisManager &analyses, const FunctionDecl &function) {
  const FunctionDecl &pattern = *getTemplatePattern(function).getMostRecentDecl();
  const auto *method = dyn_cast<CXXMethodDecl>(&pattern);
  if (method && method->isVirtual())
    return true;
  return !pattern.isTemplated() &&
         (pattern.isExternC() || (!pattern.isInlined() && pattern.isExternallyVisible() &&
                                  isDeclaredInHeader(analyses, pattern)));
}

} // namespace gpulint
