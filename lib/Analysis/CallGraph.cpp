#include "gpulint/Analysis/CallGraph.h"

#include "BodyWalk.h"
#include "gpulint/Analysis/Ambiguity.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Overloads.h"

#include <clang/AST/DeclFriend.h>
#include <clang/AST/ParentMap.h>
#include <clang/Basic/DiagnosticSema.h>

namespace gpulint {
namespace {

using llvm::dyn_cast;

/// Collects the functions that the traversed code references.
class CalleeCollector : public BodyListener {
public:
  void onNode(const clang::Stmt &, EvaluationContext) override {}
  void onDecl(const clang::Decl &, EvaluationContext) override {}
  void onEdge(const clang::FunctionDecl &callee, CallEdge edge) override {
    callees.push_back(&callee);
    if (edge.kind == CallEdge::Kind::Address && edge.evaluation == EvaluationContext::Runtime)
      addressTakenCallees.push_back(&callee);
  }

  std::vector<const clang::FunctionDecl *> callees;
  std::vector<const clang::FunctionDecl *> addressTakenCallees;
};

} // namespace

class CallGraph::Builder {
public:
  Builder(CallGraph &callGraph, ParsedAST &parsed) : callGraph_(callGraph), parsed_(parsed) {}

  void buildGraph(llvm::ArrayRef<FileRange> changedRanges) {
    isLimitedToChanges_ = !changedRanges.empty();
    std::vector<const clang::FunctionDecl *> libraryFunctions;
    if (!isLimitedToChanges_)
      libraryFunctions = parsed_.instantiatePendingTemplates();
    for (const clang::Decl *decl : parsed_.projectDecls)
      collectDecl(*decl);
    for (const clang::FunctionDecl *function : libraryFunctions)
      if (isKernel(*function) || referencesKernel(*function))
        addFunction(getOrCreateNode(*function));
    analyzePendingFunctions();
    if (isLimitedToChanges_)
      analyzeChangedFunctions(changedRanges);
    else if (parsed_.pass.side == Side::Host)
      for (const CallGraphNode *function : std::vector(callGraph_.functions_))
        if (!function->isPattern && function->space == ExecutionSpace::Kernel &&
            mayDifferOnHost(*function))
          analyzeBody(getOrCreateNode(*function->decl), /*shouldInstantiate=*/true);
    if (parsed_.pass.isGpu())
      markDeviceCode();
    isFinalized_ = true;
  }

  CallGraphNode &getOrCreateNode(const clang::FunctionDecl &decl) {
    CallGraphNode *&node = nodesByDecl_[decl.getCanonicalDecl()];
    if (!node) {
      const clang::FunctionDecl *definition = decl.getDefinition();
      const clang::FunctionDecl &preferredDecl =
          definition ? *definition : *decl.getMostRecentDecl();
      node = &nodes_.emplace_back(
          CallGraphNode{.decl = &preferredDecl,
                        .space = getExecutionSpace(preferredDecl),
                        .isProjectCode = parsed_.isProjectCode(preferredDecl.getLocation()),
                        .isPattern = preferredDecl.isDependentContext()});
    }
    return *node;
  }

  void analyzeBody(CallGraphNode &function, bool shouldInstantiate) {
    if (function.isAnalyzed)
      return;
    const clang::FunctionDecl *definition = shouldInstantiate
                                                ? parsed_.getOrInstantiateDefinition(*function.decl)
                                                : function.decl->getDefinition();
    if (!definition)
      return;
    function.decl = definition;
    function.isAnalyzed = true;
    BodyRecorder recorder(*this, function);
    walkBody(*definition, recorder);
    // An ambiguous call is missing from the AST, but Clang would resolve and emit it.
    for (const ParseDiagnostic &error : parsed_.diagnostics)
      if (error.function == definition && function.space != ExecutionSpace::Host)
        if (const clang::FunctionDecl *callee = findDeviceCandidate(error))
          recorder.onEdge(*callee, {.range = error.location});
    function.edges.shrink_to_fit();
  }

