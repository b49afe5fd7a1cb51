// Makes a clBLAS-style template parsable without running its generator. Each placeholder is defined
// as a macro with the same type as its real expansion.
#include "gpulint/OpenCL/Extraction/KernelText.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/ADT/StringSwitch.h>

#include <set>

namespace gpulint {
namespace {

using llvm::StringRef;

/// Returns the macro parameters and body for the function-like placeholder `name`.
StringRef getPlaceholderDefinition(StringRef name) {
  return llvm::StringSwitch<StringRef>(name)
      .Case("MAKEVEC", "(x)=(($TYPE)(x))")
      .Case("VMAKEVEC", "(x)=((void)(x),($TYPE$V)0)")
      .Case("VLOAD", "(i,p)=((void)(i),(void)(p),($TYPE$V)0)")
      .StartsWith("VLOADWITHINCXV", "(...)=((void)(__VA_ARGS__),($TYPE$V)0)")
      .StartsWith("REDUCE_", "(...)=((void)(__VA_ARGS__),($TYPE)0)")
      .Default("(...)=(__VA_ARGS__)");
}

bool isTypePlaceholder(StringRef name) {
  return name == "TYPE" || name == "PTYPE";
}

bool selectsDoublePrecision(const RawToken &token) {
  return token.text.contains_insensitive("double") || token.text.contains_insensitive("fp64");
}

} // namespace

bool startsPlaceholder(llvm::ArrayRef<RawToken> tokens, std::size_t index,
                       llvm::function_ref<bool(StringRef)> isOrdinaryIdentifier) {
  if (tokens[index] != "%" || index + 1 == tokens.size() || !tokens[index + 1].isIdentifier() ||
      tokens[index + 1].begin != tokens[index].end())
    return false;
  const RawToken *previous = index ? &tokens[index - 1] : nullptr;
  const bool followsOperand =
      previous && (previous->isIdentifier() || *previous == ")" || *previous == "]" ||
                   previous->kind == clang::tok::numeric_constant);
  return !followsOperand || !isOrdinaryIdentifier(tokens[index + 1].text);
}

std::vector<std::string> rewritePlaceholders(std::string &text) {
  const std::string original = text;
  const std::vector<RawToken> tokens = lexRawTokens(original);
  llvm::StringSet<> ordinaryIdentifiers;
  for (std::size_t i = 1; i < tokens.size(); ++i)
    if (tokens[i].isIdentifier() &&
        (tokens[i - 1] != "%" || tokens[i - 1].end() != tokens[i].begin))
      ordinaryIdentifiers.insert(tokens[i].text);
  // Built-in functions have no declaration in the text, as in `i%get_local_size(0)`.
  const auto isOrdinaryIdentifier = [&](StringRef name) {
    return llvm::isLower(name.front()) || (ordinaryIdentifiers.contains(name) &&
                                           !isTypePlaceholder(name) && name != "V" && name != "HV");
  };

  std::set<std::string> flags;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (!startsPlaceholder(tokens, i, isOrdinaryIdentifier))
      continue;
    const StringRef name = tokens[i + 1].text;
    const bool isCall = i + 2 < tokens.size() && tokens[i + 2] == "(";
    const auto overwriteTokens = [&](std::size_t lastIndex, StringRef replacement) {
      const unsigned length =
          tokens[std::min(lastIndex, tokens.size() - 1)].end() - tokens[i].begin;
      text.replace(tokens[i].begin, length, fmt::format("{:{}}", replacement, length));
    };
    if (name == "IF" && isCall) {
      const std::size_t closeIndex = findClosingParenthesis(tokens, i + 2);
      overwriteTokens(closeIndex, "");
      i = closeIndex;
    } else if (name == "VFOR" || name == "VFOR_REAL") {
      overwriteTokens(i + 1, "");
    } else if (name == "VFORSUFFIX") {
      overwriteTokens(i + 1, ".s0");
    } else {
      text[tokens[i].begin] = placeholderPrefix;
      if (!name.starts_with("PREFIX") && !isTypePlaceholder(name))
        flags.insert(fmt::format("-D{}{}{}", placeholderPrefix, name,
                                 isCall && name != "V" ? getPlaceholderDefinition(name) : "=4"));
    }
  }
  return {flags.begin(), flags.end()};
}

std::vector<std::string> getTemplateTypeFlags(bool isComplex) {
  const unsigned width = isComplex ? 8 : 4;
  return {isComplex ? "-D$TYPE=float2" : "-D$TYPE=float", "-D$PTYPE=float",
          fmt::format("-D$TYPE$V=float{}", width), fmt::format("-D$TYPE$HV=float{}", width / 2),
          "-D$PTYPE$V=float4"};
}

std::vector<std::string> getTemplateSwitchFlags(const std::string &text) {
  const std::vector<RawToken> tokens = lexRawTokens(text);
  std::set<StringRef> switches, excluded;
  std::vector<std::vector<StringRef>>
      openConditionals; // The names that each enclosing conditional tests.
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].startsDirective() && i + 2 < tokens.size()) {
      const auto line = getFirstLine(llvm::ArrayRef(tokens).drop_front(i));
      const StringRef directive = tokens[i + 1].text;
      if (directive == "define")
        excluded.insert(tokens[i + 2].text);
      else if (directive == "endif" && !openConditionals.empty())
        openConditionals.pop_back();
      else if (directive.starts_with("if"))
        openConditionals.emplace_back();
      if (openConditionals.empty())
        continue;
      if (directive.starts_with("if") || directive == "elif")
        for (const RawToken &token : line.drop_front(std::min<std::size_t>(2, line.size())))
          if (token.isIdentifier() && llvm::isUpper(token.text.front()))
            openConditionals.back().push_back(token.text);
      // Defining a switch that only #ifndef tests would disable code and enable none.
      if (directive != "ifndef" && (directive.starts_with("if") || directive.starts_with("el")))
        switches.insert(openConditionals.back().begin(), openConditionals.back().end());
    }
    if (selectsDoublePrecision(tokens[i]))
      for (const std::vector<StringRef> &names : openConditionals)
        excluded.insert(names.begin(), names.end());
  }
  std::vector<std::string> flags;
  for (StringRef name : switches)
    if (!excluded.contains(name))
      flags.push_back(fmt::format("-D{}", name));
  return flags;
}

} // namespace gpulint
