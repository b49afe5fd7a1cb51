#include "gpulint/OpenCL/Extraction/KernelText.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace gpulint {
namespace {

using llvm::StringRef;

bool startsWithNewline(StringRef rest) {
  return rest.ltrim(" \t\r").starts_with("\n");
}

/// Returns the value and the length of the escape sequence at the start of `text`.
std::pair<char, unsigned> readEscape(StringRef text) {
  const bool isHex = text[1] == 'x';
  const StringRef digits = isHex ? text.substr(2, 2).take_while(llvm::isHexDigit)
                                 : text.substr(1, 3).take_while(llvm::isDigit);
  if (unsigned value = 0; !digits.getAsInteger(isHex ? 16 : 8, value))
    return {value < ' ' && value != '\n' ? ' ' : char(value), 1 + isHex + digits.size()};
  if (text[1] == 'n')
    return {'\n', 2};
  return {StringRef("\\\"'?").contains(text[1]) ? text[1] : ' ', 2};
}

/// Copies `text` to `out`, replacing each escape sequence with its value padded with spaces.
void decodeEscapedText(StringRef text, char *out) {
  bool afterBackslash = false;
  for (std::size_t i = 0; i < text.size();) {
    if (text[i] != '\\' || i + 1 == text.size() || startsWithNewline(text.substr(i + 1))) {
      out[i] = text[i];
      afterBackslash = false;
      ++i;
      continue;
    }
    const auto [character, length] = readEscape(text.substr(i));
    // A decoded backslash must be adjacent to the character that it escapes.
    afterBackslash = character == '\\' && !afterBackslash;
    out[afterBackslash ? i + length - 1 : i] = character;
    i += length;
  }
}

/// Copies a stringified argument to `out`, dropping comments and newlines and decoding `\n`. A
/// directive at the start of a physical line is a host directive, so its newlines are preserved.
void decodeStringifiedText(StringRef text, char *out) {
  const std::string copy = text.str();
  const std::vector<RawToken> tokens = lexRawTokens(copy);
  bool inHostDirective = false;
  for (const RawToken &token : tokens) {
    const bool startsHostDirective = token.startsDirective() && token.begin > 0 &&
                                     text.take_front(token.begin).rtrim(" \t").ends_with("\n");
    if (token.startsLine) {
      if (inHostDirective || startsHostDirective)
        out[token.begin - 1] = '\n';
      inHostDirective = startsHostDirective;
    }
    llvm::copy(token.text, out + token.begin);
  }
  for (const RawToken &token : tokens)
    if (token == "\\" && text.substr(token.end()).starts_with("n")) {
      out[token.begin] = '\n';
      out[token.end()] = ' ';
    }
}

/// Returns true if whitespace between `before` and the character `right` could change the tokens.
bool mustBeAdjacent(StringRef before, char right) {
  const auto isIdentifierOrNumberChar = [](char c) {
    return clang::isAsciiIdentifierContinue(c) || c == '.';
  };
  const auto isOperatorChar = [](char c) { return StringRef("+-*/%&|^<>=!#").contains(c); };
  const auto isSignOfExponent = [](StringRef number, char sign) {
    number = number.rtrim("\\\r\n");
    return (sign == '+' || sign == '-') && !number.empty() &&
           StringRef("eEpP").contains(number.back());
  };
  const char left = before.back();
  return (isIdentifierOrNumberChar(left) && (isIdentifierOrNumberChar(right) || right == '(')) ||
         (isOperatorChar(left) && isOperatorChar(right)) || isSignOfExponent(before, right) ||
         (llvm::isDigit(right) && isSignOfExponent(before.drop_back(), left));
}

/// Fills [begin, end), at least two bytes, with line splices, which the lexer ignores.
void fillWithLineSplices(char *begin, char *end) {
  while (begin < end)
    begin = llvm::copy(StringRef((end - begin) % 2 ? "\\\r\n" : "\\\n"), begin);
}

/// Returns true if `directives` form an include guard that encloses all of `tokens`.
bool hasIncludeGuard(llvm::ArrayRef<llvm::ArrayRef<RawToken>> directives,
                     llvm::ArrayRef<RawToken> tokens) {
  if (directives.size() < 3 || directives.front().begin() != tokens.begin() ||
      directives.back().end() != tokens.end())
    return false;
  const llvm::ArrayRef<RawToken> condition = directives[0], definition = directives[1];
  const bool isNegated =
      condition[1] == "ifndef" || (condition[1] == "if" && condition.size() > 4 &&
                                   condition[2] == "!" && condition[3] == "defined");
  if (!isNegated || definition[1] != "define" || definition.size() < 3 ||
      !llvm::is_contained(condition, definition[2].text))
    return false;
  int depth = 0;
  return llvm::all_of(directives.drop_back(), [&](llvm::ArrayRef<RawToken> line) {
    depth += line[1].text.starts_with("if") - (line[1] == "endif");
    return depth > 1 || (depth == 1 && !line[1].text.starts_with("el"));
  });
}

} // namespace

