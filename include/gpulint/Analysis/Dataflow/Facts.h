// Tracks the value ranges of a host function's integers and pointers along one execution path.
#pragma once

#include "gpulint/Analysis/Dataflow/Syntax.h"

#include <map>
#include <set>

namespace gpulint {

/// The integers from `low` to `high`, inclusive. The default range is unconstrained.
struct ValueRange {
  std::int64_t low = INT64_MIN;
  std::int64_t high = INT64_MAX;
  bool excludesZero = false;

  static ValueRange makeExact(std::int64_t number) { return {number, number, number != 0}; }
  static ValueRange makeNonZero() { return {.excludesZero = true}; }
  bool isExact() const { return low == high; }
  std::optional<bool> getTruthValue() const;
  /// Joins two ranges. If they differ, only the sign and `excludesZero` are preserved.
  ValueRange operator|(const ValueRange &other) const;
  auto operator<=>(const ValueRange &) const = default;
};

/// Maps expression keys to value ranges. Structurally identical expressions have the same key.
using Facts = std::map<std::uint64_t, ValueRange>;

/// Returns the facts that are true in both `left` and `right`.
Facts joinFacts(const Facts &left, const Facts &right);

/// Evaluates the expressions of one body and updates their facts. A call is assumed to modify only
/// the variables that it receives by address.
class FactEvaluator {
public:
  /// The outcome of a branch is recorded only if at least two `conditions` test the expression.
  FactEvaluator(const Body &body, llvm::ArrayRef<const clang::Expr *> conditions);

  ValueRange evaluateExpr(const clang::Expr *expr, const Facts &facts);
  void setValue(const clang::Expr *expr, ValueRange value, Facts &facts);
  void setValue(const clang::VarDecl &variable, ValueRange value, Facts &facts);
  void assumeCondition(const clang::Expr *condition, bool isTrue, Facts &facts);
  /// Applies the side effect of `node` to `facts`. Its operands must already be evaluated.
  void applyEffect(const clang::Stmt &node, Facts &facts);

private:
  std::uint64_t getKey(const clang::Expr *expr);
  ValueRange computeValue(const clang::Expr *expr, const Facts &facts);
  void invalidateFacts(const clang::ValueDecl *modifiedDecl, Facts &facts);
  void storeValue(const clang::Expr *target, ValueRange value, Facts &facts);

  const clang::ASTContext &ast_;
  llvm::DenseMap<const clang::Expr *, std::uint64_t> keys_;
  llvm::DenseMap<const clang::ValueDecl *, std::set<std::uint64_t>> keysByDecl_;
  std::map<std::uint64_t, unsigned> testCounts_;
};

} // namespace gpulint
