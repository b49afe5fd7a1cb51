// Kernels, their launches, and the storage of the objects that host code passes to them.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

using Launch = StmtOccurrence<clang::CUDAKernelCallExpr>;

struct Kernel {
  const CallGraphNode *function;
  std::vector<Launch> launches;

  const clang::FunctionDecl &getDecl() const { return *function->decl; }
  /// Whether the kernel has launches, all of them in device code.
  bool isOnlyLaunchedByDevice() const;
};

/// Returns the pass's kernels: template patterns, instantiations and declarations without a body.
std::vector<Kernel> collectKernels(const AnalysisManager &analyses);

enum class Storage : std::uint8_t {
  Unknown,
  Host,    ///< A local, a temporary or an ordinary global.
  Pointee, ///< Behind a pointer, or a variable in device or managed memory.
};

/// Returns the storage of the object that `object` refers to. A reference parameter or `*this` is
/// traced to the callers of `function`; if they differ, `Pointee` takes precedence. An untraceable
/// object yields `fallback`, so with a `fallback` of `Pointee` the result is `Host` only if proved.
Storage getStorage(const AnalysisManager &analyses, const CallGraphNode &function,
                   const clang::Expr &object, Storage fallback = Storage::Unknown);
/// Like `getStorage`, for the objects on which `method` is called.
Storage getThisStorage(const AnalysisManager &analyses, const clang::FunctionDecl &method,
                       Storage fallback = Storage::Unknown);

bool isDeclaredInHeader(const AnalysisManager &analyses, const clang::FunctionDecl &function);
/// Whether code that does not compile the definition of `function` can call it: it is `extern "C"`,
/// virtual, or an external symbol that a header declares.
bool mayHaveUnseenCallers(const AnalysisManager &analyses, const clang::FunctionDecl &function);

} // namespace gpulint
