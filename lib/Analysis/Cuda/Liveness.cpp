#include "gpulint/Analysis/Cuda/Liveness.h"

#include "gpulint/Analysis/Cuda/DeviceCode.h"

namespace gpulint {
namespace {

/// Whether `statement` returns on every path, given the values of its constant conditions.
bool alwaysReturns(const clang::Stmt *statement, const clang::ASTContext &ast) {
  if (const auto *block = llvm::dyn_cast_or_null<clang::CompoundStmt>(statement))
    return llvm::any_of(block->body(),
                        [&](const clang::Stmt *child) { return alwaysReturns(child, ast); });
  if (const auto *branch = llvm::dyn_cast_or_null<clang::IfStmt>(statement)) {
    const std::optional<std::int64_t> value =
        branch->getCond() ? evaluateInteger(branch->getCond(), ast) : std::nullopt;
    return value && alwaysReturns(*value != 0 ? branch->getThen() : branch->getElse(), ast);
  }
  return llvm::isa_and_nonnull<clang::ReturnStmt>(statement);
}

bool followsReturn(const AnalysisManager &analyses, const CallGraphNode &function,
                   const clang::Stmt &node) {
  for (const clang::Stmt *child = &node;
       const clang::Stmt *parent = analyses.callGraph.getParent(function, *child); child = parent) {
    const auto *block = llvm::dyn_cast<clang::CompoundStmt>(parent);
    if (!block)
      continue;
    bool hasReturned = false;
    for (const clang::Stmt *statement : block->body()) {
      hasReturned &= !llvm::isa<clang::SwitchCase, clang::LabelStmt>(statement);
      if (statement == child)
        break;
      hasReturned |= alwaysReturns(statement, analyses.ast);
    }
    if (hasReturned)
      return true;
  }
  return false;
}

/// The emitted functions that device code reaches through live edges.
struct LiveFunctions {
  explicit LiveFunctions(const AnalysisManager &analyses) {
    for (const CallGraphNode *function : analyses.callGraph.getFunctions())
      if (function->isEmitted && !function->predecessorEdge)
        functions.insert(function);
    for (std::size_t index = 0; index < functions.size(); ++index)
      for (const CallEdge &edge : functions[index]->edges)
        if (edge.deviceCallee->isEmitted && !functions.contains(edge.deviceCallee) &&
            isLiveEdge(analyses, edge))
          functions.insert(edge.deviceCallee);
  }

  llvm::SetVector<const CallGraphNode *> functions;
};

} // namespace

bool isLiveInFunction(const AnalysisManager &analyses, const CallGraphNode &function,
                      const clang::Stmt &node) {
  return !isInDeadBranch(analyses, function, node) && !followsReturn(analyses, function, node);
}

bool isLiveEdge(const AnalysisManager &analyses, const CallEdge &edge) {
  return edge.evaluation == EvaluationContext::Runtime &&
         (!edge.expr || isLiveInFunction(analyses, *edge.caller, *edge.expr));
}

bool isLiveFunction(const AnalysisManager &analyses, const CallGraphNode &function) {
  // The shortest chain usually decides, which avoids a traversal of the whole graph.
  return llvm::all_of(CallGraph::getCallChain(function),
                      [&](const CallEdge *step) { return isLiveEdge(analyses, *step); }) ||
         analyses.getAnalysis<LiveFunctions>().functions.contains(&function);
}

} // namespace gpulint
