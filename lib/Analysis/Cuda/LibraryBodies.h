// Verdicts for the code inside standard library functions that device code reaches. A compiler
// accepts such a function by its declaration, but its body may need something that the device
// lacks.
#pragma once

#include "gpulint/Analysis/Cuda/HostUses.h"

namespace gpulint {

/// Whether `function` belongs to the standard library itself. Excludes annotated functions that
/// projects and SDKs add to `std`; includes those from Clang's wrapper headers, which nvcc does not
/// use.
bool isStandardFunction(const AnalysisManager &analyses, const CallGraphNode &function);

/// Whether a compiler folds the builtin call `call` before it needs a device version. Clang's
/// evaluator also folds `__builtin_constant_p` of a variable, but nvcc does not.
bool isFoldedBuiltinCall(const clang::Expr &call, const clang::ASTContext &ast);

/// Whether a kernel may execute `edge`, other than to report a failure.
bool isOnNormalPath(const AnalysisManager &analyses, const CallEdge &edge);

/// Returns the verdict of `toolchain` for `edge`, a call of a builtin or of an assertion handler in
/// a standard function; nullopt for any other edge.
std::optional<Verdict> getLibraryBodyVerdict(const AnalysisManager &analyses, const CallEdge &edge,
                                             Toolchain toolchain);

/// Whether the standard function `function` does arithmetic on `_Complex` values. With
/// --expt-relaxed-constexpr, nvcc drops that operation without a diagnostic.
bool hasDroppedComplexArithmetic(const AnalysisManager &analyses, const CallGraphNode &function);

/// Returns the live calls from project code that a kernel reaches, and that lead to the library
/// function `function` through library code only.
std::vector<const CallEdge *> findEntryEdges(const AnalysisManager &analyses,
                                             const CallGraphNode &function);

} // namespace gpulint
