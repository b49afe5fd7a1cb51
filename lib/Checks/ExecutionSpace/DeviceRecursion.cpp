#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Checks/Check.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/SCCIterator.h>

using namespace clang;

namespace {

struct CycleNode {
  std::vector<CycleNode *> callees;
  const CycleNode *component = nullptr; ///< A representative of its strongly connected component.
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming): LLVM looks up these names.
template <> struct llvm::GraphTraits<CycleNode *> {
  using NodeRef = CycleNode *;
  using ChildIteratorType = std::vector<CycleNode *>::iterator;
  static NodeRef getEntryNode(NodeRef node) { return node; }
  static ChildIteratorType child_begin(NodeRef node) { return node->callees.begin(); }
  static ChildIteratorType child_end(NodeRef node) { return node->callees.end(); }
};
// NOLINTEND(readability-identifier-naming)

namespace gpulint {
namespace {

bool isDirectCall(const CallEdge &edge) {
  return edge.kind == CallEdge::Kind::Call && edge.evaluation == EvaluationContext::Runtime &&
         !isVirtualDispatch(edge);
}

/// Finds the direct calls among a set of functions that lie on a cycle.
class CallCycleFinder {
public:
  explicit CallCycleFinder(llvm::ArrayRef<const CallGraphNode *> functions) {
    CycleNode root;
    for (const CallGraphNode *function : functions)
      root.callees.push_back(&nodes_[function]);
    for (auto &[function, node] : nodes_)
      for (const CallEdge &edge : function->edges)
        if (auto callee = nodes_.find(edge.callee); isDirectCall(edge) && callee != nodes_.end())
          node.callees.push_back(&callee->second);
    for (auto component = llvm::scc_begin(&root); !component.isAtEnd(); ++component)
      for (CycleNode *node : *component)
        node->component = (*component).front();
  }

  bool isOnCycle(const CallEdge &edge) const {
    auto callee = nodes_.find(edge.callee);
    return isDirectCall(edge) && callee != nodes_.end() &&
           callee->second.component == nodes_.at(edge.caller).component;
  }

private:
  std::map<const CallGraphNode *, CycleNode> nodes_;
};

/// Whether `function` is force-inlined, by an attribute or by a macro such as EIGEN_STRONG_INLINE
/// that expands to one for some compilers.
bool isForceInlined(const CheckContext &context, const FunctionDecl &function) {
  if (function.hasAttr<AlwaysInlineAttr>())
    return true;
  const FunctionDecl &pattern = getTemplatePattern(function);
  const SourceManager &sources = context.parsed.sources;
  llvm::StringRef specifiers = Lexer::getSourceText(
      sources.getExpansionRange(SourceRange(pattern.getBeginLoc(), pattern.getLocation())), sources,
      context.ast.getLangOpts());
  return llvm::any_of(std::array{"STRONG_INLINE", "ALWAYS_INLINE", "FORCE_INLINE", "FORCEINLINE"},
                      [&](llvm::StringRef marker) { return specifiers.contains(marker); });
}

class DeviceRecursion : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    std::vector<const CallGraphNode *> candidates;
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      if (function->isProjectCode && runsOnDevice(*function) && function->decl->isInlined())
        candidates.push_back(function);
    // Cycles are rare, so find them before reading any source text.
    CallCycleFinder inlineCycles(candidates);
    llvm::erase_if(candidates, [&](const CallGraphNode *function) {
      return llvm::none_of(function->edges,
                           [&](const CallEdge &edge) { return inlineCycles.isOnCycle(edge); }) ||
             !isForceInlined(context, *function->decl);
    });

    CallCycleFinder forceInlineCycles(candidates);
    for (const CallGraphNode *function : candidates)
      for (const CallEdge &edge : function->edges)
        if (forceInlineCycles.isOnCycle(edge) &&
            !(edge.expr && isInDeadBranch(context, *function, *edge.expr)))
          context
              .reportFinding(
                  edge.range,
                  fmt::format("'{}' is meant to be inlined, but this call makes it recursive",
                              edge.callee->decl->getNameAsString()))
              .markAtRiskOn(gpuCompilers)
              .addCallChain(*function)
              .setAdvice("write it as a loop, or stop forcing it inline");
  }
};

const RegisterCheck<DeviceRecursion> deviceRecursionEntry({
    .name = "device-recursion",
    .summary = "Force-inlined device functions call themselves.",
    .rationale =
        "A cycle of calls cannot be inlined away, so the kernel needs a stack whose depth the "
        "compiler cannot bound. Each call on a cycle of force-inlined functions is reported. A "
        "function counts as force-inlined if it has the attribute, or a macro named like "
        "`STRONG_INLINE` or `FORCE_INLINE`. Template recursion through distinct "
        "specializations is not a cycle.",
    .toolchains = "Current compilers accept it, and the stack can overflow at run time. AMD's "
                  "retired HCC failed to link it.",
    .fix = "None.",
    .badExample = R"(__device__ __forceinline__ float sum(const float* x, int n) {
  return n == 1 ? *x : sum(x, n / 2) + sum(x + n / 2, n - n / 2);
}
)",
    .goodExample = R"(__device__ __forceinline__ float sum(const float* x, int n) {
  float total = 0;
  for (int i = 0; i < n; ++i) total += x[i];
  return total;
}
)",
});

} // namespace
} // namespace gpulint
