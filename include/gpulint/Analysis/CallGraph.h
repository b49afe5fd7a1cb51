// The call graph of one compiler pass, with its device code marked. It is built in a single AST
// traversal that all checks share.
//
// Glossary:
//   execution space      where a function can run, according to its explicit annotations.
//   device-only context  a kernel, a __device__ function, or a lambda inside either. It is device
//                        code even if unused.
//   emitted              compiled for the device: a kernel, a device or host-device function that
//                        other units can link to, and every function that these reference.
//   pattern              a template as written, as opposed to an instantiation of it.
#pragma once

#include "gpulint/Analysis/ExecutionSpace.h"
#include "gpulint/Frontend/ParsedAST.h"

#include <clang/AST/ExprCXX.h>

#include <deque>
#include <vector>

namespace gpulint {

enum class EvaluationContext : std::uint8_t {
  Runtime,
  Constant,    ///< A constexpr variable's initializer, a template argument, an array bound...
  Discarded,   ///< The untaken branch of an `if constexpr` outside a template.
  Unevaluated, ///< In sizeof, decltype or noexcept.
};

struct CallGraphNode;

/// An explicit or implicit reference from one function to another.
struct CallEdge {
  enum class Kind : std::uint8_t { Call, Address, Destroy, Launch, Virtual };
  Kind kind = Kind::Call;
  EvaluationContext evaluation = EvaluationContext::Runtime;
  const CallGraphNode *caller = nullptr;
  /// The callee as nvcc resolves it: the best match in any execution space.
  const CallGraphNode *callee = nullptr;
  /// The callee as Clang resolves it for the device: `callee`, or a device overload if `callee` is
  /// host-only. Always equals `callee` if the caller is host-only.
  const CallGraphNode *deviceCallee = nullptr;
  const clang::Expr *expr = nullptr; ///< Null for the destruction of a variable or member.
  /// True for the construction or destruction of a __shared__ variable, which neither side runs.
  bool isForSharedVariable = false;
  clang::SourceRange range; ///< The callee's name, or the code that implies the reference.
};

struct CallGraphNode {
  const clang::FunctionDecl *decl = nullptr; ///< The definition if there is one.
  ExecutionSpace space = ExecutionSpace::Host;
  bool isProjectCode = false;
  bool isPattern = false;
  bool isEmitted = false;
  bool isAnalyzed = false;
  bool containsChange = false;
  bool isReachableFromKernel = false;
  /// The last edge of the shortest call chain from a kernel or, if none, from other device code.
  const CallEdge *predecessorEdge = nullptr;
  /// Outgoing edges. Populated for project functions and device code; see `CallGraph::analyzeBody`.
  std::vector<CallEdge> edges;

  bool isDeviceOnlyContext() const {
    return space == ExecutionSpace::Device || space == ExecutionSpace::Kernel;
  }
  bool isDeviceCode() const { return isEmitted || isDeviceOnlyContext(); }
};

/// An AST node in a function's body, default arguments or member initializers.
template <class Node> struct StmtOccurrence {
  const CallGraphNode *function;
  const Node *node;
  EvaluationContext evaluation;
};

class CallGraph {
public:
  /// If `changedRanges` is not empty, only templates reachable from those ranges are instantiated,
  /// and the functions that contain the ranges are assumed to be used on both sides.
  explicit CallGraph(ParsedAST &parsed, llvm::ArrayRef<FileRange> changedRanges = {});
  ~CallGraph();
  CallGraph(const CallGraph &) = delete;
  CallGraph &operator=(const CallGraph &) = delete;

  /// Returns the project functions (patterns, instantiations, lambdas and bodiless declarations),
  /// and the library functions that device code reaches or that launch a kernel for project code.
  const std::vector<const CallGraphNode *> &getFunctions() const { return functions_; }
  /// Returns the node of any `function`, with its `edges` populated.
  const CallGraphNode &analyzeBody(const clang::FunctionDecl &function);

  /// Returns every statement or expression of class `Node`, or a subclass, in `getFunctions()`.
  template <class Node> std::vector<StmtOccurrence<Node>> getOccurrences() const {
    std::vector<StmtOccurrence<Node>> occurrences;
    for (const auto &bucket : occurrencesByClass_)
      if (!bucket.empty() && llvm::isa<Node>(bucket.front().node))
        for (const PackedOccurrence &occurrence : bucket)
          occurrences.push_back({occurrence.functionAndEvaluation.getPointer(),
                                 llvm::cast<Node>(occurrence.node),
                                 occurrence.functionAndEvaluation.getInt()});
    return occurrences;
  }
  /// Returns the local variables of `getFunctions()`, and the non-local project variables, whose
  /// `function` is null.
  const std::vector<StmtOccurrence<clang::VarDecl>> &getVariables() const { return variables_; }
  /// Returns the class definitions in project code, both patterns and instantiations.
  const std::vector<const clang::CXXRecordDecl *> &getRecords() const { return records_; }

  /// Returns the parent of `node` in the body of `function`; null for a root node.
  const clang::Stmt *getParent(const CallGraphNode &function, const clang::Stmt &node) const;
  /// Returns true if replacing the text in `ranges` can affect only the enclosing function bodies,
  /// and no type, constant or instantiation.
  bool isConfinedToBodies(llvm::ArrayRef<FileRange> ranges) const;
  /// Returns the edges from a kernel, or from other device code, to `function`.
  static std::vector<const CallEdge *> getCallChain(const CallGraphNode &function);

private:
  class Builder;
  /// Packed to save memory: a unit can have millions of occurrences.
  struct PackedOccurrence {
    llvm::PointerIntPair<const CallGraphNode *, 2, EvaluationContext> functionAndEvaluation;
    const clang::Stmt *node;
  };

  std::unique_ptr<Builder> builder_;
  std::vector<const CallGraphNode *> functions_;
  std::vector<std::deque<PackedOccurrence>> occurrencesByClass_;
  std::vector<StmtOccurrence<clang::VarDecl>> variables_;
  std::vector<const clang::CXXRecordDecl *> records_;
};

} // namespace gpulint
