// A compiler pass is a dialect, a side and an architecture with which a unit is parsed. It selects
// one set of #if branches and represents every pass that selects the same ones in project files.
#pragma once

#include "gpulint/Core/Optimization.h"
#include "gpulint/Core/Toolchain.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Toolchain/Sdk.h"

#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace gpulint {

/// `Plain` is C or C++ as compiled by a host compiler.
enum class Dialect : std::uint8_t { Cuda, Hip, Plain, OpenCL };
enum class Side : std::uint8_t { Device, Host };

struct FrontendOptions {
  ProjectScope scope;
  SdkOptions sdk;
  std::string preambleDirectory; ///< Directory of shared preambles; empty disables them.
  OptimizationSet disabledOptimizations;

  bool isEnabled(Optimization optimization) const {
    return !disabledOptimizations[std::to_underlying(optimization)];
  }
};

struct OpenCLProfile;

/// Workarounds for template code that nvcc accepts and Clang rejected in a previous parse.
struct NvccCompatibilityRewrites {
  bool allowNonLiteralConstexprLocals = false; ///< Allows locals of non-literal type, as in C++23.
  /// Macro names that overwrite source text of equal length, preserving offsets; by file and
  /// offset.
  std::map<std::string, std::map<unsigned, std::string>> substitutions;
  std::map<std::string, std::string> macros; ///< Maps each of those macro names to its expansion.

  bool operator==(const NvccCompatibilityRewrites &) const = default;
};

/// Returns e.g. 80 for "sm_80"; 0 if `architecture` is not a CUDA architecture.
unsigned parseComputeCapability(llvm::StringRef architecture);

struct CompilerPass {
  Dialect dialect = Dialect::Cuda;
  Side side = Side::Device;
  std::string architecture;
  ToolchainSet toolchains; ///< The toolchains that this pass represents.
  /// True for a device pass whose host pass selects the same branches and is therefore not parsed.
  bool coversHostPass = false;
  /// True if the unit is written for the other vendor. It is parsed as if its includes and runtime
  /// calls had been renamed.
  bool isCrossVendor = false;
  /// True if the unit specifies no architecture and this one was added to cover another branch. The
  /// code need not support it, so parse errors are ignored.
  bool isDefaultArchitecture = false;
  /// Disables header hoisting. Parsing is slower, but reports the errors that a compiler would.
  bool preservesIncludeOrder = false;
  NvccCompatibilityRewrites nvccRewrites;
  Sdk sdk;
  /// If set, is parsed instead of the unit's main file. Must preserve that file's offsets.
  std::shared_ptr<const std::string> mainText;
  const OpenCLProfile *openCLProfile = nullptr; ///< Non-null for `Dialect::OpenCL`.
  std::vector<std::string> extraFlags;

  bool isGpu() const { return dialect == Dialect::Cuda || dialect == Dialect::Hip; }
  bool emulatesNvcc() const {
    return dialect == Dialect::Cuda && toolchains.contains(Toolchain::Nvcc);
  }
  /// Returns true if the pass need not diagnose code that Clang rejects and nvcc accepts.
  bool isNvccOnly() const { return emulatesNvcc() && !toolchains.contains(Toolchain::Clang); }
  unsigned getComputeCapability() const { return parseComputeCapability(architecture); }
  /// Returns e.g. "CUDA device sm_80 (nvcc, clang) with CUDA 13.0 in /usr/local/cuda".
  std::string getDescription() const;
};

} // namespace gpulint
