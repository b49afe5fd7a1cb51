// Determines which qualifiers a macro adds to a function declaration by preprocessing it.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

struct QualifierExpansion {
  bool hasHost = false;
  bool hasDevice = false;
  bool hasInline = false;
  bool hasOther = false; ///< Any other token that would change a declaration, such as `static`.
  /// The macros whose expansion produces the `__device__` token, including the outermost one.
  llvm::StringSet<> nestedMacros;

  ExecutionSpace getSpace() const {
    return !hasDevice ? ExecutionSpace::Host
           : hasHost  ? ExecutionSpace::HostDevice
                      : ExecutionSpace::Device;
  }
};

/// Expands the space-separated identifiers of `text` with the definitions at the end of the unit.
QualifierExpansion expandQualifiers(const ParsedAST &parsed, llvm::StringRef text);

/// Returns the definition of an object-like macro at the end of the unit; null if there is none.
const clang::MacroInfo *findObjectMacro(const ParsedAST &parsed, llvm::StringRef name);

} // namespace gpulint
