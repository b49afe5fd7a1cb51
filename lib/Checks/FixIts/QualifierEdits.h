// Edits the `__host__`, `__device__` and `__global__` qualifiers of a declaration.
#pragma once

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Removes the qualifiers of `function`. Returns false if one comes from a macro that also expands
/// to other tokens.
bool removeQualifiers(const CheckContext &context, const clang::FunctionDecl &function,
                      FixBuilder &edits);

/// Replaces the qualifiers of `function` with those of `source`, keeping their spelling if
/// possible. Returns false if the declaration cannot be edited.
bool copyQualifiers(const CheckContext &context, const clang::FunctionDecl &source,
                    const clang::FunctionDecl &function, FixBuilder &edits);

/// Returns a fix that adds `__host__` to a device function and its transitive device callees;
/// nullopt if any of them cannot run on the host.
std::optional<Fix> makeAddHostQualifierFix(CheckContext &context,
                                           const clang::FunctionDecl &function);

} // namespace gpulint
