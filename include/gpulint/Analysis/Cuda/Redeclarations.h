// Declarations that differ only in their execution space. nvcc treats two such declarations as one
// function; Clang treats them as overloads or rejects them.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

struct RedeclarationPair {
  const clang::FunctionDecl *earlier;
  const clang::FunctionDecl *later;
  /// Clang's error for the pair; null if Clang accepts them as host and device overloads.
  ParseDiagnostic *error = nullptr;

  /// Whether the pair must be two distinct functions: both are defined, or declared in one class.
  bool areOverloads() const;
};

/// Returns the pairs in which both declarations are in project code.
std::vector<RedeclarationPair> findRedeclarationPairs(const AnalysisManager &analyses);

/// Returns the host function with the same signature as the device function; null if none.
const clang::FunctionDecl *findHostOverload(const AnalysisManager &analyses,
                                            const clang::FunctionDecl &function);

/// Returns the project function whose name is at `location`, even if its declaration is invalid;
/// null if there is none.
const clang::FunctionDecl *findFunctionAt(const AnalysisManager &analyses,
                                          clang::SourceLocation location);

/// An explicit specialization or instantiation that Clang rejects only for its execution space.
struct MismatchedSpecialization {
  ParseDiagnostic *error;
  clang::SourceLocation templateLocation;
  /// `pattern` and `specialization` are each null unless declared in project code.
  const clang::FunctionDecl *pattern;
  const clang::FunctionDecl *specialization;
};

std::vector<MismatchedSpecialization>
findMismatchedSpecializations(const AnalysisManager &analyses);

/// A method with the signature of a virtual base method but a different execution space.
struct MismatchedOverride {
  const clang::CXXMethodDecl *base;
  const clang::CXXMethodDecl *method;

  /// Whether this is a host-only override of a pure virtual method annotated for the device.
  bool implementsDeviceInterface() const;
};

std::vector<MismatchedOverride> findMismatchedOverrides(const AnalysisManager &analyses);

/// An unannotated friend declaration of a kernel or a host-device function.
struct MismatchedFriend {
  ParseDiagnostic *error;
  const clang::FunctionDecl *function;
};
std::vector<MismatchedFriend> findMismatchedFriends(const AnalysisManager &analyses);

} // namespace gpulint
