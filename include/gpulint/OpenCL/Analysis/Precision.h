// Determines whether a kernel expression is intended to use double precision.
#pragma once

#include "gpulint/Analysis/Dataflow/Syntax.h"

namespace gpulint {

/// Returns the outermost expression that contains `node`. Initializer list elements and operands of
/// the comma operator count as separate expressions.
const clang::Expr *getOutermostExpr(const Body &body, const clang::Expr *node);

/// Returns true if `outermost` has a variable, cast, parameter or destination of type double.
bool usesDoubles(const Body &body, const clang::Expr *outermost);

/// Detects floating-point types that may be double in another build of the kernel: placeholders,
/// types defined with -D, and types selected by an #if group that does not contain `useLocation`.
class ConfigurableTypeFinder {
public:
  ConfigurableTypeFinder(const ParsedAST &parsed, const Body &body,
                         clang::SourceLocation useLocation)
      : parsed_(parsed), body_(body), useLocation_(useLocation) {}

  /// Returns true if any operand or cast in `expr` has a configurable type.
  bool hasConfigurableOperand(const clang::Expr *expr) const;
  /// Returns true if `expr` is stored or returned as a configurable type.
  bool hasConfigurableDestination(const clang::Expr *expr) const;
  bool isConfigurableType(const clang::TypeSourceInfo *typeInfo, bool isAliased = false) const;

private:
  bool isConfigurableType(const clang::ValueDecl *decl) const;

  const ParsedAST &parsed_;
  const Body &body_;
  clang::SourceLocation useLocation_;
};

} // namespace gpulint
