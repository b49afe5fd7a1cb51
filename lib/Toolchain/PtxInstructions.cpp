#include "gpulint/Toolchain/PtxInstructions.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Regex.h>

#include <array>
#include <llvm/ADT/SmallVectorExtras.h>

namespace gpulint {
namespace {

struct PtxRequirement {
  llvm::StringLiteral opcodePattern; ///< A regular expression for the start of an opcode.
  unsigned minCapability;
  /// Nonzero if only architectures with the suffix `a` or `f`, up to this one, have the
  /// instruction.
  unsigned maxSpecificCapability = 0;
};

/// test/Toolchain/ptx-instructions.test compares each row with ptxas. The first match applies.
constexpr auto ptxRequirements = std::to_array<PtxRequirement>({
    {"wgmma", 90, 90},
    {"tcgen05", 100, 119},
    {"setmaxnreg", 90, 999},
    {R"(cp\.(reduce\.)?async\.bulk)", 90},
    {R"(mbarrier\.(try_wait|expect_tx|arrive\.expect_tx))", 90},
    {R"((stmatrix|elect|griddepcontrol|mapa|getctarank|multimem))", 90},
    {R"((barrier\.cluster|fence\.proxy\.async|st\.async))", 90},
    {R"(add(\.rn)?\.bf16)", 90},
    {R"((mma|cvt)\..*e(4m3|5m2))", 89},
    {R"((cp\.async|mbarrier|redux|createpolicy|discard|applypriority))", 80},
    {R"(mma\..*m16n8k(16|32))", 80},
    {R"(cvt\..*(tf32|bf16|f16x2\.f32))", 80},
    {R"((min|max)\..*(f16|NaN))", 80},
    {R"(ld\..*L2::(cache_hint|256B))", 80},
});

const PtxRequirement *findRequirement(llvm::StringRef opcode) {
  static const auto patterns = llvm::map_to_vector(ptxRequirements, [](const PtxRequirement &row) {
    return llvm::Regex(("^" + row.opcodePattern).str());
  });
  for (auto [pattern, requirement] : llvm::zip(patterns, ptxRequirements))
    if (pattern.match(opcode))
      return &requirement;
  return nullptr;
}

} // namespace

std::optional<UnsupportedInstruction> findUnsupportedInstruction(llvm::StringRef assembly,
                                                                 llvm::StringRef architecture) {
  unsigned capability = 0;
  if (!architecture.consume_front("sm_") || architecture.consumeInteger(10, capability))
    return std::nullopt;
  const bool isSpecific = !architecture.empty();
  // Matches a comment or a word. A word is an opcode if it starts with a mnemonic and has a dot.
  static const llvm::Regex tokenPattern(
      R"(//[^)"
      "\n"
      R"(]*|/\*([^*]|\*+[^*/])*\*+/|[%.A-Z_a-z0-9][.:A-Z_a-z0-9]*)");
  for (llvm::SmallVector<llvm::StringRef, 2> groups; tokenPattern.match(assembly, &groups);
       assembly = assembly.substr(groups[0].end() - assembly.begin())) {
    const llvm::StringRef opcode = groups[0];
    const PtxRequirement *requirement = opcode.contains('.') ? findRequirement(opcode) : nullptr;
    if (!requirement)
      continue;
    const auto [pattern, minCapability, maxCapability] = *requirement;
    if (maxCapability == 0 && capability < minCapability)
      return UnsupportedInstruction{opcode.str(), fmt::format("sm_{} or later", minCapability)};
    if (maxCapability != 0 &&
        (!isSpecific || capability < minCapability || capability > maxCapability))
      return UnsupportedInstruction{opcode.str(),
                                    fmt::format("an architecture such as sm_{}a", minCapability)};
  }
  return std::nullopt;
}

} // namespace gpulint
