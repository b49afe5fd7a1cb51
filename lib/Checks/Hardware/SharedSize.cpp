#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Liveness.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Project/Flag.h"

#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace gpulint {
namespace {

/// Returns the static shared memory limit in bytes; nullopt for architectures with a higher limit.
std::optional<std::int64_t> getSharedMemoryLimit(const CompilerPass &pass) {
  llvm::StringRef architecture = pass.architecture;
  if (pass.dialect == Dialect::Cuda)
    return llvm::isDigit(architecture.back()) ? std::optional(48 << 10) : std::nullopt;
  bool hasHigherLimit = architecture.starts_with("gfx95") || architecture.starts_with("gfx125");
  return hasHigherLimit ? std::nullopt : std::optional(64 << 10);
}

/// Whether `function` has a constant condition that is evaluated after the front end, so that the
/// optimizer may remove the uses of an array.
bool hasConstantCondition(const CheckContext &context, const CallGraphNode &function) {
  bool isFound = false;
  forEachNode(function.decl->getBody(), [&](const Stmt &node) {
    const Expr *condition = nullptr;
    if (const auto *branch = dyn_cast<IfStmt>(&node))
      condition = branch->getCond();
    else if (const auto *conditional = dyn_cast<ConditionalOperator>(&node))
      condition = conditional->getCond();
    else if (const auto *switchStmt = dyn_cast<SwitchStmt>(&node))
      condition = switchStmt->getCond();
    isFound |= condition && evaluateInteger(condition, context.ast);
  });
  return isFound;
}

/// Returns `kernel` and the functions that it reaches through edges that satisfy `isFollowed`.
llvm::SetVector<const CallGraphNode *>
collectCallees(const CallGraphNode &kernel, llvm::function_ref<bool(const CallEdge &)> isFollowed) {
  llvm::SetVector<const CallGraphNode *> functions;
  functions.insert(&kernel);
  for (std::size_t index = 0; index < functions.size(); ++index)
    for (const CallEdge &edge : functions[index]->edges)
      if (edge.deviceCallee->isEmitted && edge.deviceCallee->space != ExecutionSpace::Kernel &&
          !functions.contains(edge.deviceCallee) && isFollowed(edge))
        functions.insert(edge.deviceCallee);
  return functions;
}

/// The static shared variables that each project function references.
class SharedVariables {
public:
  explicit SharedVariables(const CheckContext &context) : ast_(context.ast) {
    for (const StmtOccurrence<Expr> &use : findStaticVariableUses(context))
      if (const VarDecl *variable = getStaticVariable(*use.node);
          use.function->isEmitted && use.evaluation == EvaluationContext::Runtime &&
          variable->hasAttr<CUDASharedAttr>() && !variable->isInvalidDecl() &&
          !variable->hasExternalStorage() && variable->getType()->isConstantSizeType())
        variablesByFunction_[use.function].insert(variable);
  }

  /// Returns the size of the distinct variables that `functions` reference.
  std::int64_t countBytes(llvm::ArrayRef<const CallGraphNode *> functions) const {
    llvm::SmallPtrSet<const VarDecl *, 8> variables;
    for (const CallGraphNode *function : functions)
      variables.insert_range(variablesByFunction_.lookup(function));
    std::int64_t byteCount = 0;
    for (const VarDecl *variable : variables)
      byteCount += ast_.getTypeSizeInChars(variable->getType()).getQuantity();
    return byteCount;
  }

private:
  const ASTContext &ast_;
  llvm::DenseMap<const CallGraphNode *, llvm::SmallPtrSet<const VarDecl *, 4>> variablesByFunction_;
};

class SharedSize : public Check {
public:
  void run(CheckContext &context) override {
    std::optional<std::int64_t> maxByteCount = getSharedMemoryLimit(context.pass);
    if (!context.isDevicePass() || context.pass.isDefaultArchitecture || !maxByteCount ||
        isImpliedArchitecture(context.unit, context.pass.architecture))
      return;
    const SharedVariables variables(context);
    if (variables.countBytes(context.callGraph.getFunctions()) <= *maxByteCount)
      return;
    for (const CallGraphNode *kernel : context.callGraph.getFunctions())
      if (kernel->space == ExecutionSpace::Kernel && kernel->isProjectCode && kernel->isEmitted)
        checkKernel(context, *kernel, variables, *maxByteCount);
  }

private:
  static void checkKernel(CheckContext &context, const CallGraphNode &kernel,
                          const SharedVariables &variables, std::int64_t maxByteCount) {
    // The first traversal gives an upper bound without evaluating any condition.
    auto functions = collectCallees(kernel, [](const CallEdge &) { return true; });
    if (variables.countBytes(functions.getArrayRef()) <= maxByteCount)
      return;
    functions =
        collectCallees(kernel, [&](const CallEdge &edge) { return isLiveEdge(context, edge); });
    const std::int64_t byteCount = variables.countBytes(functions.getArrayRef());
    if (byteCount <= maxByteCount)
      return;
    const bool mayEliminateArrays = llvm::any_of(functions, [&](const CallGraphNode *function) {
      return function->isProjectCode && hasConstantCondition(context, *function);
    });
    context
        .reportFinding(
            kernel.decl->getLocation(),
            fmt::format("kernel '{}' declares {} bytes of shared memory, and the limit is {}",
                        getDisplayName(*kernel.decl), byteCount, maxByteCount))
        .setVerdict(gpuCompilers, mayEliminateArrays ? Verdict::AtRisk : Verdict::Rejects)
        .setAdvice("use smaller tiles, or dynamic shared memory");
  }
};

const RegisterCheck<SharedSize> sharedSizeEntry({
    .name = "shared-size",
    .summary = "A kernel declares more static shared memory than the architecture allows.",
    .rationale =
        "The limit is 48 KB for CUDA and 64 KB for HIP, so a kernel that was tuned for one may "
        "not build for the other. The variables that the kernel and its callees in project code "
        "use are counted. "
        "Architectures with a higher limit, such as `sm_90a` and `gfx950`, are not checked.",
    .toolchains = "All toolchains reject it during code generation. It is a warning if a constant "
                  "condition in one of those functions may make the uses dead code.",
    .fix = "None.",
    .badExample = R"(__global__ void reverse(float* x) {
  __shared__ float tile[20000];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
)",
    .goodExample = R"(__global__ void reverse(float* x) {
  __shared__ float tile[1024];
  tile[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}
)",
});

} // namespace
} // namespace gpulint
