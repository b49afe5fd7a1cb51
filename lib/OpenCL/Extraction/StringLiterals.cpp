#include "Extraction/StringLiterals.h"

#include <llvm/ADT/STLExtras.h>

namespace gpulint {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

Segment getLiteralContents(const RawToken &literal) {
  const StringRef text = literal.text;
  const unsigned openQuote = text.find('"'), closeQuote = text.rfind('"');
  if (text.take_front(openQuote).ends_with("R")) {
    const unsigned delimiterLength = text.find('(') - openQuote;
    return {literal.begin + openQuote + delimiterLength + 1,
            literal.begin + closeQuote - delimiterLength};
  }
  const bool isMultiLine = text.substr(openQuote + 1).ltrim(" \t\r").starts_with("\n");
  return {literal.begin + openQuote + 1, literal.begin + closeQuote,
          isMultiLine ? Quoting::MultiLine : Quoting::Escaped};
}

/// Returns the macros that take a kernel as an argument, which are assumed to stringify it.
llvm::StringSet<> findStringifyingMacros(ArrayRef<RawToken> tokens) {
  llvm::StringSet<> names;
  std::vector<std::size_t> openParentheses;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i] == "(")
      openParentheses.push_back(i);
    else if (tokens[i] == ")" && !openParentheses.empty())
      openParentheses.pop_back();
    else if (!openParentheses.empty() && openParentheses.back() > 0 &&
             tokens[openParentheses.back() - 1].isIdentifier() && startsKernel(tokens, i))
      names.insert(tokens[openParentheses.back() - 1].text);
  }
  return names;
}

class HostStringScanner {
public:
  HostStringScanner(StringRef file, ArrayRef<RawToken> tokens)
      : file_(file), tokens_(tokens), stringifyingMacros_(findStringifyingMacros(tokens)) {}

  HostStrings scanTokens() {
    while (index_ < tokens_.size()) {
      if (tokens_[index_].startsDirective())
        readDirective();
      else if (startsString(index_))
        readStrings();
      else
        readOtherToken();
    }
    return std::move(result_);
  }

private:
  bool isTokenAt(std::size_t index, StringRef text) const {
    return index < tokens_.size() && tokens_[index] == text;
  }
  bool startsString(std::size_t index) const {
    return index < tokens_.size() &&
           (tokens_[index].isStringLiteral() ||
            (isTokenAt(index + 1, "(") && stringifyingMacros_.contains(tokens_[index].text)));
  }

  void readDirective() {
    const ArrayRef<RawToken> line = getFirstLine(tokens_.drop_front(index_));
    if (isTokenAt(index_ + 1, "if") && isTokenAt(index_ + 2, "0") && line.size() == 3)
      return skipDisabledBranch();
    if (!isTokenAt(index_ + 1, "define") || line.size() < 4) {
      index_ += line.size();
      return;
    }
    const bool isObjectLike = line[3] != "(" || line[3].begin != line[2].end();
    if (isObjectLike &&
        llvm::none_of(line, [](const RawToken &token) { return token.isStringLiteral(); }))
      result_.macros.try_emplace(line[2].text,
                                 removeLineSplices(file_.slice(line[3].begin, line.back().end())));
    assignedName_ = line[2].text;
    index_ += 3; // The macro body may contain strings.
  }

  void skipDisabledBranch() {
    for (int depth = 0; ++index_ < tokens_.size();) {
      if (!tokens_[index_ - 1].startsDirective())
        continue;
      const StringRef directive = tokens_[index_].text;
      depth += directive.starts_with("if") - (directive == "endif");
      if (depth == 0 || (depth == 1 && directive.starts_with("el")))
        return;
    }
  }

  void readOtherToken() {
    const RawToken &token = tokens_[index_];
    parenthesisDepth_ = std::max(0, parenthesisDepth_ + (token == "(") - (token == ")"));
    if (token == "if" || token == "else" || token == "switch" || token == "?") {
      inCondition_ = true;
    } else if (token == "{") {
      conditionalBlocks_.push_back(isInConditionalCode());
      inCondition_ = false;
    } else if (token == "}" && !conditionalBlocks_.empty()) {
      conditionalBlocks_.pop_back();
    } else if (token == ";" && parenthesisDepth_ == 0) {
      inCondition_ = false;
      assignedName_ = {};
    } else if (token.isIdentifier() && (isTokenAt(index_ + 1, "=") || isTokenAt(index_ + 1, "["))) {
      assignedName_ = token.text;
    } else if (token == "clCreateProgramWithSource") {
      for (std::size_t i = index_ + 1, end = findClosingParenthesis(tokens_, i); i < end; ++i)
        if (tokens_[i].isIdentifier())
          result_.programSourceNames.insert(tokens_[i].text);
    }
    ++index_;
  }

