// The execution space of a function, and other properties derived from a declaration alone.
#pragma once

#include <clang/AST/Decl.h>

#include <cstdint>
#include <string>

namespace gpulint {

enum class ExecutionSpace : std::uint8_t {
  Host,
  Device,
  HostDevice,
  Kernel,
  Constexpr, ///< Unannotated: host-device in Clang, and in nvcc with --expt-relaxed-constexpr.
  Inferred,  ///< Runs wherever it is used: implicit and defaulted members, builtins, and lambdas
             ///< that have no annotation and are not in a device-only context.
};

ExecutionSpace getExecutionSpace(const clang::FunctionDecl &function);
bool isKernel(const clang::FunctionDecl &function);
/// Returns true for a kernel or a function that runs only on the device.
bool isDeviceOnly(const clang::FunctionDecl &function);
/// Returns the template pattern if `function` is an instantiation; otherwise `function` itself.
const clang::FunctionDecl &getTemplatePattern(const clang::FunctionDecl &function);
/// Returns a name for messages, without file paths and of bounded length, such as
/// "Pair2<float>::norm" or "lambda".
std::string getDisplayName(const clang::NamedDecl &decl);
std::string getTypeSpelling(clang::QualType type, const clang::ASTContext &ast);

/// Returns true if `decl` is in namespace std or in the standard library's __gnu_cxx.
bool isStandardLibrary(const clang::Decl &decl);

} // namespace gpulint
