// Determines which device code survives constant folding. Only that code reaches the assembler and
// the linker, or can be miscompiled.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

/// Whether code is generated for `node` if it is generated for `function`: no constant condition
/// disables `node` or returns before it.
bool isLiveInFunction(const AnalysisManager &analyses, const CallGraphNode &function,
                      const clang::Stmt &node);

bool isLiveEdge(const AnalysisManager &analyses, const CallEdge &edge);

/// Whether a path of live edges leads from a root of the device code to `function`.
bool isLiveFunction(const AnalysisManager &analyses, const CallGraphNode &function);

inline bool isInLiveChain(const AnalysisManager &analyses, const CallEdge &edge) {
  return isLiveEdge(analyses, edge) && isLiveFunction(analyses, *edge.caller);
}

/// Whether the code that is generated for a kernel contains `occurrence`.
template <class Node>
bool isLiveInKernel(const AnalysisManager &analyses, const StmtOccurrence<Node> &occurrence) {
  return occurrence.function->isReachableFromKernel &&
         occurrence.evaluation == EvaluationContext::Runtime &&
         isLiveInFunction(analyses, *occurrence.function, *occurrence.node) &&
         isLiveFunction(analyses, *occurrence.function);
}

} // namespace gpulint
