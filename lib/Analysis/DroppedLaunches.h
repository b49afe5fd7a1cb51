#pragma once

#include "gpulint/Analysis/CallGraph.h"

namespace gpulint {

/// Returns true if an error in host code prevented a kernel instantiation: a function with errors
/// names a template that can reach a kernel, but the AST has no matching reference.
/// `invalidFunctions` are the functions with errors; an instantiation is given by its pattern.
bool hasDroppedLaunch(const ParsedAST &parsed, const CallGraph &callGraph,
                      const llvm::DenseSet<const clang::FunctionDecl *> &invalidFunctions);

} // namespace gpulint