  /// Returns true if `range` is between the braces of the body of `function`.
  bool bodyContains(const CallGraphNode &function, const FileRange &range) const {
    const clang::Stmt *body =
        function.isProjectCode && function.isAnalyzed ? function.decl->getBody() : nullptr;
    if (!body)
      return false;
    auto [file, end] = parsed_.getPathAndOffset(body->getEndLoc());
    return range.end <= end && parsed_.getPathAndOffset(body->getBeginLoc()).second < range.begin &&
           file == range.file;
  }

  const clang::ParentMap &getParentMap(const CallGraphNode &function) {
    auto &parentMap = parentMaps_[&function];
    if (!parentMap) {
      parentMap = std::make_unique<clang::ParentMap>(function.decl->getBody());
      if (const auto *constructor = dyn_cast<clang::CXXConstructorDecl>(function.decl))
        for (clang::CXXCtorInitializer *initializer : constructor->inits())
          parentMap->addStmt(initializer->getInit());
    }
    return *parentMap;
  }

private:
  class BodyRecorder : public BodyListener {
  public:
    BodyRecorder(Builder &builder, CallGraphNode &function)
        : builder_(builder), function_(function) {}

    void onNode(const clang::Stmt &node, EvaluationContext evaluation) override {
      if (builder_.isFinalized_)
        return;
      auto &buckets = builder_.callGraph_.occurrencesByClass_;
      if (buckets.size() <= node.getStmtClass())
        buckets.resize(node.getStmtClass() + 1);
      buckets[node.getStmtClass()].push_back({{&function_, evaluation}, &node});
    }

    void onDecl(const clang::Decl &decl, EvaluationContext evaluation) override {
      if (builder_.isFinalized_)
        return;
      if (const auto *variable = dyn_cast<clang::VarDecl>(&decl))
        builder_.callGraph_.variables_.push_back({&function_, variable, evaluation});
      else if (function_.isProjectCode)
        builder_.collectDecl(decl);
    }

    void onEdge(const clang::FunctionDecl &callee, CallEdge edge) override {
      edge.caller = &function_;
      edge.callee = edge.deviceCallee = &builder_.getOrCreateNode(callee);
      if (edge.callee->space == ExecutionSpace::Host && function_.space != ExecutionSpace::Host)
        if (const auto *overload = resolveOverloadForSide(Side::Device, builder_.parsed_,
                                                          *function_.decl, callee, edge.expr))
          edge.deviceCallee = &builder_.getOrCreateNode(*overload);
      function_.edges.push_back(edge);
    }

  private:
    Builder &builder_;
    CallGraphNode &function_;
  };

  static bool referencesKernel(const clang::FunctionDecl &function) {
    CalleeCollector collector;
    walkBody(function, collector);
    return llvm::any_of(collector.callees, [](const auto *callee) { return isKernel(*callee); });
  }

  void addFunction(CallGraphNode &function) {
    if (addedFunctions_.insert(&function).second) {
      callGraph_.functions_.push_back(&function);
      pendingFunctions_.push_back(&function);
    }
  }

  void analyzePendingFunctions() {
    for (; !pendingFunctions_.empty(); pendingFunctions_.pop_front())
      analyzeBody(*pendingFunctions_.front(), /*shouldInstantiate=*/false);
  }

  void analyzeChangedFunctions(llvm::ArrayRef<FileRange> changedRanges) {
    llvm::SetVector<CallGraphNode *> reachableNodes;
    for (CallGraphNode &function : nodes_)
      if (!function.isPattern && llvm::any_of(changedRanges, [&](const FileRange &range) {
            return bodyContains(function, range);
          })) {
        function.containsChange = true;
        reachableNodes.insert(&function);
      }
    for (std::size_t i = 0; i < reachableNodes.size(); ++i) {
      addFunction(*reachableNodes[i]);
      analyzeBody(*reachableNodes[i], /*shouldInstantiate=*/true);
      for (const CallEdge &edge : reachableNodes[i]->edges)
        if (edge.callee->isProjectCode &&
            (parsed_.pass.side == Side::Device || !edge.callee->isDeviceOnlyContext()))
          reachableNodes.insert(&getOrCreateNode(*edge.callee->decl));
    }
    analyzePendingFunctions();
  }

