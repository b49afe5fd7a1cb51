// A translation unit: one file in one configuration, with all settings that affect its findings.
#pragma once

#include "gpulint/Core/Toolchain.h"

#include <string>
#include <vector>

namespace gpulint {

/// `Cxx` and `C` are host code, checked for its use of OpenCL or for gcc5.
enum class Language : std::uint8_t { Cuda, Hip, Cxx, C, OpenCL };

struct Unit {
  std::string file; ///< Canonical.
  Language language = Language::Cuda;
  bool isHeader = false; ///< True for a header that is parsed standalone.

  /// Clang driver flags that affect parsing. Each is one joined argument ("-DX=1", "-I/abs",
  /// "-isystem/abs", "-include/abs/x.h", "-std=c++17", "-cl-std=CL1.2") with absolute paths.
  /// Excludes architectures, SDK paths and the options below. Without -std, the frontend uses
  /// C++17.
  std::vector<std::string> flags;
  /// For example "sm_80", "sm_120a", "gfx90a". The frontend uses a default for a vendor with none.
  std::vector<std::string> architectures;
  bool relaxedConstexpr = false;      ///< nvcc's --expt-relaxed-constexpr
  bool extendedLambda = false;        ///< nvcc's --extended-lambda
  bool relocatableDeviceCode = false; ///< -rdc=true, -dc, -fgpu-rdc
  /// True if the flags come from a compile command, so an absent option is known to be disabled.
  bool hasCommand = false;
  /// The command's SDK root, from its compiler's path, --cuda-path or --rocm-path; may be empty.
  std::string sdkHint;

  ToolchainSet toolchains;
  /// True if no toolchains were configured. The frontend then adds those that the code is written
  /// for.
  bool inferToolchains = false;

  /// The file name of the command's C or C++ compiler, or of nvcc's -ccbin; empty if unknown.
  std::string hostCompiler;

  enum class Purpose : std::uint8_t {
    Check,
    /// Host code that no check applies to. It is parsed only to validate a fix.
    ValidateBuild,
    /// A synthesized host-compiler configuration that matches no known compile command. It
    /// validates a fix only if it parses without errors before that fix.
    ValidatePortability,
  };
  Purpose purpose = Purpose::Check;

  auto operator<=>(const Unit &) const = default;
};

} // namespace gpulint
