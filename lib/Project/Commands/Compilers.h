// Identifies the compiler of a command, skipping launchers, and the defaults that it implies.
#pragma once

#include "Commands/Options.h"
#include "gpulint/Project/Commands/Command.h"

namespace gpulint {

enum class Compiler : std::uint8_t { Unknown, Gcc, Msvc, Clang, Nvcc, NvccWrapper, Hipcc };

struct Invocation {
  Compiler compiler = Compiler::Unknown;
  llvm::StringRef compilerPath;
  llvm::ArrayRef<std::string> arguments;

  OptionSyntax getSyntax() const;
  /// Returns the language that the compiler infers for `file` without -x; nullopt if unknown.
  std::optional<Language> getDefaultLanguage(llvm::StringRef file) const;
};

Invocation findInvocation(llvm::ArrayRef<std::string> arguments);

/// Returns the file name of `compilerPath` if it is a GCC or Clang driver, such as "g++-12";
/// otherwise empty.
std::string getHostCompilerName(llvm::StringRef compilerPath);

/// Returns the installation root of the compiler at the canonical `compilerPath`.
std::string getInstallationRoot(llvm::StringRef compilerPath);

/// Returns true if the hipcc script at `compilerPath` adds -std=c++11, as in HIP 5.2. The script is
/// read, not executed.
bool hipccDefaultsToCxx11(llvm::StringRef compilerPath);

} // namespace gpulint
