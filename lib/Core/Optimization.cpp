#include "gpulint/Core/Optimization.h"

#include "gpulint/Support/Text.h"

#include <utility>

namespace gpulint {
namespace {

std::array<std::size_t, optimizationNames.size()> counts;

} // namespace

void countOptimization(Optimization optimization) {
  ++counts[std::to_underlying(optimization)];
}

std::vector<std::string> takeOptimizationCounts() {
  std::vector<std::string> lines;
  for (auto [name, count] : llvm::zip(optimizationNames, counts))
    if (count > 0)
      lines.push_back(fmt::format("optimization {}: {}", name, std::exchange(count, 0)));
  return lines;
}

} // namespace gpulint
