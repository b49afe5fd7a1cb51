// String utilities shared by all stages, and fmt support for `llvm::StringRef`.
#pragma once

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <string_view>
#include <vector>

template <> struct fmt::is_range<llvm::StringRef, char> : std::false_type {};
template <> struct fmt::formatter<llvm::StringRef> : fmt::formatter<std::string_view> {
  auto format(llvm::StringRef text, fmt::format_context &context) const {
    return fmt::formatter<std::string_view>::format(std::string_view(text), context);
  }
};

namespace gpulint {

/// Returns an error with a formatted, user-facing message.
template <class... Args> llvm::Error makeError(fmt::format_string<Args...> format, Args &&...args) {
  return llvm::createStringError(llvm::Twine(fmt::format(format, std::forward<Args>(args)...)));
}

/// Joins `items` as an English list: "a", "a and b", "a, b and c".
std::string formatList(const std::vector<std::string> &items);

/// Returns `count` followed by `noun`, pluralized: "1 file", "2 files".
std::string formatCount(std::size_t count, llvm::StringRef noun);

/// Returns `text` with control characters and invalid UTF-8 bytes escaped ("<U+001B>", "<E9>"), so
/// that it renders as one line of plain text in a terminal or a browser.
std::string escapeNonPrintable(llvm::StringRef text);

/// Returns true if `c` is an ASCII letter, a digit or an underscore.
constexpr bool isIdentifierCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

inline bool containsAny(llvm::StringRef text, std::initializer_list<llvm::StringRef> substrings) {
  return llvm::any_of(substrings,
                      [&](llvm::StringRef substring) { return text.contains(substring); });
}

} // namespace gpulint
