#include "gpulint/Analysis/Dataflow/Facts.h"

#include <clang/AST/ExprCXX.h>

namespace gpulint {

using namespace clang;

namespace {

ValueRange makeBooleanRange(std::optional<bool> truth) {
  return truth ? ValueRange::makeExact(*truth) : ValueRange();
}

std::optional<bool> negateTruthValue(std::optional<bool> truth) {
  return truth ? std::optional(!*truth) : std::nullopt;
}

std::optional<bool> areEqual(ValueRange left, ValueRange right) {
  if (left.high < right.low || right.high < left.low ||
      (left.getTruthValue() && right.getTruthValue() &&
       left.getTruthValue() != right.getTruthValue()))
    return false;
  return left.isExact() && right.isExact() ? std::optional(true) : std::nullopt;
}

std::optional<bool> isLess(ValueRange left, ValueRange right) {
  if (left.high < right.low)
    return true;
  return left.low >= right.high ? std::optional(false) : std::nullopt;
}

/// Strips the nodes that forward the value of an operand unchanged or only convert its type.
const Expr *ignoreValueWrappers(const Expr *expr) {
  while (true) {
    expr = expr->IgnoreParenCasts();
    const auto *binary = dyn_cast<BinaryOperator>(expr);
    const auto *call = dyn_cast<CallExpr>(expr);
    const auto *stmtExpr = dyn_cast<StmtExpr>(expr);
    if (binary && binary->isAssignmentOp())
      expr = binary->getLHS();
    else if (binary && binary->isCommaOp())
      expr = binary->getRHS();
    else if (call && call->getBuiltinCallee() == Builtin::BI__builtin_expect)
      expr = call->getArg(0);
    else if (stmtExpr && isa_and_nonnull<Expr>(stmtExpr->getSubStmt()->body_back()))
      expr = cast<Expr>(stmtExpr->getSubStmt()->body_back());
    else
      return expr;
  }
}

/// Returns the variable or member that a write to `object` modifies.
const ValueDecl *getStorageDecl(const Expr *object) {
  while (true) {
    object = object->IgnoreParenCasts();
    if (const auto *element = dyn_cast<ArraySubscriptExpr>(object))
      object = element->getBase();
    else if (const auto *unary = dyn_cast<UnaryOperator>(object))
      object = unary->getSubExpr();
    else
      return getReferencedDecl(object);
  }
}

} // namespace

std::optional<bool> ValueRange::getTruthValue() const {
  if (excludesZero || low > 0 || high < 0)
    return true;
  return isExact() ? std::optional(false) : std::nullopt;
}

ValueRange ValueRange::operator|(const ValueRange &other) const {
  if (*this == other)
    return *this;
  const std::int64_t minValue = std::min(low, other.low), maxValue = std::max(high, other.high);
  return {minValue < 0 ? INT64_MIN : minValue > 0, maxValue > 0 ? INT64_MAX : -(maxValue < 0),
          getTruthValue() == true && other.getTruthValue() == true};
}

Facts joinFacts(const Facts &left, const Facts &right) {
  Facts joined;
  for (const auto &[key, value] : left)
    if (const auto other = right.find(key);
        other != right.end() && (value | other->second) != ValueRange())
      joined.emplace(key, value | other->second);
  return joined;
}

FactEvaluator::FactEvaluator(const Body &body, ArrayRef<const Expr *> conditions)
    : ast_(body.owner.getASTContext()) {
  for (const Expr *condition : conditions) {
    std::set<std::uint64_t> keys;
    for (const Expr *subExpr : findNodes<Expr>(condition))
      keys.insert(getKey(subExpr));
    for (std::uint64_t key : keys)
      ++testCounts_[key];
  }
}

std::uint64_t FactEvaluator::getKey(const Expr *expr) {
  expr = ignoreValueWrappers(expr);
  if (const auto entry = keys_.find(expr); entry != keys_.end())
    return entry->second;
  std::uint64_t key = 0;
  if (const auto *reference = dyn_cast<DeclRefExpr>(expr)) {
    key = reinterpret_cast<std::uintptr_t>(reference->getDecl());
  } else {
    llvm::FoldingSetNodeID nodeId;
    expr->Profile(nodeId, ast_, /*Canonical=*/true);
    key = nodeId.computeStableHash();
  }
  for (const Expr *subExpr : findNodes<Expr>(expr))
    if (isa<DeclRefExpr, MemberExpr>(subExpr))
      keysByDecl_[getReferencedDecl(subExpr)].insert(key);
  return keys_[expr] = key;
}

ValueRange FactEvaluator::evaluateExpr(const Expr *expr, const Facts &facts) {
  const auto entry = facts.find(getKey(expr));
  const ValueRange value =
      entry != facts.end() ? entry->second : computeValue(ignoreValueWrappers(expr), facts);
  return expr->getType()->isBooleanType() ? makeBooleanRange(value.getTruthValue()) : value;
}

ValueRange FactEvaluator::computeValue(const Expr *expr, const Facts &facts) {
  if (isNullPointer(expr, ast_))
    return ValueRange::makeExact(0);
  if (const std::optional<std::int64_t> constant = evaluateInteger(expr, ast_))
    return ValueRange::makeExact(*constant);
  if (const auto *unary = dyn_cast<UnaryOperator>(expr)) {
    if (unary->getOpcode() == UO_LNot)
      return makeBooleanRange(
          negateTruthValue(evaluateExpr(unary->getSubExpr(), facts).getTruthValue()));
    return unary->getOpcode() == UO_AddrOf ? ValueRange::makeNonZero() : ValueRange();
  }
  if (const auto *conditional = dyn_cast<ConditionalOperator>(expr)) {
    const std::optional<bool> truth = evaluateExpr(conditional->getCond(), facts).getTruthValue();
    return truth ? evaluateExpr(*truth ? conditional->getTrueExpr() : conditional->getFalseExpr(),
                                facts)
                 : ValueRange();
  }
  const auto *binary = dyn_cast<BinaryOperator>(expr);
  if (!binary)
    return {};
  const ValueRange left = evaluateExpr(binary->getLHS(), facts),
                   right = evaluateExpr(binary->getRHS(), facts);
  switch (binary->getOpcode()) {
  case BO_EQ:
    return makeBooleanRange(areEqual(left, right));
  case BO_NE:
    return makeBooleanRange(negateTruthValue(areEqual(left, right)));
  case BO_LT:
    return makeBooleanRange(isLess(left, right));
  case BO_GT:
    return makeBooleanRange(isLess(right, left));
  case BO_GE:
    return makeBooleanRange(negateTruthValue(isLess(left, right)));
  case BO_LE:
    return makeBooleanRange(negateTruthValue(isLess(right, left)));
  case BO_LAnd:
  case BO_LOr: {
    const bool shortCircuitValue = binary->getOpcode() == BO_LOr;
    if (left.getTruthValue() == shortCircuitValue || right.getTruthValue() == shortCircuitValue)
      return ValueRange::makeExact(shortCircuitValue);
    return left.getTruthValue() && right.getTruthValue() ? ValueRange::makeExact(!shortCircuitValue)
                                                         : ValueRange();
  }
  default:
    return {};
  }
}

void FactEvaluator::setValue(const Expr *expr, ValueRange value, Facts &facts) {
  if (value == ValueRange())
    facts.erase(getKey(expr));
  else
    facts[getKey(expr)] = value;
}

void FactEvaluator::setValue(const VarDecl &variable, ValueRange value, Facts &facts) {
  invalidateFacts(&variable, facts);
  if (value != ValueRange())
    facts[reinterpret_cast<std::uintptr_t>(static_cast<const ValueDecl *>(&variable))] = value;
}

void FactEvaluator::assumeCondition(const Expr *condition, bool isTrue, Facts &facts) {
  condition = ignoreValueWrappers(condition);
  const auto recordFact = [&](const Expr *expr, ValueRange value) {
    // A status code that is tested only once may still be returned or copied.
    if (testCounts_[getKey(expr)] > 1 ||
        (isa<DeclRefExpr>(ignoreValueWrappers(expr)) && value.excludesZero &&
         ignoreValueWrappers(expr)->getType()->isSignedIntegerType()))
      setValue(expr, value, facts);
  };
  if (const auto *unary = dyn_cast<UnaryOperator>(condition);
      unary && unary->getOpcode() == UO_LNot)
    return assumeCondition(unary->getSubExpr(), !isTrue, facts);
  if (const auto *binary = dyn_cast<BinaryOperator>(condition)) {
    const Expr *left = binary->getLHS(), *right = binary->getRHS();
    if (binary->getOpcode() == (isTrue ? BO_LAnd : BO_LOr)) {
      assumeCondition(left, isTrue, facts);
      return assumeCondition(right, isTrue, facts);
    }
    if (binary->isEqualityOp() && evaluateExpr(left, facts).isExact())
      std::swap(left, right);
    const ValueRange other = evaluateExpr(right, facts);
    if (binary->isEqualityOp() && other.getTruthValue() == false)
      return assumeCondition(left, isTrue == (binary->getOpcode() == BO_NE), facts);
    if (binary->getOpcode() == (isTrue ? BO_EQ : BO_NE) && other.isExact())
      recordFact(left, other);
    if (binary->getOpcode() == BO_GT && other.getTruthValue() == false && isTrue)
      recordFact(left, {1, INT64_MAX, true});
  }
  ValueRange value = evaluateExpr(condition, facts);
  value.excludesZero = true;
  recordFact(condition, isTrue ? value : ValueRange::makeExact(0));
}

void FactEvaluator::invalidateFacts(const ValueDecl *modifiedDecl, Facts &facts) {
  facts.erase(reinterpret_cast<std::uintptr_t>(modifiedDecl));
  if (const auto keys = keysByDecl_.find(modifiedDecl); keys != keysByDecl_.end())
    std::erase_if(facts, [&](const auto &fact) { return keys->second.contains(fact.first); });
}

void FactEvaluator::storeValue(const Expr *target, ValueRange value, Facts &facts) {
  invalidateFacts(getStorageDecl(target), facts);
  setValue(target, value, facts);
}

void FactEvaluator::applyEffect(const Stmt &node, Facts &facts) {
  if (const auto *declaration = dyn_cast<DeclStmt>(&node)) {
    for (const Decl *decl : declaration->decls())
      if (const auto *variable = dyn_cast<VarDecl>(decl); variable && variable->hasLocalStorage())
        setValue(*variable,
                 variable->getInit() ? evaluateExpr(variable->getInit(), facts) : ValueRange(),
                 facts);
  } else if (const auto *binary = dyn_cast<BinaryOperator>(&node);
             binary && binary->isAssignmentOp()) {
    ValueRange value = evaluateExpr(binary->getRHS(), facts);
    if (binary->isCompoundAssignmentOp()) {
      // `status |= call()` accumulates error codes, which are negative. If this call succeeds, the
      // preceding calls are assumed to have succeeded too.
      const ValueRange oldValue = evaluateExpr(binary->getLHS(), facts);
      const bool isOrAssign = binary->getOpcode() == BO_OrAssign;
      if (isOrAssign && (oldValue.high < 0 || value.high < 0))
        value = {INT64_MIN, -1, true};
      else if (isOrAssign && oldValue.getTruthValue() == true)
        value = ValueRange::makeNonZero();
      else if (!(isOrAssign && value.getTruthValue() == false &&
                 isa<CallExpr>(ignoreValueWrappers(binary->getRHS()))) &&
               (oldValue.getTruthValue() != false ||
                !(isOrAssign || binary->getOpcode() == BO_AddAssign)))
        value = {};
    }
    storeValue(binary->getLHS(), value, facts);
  } else if (const auto *unary = dyn_cast<UnaryOperator>(&node)) {
    const Expr *operand = unary->getSubExpr();
    if (unary->isIncrementOp() && evaluateExpr(operand, facts).low >= 0)
      storeValue(operand, {1, INT64_MAX, true}, facts);
    else if (unary->isIncrementDecrementOp() || unary->getOpcode() == UO_AddrOf)
      storeValue(operand, {}, facts);
  } else if (const auto *call = dyn_cast<CallExpr>(&node); call && call->getNumArgs() > 0) {
    setValue(call, {}, facts);
    for (const Expr *argument : call->arguments())
      if (argument->isLValue() && !argument->getType().isConstQualified())
        storeValue(argument, {}, facts);
  }
}

} // namespace gpulint