  template <class Template> void collectTemplate(const Template &pattern) {
    collectDecl(*pattern.getTemplatedDecl());
    if (visitedDecls_.insert(pattern.getCanonicalDecl()).second)
      for (const auto *specialization : llvm::to_vector(pattern.specializations()))
        collectDecl(*specialization);
  }

  void collectDecl(const clang::Decl &decl) {
    if (const auto *function = dyn_cast<clang::FunctionDecl>(&decl)) {
      if (function->isInvalidDecl() && parsed_.pass.emulatesNvcc())
        attachRejectedDefinition(*function);
      // Overload resolution declares many instantiations that are never referenced.
      bool isCompilerGenerated = function->isImplicit() || function->isTemplateInstantiation();
      if (!isCompilerGenerated || function->isDefined() || function->isReferenced())
        addFunction(getOrCreateNode(*function));
    } else if (const auto *pattern = dyn_cast<clang::FunctionTemplateDecl>(&decl)) {
      collectTemplate(*pattern);
    } else if (const auto *pattern = dyn_cast<clang::ClassTemplateDecl>(&decl)) {
      collectTemplate(*pattern);
    } else if (const auto *pattern = dyn_cast<clang::VarTemplateDecl>(&decl)) {
      collectTemplate(*pattern);
    } else if (const auto *friendDecl = dyn_cast<clang::FriendDecl>(&decl)) {
      if (const clang::NamedDecl *friendTarget = friendDecl->getFriendDecl())
        if (friendTarget->getAsFunction() && parsed_.isProjectCode(friendTarget->getLocation()))
          collectDecl(*friendTarget);
    } else if (const auto *variable = dyn_cast<clang::VarDecl>(&decl)) {
      if (visitedDecls_.insert(variable).second)
        collectVariable(*variable);
    } else if (const auto *record = dyn_cast<clang::CXXRecordDecl>(&decl)) {
      if (record->isThisDeclarationADefinition() && visitedDecls_.insert(record).second) {
        callGraph_.records_.push_back(record);
        collectMembers(*record);
      }
    } else if (llvm::isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(decl)) {
      collectMembers(*llvm::cast<clang::DeclContext>(&decl));
    }
  }

  /// nvcc allows the definition of a host-device function to omit the qualifiers. Clang rejects the
  /// definition and resolves calls to the declaration, so attach the body to that node.
  void attachRejectedDefinition(const clang::FunctionDecl &definition) {
    for (const ParseDiagnostic &error : parsed_.diagnostics) {
      if (error.id != clang::diag::err_cuda_ovl_target ||
          error.location != definition.getLocation())
        continue;
      const auto *declaration =
          llvm::dyn_cast_or_null<clang::FunctionDecl>(error.arguments.back().decl);
      if (!declaration || declaration->isDefined() ||
          getExecutionSpace(*declaration) != ExecutionSpace::HostDevice ||
          !definition.doesThisDeclarationHaveABody())
        continue;
      CallGraphNode &node = getOrCreateNode(*declaration);
      node.decl = &definition;
      nodesByDecl_[definition.getCanonicalDecl()] = &node;
    }
  }

  void collectMembers(const clang::DeclContext &scope) {
    // A library header can be included inside a project namespace.
    for (const clang::Decl *member : scope.decls())
      if (scope.isRecord() || parsed_.isProjectCode(member->getLocation()))
        collectDecl(*member);
  }

