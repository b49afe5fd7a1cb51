#include "gpulint/Frontend/Nvcc/SourceRewrite.h"

#include "gpulint/Support/Text.h"

namespace gpulint {
namespace {

using llvm::StringRef;

/// Returns the end offset of three `bracket` characters at `offset`, optionally separated by
/// whitespace; nullopt if there are fewer.
std::optional<std::size_t> findTripleBracketEnd(StringRef text, std::size_t offset, char bracket) {
  StringRef rest = text.substr(offset);
  for (int i = 0; i < 3; ++i)
    if (rest = rest.ltrim(" \t"); !rest.consume_front({&bracket, 1}))
      return std::nullopt;
  return text.size() - rest.size();
}

/// Joins the brackets of `k << <1, 1>> >(x)`. Some editors format launches this way; nvcc accepts
/// it and Clang does not.
void joinLaunchBrackets(std::string &text, std::vector<SourceRewrite> &rewrites) {
  auto joinBrackets = [&](std::size_t begin, std::size_t end, char bracket) {
    if (end - begin > 3)
      rewrites.push_back(
          {SourceRewrite::Kind::Launch, static_cast<unsigned>(begin), static_cast<unsigned>(end)});
    text.replace(begin, end - begin, std::string(3, bracket).append(end - begin - 3, ' '));
  };
  StringRef source = text;
  for (std::size_t offset = source.find('<'); offset != StringRef::npos;
       offset = source.find('<', offset + 1)) {
    auto openEnd = findTripleBracketEnd(source, offset, '<');
    if (!openEnd || source.take_front(offset).rtrim().ends_with("operator"))
      continue;
    std::size_t i = *openEnd;
    for (; i < source.size() && source[i] != ';' && source[i] != '"'; ++i) {
      auto closeEnd = source[i] == '>' ? findTripleBracketEnd(source, i, '>') : std::nullopt;
      if (closeEnd && source.substr(*closeEnd).ltrim(" \t\r\n\\").starts_with("(")) {
        joinBrackets(offset, *openEnd, '<');
        joinBrackets(i, *closeEnd, '>');
        break;
      }
    }
    offset = i;
  }
}

/// Erases the body of e.g. `#define UNROLL #pragma unroll`. nvcc treats the expansion as a pragma,
/// but Clang parses it as code.
void erasePragmaMacros(std::string &text, std::vector<SourceRewrite> &rewrites) {
  constexpr StringRef pragma = "#pragma";
  StringRef source = text;
  for (std::size_t offset = source.find(pragma); offset != StringRef::npos;
       offset = source.find(pragma, offset + 1)) {
    StringRef before = source.slice(source.rfind('\n', offset) + 1, offset).trim();
    if (!before.consume_front("#") || !(before = before.ltrim()).consume_front("define") ||
        !llvm::all_of(before.ltrim(), isIdentifierCharacter))
      continue;
    StringRef body =
        source.substr(offset).take_until([](char c) { return c == '\r' || c == '\n'; });
    body = body.split("//").first.split("/*").first;
    // Other pragmas, such as `pack`, change semantics and cannot be erased.
    StringRef name = body.drop_front(pragma.size()).ltrim();
    if (body.ends_with("\\") || !(name.starts_with("unroll") || name.starts_with("nv_") ||
                                  name.starts_with("hd_warning_disable")))
      continue;
    rewrites.push_back({SourceRewrite::Kind::PragmaMacro, static_cast<unsigned>(offset),
                        static_cast<unsigned>(offset + body.size())});
    std::fill_n(&text[offset], body.size(), ' ');
  }
}

} // namespace

std::vector<SourceRewrite> rewriteNvccSyntax(std::string &text) {
  std::vector<SourceRewrite> rewrites;
  joinLaunchBrackets(text, rewrites);
  erasePragmaMacros(text, rewrites);
  return rewrites;
}

} // namespace gpulint
