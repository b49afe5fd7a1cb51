#include "gpulint/Core/Toolchain.h"

namespace gpulint {

llvm::StringRef toString(Toolchain toolchain) {
  static constexpr std::array names{"nvcc", "hipcc", "clang", "gcc5", "opencl"};
  return names[static_cast<std::size_t>(toolchain)];
}

std::optional<Toolchain> parseToolchain(llvm::StringRef text) {
  for (Toolchain toolchain : allToolchains)
    if (text.equals_insensitive(toString(toolchain)))
      return toolchain;
  return std::nullopt;
}

std::vector<Toolchain> ToolchainSet::getMembers() const {
  std::vector<Toolchain> toolchains;
  for (Toolchain toolchain : allToolchains)
    if (contains(toolchain))
      toolchains.push_back(toolchain);
  return toolchains;
}

std::vector<std::string> ToolchainSet::getNames() const {
  std::vector<std::string> result;
  for (Toolchain toolchain : getMembers())
    result.push_back(toString(toolchain).str());
  return result;
}

llvm::StringRef toString(Verdict verdict) {
  static constexpr std::array names{"accepts", "at-risk", "miscompiles", "rejects"};
  return names[static_cast<std::size_t>(verdict)];
}

} // namespace gpulint