  void collectVariable(const clang::VarDecl &variable) {
    callGraph_.variables_.push_back({nullptr, &variable, EvaluationContext::Runtime});
    if (const auto *closure = variable.getType()->getAsCXXRecordDecl();
        closure && closure->isLambda())
      collectDecl(*closure);
    bool isDeviceVariable =
        variable.hasAttr<clang::CUDADeviceAttr>() || variable.hasAttr<clang::CUDAConstantAttr>();
    if (!isDeviceVariable || variable.isConstexpr() || !variable.getInit() ||
        variable.isTemplated())
      return;
    CalleeCollector collector;
    walkExpression(*variable.getInit(), parsed_.ast, collector);
    for (const clang::FunctionDecl *function : collector.callees)
      if (getExecutionSpace(*function) == ExecutionSpace::Device)
        deviceInitializerCallees_.insert(&getOrCreateNode(*function));
    if (getMemorySpace(variable).empty())
      return;
    for (const clang::FunctionDecl *function : collector.addressTakenCallees)
      if (getExecutionSpace(*function) == ExecutionSpace::HostDevice ||
          getExecutionSpace(*function) == ExecutionSpace::Device)
        indirectCallees_.insert(&getOrCreateNode(*function));
  }

  /// Whether `function` is a kernel, or a kernel can call it through a pointer in device memory.
  bool isEntryPoint(const CallGraphNode &function) const {
    return function.space == ExecutionSpace::Kernel || indirectCallees_.contains(&function);
  }

  /// Returns true if the device pass emits `function` even if no other function references it.
  bool isAlwaysEmitted(const CallGraphNode &function) const {
    if (function.isPattern || !function.isAnalyzed || function.space == ExecutionSpace::Host)
      return false;
    if (isLimitedToChanges_)
      return function.containsChange;
    return isEntryPoint(function) || deviceInitializerCallees_.contains(&function) ||
           (function.isProjectCode && function.space != ExecutionSpace::Inferred &&
            !clang::isDiscardableGVALinkage(parsed_.ast.GetGVALinkageForFunction(function.decl)));
  }

  /// The order is independent of preambles, so that call chains are too.
  std::deque<CallGraphNode *> getSortedRoots(bool fromKernels) {
    std::vector<
        std::tuple<bool, std::pair<llvm::StringRef, unsigned>, std::string, CallGraphNode *>>
        keyedRoots;
    for (CallGraphNode &function : nodes_)
      if (addedFunctions_.contains(&function) && !function.isEmitted &&
          isEntryPoint(function) == fromKernels && isAlwaysEmitted(function))
        keyedRoots.emplace_back(!function.isProjectCode,
                                parsed_.getPathAndOffset(function.decl->getLocation()),
                                getDisplayName(*function.decl), &function);
    llvm::sort(keyedRoots);
    std::deque<CallGraphNode *> sortedRoots;
    for (const auto &root : keyedRoots)
      sortedRoots.push_back(std::get<CallGraphNode *>(root));
    return sortedRoots;
  }

  /// Clang's host pass also instantiates device templates, and may take other #if branches in them.
  bool mayDifferOnHost(const CallGraphNode &function) const {
    return function.isProjectCode && function.isDeviceOnlyContext() &&
           !(parsed_.pass.toolchains & clangFamily).empty() &&
           parsed_.getText(getTemplatePattern(*function.decl).getSourceRange()).contains('#');
  }

  /// Searches breadth-first, so that each function is first reached by its shortest call chain.
  void markEmittedFunctions(bool fromKernels) {
    std::deque<CallGraphNode *> queue = getSortedRoots(fromKernels);
    for (CallGraphNode *root : queue) {
      root->isEmitted = true;
      root->isReachableFromKernel = fromKernels;
    }
    for (; !queue.empty(); queue.pop_front()) {
      CallGraphNode &function = *queue.front();
      addFunction(function);
      analyzeBody(function,
                  /*shouldInstantiate=*/parsed_.pass.side == Side::Device ||
                      mayDifferOnHost(function));
      for (const CallEdge &edge : function.edges) {
        CallGraphNode &callee = getOrCreateNode(*edge.deviceCallee->decl);
        if (edge.evaluation != EvaluationContext::Runtime || edge.isForSharedVariable ||
            callee.isEmitted || callee.space == ExecutionSpace::Host ||
            callee.space == ExecutionSpace::Kernel)
          continue;
        callee.isEmitted = true;
        callee.isReachableFromKernel = fromKernels;
        callee.predecessorEdge = &edge;
        queue.push_back(&callee);
      }
    }
  }

