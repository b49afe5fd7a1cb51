#include "Commands/Architectures.h"
#include "gpulint/Project/Flag.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpulint {
namespace {

/// The values of __CUDA_ARCH_LIST__ in nvcc 13.0 for -arch=all and -arch=all-major.
constexpr llvm::StringRef allArchitectures =
    "sm_75 sm_80 sm_86 sm_87 sm_88 sm_89 sm_90 sm_100 sm_103 sm_110 sm_120 sm_121";
constexpr llvm::StringRef allMajorArchitectures = "sm_75 sm_80 sm_90 sm_100 sm_110 sm_120";

/// Returns the architecture name for a `version` such as "80" or "100f". If Clang does not support
/// it, returns the nearest older architecture; empty if there is none.
std::string getNvidiaArchitecture(llvm::StringRef version) {
  std::string name = ("sm_" + version).str();
  unsigned number = 0;
  if (version.consumeInteger(10, number))
    return "";
  for (number = std::min(number, 999U); !isSupportedByClang(name); --number) {
    if (number == 0)
      return "";
    name = "sm_" + std::to_string(number);
  }
  return name;
}

} // namespace

std::vector<std::string> parseArchitectures(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  llvm::SplitString(list == "all"         ? allArchitectures
                    : list == "all-major" ? allMajorArchitectures
                                          : list,
                    items, ",; []\"'");
  std::vector<std::string> result;
  for (llvm::StringRef item : items) {
    item = item.split(':').first;
    if (item.consume_front("sm_") || item.consume_front("compute_") || item.consume_front("lto_"))
      result.push_back(getNvidiaArchitecture(item));
    else if (item.starts_with("gfx") && isSupportedByClang(item))
      result.push_back(item.str());
  }
  std::erase(result, "");
  return result;
}

std::vector<std::string> parseGenerateCode(llvm::StringRef specification) {
  // Only the virtual architecture affects preprocessing.
  return parseArchitectures(specification.split("arch=").second.split(',').first);
}

void sortArchitectures(std::vector<std::string> &architectures) {
  llvm::sort(architectures,
             [](llvm::StringRef a, llvm::StringRef b) { return a.compare_numeric(b) < 0; });
  architectures.erase(llvm::unique(architectures), architectures.end());
}

} // namespace gpulint
