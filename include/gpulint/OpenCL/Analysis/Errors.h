// Classifies Clang's errors in OpenCL kernels.
#pragma once

#include "gpulint/Frontend/ParsedAST.h"

namespace gpulint {

enum class KernelError : std::uint8_t {
  Other,
  AddressSpace, ///< A pointer changes its address space.
  AmbiguousCall,
  WiderScalar,    ///< `float4 * 0.5`
  LocalScope,     ///< A __local object outside a kernel's outermost block.
  OpenCL2Feature, ///< An OpenCL C 2.0 feature in a profile that does not support it.
  RequiresFp64,   ///< `double` in a profile without fp64.
  ErrorDirective, ///< #error
};

KernelError classifyKernelError(const ParsedAST &parsed, const ParseDiagnostic &error);

/// A language feature introduced in OpenCL C 2.0.
struct OpenCL2Feature {
  std::string description;
  llvm::StringRef macro; ///< The OpenCL C 3.0 feature macro; empty if the feature is mandatory.
};

std::optional<OpenCL2Feature> getOpenCL2Feature(const ParseDiagnostic &error);

/// Returns the identifier or type name that `error` reports as undeclared; empty for other errors.
llvm::StringRef getUndeclaredName(const ParseDiagnostic &error);

} // namespace gpulint