  void markDeviceCode() {
    markEmittedFunctions(/*fromKernels=*/true);
    markEmittedFunctions(/*fromKernels=*/false);
    analyzePendingFunctions();
  }

  CallGraph &callGraph_;
  ParsedAST &parsed_;
  std::deque<CallGraphNode> nodes_;
  llvm::DenseMap<const clang::FunctionDecl *, CallGraphNode *> nodesByDecl_;
  llvm::DenseSet<const CallGraphNode *> addedFunctions_;
  llvm::DenseSet<const CallGraphNode *> deviceInitializerCallees_;
  llvm::DenseSet<const CallGraphNode *> indirectCallees_;
  std::deque<CallGraphNode *> pendingFunctions_;
  llvm::DenseSet<const clang::Decl *> visitedDecls_;
  llvm::DenseMap<const CallGraphNode *, std::unique_ptr<clang::ParentMap>> parentMaps_;
  /// Set after construction. Checks iterate over the lists, so `analyzeBody` must not extend them.
  bool isFinalized_ = false;
  bool isLimitedToChanges_ = false;
};

CallGraph::CallGraph(ParsedAST &parsed, llvm::ArrayRef<FileRange> changedRanges)
    : builder_(std::make_unique<Builder>(*this, parsed)) {
  builder_->buildGraph(changedRanges);
}

CallGraph::~CallGraph() = default;

const CallGraphNode &CallGraph::analyzeBody(const clang::FunctionDecl &function) {
  CallGraphNode &node = builder_->getOrCreateNode(function);
  builder_->analyzeBody(node, /*shouldInstantiate=*/true);
  return node;
}

const clang::Stmt *CallGraph::getParent(const CallGraphNode &function,
                                        const clang::Stmt &node) const {
  return builder_->getParentMap(function).getParent(&node);
}

bool CallGraph::isConfinedToBodies(llvm::ArrayRef<FileRange> ranges) const {
  std::vector<const CallGraphNode *> writtenFunctions;
  llvm::DenseSet<const clang::FunctionDecl *> instantiatedPatterns;
  for (const CallGraphNode *function : functions_) {
    if (const clang::FunctionDecl &pattern = getTemplatePattern(*function->decl);
        &pattern == function->decl)
      writtenFunctions.push_back(function);
    else if (function->isAnalyzed)
      instantiatedPatterns.insert(&pattern);
  }
  return llvm::all_of(ranges, [&](const FileRange &range) {
    auto enclosingFunctions =
        llvm::make_filter_range(writtenFunctions, [&](const CallGraphNode *function) {
          return builder_->bodyContains(*function, range);
        });
    return !enclosingFunctions.empty() &&
           llvm::none_of(enclosingFunctions, [&](const CallGraphNode *function) {
             const clang::FunctionDecl &decl = *function->decl;
             bool yieldsTypeOrConstant =
                 decl.isConstexpr() || decl.getDeclaredReturnType()->getContainedAutoType();
             return instantiatedPatterns.contains(&decl) ||
                    (yieldsTypeOrConstant && (decl.isReferenced() || function->isPattern));
           });
  });
}

std::vector<const CallEdge *> CallGraph::getCallChain(const CallGraphNode &function) {
  std::vector<const CallEdge *> chain;
  for (const CallEdge *edge = function.predecessorEdge; edge; edge = edge->caller->predecessorEdge)
    chain.push_back(edge);
  std::ranges::reverse(chain);
  return chain;
}

} // namespace gpulint
