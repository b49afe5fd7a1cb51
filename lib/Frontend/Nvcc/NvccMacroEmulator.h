// Switches between nvcc's and Clang's identifying macros as the preprocessor changes files.
#pragma once

#include "gpulint/Frontend/SourceFiles.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Toolchain/Sdk.h"

#include <clang/Lex/Preprocessor.h>

namespace gpulint {

/// Defined if nvcc's host compiler is Clang. As a flag, it is part of the key of each preamble.
inline constexpr llvm::StringRef clangHostMacro = "__GPULINT_CLANG_HOST";

/// Defines `__NVCC__` instead of `__CUDA__` in project code and third-party libraries, as nvcc
/// does. Without `clangHostMacro`, it also defines GCC's `__GNUC__` there, and undefines
/// `__clang__` within `scope`. SDK headers keep Clang's macros, because Clang cannot parse their
/// nvcc branches.
std::unique_ptr<clang::PPCallbacks> makeNvccMacroEmulator(clang::Preprocessor &preprocessor,
                                                          const Sdk &sdk, const ProjectScope &scope,
                                                          SourceFiles &files);

} // namespace gpulint
