// Finds the GCC installation of a command's host compiler, which supplies the standard library and
// the default language standard.
#pragma once

#include "gpulint/Project/Commands/Command.h"
#include "gpulint/Support/Paths.h"

#include <map>

namespace gpulint {

/// Whether `directory` is PREFIX/lib/gcc/TRIPLE/VERSION for the machine that gpulint runs on.
bool isNativeInstallDirectory(llvm::StringRef directory);
/// Returns the newest native install directory under `prefix`; empty if there is none.
std::string findNewestGcc(llvm::StringRef prefix);

class HostCompilerResolver {
public:
  explicit HostCompilerResolver(const ProjectScope &scope) : scope_(scope) {}

  /// Prepends the flags that make Clang follow the host compiler of `command`. Does nothing if that
  /// is not an installed GCC, or if the command selects an installation itself.
  void addImplicitFlags(Command &command);

private:
  std::string findTrustedProgram(llvm::StringRef name, llvm::StringRef path) const;
  std::string findNvccHostCompiler(const std::string &nvccPath) const;
  std::string findInstallDirectory(const Command &command) const;

  const ProjectScope &scope_;
  std::map<std::string, std::string> hostCompilersByNvcc_;
  /// By the compiler's name and path.
  std::map<std::pair<std::string, std::string>, std::string> installDirectories_;
};

} // namespace gpulint
