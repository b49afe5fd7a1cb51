#include "gpulint/Analysis/Dataflow/Paths.h"

namespace gpulint {

using namespace clang;

namespace {

/// The maximum depth of analyzed callees, and of the callers that `traceFailure` visits.
constexpr unsigned maxCallDepth = 3;

const Expr *getBranchCondition(const CFGBlock &block) {
  if (!block.getTerminatorCondition() ||
      isa<IndirectGotoStmt, CXXForRangeStmt>(block.getTerminatorStmt()))
    return nullptr;
  return block.getLastCondition();
}

/// The facts of the paths that have entered one block in one visitor state.
struct BlockEntryState {
  std::set<Facts> visitedFacts;
  std::optional<Facts> joinedFacts;

  /// Records `path`, merging it at `maxPathCount`. Returns false if its facts were already visited.
  bool addPath(ExecutionPath &path, unsigned maxPathCount) {
    if (visitedFacts.contains(path.facts))
      return false;
    joinedFacts = joinedFacts ? joinFacts(*joinedFacts, path.facts) : path.facts;
    if (visitedFacts.size() >= maxPathCount) {
      path.facts = *joinedFacts;
      path.isMerged = true;
    }
    return visitedFacts.insert(path.facts).second;
  }
};

} // namespace

FlowAnalysis::FlowAnalysis(HostCodeAnalysis &hostCode, const Body &body)
    : body(body), hostCode_(hostCode) {
  CFG::BuildOptions options;
  options.setAllAlwaysAdd();
  cfg_ = CFG::buildCFG(&body.owner, const_cast<Stmt *>(&body.root), &hostCode.parsed.ast, options);
  std::vector<const Expr *> conditions;
  if (cfg_)
    for (const CFGBlock *block : *cfg_) {
      for (unsigned i = 0; i < block->size(); ++i)
        if (const std::optional<CFGStmt> element = (*block)[i].getAs<CFGStmt>())
          positions_[element->getStmt()] = {block, i + 1};
      if (const auto *gotoStmt = dyn_cast_or_null<GotoStmt>(block->getTerminatorStmt()))
        positions_[gotoStmt] = {block, block->size()};
      if (const Expr *condition = getBranchCondition(*block))
        conditions.push_back(condition);
    }
  evaluator_.emplace(body, conditions);
}

std::optional<Facts> FlowAnalysis::getFactsAt(const Stmt &node) {
  if (!factsByNode_) {
    llvm::DenseMap<const Stmt *, Facts> factsByNode;
    const auto recordFacts = [&](const Stmt &visitedNode, ExecutionPath &path) {
      if (const auto [entry, isNew] = factsByNode.try_emplace(&visitedNode, path.facts); !isNew)
        entry->second = joinFacts(entry->second, path.facts);
      return true;
    };
    explorePaths(nullptr, {}, {.onStatement = recordFacts}, 1);
    factsByNode_ = std::move(factsByNode);
  }
  const auto entry = factsByNode_->find(&node);
  return entry == factsByNode_->end() ? std::nullopt : std::optional(entry->second);
}

bool FlowAnalysis::executeBlock(Position position, ExecutionPath &path,
                                const PathVisitor &visitor) {
  for (unsigned i = position.elementIndex; i < position.block->size(); ++i) {
    const std::optional<CFGStmt> element = (*position.block)[i].getAs<CFGStmt>();
    if (!element)
      continue;
    const Stmt &node = *element->getStmt();
    const auto *call = dyn_cast<CallExpr>(&node);
    const std::optional<ValueRange> result =
        call ? hostCode_.evaluateCall(*call, *evaluator_, path.facts) : ValueRange();
    evaluator_->applyEffect(node, path.facts);
    if (result && *result != ValueRange())
      evaluator_->setValue(call, *result, path.facts);
    if (!visitor.onStatement(node, path) || !result)
      return false;
  }
  const auto *gotoStmt = dyn_cast_or_null<GotoStmt>(position.block->getTerminatorStmt());
  return !position.block->hasNoReturnElement() &&
         (!gotoStmt || visitor.onStatement(*gotoStmt, path));
}

std::vector<std::pair<const CFGBlock *, ExecutionPath>>
FlowAnalysis::getSuccessors(const CFGBlock &block, const ExecutionPath &path) {
  const Expr *condition = getBranchCondition(block);
  const ValueRange value =
      condition ? evaluator_->evaluateExpr(condition, path.facts) : ValueRange();
  const bool isSwitch = isa_and_nonnull<SwitchStmt>(block.getTerminatorStmt());
  std::vector<std::pair<const CFGBlock *, ExecutionPath>> successors;
  for (const auto &[index, edge] : llvm::enumerate(block.succs())) {
    const CFGBlock *target = edge.getReachableBlock();
    if (!target)
      continue;
    ExecutionPath branchPath = path;
    // The last successor of a switch is its default case.
    const auto *label = dyn_cast_or_null<CaseStmt>(target->getLabel());
    if (isSwitch && value.isExact() && label && !label->getRHS() && index + 1 < block.succ_size()) {
      if (evaluateInteger(label->getLHS(), hostCode_.parsed.ast) == value.low)
        return {{target, path}};
      continue;
    }
    if (condition && !isSwitch && block.succ_size() == 2) {
      if (value.getTruthValue() == (index != 0))
        continue;
      if (!value.getTruthValue())
        evaluator_->assumeCondition(condition, index == 0, branchPath.facts);
    }
    successors.emplace_back(target, std::move(branchPath));
  }
  return successors;
}

void FlowAnalysis::explorePaths(const Stmt *startNode, ExecutionPath initialPath,
                                const PathVisitor &visitor, unsigned maxPathCount) {
  if (!cfg_ || (startNode && !positions_.contains(startNode)))
    return;
  // Block IDs increase from the exit to the entry, so processing the highest ID first joins
  // branches before their common successor is processed.
  std::multimap<unsigned, std::pair<Position, ExecutionPath>, std::greater<>> worklist;
  worklist.emplace(0,
                   std::pair(startNode ? positions_.at(startNode) : Position{&cfg_->getEntry(), 0},
                             std::move(initialPath)));
  std::map<std::pair<const CFGBlock *, unsigned>, BlockEntryState> entryStates;
  while (!worklist.empty()) {
    auto [position, path] = std::move(worklist.extract(worklist.begin()).mapped());
    workCount_ += 1 + position.block->size() + path.facts.size();
    if (!executeBlock(position, path, visitor))
      continue;
    for (auto &[block, nextPath] : getSuccessors(*position.block, path)) {
      if (block == &cfg_->getExit()) {
        const std::optional<CFGStmt> lastElement =
            position.block->empty() ? std::nullopt : position.block->back().getAs<CFGStmt>();
        const Stmt *exit =
            lastElement ? lastElement->getStmt() : position.block->getTerminatorStmt();
        visitor.onExit(isa_and_nonnull<ReturnStmt, CXXThrowExpr, CXXTryStmt>(exit) ? exit : nullptr,
                       nextPath);
      } else if (entryStates[{block, nextPath.state}].addPath(
                     nextPath, isWorkLimitExceeded() ? std::min(maxPathCount, 2U) : maxPathCount)) {
        // A merged path subsumes the earlier ones, so queue only one per block and state.
        auto [queued, end] = worklist.equal_range(block->getBlockID());
        while (queued != end && !(nextPath.isMerged && queued->second.second.isMerged &&
                                  queued->second.second.state == nextPath.state))
          ++queued;
        if (queued != end)
          queued->second.second.facts = joinFacts(queued->second.second.facts, nextPath.facts);
        else
          worklist.emplace(block->getBlockID(), std::pair(Position{block, 0}, std::move(nextPath)));
      }
    }
  }
}

const Body *HostCodeAnalysis::getDefinitionBody(const FunctionDecl &function) {
  if (!function.doesThisDeclarationHaveABody() || !function.getBody())
    return nullptr;
  return &bodies_.try_emplace(&function, function, *function.getBody()).first->second;
}

const Body *HostCodeAnalysis::getCalleeBody(const FunctionDecl *function) {
  if (!function || !parsed.isProjectCode(function->getLocation()))
    return nullptr;
  if (const auto *method = dyn_cast<CXXMethodDecl>(function); method && method->isVirtual())
    return nullptr;
  const FunctionDecl *definition = parsed.getOrInstantiateDefinition(*function);
  return definition ? getDefinitionBody(*definition) : nullptr;
}

FlowAnalysis &HostCodeAnalysis::getFlowAnalysis(const Body &body) {
  return flows_.try_emplace(&body, *this, body).first->second;
}

std::vector<HostCodeAnalysis::CallSite>
HostCodeAnalysis::findCalls(llvm::function_ref<bool(const Call &)> predicate) {
  std::vector<CallSite> callSites;
  for (const auto &[function, call, evaluation] : callGraph_.getOccurrences<CallExpr>())
    if (function && function->isProjectCode && !function->isPattern &&
        evaluation == EvaluationContext::Runtime && predicate(*getAsCall(call)))
      if (const Body *body = getDefinitionBody(*function->decl))
        callSites.push_back({body, call});
  return callSites;
}

const std::vector<HostCodeAnalysis::CallSite> &
HostCodeAnalysis::getCallSites(const FunctionDecl &function) {
  const auto [entry, isNew] = callSiteCache_.try_emplace(function.getCanonicalDecl());
  if (isNew)
    entry->second =
        findCalls([&](const Call &call) { return declaresSameEntity(call.callee, &function); });
  return entry->second;
}

bool HostCodeAnalysis::reachesCall(const FunctionDecl *function,
                                   llvm::function_ref<bool(const Body &, const Call &)> predicate) {
  llvm::SetVector<const Body *> reachableBodies;
  reachableBodies.insert(getCalleeBody(function));
  for (std::size_t i = 0; i < reachableBodies.size(); ++i)
    if (const Body *body = reachableBodies[i])
      for (const Call &call : body->getCalls()) {
        if (predicate(*body, call))
          return true;
        reachableBodies.insert(getCalleeBody(call.callee));
      }
  return false;
}

std::optional<ValueRange>
HostCodeAnalysis::evaluateCall(const CallExpr &expr, FactEvaluator &caller, const Facts &facts) {
  const Body *callee = callDepth_ < maxCallDepth ? getCalleeBody(expr.getDirectCallee()) : nullptr;
  if (!callee)
    return ValueRange();
  const Call call = *getAsCall(&expr);
  std::vector<ValueRange> arguments(callee->function->getNumParams());
  for (std::size_t i = 0; i < call.arguments.size(); ++i)
    if (const ParmVarDecl *parameter = getParameter(call, i))
      arguments[parameter->getFunctionScopeIndex()] = caller.evaluateExpr(call.arguments[i], facts);
  const auto [entry, isNew] = resultCache_.try_emplace({callee, arguments}, ValueRange());
  if (!isNew)
    return entry->second;

  FlowAnalysis &flow = getFlowAnalysis(*callee);
  ExecutionPath initialPath;
  for (const auto &[parameter, value] : llvm::zip(callee->function->parameters(), arguments))
    flow.getEvaluator().setValue(*parameter, value, initialPath.facts);
  std::optional<ValueRange> result;
  const auto onExit = [&](const Stmt *exit, ExecutionPath &path) {
    const auto *returnStmt = dyn_cast_or_null<ReturnStmt>(exit);
    if (exit && !returnStmt)
      return;
    const ValueRange value =
        returnStmt && returnStmt->getRetValue()
            ? flow.getEvaluator().evaluateExpr(returnStmt->getRetValue(), path.facts)
            : ValueRange();
    result = result ? *result | value : value;
  };
  ++callDepth_;
  flow.explorePaths(nullptr, std::move(initialPath), {.onExit = onExit}, 4);
  --callDepth_;
  return entry->second = result;
}

void HostCodeAnalysis::traceFailure(CallSite site, ValueRange status,
                                    llvm::function_ref<bool(const Body &, const Call &)> onCall,
                                    llvm::function_ref<void(const Body &, const Stmt *)> onEscape) {
  std::vector<std::tuple<CallSite, ValueRange, unsigned>> worklist{{site, status, 0}};
  std::set<std::pair<const CallExpr *, ValueRange>> visitedCalls;
  while (!worklist.empty()) {
    const auto [callSite, result, callerDepth] = worklist.back();
    worklist.pop_back();
    const Body &body = *callSite.body;
    FlowAnalysis &flow = getFlowAnalysis(body);
    ExecutionPath initialPath{flow.getFactsAt(*callSite.call).value_or(Facts())};
    // A function that creates an object returns null on failure and stores its status through an
    // output parameter.
    const bool createsObject = callerDepth == 0 && callSite.call->getType()->isPointerType();
    flow.getEvaluator().setValue(callSite.call, createsObject ? ValueRange::makeExact(0) : result,
                                 initialPath.facts);
    if (createsObject)
      if (const auto *address = dyn_cast<UnaryOperator>(
              callSite.call->getArg(callSite.call->getNumArgs() - 1)->IgnoreParenCasts()))
        flow.getEvaluator().setValue(address->getSubExpr(), result, initialPath.facts);
    // The catch handlers run if an error-checking helper throws.
    for (const CXXTryStmt *tryStmt : body.findAll<CXXTryStmt>())
      if (body.contains(tryStmt->getTryBlock(), callSite.call))
        for (const Call &call : body.getCalls())
          if (body.contains(tryStmt, call.expr) &&
              !body.contains(tryStmt->getTryBlock(), call.expr))
            onCall(body, call);
    const auto onStatement = [&](const Stmt &node, ExecutionPath &) {
      const std::optional<Call> call = getAsCall(&node);
      return !call || onCall(body, *call);
    };
    const auto onExit = [&, callerDepth = callerDepth](const Stmt *exit, ExecutionPath &path) {
      const auto *returnStmt = dyn_cast_or_null<ReturnStmt>(exit);
      if ((exit && !returnStmt) || body.function->isMain())
        return;
      const ValueRange value =
          returnStmt && returnStmt->getRetValue()
              ? flow.getEvaluator().evaluateExpr(returnStmt->getRetValue(), path.facts)
              : ValueRange();
      if (getCallSites(*body.function).empty() || callerDepth == maxCallDepth)
        return onEscape(body, exit);
      for (const CallSite &caller : getCallSites(*body.function))
        if (visitedCalls.emplace(caller.call, value).second)
          worklist.emplace_back(caller, value, callerDepth + 1);
    };
    flow.explorePaths(callSite.call, std::move(initialPath), {onStatement, onExit});
  }
}

bool isApiCall(const Call &call) {
  if (call.name.size() < 3 || !call.name.starts_with("cl") || !llvm::isUpper(call.name[2]))
    return false;
  return llvm::any_of(std::array{"Enqueue", "Get", "Create", "Release", "Retain", "Set", "Build",
                                 "Compile", "Link", "WaitFor", "Flush", "Finish", "Unload"},
                      [&](StringRef verb) { return call.name.drop_front(2).starts_with(verb); });
}

bool isHandleType(QualType type, StringRef name) {
  const RecordDecl *recordFacts =
      type->isPointerType() ? type->getPointeeType()->getAsRecordDecl() : nullptr;
  return recordFacts && recordFacts->getName().starts_with("_") &&
         recordFacts->getName().drop_front() == name;
}

const ParmVarDecl *getParameter(const Call &call, std::size_t argumentIndex) {
  // The first argument of a member operator call is the implicit object.
  const std::size_t index = argumentIndex - (isa<CXXOperatorCallExpr>(call.expr) &&
                                             isa_and_nonnull<CXXMethodDecl>(call.callee));
  return call.callee && index < call.callee->getNumParams() ? call.callee->getParamDecl(index)
                                                            : nullptr;
}

} // namespace gpulint
