// The architectures that PTX instructions require.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <optional>
#include <string>

namespace gpulint {

struct UnsupportedInstruction {
  std::string opcode;
  std::string requirement; ///< For example, "sm_80 or later".
};

/// Returns the first instruction in `assembly` that ptxas is known to reject for `architecture`.
std::optional<UnsupportedInstruction> findUnsupportedInstruction(llvm::StringRef assembly,
                                                                 llvm::StringRef architecture);

} // namespace gpulint
