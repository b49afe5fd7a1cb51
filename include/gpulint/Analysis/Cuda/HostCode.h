// Host code in a compiler pass: the reachable functions, and the device calls that Clang rejected.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

#include <llvm/ADT/DenseMap.h>

namespace gpulint {

/// The project functions that are compiled for the host. Get it with
/// `AnalysisManager::getAnalysis`.
class HostReachability {
public:
  explicit HostReachability(const AnalysisManager &analyses);

  /// Whether other translation units can link to `function` or to one of its transitive callers.
  bool isEmitted(const CallGraphNode &function) const { return incomingEdges_.contains(&function); }
  /// Whether direct calls reach `function` from a function that other translation units can link
  /// to. Clang checks only those, and skips code that only a vtable or an unused inline function
  /// reaches.
  bool isReachedDirectly(const CallGraphNode &function) const;
  /// Whether `function` is a host function or is reachable from one.
  bool runsOnHost(const CallGraphNode &function) const {
    return executedFunctions_.contains(&function);
  }
  /// Returns a call of `function` from host code; null if there is none.
  const CallEdge *findHostCall(const CallGraphNode &function) const {
    return incomingEdges_.lookup(&function);
  }
  const std::vector<const CallGraphNode *> &getFunctions() const { return functions_; }

private:
  const AnalysisManager &analyses_;
  mutable llvm::SetVector<const CallGraphNode *> directlyReachable_;
  llvm::DenseMap<const CallGraphNode *, const CallEdge *> incomingEdges_;
  llvm::DenseSet<const CallGraphNode *> executedFunctions_;
  std::vector<const CallGraphNode *> functions_;
};

/// Whether `function`, or another instantiation of its template, is reachable from a host function
/// that other translation units can link to. Unlike `HostReachability`, this does not treat an
/// unused inline function as host code: it may only lack an annotation.
bool isNeededOnHost(const AnalysisManager &analyses, const clang::FunctionDecl &function);

/// A call in a host function whose candidates are all device functions. Clang drops it from the
/// AST.
struct RejectedCall {
  ParseDiagnostic *error;
  clang::SourceLocation calleeLocation;
  /// Null unless the callee is in the call graph.
  const clang::FunctionDecl *calleeDecl = nullptr;
  bool isEvaluated = true; ///< False within sizeof, decltype or a discarded branch.
};

std::vector<RejectedCall> findRejectedCalls(const AnalysisManager &analyses);

} // namespace gpulint
