// A compile command, reduced to the options that affect parsing. Commands are treated as data: no
// program or file that a command names is ever executed, loaded as a plugin or written.
#pragma once

#include "gpulint/Project/Unit.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gpulint {

struct Command {
  /// From -x, or the language that the compiler infers from the file extension.
  std::optional<Language> language;
  ToolchainSet toolchains; ///< The command's GPU compiler; empty for a host command.
  /// In the format of `Unit::flags`, but not yet filtered by language.
  std::vector<std::string> flags;
  std::vector<std::string> architectures;
  bool relaxedConstexpr = false;
  bool extendedLambda = false;
  std::optional<bool> relocatableDeviceCode;
  std::string cudaPath;
  std::string rocmPath;
  std::string hostCompiler;     ///< See `Unit::hostCompiler`.
  std::string hostCompilerPath; ///< Empty if the command names its host compiler without a path.
  std::string nvccPath; ///< The program of an nvcc command: a path, or "nvcc"; otherwise empty.
  std::vector<std::string> unknownArguments;
  /// Flags that can change a verdict and are not emulated.
  std::vector<std::string> unsupportedFlags;

  /// Appends the flags and architectures of `other`. The options that it sets take precedence.
  void append(const Command &other);
};

/// Maps paths under `from`, where a database was generated, to the project's current location `to`.
struct Relocation {
  std::string from;
  std::string to;

  std::string remapPath(llvm::StringRef path) const;
};

/// Returns true if `path` starts with a drive letter, as in "C:\src" or "C:/src".
bool isWindowsPath(llvm::StringRef path);

/// Splits `line` into arguments by POSIX shell or Windows quoting rules. Nothing is expanded.
std::vector<std::string> splitCommandLine(llvm::StringRef line, bool isWindows = false);

/// Parses command lines. Caches the options, paths and response files that the commands of one
/// database share.
class CommandParser {
public:
  explicit CommandParser(Relocation relocation = {});
  ~CommandParser();

  /// Parses a full command line, including launchers and the compiler, that compiles `file` in the
  /// working directory `directory`.
  llvm::Expected<Command> parseCommand(llvm::ArrayRef<std::string> arguments,
                                       llvm::StringRef directory, llvm::StringRef file,
                                       bool isWindows = false);
  /// Parses flags without a compiler name, in nvcc, hipcc, Clang or OpenCL compiler syntax.
  llvm::Expected<Command> parseFlags(llvm::ArrayRef<std::string> arguments,
                                     llvm::StringRef directory);

  /// Returns true if a command parsed so far reads the response file `path`.
  bool hasReadResponseFile(llvm::StringRef path) const;

  struct Cache;

private:
  std::unique_ptr<Cache> cache_;
};

} // namespace gpulint
