// gpulint's parse resolves a call like nvcc, to the best match in any execution space. Clang first
// discards the overloads that the caller's side cannot call; these functions compute its result.
#pragma once

#include "gpulint/Frontend/ParsedAST.h"

namespace gpulint {

/// Returns the overload of `callee` that Clang selects on `side` in `caller`; null if none is
/// viable. `useExpr` is the call, construction or reference, and may be null.
const clang::FunctionDecl *resolveOverloadForSide(Side side, const ParsedAST &parsed,
                                                  const clang::FunctionDecl &caller,
                                                  const clang::FunctionDecl &callee,
                                                  const clang::Expr *useExpr);

/// Returns the operator that nvcc selects for `useExpr`; null unless it is an operator call in a
/// template instantiation. nvcc repeats operator lookup at instantiation, so it also considers
/// operators declared after the template.
const clang::FunctionDecl *resolveOperatorAtInstantiation(const ParsedAST &parsed,
                                                          const clang::FunctionDecl &caller,
                                                          const clang::Expr *useExpr);

/// Returns the callee's DeclRefExpr in `useExpr`; null if there is none, as in a member call.
const clang::DeclRefExpr *getCalleeReference(const clang::Expr *useExpr);

/// Returns `argument` as written, without the implicit conversions that the call applies.
const clang::Expr &ignoreImplicitNodes(const clang::Expr &argument);

} // namespace gpulint
