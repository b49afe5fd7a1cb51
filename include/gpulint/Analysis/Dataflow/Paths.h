// Path-sensitive analysis of host functions on Clang's CFG. Paths that contradict the known values
// of status codes and flags are pruned. Calls to project functions are analyzed to determine
// whether they return and with which value, so an error-checking helper can end a path like `exit`.
#pragma once

#include "gpulint/Analysis/CallGraph.h"
#include "gpulint/Analysis/Dataflow/Facts.h"

#include <clang/Analysis/CFG.h>

#include <functional>

namespace gpulint {

struct ExecutionPath {
  Facts facts;
  unsigned state = 0; ///< Defined by the visitor.
  /// True if several paths were merged into this one at the path limit, so it may be infeasible.
  bool isMerged = false;
};

struct PathVisitor {
  /// Called for each statement and subexpression in evaluation order. Return false to end the path.
  std::function<bool(const clang::Stmt &, ExecutionPath &)> onStatement = [](const auto &, auto &) {
    return true;
  };
  /// Called with the `return` or `throw` that exits the function, or null at its closing brace.
  std::function<void(const clang::Stmt *, ExecutionPath &)> onExit = [](const auto *, auto &) {};
};

class HostCodeAnalysis;

class FlowAnalysis {
public:
  FlowAnalysis(HostCodeAnalysis &hostCode, const Body &body);

  const Body &body;
  FactEvaluator &getEvaluator() { return *evaluator_; }

  /// Returns the facts that are true on every path to `node`; nullopt if `node` is unreachable.
  std::optional<Facts> getFactsAt(const clang::Stmt &node);
  /// Explores the paths that start after `startNode`, or at the function entry if it is null. Paths
  /// in excess of `maxPathCount` per block and visitor state are merged.
  void explorePaths(const clang::Stmt *startNode, ExecutionPath initialPath,
                    const PathVisitor &visitor, unsigned maxPathCount = 64);
  /// Once this is true, `explorePaths` keeps at most two paths per block and state before merging.
  bool isWorkLimitExceeded() const { return workCount_ > 2'000'000; }

private:
  struct Position {
    const clang::CFGBlock *block;
    unsigned elementIndex;
  };
  bool executeBlock(Position position, ExecutionPath &path, const PathVisitor &visitor);
  std::vector<std::pair<const clang::CFGBlock *, ExecutionPath>>
  getSuccessors(const clang::CFGBlock &block, const ExecutionPath &path);

  HostCodeAnalysis &hostCode_;
  std::size_t workCount_ = 0;
  std::unique_ptr<clang::CFG> cfg_;
  std::optional<FactEvaluator> evaluator_;
  llvm::DenseMap<const clang::Stmt *, Position> positions_;
  std::optional<llvm::DenseMap<const clang::Stmt *, Facts>> factsByNode_;
};

/// Interprocedural analysis of the project functions in one compiler pass.
class HostCodeAnalysis {
public:
  HostCodeAnalysis(const ParsedAST &parsed, const CallGraph &callGraph)
      : parsed(parsed), callGraph_(callGraph) {}

  const ParsedAST &parsed;

  struct CallSite {
    const Body *body;
    const clang::CallExpr *call;
  };
  std::vector<CallSite> findCalls(llvm::function_ref<bool(const Call &)> predicate);
  const std::vector<CallSite> &getCallSites(const clang::FunctionDecl &function);

  /// Returns the body that a call to `function` executes; null if `function` is virtual or is not
  /// defined in project code.
  const Body *getCalleeBody(const clang::FunctionDecl *function);
  /// Returns the body of this particular declaration; null if it has none.
  const Body *getDefinitionBody(const clang::FunctionDecl &function);
  FlowAnalysis &getFlowAnalysis(const Body &body);
  /// Returns true if `function`, or a project function that it transitively calls, contains a call
  /// that satisfies `predicate`.
  bool reachesCall(const clang::FunctionDecl *function,
                   llvm::function_ref<bool(const Body &, const Call &)> predicate);
  /// Returns the result of `call` given the caller's `facts`; nullopt if the call does not return.
  std::optional<ValueRange> evaluateCall(const clang::CallExpr &call, FactEvaluator &caller,
                                         const Facts &facts);

  /// Assumes that the call at `site` returns `status`, and invokes `onCall` for each later call,
  /// first in the same function and then in its callers. A path ends when `onCall` returns false.
  /// Invokes `onEscape` when a path returns from a function whose callers are not in this pass.
  void traceFailure(CallSite site, ValueRange status,
                    llvm::function_ref<bool(const Body &, const Call &)> onCall,
                    llvm::function_ref<void(const Body &, const clang::Stmt *exit)> onEscape);

private:
  const CallGraph &callGraph_;
  std::map<const clang::FunctionDecl *, Body> bodies_;
  std::map<const Body *, FlowAnalysis> flows_;
  std::map<const clang::FunctionDecl *, std::vector<CallSite>> callSiteCache_;
  std::map<std::pair<const Body *, std::vector<ValueRange>>, std::optional<ValueRange>>
      resultCache_;
  unsigned callDepth_ = 0;
};

/// Returns true if the callee's name is that of an OpenCL API function.
bool isApiCall(const Call &call);
/// Returns true if `type` is the OpenCL handle type `name`, such as "cl_event".
bool isHandleType(clang::QualType type, llvm::StringRef name);
/// Returns the parameter that receives the argument at `argumentIndex`; null if there is none.
const clang::ParmVarDecl *getParameter(const Call &call, std::size_t argumentIndex);

} // namespace gpulint
