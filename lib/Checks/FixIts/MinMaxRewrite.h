// Rewrites of std::min, std::max and std::clamp for the device.
#pragma once

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Whether `node` calls the standard library's `min`, `max` or `clamp`.
bool isMinMaxCall(const clang::Stmt &node);

/// Returns the fix for `call` in `caller`; `call` must satisfy `isMinMaxCall`. Nested calls share
/// one fix, so that an expression is rewritten completely or not at all.
std::optional<Fix> rewriteMinMax(const CheckContext &context, const CallGraphNode &caller,
                                 const clang::CallExpr &call);

/// Replaces `call` with `replacement`, a low-precedence expression. Parenthesizes it unless `call`
/// is outside macros and is an entire initializer, return value, `if` condition, right-hand side of
/// an assignment or parenthesized expression.
void replaceWithExpression(const CheckContext &context, const CallGraphNode &caller,
                           const clang::CallExpr &call, std::string &replacement,
                           FixBuilder &edits);

} // namespace gpulint
