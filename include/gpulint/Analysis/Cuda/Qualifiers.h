// Reads the `__host__`, `__device__` and `__global__` qualifiers of a declaration.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

/// Returns the execution space that the written qualifiers specify; `Host` if there are none.
ExecutionSpace getDeclaredExecutionSpace(const clang::FunctionDecl &function);
bool hasQualifiers(const clang::FunctionDecl &function);
/// Returns the qualifiers that specify `space`, such as "__host__ __device__".
llvm::StringRef getQualifierSpelling(ExecutionSpace space);

/// Whether the SDK or project device function `function` has an overload that the host can call.
bool hasHostOverload(const AnalysisManager &analyses, const clang::FunctionDecl &function);

/// Whether `variable` is threadIdx, blockIdx, blockDim, gridDim or warpSize.
bool isBuiltinVariable(const AnalysisManager &analyses, const clang::VarDecl &variable);

} // namespace gpulint
