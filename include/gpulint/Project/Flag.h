// The typed form of an entry of `Unit::flags`. No other code interprets their prefixes.
#pragma once

#include "gpulint/Project/Unit.h"

namespace gpulint {

/// Entries of `Unit::flags` that change a verdict.
inline constexpr llvm::StringRef allowNarrowingFlag = "-Wno-narrowing";
inline constexpr llvm::StringRef crossExecutionSpaceErrorFlag =
    "-Werror=cross-execution-space-call";
inline constexpr llvm::StringRef thisCaptureErrorFlag = "-Werror=ext-lambda-captures-this";
inline constexpr llvm::StringRef hostMoveForwardFlag = "--no-host-device-move-forward";
inline constexpr llvm::StringRef hostInitializerListFlag = "--no-host-device-initializer-list";

struct Flag {
  enum class Kind : std::uint8_t {
    Define,          ///< -DNAME=VALUE
    Undefine,        ///< -UNAME
    Include,         ///< -I
    QuoteInclude,    ///< -iquote
    SystemInclude,   ///< -isystem
    AfterInclude,    ///< -idirafter
    ForcedInclude,   ///< -include
    ForcedMacros,    ///< -imacros
    Standard,        ///< -std=
    OpenCLStandard,  ///< -cl-std=
    OpenCLOption,    ///< Any other -cl- flag.
    NvccOption,      ///< -Werror=, --no-host-device-* or -arch=, which Clang does not take.
    GccInstallation, ///< --gcc-install-dir=
    HostSide,        ///< -Xarch_host=; the value is a -D or -U flag.
    DeviceSide,      ///< -Xarch_device=
    Other,
  };

  /// `value` points into `text`.
  explicit Flag(llvm::StringRef text);

  Kind kind = Kind::Other;
  llvm::StringRef value; ///< The text after the prefix; the whole flag for `Kind::Other`.

  bool isMacro() const { return kind == Kind::Define || kind == Kind::Undefine; }
  bool isIncludeDirectory() const { return kind >= Kind::Include && kind <= Kind::AfterInclude; }
  bool isForcedInclude() const { return kind == Kind::ForcedInclude || kind == Kind::ForcedMacros; }
  bool isSideSpecific() const { return kind == Kind::HostSide || kind == Kind::DeviceSide; }
  /// Returns true if the flag selects C++98 or C++03.
  bool isCxx98() const;
  /// Returns the name that -D or -U applies to; empty for any other flag.
  llvm::StringRef getMacroName() const;
  /// Returns true if a compiler for `language` accepts the flag.
  bool appliesTo(Language language) const;
};

/// Whether Clang can parse for `architecture`, such as "sm_80" or "gfx90a:xnack-".
bool isSupportedByClang(llvm::StringRef architecture);

/// Whether `unit` has `architecture` only as the base that `-arch=sm_90a` or `-arch=sm_100f`
/// implies. nvcc compiles that to PTX, but does not assemble it.
bool isImpliedArchitecture(const Unit &unit, llvm::StringRef architecture);

/// Returns the value of the last flag of `kind`; empty if there is none.
llvm::StringRef getLastFlagValue(const std::vector<std::string> &flags, Flag::Kind kind);

} // namespace gpulint
