#include "gpulint/Frontend/CompilerPass.h"

#include "gpulint/Support/Text.h"

namespace gpulint {

unsigned parseComputeCapability(llvm::StringRef architecture) {
  unsigned capability = 0;
  if (architecture.consume_front("sm_"))
    architecture.consumeInteger(10, capability);
  return capability;
}

std::string CompilerPass::getDescription() const {
  static constexpr std::array dialects{"CUDA", "HIP", "host code", "OpenCL"};
  std::vector<std::string> parts{dialects[static_cast<std::size_t>(dialect)]};
  if (isGpu())
    parts.emplace_back(side == Side::Host ? "host" : "device");
  if (side == Side::Device && !architecture.empty())
    parts.push_back(architecture);
  return fmt::format("{} ({}){}", fmt::join(parts, " "), fmt::join(toolchains.getNames(), ", "),
                     isGpu() ? " with " + sdk.getDescription() : "");
}

} // namespace gpulint