std::string buildKernelText(StringRef file, llvm::ArrayRef<Segment> segments,
                            unsigned startOffset) {
  std::string text(segments.empty() ? 0 : segments.back().end - startOffset, ' ');
  char *previousEnd = nullptr;
  for (const Segment &segment : segments) {
    const StringRef sourceText = file.slice(segment.begin, segment.end);
    char *out = text.data() + (segment.begin - startOffset);
    if (segment.quoting == Quoting::Verbatim)
      llvm::copy(sourceText, out);
    else if (segment.quoting == Quoting::Stringified)
      decodeStringifiedText(sourceText, out);
    else
      decodeEscapedText(sourceText, out);

    if (previousEnd && !segment.isContinuation)
      out[-1] = '\n';
    else if (sourceText.empty())
      continue;
    else if (previousEnd && previousEnd > text.data() &&
             mustBeAdjacent(StringRef(text.data(), previousEnd - text.data()), *out))
      fillWithLineSplices(previousEnd, out);
    previousEnd = out + sourceText.size();
  }
  return text;
}

bool escapeEdit(StringRef file, llvm::ArrayRef<Segment> segments, Edit &edit) {
  const Segment *enclosingSegment = llvm::find_if(segments, [&](const Segment &segment) {
    return segment.begin <= edit.offset && edit.offset + edit.length <= segment.end;
  });
  if (enclosingSegment == segments.end())
    return false;
  if (enclosingSegment->quoting == Quoting::Verbatim)
    return true;
  const bool isStringified = enclosingSegment->quoting == Quoting::Stringified;
  // The host preprocessor treats a physical line that starts with '#' as one directive.
  const StringRef line = file.take_front(edit.offset + 1).rsplit('\n').second.ltrim();
  if (isStringified && line.starts_with("#") && StringRef(edit.text).contains('\n'))
    return false;
  std::string escaped;
  for (char c : edit.text) {
    const bool isEscapedNewline = c == '\n' && enclosingSegment->quoting != Quoting::MultiLine;
    if (isEscapedNewline || (!isStringified && (c == '"' || c == '\\')))
      escaped += '\\';
    escaped += isEscapedNewline ? 'n' : c;
  }
  edit.text = std::move(escaped);
  return true;
}

std::vector<ExtensionPragma> findUnconditionalPragmas(const std::string &text) {
  const std::vector<RawToken> tokens = lexRawTokens(text);
  std::vector<llvm::ArrayRef<RawToken>> directives;
  for (std::size_t i = 0; i < tokens.size(); ++i)
    if (tokens[i].startsDirective())
      if (const auto line = getFirstLine(llvm::ArrayRef(tokens).drop_front(i)); line.size() > 1)
        directives.push_back(line);

  std::vector<ExtensionPragma> pragmas;
  const auto addPragma = [&](llvm::ArrayRef<RawToken> operands,
                             llvm::ArrayRef<RawToken> pragmaTokens) {
    const auto getOperand = [&](std::size_t i) { return removeLineSplices(operands[i].text); };
    if (operands.size() >= 5 && getOperand(0) == "OPENCL" && getOperand(1) == "EXTENSION" &&
        getOperand(3) == ":" && getOperand(4) == "enable")
      pragmas.push_back({getOperand(2), pragmaTokens.front().begin, pragmaTokens.back().end()});
  };
  int depth = hasIncludeGuard(directives, tokens) ? -1 : 0;
  for (llvm::ArrayRef<RawToken> rest = tokens, line; !rest.empty();
       rest = rest.drop_front(line.size())) {
    line = getFirstLine(rest);
    const std::string directive =
        line[0].startsDirective() && line.size() > 1 ? removeLineSplices(line[1].text) : "";
    depth += directive.starts_with("if") - (directive == "endif");
    if (depth <= 0 && directive == "pragma") {
      addPragma(line.drop_front(2), line);
    } else if (depth <= 0 && line[0] == "_Pragma" && line.size() == 4) {
      const std::string quoted = line[2].text.trim('"').str();
      addPragma(lexRawTokens(quoted), line);
    }
  }
  return pragmas;
}

} // namespace gpulint
