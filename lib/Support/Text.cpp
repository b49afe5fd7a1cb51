#include "gpulint/Support/Text.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/Unicode.h>

namespace gpulint {

std::string formatList(const std::vector<std::string> &items) {
  if (items.size() < 2)
    return items.empty() ? "" : items.front();
  return fmt::format("{} and {}", fmt::join(items.begin(), items.end() - 1, ", "), items.back());
}

std::string formatCount(std::size_t count, llvm::StringRef noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string escapeNonPrintable(llvm::StringRef text) {
  std::string result;
  for (const llvm::UTF8 *next = text.bytes_begin(); next != text.bytes_end();) {
    const llvm::UTF8 *start = next;
    llvm::UTF32 character = 0;
    if (*next >= ' ' && *next <= '~') {
      result += static_cast<char>(*next++);
    } else if (llvm::convertUTF8Sequence(&next, text.bytes_end(), &character,
                                         llvm::strictConversion) != llvm::conversionOK) {
      result += fmt::format("<{:02X}>", *start);
      next = start + 1;
    } else if (llvm::sys::unicode::isPrintable(static_cast<int>(character))) {
      result.append(start, next);
    } else {
      result += fmt::format("<U+{:04X}>", character);
    }
  }
  return result;
}

} // namespace gpulint
