// Lambdas that host code defines for the device. nvcc calls the annotated ones "extended".
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

/// A lambda in project code that is not nested in a device-only function or lambda.
struct HostLambda {
  const clang::LambdaExpr *expr;
  const CallGraphNode *enclosingFunction; ///< The function or lambda whose body contains it.
  ExecutionSpace space;                   ///< As written; `Host` if it has no qualifiers.

  const clang::CXXRecordDecl &getClosure() const { return *expr->getLambdaClass(); }
  bool isCreatedByHost() const {
    return enclosingFunction->space != ExecutionSpace::HostDevice && !enclosingFunction->isEmitted;
  }
  bool isExtended() const { return space != ExecutionSpace::Host; }
};

std::vector<HostLambda> findHostLambdas(const AnalysisManager &analyses);

/// Returns the innermost function or lambda that encloses `decl`; null if there is none.
const clang::FunctionDecl *getEnclosingFunction(const clang::Decl &decl);
/// Whether a kernel, a device function or a device lambda encloses `decl`.
bool isInDeviceOnlyCode(const clang::Decl &decl);
bool isExtendedClosure(const clang::CXXRecordDecl &record);

/// Returns the closure types whose call operators are reachable from a kernel.
llvm::DenseSet<const clang::CXXRecordDecl *>
findKernelReachableClosures(const AnalysisManager &analyses);

/// Whether `lambda` is written directly as a call argument, so that its captured variables cannot
/// change between its creation and its use.
bool isDirectCallArgument(const AnalysisManager &analyses, const HostLambda &lambda);

/// `findTag` returns the first class or enumeration that `predicate` accepts among the components
/// of a type (pointee, elements, template arguments and so on); null if there is none.
using TagFilter = llvm::function_ref<bool(const clang::TagDecl &)>;
const clang::TagDecl *findTag(clang::QualType type, TagFilter predicate);
const clang::TagDecl *findTag(llvm::ArrayRef<clang::TemplateArgument> arguments,
                              TagFilter predicate);

} // namespace gpulint
