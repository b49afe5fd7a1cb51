// Parses command-line arguments into options. Two tables give each option's arity: one for nvcc,
// and Clang's driver table for Clang, GCC and MSVC syntax. Both map to `OptionKind`.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Error.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace gpulint {

enum class OptionKind : std::uint8_t {
  Ignored, ///< Recognized, but does not affect parsing.
  Unknown,
  Input,
  Define,
  Undefine,
  Include,
  QuoteInclude,
  SystemInclude,
  AfterInclude,
  ForcedInclude,
  ForcedMacros,
  Sysroot,
  Standard,
  Language,
  Optimize,
  Cpu,
  OpenMp,
  PassThrough, ///< The value is a flag for Clang's driver.
  TemplateDepth,
  Warning,      ///< The value is the text after -W.
  WarningError, ///< nvcc's -Werror: the value is a list of warning kinds.
  Architecture,
  NvccArchitecture,      ///< -arch
  SuppressedDiagnostics, ///< The value contains the numbers of nvcc diagnostics.
  GpuCode,               ///< -code
  NoArchitecture,
  GenerateCode,
  Relocatable, ///< The value is "true" or "false".
  RelaxedConstexpr,
  ExtendedLambda,
  DefaultStream,
  FastMath,
  CudaPath,
  RocmPath,
  HostCompiler,
  StandardLibrary,
  HostSide,    ///< -Xarch_host: one argument for the host pass.
  DeviceSide,  ///< -Xarch_device
  Unsupported, ///< It can change a verdict, but is not emulated. The value is the whole flag.
  GccInstallDirectory,
  GccToolchain,
  ResponseFile,
  HostOptions,  ///< -Xcompiler: arguments for the host compiler.
  Forwarded,    ///< -Xclang, -Wp: one argument for a later compilation phase.
  WrappedOption ///< Bazel's -nvcc_options: an nvcc option without its leading dashes.
};

struct Option {
  OptionKind kind = OptionKind::Ignored;
  std::string value;
};

enum class OptionSyntax : std::uint8_t {
  Gnu,
  Msvc,
  Nvcc,  ///< nvcc's options, and Gnu for those that it forwards. Commas separate values.
  Mixed, ///< Both nvcc and Gnu options, as compiler wrappers accept.
};

/// The result of looking up one argument in an option table.
struct OptionMatch {
  OptionKind kind = OptionKind::Ignored;
  unsigned separateValueCount = 0; ///< The number of following arguments that it consumes.
  std::vector<std::string> values; ///< Values joined to the argument or implied by the option.
};

std::optional<OptionMatch> matchNvccOption(llvm::StringRef argument);
OptionMatch matchClangOption(llvm::StringRef argument, bool isMsvc);

/// Splits `list` at commas that are neither escaped nor in double quotes, as nvcc does.
std::vector<std::string> splitNvccList(llvm::StringRef list);

class OptionParser {
public:
  /// Returns an error if the last option is missing its value.
  llvm::Expected<std::vector<Option>> parseOptions(llvm::ArrayRef<std::string> arguments,
                                                   OptionSyntax syntax);

private:
  struct Lookup {
    std::optional<OptionMatch> nvcc;
    OptionMatch clang;
  };
  const Lookup &lookUpOption(llvm::StringRef argument, bool isMsvc);

  /// Lookup caches: a database repeats few distinct arguments, and searching Clang's table is slow.
  llvm::StringMap<Lookup> gnuCache_;
  llvm::StringMap<Lookup> msvcCache_;
};

} // namespace gpulint
