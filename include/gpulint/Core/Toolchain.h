// The toolchains that code is checked for, and their verdicts on it.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <array>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <vector>

namespace gpulint {

/// `Clang` is Clang compiling CUDA; `Gcc5` is libstdc++ 5 with any compiler.
enum class Toolchain : std::uint8_t { Nvcc, Hipcc, Clang, Gcc5, OpenCL };

inline constexpr std::array allToolchains{Toolchain::Nvcc, Toolchain::Hipcc, Toolchain::Clang,
                                          Toolchain::Gcc5, Toolchain::OpenCL};

llvm::StringRef toString(Toolchain toolchain);
std::optional<Toolchain> parseToolchain(llvm::StringRef text);

class ToolchainSet {
public:
  constexpr ToolchainSet() = default;
  constexpr ToolchainSet(std::initializer_list<Toolchain> toolchains) {
    for (Toolchain toolchain : toolchains)
      insert(toolchain);
  }
  static constexpr ToolchainSet getAll() { return ToolchainSet((1U << allToolchains.size()) - 1); }

  constexpr void insert(Toolchain toolchain) { bits_ |= getBit(toolchain); }
  constexpr bool contains(Toolchain toolchain) const { return (bits_ & getBit(toolchain)) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  constexpr ToolchainSet operator|(ToolchainSet other) const {
    return ToolchainSet(bits_ | other.bits_);
  }
  constexpr ToolchainSet operator&(ToolchainSet other) const {
    return ToolchainSet(bits_ & other.bits_);
  }
  constexpr ToolchainSet operator-(ToolchainSet other) const {
    return ToolchainSet(bits_ & ~other.bits_);
  }
  constexpr ToolchainSet &operator|=(ToolchainSet other) { return *this = *this | other; }
  auto operator<=>(const ToolchainSet &) const = default;

  std::vector<Toolchain> getMembers() const;
  std::vector<std::string> getNames() const;

private:
  constexpr explicit ToolchainSet(unsigned bits) : bits_(bits) {}
  static constexpr unsigned getBit(Toolchain toolchain) {
    return 1U << static_cast<unsigned>(toolchain);
  }
  unsigned bits_ = 0;
};

inline constexpr ToolchainSet clangFamily{Toolchain::Hipcc, Toolchain::Clang};
inline constexpr ToolchainSet cudaCompilers{Toolchain::Nvcc, Toolchain::Clang};
inline constexpr ToolchainSet gpuCompilers{Toolchain::Nvcc, Toolchain::Hipcc, Toolchain::Clang};

/// Ordered by severity: if two passes disagree about one toolchain, the greater value is used.
enum class Verdict : std::uint8_t {
  Accepts,
  AtRisk,      ///< Compiles, but has a latent or probable defect.
  Miscompiles, ///< Compiles, with at most a warning, to incorrect code.
  Rejects,
};

llvm::StringRef toString(Verdict verdict);

} // namespace gpulint
