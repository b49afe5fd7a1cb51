#include "gpulint/Analysis/Cuda/HostCode.h"

#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include <clang/Basic/Cuda.h>

using namespace clang;

namespace gpulint {
namespace {

/// Whether `note` rejects a `__device__` overload candidate for a host caller.
bool isRejectedDeviceCandidate(const ParseDiagnostic &note) {
  constexpr std::size_t calleeSpaceIndex = 3;
  return note.id == diag::note_ovl_candidate_bad_target &&
         note.arguments.size() > calleeSpaceIndex &&
         note.arguments[calleeSpaceIndex].number == static_cast<int>(CUDAFunctionTarget::Device);
}

bool isInEvaluatedContext(const AnalysisManager &analyses, const ParseDiagnostic &error) {
  return !error.function || error.id == diag::err_ovl_no_viable_function_in_init ||
         isInEvaluatedRecoveryExpr(analyses, error.location);
}

/// Returns the host template instantiations that device code calls. They only lack an annotation,
/// and are not host code unless the host also calls them.
llvm::SetVector<const CallGraphNode *> findDeviceInstantiatedTemplates(const CallGraph &callGraph) {
  llvm::SetVector<const CallGraphNode *> instantiations;
  auto addCallees = [&](const CallGraphNode &caller) {
    for (const CallEdge &edge : caller.edges)
      if (!edge.callee->isDeviceOnlyContext() && edge.callee->decl->isTemplateInstantiation())
        instantiations.insert(edge.callee);
  };
  for (const CallGraphNode *function : callGraph.getFunctions())
    if (function->isDeviceOnlyContext())
      addCallees(*function);
  for (std::size_t index = 0; index < instantiations.size(); ++index)
    addCallees(*instantiations[index]);
  return instantiations;
}

/// The template patterns of the functions for which `isNeededOnHost` is true.
struct HostNeedAnalysis {
  explicit HostNeedAnalysis(const AnalysisManager &analyses) {
    llvm::SetVector<const CallGraphNode *> reachable;
    for (const CallGraphNode *root : analyses.callGraph.getFunctions())
      if (root->isProjectCode && !root->isPattern && root->space == ExecutionSpace::Host &&
          root->decl->isDefined() &&
          !isDiscardableGVALinkage(analyses.ast.GetGVALinkageForFunction(root->decl)))
        reachable.insert(root);
    for (std::size_t index = 0; index < reachable.size(); ++index) {
      patterns.insert(getTemplatePattern(*reachable[index]->decl).getCanonicalDecl());
      for (const CallEdge &edge : reachable[index]->edges)
        if (edge.evaluation == EvaluationContext::Runtime && !edge.callee->isDeviceOnlyContext())
          reachable.insert(edge.callee);
    }
  }

  llvm::DenseSet<const FunctionDecl *> patterns;
};

} // namespace

bool isNeededOnHost(const AnalysisManager &analyses, const FunctionDecl &function) {
  return analyses.getAnalysis<HostNeedAnalysis>().patterns.contains(
      getTemplatePattern(function).getCanonicalDecl());
}

HostReachability::HostReachability(const AnalysisManager &analyses) : analyses_(analyses) {
  auto addReachableFunctions = [&](auto isRoot) {
    std::size_t index = functions_.size();
    for (const CallGraphNode *function : analyses.callGraph.getFunctions())
      if (function->isProjectCode && !function->isPattern && !function->isDeviceOnlyContext() &&
          isRoot(*function) && incomingEdges_.try_emplace(function, nullptr).second)
        functions_.push_back(function);
    for (; index < functions_.size(); ++index)
      for (const CallEdge &edge : functions_[index]->edges)
        if (edge.evaluation == EvaluationContext::Runtime && edge.callee->isProjectCode &&
            !edge.callee->isDeviceOnlyContext() &&
            incomingEdges_.try_emplace(edge.callee, &edge).second)
          functions_.push_back(&analyses.callGraph.analyzeBody(*edge.callee->decl));
  };
  llvm::SetVector<const CallGraphNode *> deviceInstantiations =
      findDeviceInstantiatedTemplates(analyses.callGraph);
  addReachableFunctions([&](const CallGraphNode &function) {
    return (function.space == ExecutionSpace::Host && !deviceInstantiations.contains(&function)) ||
           function.containsChange;
  });
  executedFunctions_.insert_range(functions_);
  addReachableFunctions([&](const CallGraphNode &function) {
    return function.space == ExecutionSpace::HostDevice && function.decl->isDefined() &&
           !isDiscardableGVALinkage(analyses.ast.GetGVALinkageForFunction(function.decl));
  });
}

bool HostReachability::isReachedDirectly(const CallGraphNode &function) const {
  // Computed lazily, because it also instantiates host code in libraries.
  if (directlyReachable_.empty()) {
    for (const CallGraphNode *root : functions_)
      if (root->decl->isDefined() &&
          !isDiscardableGVALinkage(analyses_.ast.GetGVALinkageForFunction(root->decl)))
        directlyReachable_.insert(root);
    for (std::size_t index = 0; index < directlyReachable_.size(); ++index)
      for (const CallEdge &edge : directlyReachable_[index]->edges)
        if (edge.evaluation == EvaluationContext::Runtime && edge.kind != CallEdge::Kind::Virtual &&
            !edge.callee->isDeviceOnlyContext())
          directlyReachable_.insert(&analyses_.callGraph.analyzeBody(*edge.callee->decl));
  }
  return directlyReachable_.contains(&function);
}

std::vector<RejectedCall> findRejectedCalls(const AnalysisManager &analyses) {
  std::vector<RejectedCall> calls;
  for (ParseDiagnostic &error : analyses.parsed.diagnostics) {
    // Prefer a candidate in project code, which is most likely the intended callee.
    auto note = llvm::find_if(error.notes, [&](const ParseDiagnostic &candidate) {
      return isRejectedDeviceCandidate(candidate) &&
             analyses.parsed.isProjectCode(candidate.location);
    });
    if (note == error.notes.end())
      note = llvm::find_if(error.notes, isRejectedDeviceCandidate);
    if (!error.isError || note == error.notes.end())
      continue;
    RejectedCall &call = calls.emplace_back(RejectedCall{&error, note->location});
    call.isEvaluated = isInEvaluatedContext(analyses, error);
    for (const CallGraphNode *function : analyses.callGraph.getFunctions())
      if (function->space == ExecutionSpace::Device && (!call.calleeDecl || function->isPattern))
        for (const FunctionDecl *declaration : function->decl->redecls())
          if (declaration->getLocation() == note->location)
            call.calleeDecl = function->decl;
  }
  return calls;
}

} // namespace gpulint
