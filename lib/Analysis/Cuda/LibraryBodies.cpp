#include "Cuda/LibraryBodies.h"

#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Liveness.h"
#include "gpulint/Toolchain/LibraryCalls.h"

namespace gpulint {
namespace {

/// The edges into each library function that a kernel reaches.
struct LibraryCallers {
  explicit LibraryCallers(const AnalysisManager &analyses) {
    for (const CallGraphNode *function : analyses.callGraph.getFunctions())
      if (function->isReachableFromKernel)
        for (const CallEdge &edge : function->edges)
          if (!edge.deviceCallee->isProjectCode)
            edgesByCallee[edge.deviceCallee].push_back(&edge);
  }

  llvm::DenseMap<const CallGraphNode *, std::vector<const CallEdge *>> edgesByCallee;
};

/// The standard library's `__throw_*` functions do not return, but not all are declared so.
bool reportsFailure(const clang::FunctionDecl &function) {
  return function.isNoReturn() || getIdentifierName(&function).starts_with("__throw_");
}

} // namespace

bool isStandardFunction(const AnalysisManager &analyses, const CallGraphNode &function) {
  if (function.isProjectCode || !isStandardLibrary(*function.decl))
    return false;
  llvm::StringRef path = analyses.parsed.getPath(function.decl->getLocation());
  return isPlatformHeader(path) || path.contains("/cuda_wrappers/");
}

bool isFoldedBuiltinCall(const clang::Expr &call, const clang::ASTContext &ast) {
  const bool testsConstancy = getCalleeName(call) == "__builtin_constant_p";
  return (testsConstancy ? *llvm::cast<clang::CallExpr>(call).getArg(0) : call).isEvaluatable(ast);
}

bool isOnNormalPath(const AnalysisManager &analyses, const CallEdge &edge) {
  return edge.caller->isReachableFromKernel && !reportsFailure(*edge.callee->decl) &&
         isInLiveChain(analyses, edge);
}

std::optional<Verdict> getLibraryBodyVerdict(const AnalysisManager &analyses, const CallEdge &edge,
                                             Toolchain toolchain) {
  const clang::FunctionDecl &callee = *edge.callee->decl;
  const llvm::StringRef name = getIdentifierName(&callee);
  const bool isAssertion = name == "__glibcxx_assert_fail";
  if ((!isAssertion && !name.starts_with("__builtin_")) || !edge.expr || !edge.caller->isEmitted ||
      !isStandardFunction(analyses, *edge.caller))
    return std::nullopt;
  // Clang's wrapper headers have a device version of the handler, but not those of ROCm 6 and
  // earlier.
  if (isAssertion)
    return toolchain == Toolchain::Hipcc && analyses.pass.sdk.major < 7
               ? std::optional(Verdict::Rejects)
               : std::nullopt;
  const bool isNvcc = toolchain == Toolchain::Nvcc;
  if ((isNvcc && !analyses.unit.relaxedConstexpr) ||
      isFoldedBuiltinCall(*edge.expr, analyses.ast) ||
      isAllowedOnDevice(toolchain, {.name = name, .hasRelaxedConstexpr = isNvcc}).value_or(true) ||
      callee.isNoReturn() || !isInLiveChain(analyses, edge))
    return Verdict::Accepts;
  // Clang leaves the builtin's library function undefined, and hipcc links only what kernels reach.
  if (!edge.caller->isReachableFromKernel && toolchain != Toolchain::Clang)
    return Verdict::AtRisk;
  return isNvcc ? Verdict::Miscompiles : Verdict::Rejects;
}

bool hasDroppedComplexArithmetic(const AnalysisManager &analyses, const CallGraphNode &function) {
  if (!analyses.unit.relaxedConstexpr || !function.isReachableFromKernel ||
      !function.decl->isConstexpr() || !function.predecessorEdge ||
      !isStandardFunction(analyses, function))
    return false;
  return llvm::any_of(findNodes<clang::BinaryOperator>(function.decl->getBody()),
                      [](const clang::BinaryOperator *operation) {
                        return operation->getType()->isAnyComplexType() &&
                               (operation->isCompoundAssignmentOp() || operation->isAdditiveOp() ||
                                operation->isMultiplicativeOp());
                      });
}

std::vector<const CallEdge *> findEntryEdges(const AnalysisManager &analyses,
                                             const CallGraphNode &function) {
  std::vector<const CallEdge *> entryEdges;
  llvm::SetVector<const CallGraphNode *> libraryFunctions;
  libraryFunctions.insert(&function);
  for (std::size_t index = 0; index < libraryFunctions.size(); ++index)
    for (const CallEdge *edge :
         analyses.getAnalysis<LibraryCallers>().edgesByCallee.lookup(libraryFunctions[index])) {
      if (!isLiveEdge(analyses, *edge))
        continue;
      if (edge->caller->isProjectCode)
        entryEdges.push_back(edge);
      else
        libraryFunctions.insert(edge->caller);
    }
  return entryEdges;
}

} // namespace gpulint
