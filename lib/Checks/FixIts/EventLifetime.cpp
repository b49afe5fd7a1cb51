#include "FixIts/EventLifetime.h"

namespace gpulint {

using namespace clang;
using Kind = EventUse::Kind;

namespace {

const Expr *getCondition(const Stmt *node) {
  if (const auto *loop = dyn_cast_or_null<ForStmt>(node))
    return loop->getCond();
  if (const auto *loop = dyn_cast_or_null<WhileStmt>(node))
    return loop->getCond();
  if (const auto *loop = dyn_cast_or_null<CXXForRangeStmt>(node))
    return loop->getCond();
  if (const auto *branch = dyn_cast_or_null<IfStmt>(node))
    return branch->getCond();
  const auto *conditional = dyn_cast_or_null<ConditionalOperator>(node);
  return conditional ? conditional->getCond() : nullptr;
}

/// Whether a condition on a loop counter guards `node`, as in `i == n - 1 ? &last : NULL`.
bool isGuardedByLoopCounter(const Body &body, const Stmt *node) {
  for (const Stmt *loop = body.getEnclosingLoop(node); loop && node != loop;
       node = body.getParent(node))
    for (const DeclRefExpr *reference : findNodes<DeclRefExpr>(getCondition(node)))
      if (const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
          variable &&
          llvm::is_contained(llvm::map_range(body.getWrites(*variable),
                                             [](const Write &write) { return write.kind; }),
                             Write::Kind::Increment))
        return true;
  return false;
}

/// Whether `call` signals success with a nonzero value. The OpenCL API signals it with zero.
bool returnsTrueOnSuccess(HostCodeAnalysis &hostCode, const CallExpr &call) {
  if (!call.getType()->isIntegralOrEnumerationType() || call.getType()->isBooleanType())
    return true;
  const Body *wrapper = hostCode.getCalleeBody(call.getDirectCallee());
  const auto returns = wrapper ? wrapper->findAll<ReturnStmt>() : std::vector<const ReturnStmt *>();
  const Expr *lastReturnValue = returns.empty() ? nullptr : returns.back()->getRetValue();
  if (!lastReturnValue)
    return false;
  const auto *comparison = dyn_cast<BinaryOperator>(lastReturnValue->IgnoreParenCasts());
  return (comparison && comparison->getOpcode() == BO_EQ) ||
         evaluateInteger(lastReturnValue, hostCode.parsed.ast) == 1;
}

} // namespace

EventLifetime::EventLifetime(HostCodeAnalysis &hostCode, const Body &body, const VarDecl &variable,
                             ArrayRef<EventUse> uses, const EventUse &producer)
    : hostCode_(hostCode), body_(body), flow_(hostCode.getFlowAnalysis(body)), variable_(variable),
      uses_(uses), producer_(producer) {
  for (const EventUse &use : uses) {
    // A wait list may extend beyond its first element.
    if (use.index && producer.index && use.index != producer.index && use.kind != Kind::Free &&
        (use.kind != Kind::Wait || use.event))
      continue;
    usesByStmt_.emplace(use.userStmt, &use);
    if (use.event)
      eventExpressions_.insert(use.event);
    if (use.kind == Kind::Release && !use.index)
      for (const Stmt *loop = body.getEnclosingLoop(use.reference);
           loop && !body.contains(loop, producer.userStmt); loop = body.getEnclosingLoop(loop))
        for (const Stmt *node : findNodes<Stmt>(getCondition(loop)))
          releaseLoopConditions_.insert(node);
  }
}

std::vector<const EventUse *> EventLifetime::getUsesAt(const Stmt &node) const {
  std::vector<const EventUse *> nodeUses;
  for (auto [use, end] = usesByStmt_.equal_range(&node); use != end; ++use)
    nodeUses.push_back(use->second);
  // One call may wait on the event and then overwrite it.
  llvm::sort(nodeUses,
             [](const EventUse *left, const EventUse *right) { return left->kind < right->kind; });
  return nodeUses;
}

bool EventLifetime::overwritesEvent(const EventUse &use) const {
  const bool isSameWrapper =
      use.kind == Kind::MayProduce && producer_.kind == Kind::MayProduce &&
      getAsCall(use.userStmt)->callee == getAsCall(producer_.userStmt)->callee;
  return use.index && producer_.index &&
         (use.kind == Kind::Produce || use.kind == Kind::Overwrite || isSameWrapper);
}

void EventLifetime::assumeCallResult(const Stmt &node, bool succeeds, ExecutionPath &path) {
  const auto *call = dyn_cast<CallExpr>(&node);
  if (!call)
    return;
  FactEvaluator &evaluator = flow_.getEvaluator();
  const ValueRange status = succeeds ? ValueRange::makeExact(0) : ValueRange{INT64_MIN, -1, true};
  if (!returnsTrueOnSuccess(hostCode_, *call)) {
    evaluator.setValue(call, status, path.facts);
    return;
  }
  evaluator.setValue(call, succeeds ? ValueRange::makeNonZero() : ValueRange::makeExact(0),
                     path.facts);
  // A call that returns no status, such as clEnqueueMapBuffer, writes it to an output parameter.
  for (const Expr *argument : call->arguments())
    if (const auto *address = dyn_cast<UnaryOperator>(argument->IgnoreParenCasts());
        address && address->getOpcode() == UO_AddrOf &&
        address->getSubExpr()->getType()->isSignedIntegerType())
      evaluator.setValue(address->getSubExpr(), status, path.facts);
}

void EventLifetime::exploreFromProducer(bool succeeds, const PathVisitor &visitor) {
  const std::optional<Facts> facts = flow_.getFactsAt(*producer_.reference);
  if (!facts)
    return;
  const auto onStatement = [&](const Stmt &node, ExecutionPath &path) {
    if (path.state & Produced)
      return visitor.onStatement(node, path);
    if (&node == producer_.userStmt) {
      path.state = Produced;
      assumeCallResult(node, succeeds, path);
    }
    return true;
  };
  flow_.explorePaths(producer_.reference, {*facts},
                     {onStatement, [&](const Stmt *exit, ExecutionPath &path) {
                        if (path.state & Produced)
                          visitor.onExit(exit, path);
                      }});
}

std::optional<LeakInfo> EventLifetime::applyNode(const Stmt &node, ExecutionPath &path) {
  if (eventExpressions_.contains(&node))
    flow_.getEvaluator().setValue(cast<Expr>(&node), ValueRange::makeNonZero(), path.facts);
  if (releaseLoopConditions_.contains(&node))
    path.state |= Released;
  for (const EventUse *use : getUsesAt(node)) {
    if (overwritesEvent(*use)) {
      if (use != &producer_ || !isGuardedByLoopCounter(body_, use->reference))
        return LeakInfo{use->reference->getLocation(), "overwritten"};
    } else if (use->kind == Kind::Free) {
      return LeakInfo{node.getBeginLoc(), "leaked when its array is freed"};
    } else if (use->kind == Kind::Wait) {
      path.state |= Waited;
    } else if (use->kind == Kind::Retain) {
      path.state |= Retained;
    } else if (use->kind == Kind::Release) {
      path.state =
          path.state & Retained && use->event ? path.state & ~Retained : path.state | Released;
    } else if ((use->kind == Kind::MayProduce && use->index && producer_.index) ||
               (use->kind == Kind::StoreAddress && producer_.kind != Kind::StoreAddress)) {
      path.state |= Released; // External code that gets a live event's address may release it.
    }
  }
  return std::nullopt;
}

std::optional<LeakInfo> EventLifetime::findLeak(const ReleasePoints &addedReleases) {
  std::optional<LeakInfo> firstLeak;
  const auto recordLeak = [&](LeakInfo leak, const ExecutionPath &path) {
    if (!firstLeak && !path.isMerged && (producer_.kind == Kind::Produce || path.state & Waited))
      firstLeak = leak;
  };
  const auto onStatement = [&](const Stmt &node, ExecutionPath &path) {
    if (const std::optional<LeakInfo> leak = applyNode(node, path)) {
      recordLeak(*leak, path);
      return false;
    }
    return !firstLeak && !(path.state & Released) && !addedReleases.contains(&node);
  };
  const auto onExit = [&](const Stmt *exit, ExecutionPath &path) {
    const auto *returnStmt = dyn_cast_or_null<ReturnStmt>(exit);
    // Returning a nonzero status from main is equivalent to calling exit.
    if ((!exit && addedReleases.contains(nullptr)) || isa_and_nonnull<CXXTryStmt>(exit) ||
        (body_.function->isMain() && returnStmt && returnStmt->getRetValue() &&
         flow_.getEvaluator().evaluateExpr(returnStmt->getRetValue(), path.facts).getTruthValue() ==
             true))
      return;
    recordLeak({exit ? exit->getBeginLoc() : body_.root.getEndLoc(), "leaked"}, path);
  };
  exploreFromProducer(true, {onStatement, onExit});
  return firstLeak;
}

} // namespace gpulint
