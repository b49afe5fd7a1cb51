#include "gpulint/Core/Outcome.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/xxhash.h>

namespace gpulint {

std::uint64_t hashContents(llvm::StringRef bytes) {
  return llvm::xxh3_64bits(bytes);
}

std::uint64_t hashListing(const std::vector<std::string> &fileNames) {
  return hashContents(llvm::join(fileNames, "\n"));
}

std::string describeMaskingFinding(const Finding &finding) {
  return fmt::format("the '{}' error at {}:{} is suppressed, but it prevents other code from being "
                     "checked; fix it first",
                     finding.check, finding.location.file, finding.location.line);
}

llvm::StringRef toString(FileStatus::State state) {
  static constexpr std::array names{"checked", "incomplete", "skipped"};
  return names[static_cast<std::size_t>(state)];
}

} // namespace gpulint
