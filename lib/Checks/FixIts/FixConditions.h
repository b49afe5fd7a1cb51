// Conditions under which the fix for a portability finding is valid only in the parsed
// configuration.
#pragma once

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// A safe fix does not repeat an operand that has more characters than this.
inline constexpr std::size_t maxRepeatedOperandLength = 24;

/// Calls `FixBuilder::dependOnType` for each expression whose source range is `range`, including
/// implicit conversions. Returns false if there is no such expression.
bool dependOnTypesAt(FixBuilder &fix, const CheckContext &context, clang::SourceRange range);

/// Whether the token at `location` is spelled in a macro's body. The macro may also expand its
/// arguments in other expressions.
bool isInMacroBody(const CheckContext &context, clang::SourceLocation location);

/// Whether `decl` is a project declaration that another configuration may declare differently at
/// `useLocation`. This covers a declarator's type, a function's parameters, and a class's bases and
/// fields.
bool isConfigurableDeclaration(const CheckContext &context, const clang::Decl &decl,
                               clang::SourceLocation useLocation);

} // namespace gpulint