  bool isInConditionalCode() const {
    return inCondition_ || (!conditionalBlocks_.empty() && conditionalBlocks_.back());
  }

  void decodeString(HostString &string) const {
    string.text =
        removeLineSplices(buildKernelText(file_, string.segments, string.segments.front().begin));
  }

  HostString readString() {
    HostString string{.variableName = assignedName_, .isConditional = isInConditionalCode()};
    for (; startsString(index_); ++index_) {
      if (tokens_[index_].isStringLiteral()) {
        string.segments.push_back(getLiteralContents(tokens_[index_]));
      } else {
        const unsigned begin = tokens_[index_ + 1].end();
        index_ = findClosingParenthesis(tokens_, index_ + 1);
        const unsigned end = index_ < tokens_.size() ? tokens_[index_].begin : file_.size();
        string.segments.push_back({begin, end, Quoting::Stringified});
      }
      string.segments.back().isContinuation = string.segments.size() > 1;
    }
    string.isFollowedByNumber =
        isTokenAt(index_ + 1, "to_string") || isTokenAt(index_ + 3, "to_string");
    decodeString(string);
    return string;
  }

  /// Reads one string or an array of strings. An array is concatenated into one program unless
  /// every element is balanced.
  void readStrings() {
    const bool isArray = index_ > 0 && isTokenAt(index_ - 1, "{");
    std::vector<HostString> elements{readString()};
    while (isArray && isTokenAt(index_, ",") && startsString(index_ + 1)) {
      ++index_;
      elements.push_back(readString());
    }
    if (elements.size() > 1 && llvm::any_of(elements, [](const HostString &string) {
          return !isBalanced(lexRawTokens(string.text));
        })) {
      for (HostString &line : llvm::drop_begin(elements)) {
        line.segments.front().isContinuation = true;
        llvm::append_range(elements.front().segments, line.segments);
      }
      elements.resize(1);
      decodeString(elements.front());
    }
    llvm::move(elements, std::back_inserter(result_.strings));
  }

  StringRef file_;
  ArrayRef<RawToken> tokens_;
  llvm::StringSet<> stringifyingMacros_;
  std::size_t index_ = 0;
  int parenthesisDepth_ = 0;
  bool inCondition_ = false;
  std::vector<bool> conditionalBlocks_; ///< For each open brace, whether its block is conditional.
  StringRef assignedName_;
  HostStrings result_;
};

} // namespace

HostStrings findHostStrings(StringRef file, ArrayRef<RawToken> tokens) {
  return HostStringScanner(file, tokens).scanTokens();
}

bool startsKernel(ArrayRef<RawToken> tokens, std::size_t index) {
  const auto consumeToken = [&] {
    while (++index + 1 < tokens.size() && tokens[index] == "__attribute__")
      index = findClosingParenthesis(tokens, index + 1);
    return index < tokens.size() ? tokens[index] : RawToken();
  };
  // In a stringified argument, the `n` of a preceding `\n` is lexed as part of the keyword.
  StringRef keyword = tokens[index].text;
  if (index > 0 && tokens[index - 1] == "\\")
    keyword.consume_front("n");
  if ((keyword != "kernel" && keyword != "__kernel") || consumeToken() != "void")
    return false;
  RawToken name = consumeToken();
  if (name == "%")
    name = consumeToken();
  return name.isIdentifier() && consumeToken() == "(";
}

bool isBalanced(ArrayRef<RawToken> tokens) {
  int bracketDepth = 0, conditionalDepth = 0;
  bool hasAlternatives = false;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const RawToken &token = tokens[i];
    bracketDepth += (token == "(" || token == "{") - (token == ")" || token == "}");
    if (i > 0 && tokens[i - 1].startsDirective()) {
      conditionalDepth += token.text.starts_with("if") - (token == "endif");
      hasAlternatives |= token.text.starts_with("el");
    }
  }
  // Two #if branches may each open a bracket that is closed once, after the #endif.
  return conditionalDepth == 0 && (bracketDepth == 0 || (hasAlternatives && tokens.back() == "}"));
}

} // namespace gpulint
