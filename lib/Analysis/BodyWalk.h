// Traverses all code that is executed or compiled as part of one function: its body, and the
// default arguments, member initializers and destructor calls that are implicit in the AST.
#pragma once

#include "gpulint/Analysis/CallGraph.h"

namespace gpulint {

class BodyListener {
public:
  virtual ~BodyListener() = default;
  virtual void onNode(const clang::Stmt &node, EvaluationContext evaluation) = 0;
  /// Called for a local variable, class or function, and for a lambda's closure type.
  virtual void onDecl(const clang::Decl &decl, EvaluationContext evaluation) = 0;
  /// `edge` is populated except for `caller`, `callee` and `deviceCallee`.
  virtual void onEdge(const clang::FunctionDecl &callee, CallEdge edge) = 0;
};

void walkBody(const clang::FunctionDecl &function, BodyListener &listener);
void walkExpression(const clang::Expr &expr, clang::ASTContext &ast, BodyListener &listener);

} // namespace gpulint
