#include "gpulint/OpenCL/Extraction/Kernels.h"

#include "Extraction/StringLiterals.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>

#include <set>

namespace gpulint {
namespace {

using llvm::ArrayRef;
using llvm::StringRef;

bool containsKernel(ArrayRef<RawToken> tokens) {
  return llvm::any_of(llvm::seq(tokens.size()),
                      [&](std::size_t i) { return startsKernel(tokens, i); });
}

/// Returns true if `tokens` contain a `%NAME` that cannot be a remainder operation.
bool hasPlaceholders(ArrayRef<RawToken> tokens) {
  const auto isOrdinaryIdentifier = [](StringRef name) {
    return name != "TYPE" && !name.starts_with("PREFIX");
  };
  return llvm::any_of(llvm::seq(tokens.size()), [&](std::size_t i) {
    return startsPlaceholder(tokens, i, isOrdinaryIdentifier) &&
           llvm::isUpper(tokens[i + 1].text.front());
  });
}

/// Returns true for Metal source, whose kernel signatures look the same as OpenCL's.
bool isMetal(StringRef text) {
  return text.contains("metal_stdlib") || text.contains("[[buffer") || text.contains("[[thread") ||
         text.contains("[[ buffer") || text.contains("[[ thread");
}

/// The properties of a host string when it is lexed as OpenCL C.
struct LexedString {
  bool hasKernel = false;
  bool isComplete = false; ///< Only complete declarations and directives; no format specifiers.
  bool isTemplate = false;
  std::set<StringRef> usedNames;
  std::set<StringRef> definedNames; ///< Macros and names declared at file scope.

  explicit LexedString(const std::string &text) {
    const std::vector<RawToken> tokens = lexRawTokens(text);
    if (tokens.empty() || isMetal(text))
      return;
    hasKernel = containsKernel(tokens);
    isTemplate = hasPlaceholders(tokens);
    const bool endsInDirective = collectNames(tokens);
    const bool hasCompleteEnding =
        endsInDirective ? StringRef(text).rtrim(" \t").ends_with("\n") || tokens.back() == "endif"
                        : tokens.back() == "}" || tokens.back() == ";";
    isComplete =
        hasCompleteEnding && isBalanced(tokens) && (isTemplate || !hasFormatSpecifiers(tokens));
  }

private:
  /// Collects the used and defined names. Returns true if the last line is a directive.
  bool collectNames(ArrayRef<RawToken> tokens) {
    int depth = 0;
    bool inDirective = false;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const RawToken &token = tokens[i];
      if (token.startsLine)
        inDirective = token.startsDirective();
      if (!inDirective)
        depth += (token == "(" || token == "{") - (token == ")" || token == "}");
      if (!token.isIdentifier() ||
          (i > 0 && tokens[i - 1] == "%" && tokens[i - 1].end() == token.begin))
        continue;
      usedNames.insert(token.text);
      const StringRef next = i + 1 < tokens.size() ? tokens[i + 1].text : "";
      const bool isDeclaration =
          depth == 0 && next.size() == 1 && StringRef("(;=[{").contains(next);
      if (i > 0 && token != "__attribute__" &&
          (inDirective ? tokens[i - 1] == "define" : isDeclaration))
        definedNames.insert(token.text);
    }
    return inDirective;
  }

  /// Returns true if `tokens` contain printf conversion specifiers.
  bool hasFormatSpecifiers(ArrayRef<RawToken> tokens) const {
    const auto isOrdinaryIdentifier = [&](StringRef name) {
      return name.size() > 3 || usedNames.contains(name);
    };
    return llvm::any_of(llvm::seq(tokens.size()), [&](std::size_t i) {
      return (i > 0 && tokens[i] == "%" && tokens[i - 1] == "%") ||
             (startsPlaceholder(tokens, i, isOrdinaryIdentifier) &&
              llvm::isLower(tokens[i + 1].text.front()));
    });
  }
};

/// Adds the build options in the file's constant strings to `source`. Uses the first value of each
/// macro and the highest -cl-std version.
void collectBuildOptions(const HostStrings &host, KernelSource &source) {
  llvm::StringSet<> macros;
  std::string version;
  for (const HostString &string : host.strings) {
    if (!StringRef(string.text).ltrim().starts_with("-") &&
        !StringRef(string.text).starts_with("%"))
      continue;
    for (StringRef argument : splitBuildOptions(string.text)) {
      if (argument == "-cl-single-precision-constant")
        source.options.push_back(argument.str());
      if (llvm::is_contained({"-cl-std=CL1.2", "-cl-std=CL2.0", "-cl-std=CL3.0"}, argument))
        version = std::max(version, argument.str());
      if (!argument.consume_front("-D"))
        continue;
      const auto [name, value] = argument.ltrim().split('=');
      const bool isNumber = argument.ends_with("=")
                                ? string.isFollowedByNumber
                                : value.starts_with("%") && !value.contains('s');
      if (name.empty() || llvm::isDigit(name.front()) ||
          !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }) ||
          (!isNumber && (argument.ends_with("=") || value.contains('%'))) ||
          !macros.insert(name).second)
        continue;
      source.hasStubMacroValues |= isNumber;
      const StringRef stubValue = value.find_first_of("efga") == StringRef::npos ? "16" : "1.0f";
      source.options.push_back(isNumber ? fmt::format("-D{}={}", name, stubValue)
                                        : fmt::format("-D{}", argument.ltrim()));
    }
  }
  if (!version.empty())
    source.options.push_back(version);
}

/// Returns the program for the string at `index`, preceded by the earlier strings that define names
/// it uses. Marks those strings in `used`.
KernelSource assembleProgram(const HostStrings &host, ArrayRef<LexedString> lexedStrings,
                             std::size_t index, KernelSource source, std::vector<bool> &used) {
  std::set<StringRef> requiredNames = lexedStrings[index].usedNames,
                      definedNames = lexedStrings[index].definedNames;
  std::vector<std::size_t> parts{index};
  for (std::size_t i = index; i-- > 0;) {
    if (!lexedStrings[i].isComplete || lexedStrings[i].hasKernel ||
        llvm::any_of(lexedStrings[i].definedNames,
                     [&](StringRef name) { return definedNames.contains(name); }) ||
        llvm::none_of(lexedStrings[i].definedNames,
                      [&](StringRef name) { return requiredNames.contains(name); }))
      continue;
    requiredNames.insert(lexedStrings[i].usedNames.begin(), lexedStrings[i].usedNames.end());
    definedNames.insert(lexedStrings[i].definedNames.begin(), lexedStrings[i].definedNames.end());
    parts.push_back(i);
  }
  for (std::size_t part : llvm::reverse(parts)) {
    llvm::append_range(source.segments, host.strings[part].segments);
    used[part] = true;
    if (lexedStrings[part].isTemplate)
      source.kind = KernelSource::Kind::Template;
  }
  source.begin = host.strings[index].segments.front().begin;
  // Host macros in an argument are expanded before it reaches the stringifying macro.
  if (source.segments.back().quoting == Quoting::Stringified)
    for (std::vector<StringRef> queue(requiredNames.begin(), requiredNames.end());
         !queue.empty();) {
      const auto macro = host.macros.find(queue.back());
      queue.pop_back();
      if (macro == host.macros.end() || !definedNames.insert(macro->first()).second)
        continue;
      source.options.push_back(fmt::format("-D{}={}", macro->first(), macro->second));
      for (const RawToken &token : lexRawTokens(macro->second))
        queue.push_back(token.text);
    }
  return source;
}

/// Returns the pragma lines of strings that belong to no program. Skips a pragma that appears
/// guarded: by an unclosed #if in an earlier string, a host condition, or a search for its name.
KernelSource collectStandalonePragmas(StringRef file, const HostStrings &host,
                                      const std::vector<bool> &used) {
  KernelSource source{.kind = KernelSource::Kind::Pragmas};
  llvm::StringSet<> searchedNames;
  for (const HostString &string : host.strings)
    searchedNames.insert(StringRef(string.text).trim());
  int depth = 0;
  for (const auto &[index, string] : llvm::enumerate(host.strings)) {
    const StringRef text = string.text;
    if (!used[index] && depth <= 0 && !string.isConditional) {
      const unsigned startOffset = string.segments.front().begin;
      for (const ExtensionPragma &pragma :
           findUnconditionalPragmas(buildKernelText(file, string.segments, startOffset))) {
        if (searchedNames.contains(pragma.extension))
          continue;
        for (const Segment &segment : string.segments)
          if (segment.end > startOffset + pragma.begin && segment.begin < startOffset + pragma.end)
            source.segments.push_back({std::max(segment.begin, startOffset + pragma.begin),
                                       std::min(segment.end, startOffset + pragma.end),
                                       segment.quoting,
                                       segment.begin > startOffset + pragma.begin});
      }
    }
    depth = std::max(0, depth + int(text.count("#if")) - int(text.count("#endif")));
  }
  return source;
}

/// Returns true if a kernel file is host code: a single string, or strings that contain kernels.
bool embedsKernelsInStrings(ArrayRef<RawToken> tokens, const HostStrings &host,
                            ArrayRef<LexedString> lexedStrings) {
  if (!tokens.empty() && tokens.front().isStringLiteral())
    return true;
  for (const auto &[string, lexed] : llvm::zip(host.strings, lexedStrings))
    if (string.segments.front().quoting == Quoting::MultiLine ||
        (lexed.hasKernel && !containsKernel(tokens)))
      return true;
  // A macro that takes a kernel as an argument may also declare it instead of stringifying it.
  return llvm::any_of(host.strings, [&](const HostString &string) {
    const Segment &first = string.segments.front();
    const RawToken *openParenthesis =
        llvm::partition_point(tokens, [&](const RawToken &t) { return t.end() < first.begin; });
    return first.quoting == Quoting::Stringified &&
           (openParenthesis - tokens.begin() == 1 || openParenthesis[-2] == "=");
  });
}

} // namespace

KernelSearchResult findKernels(StringRef file, bool isKernelFile) {

  const std::string copy = file.str();
  const std::vector<RawToken> tokens = lexRawTokens(copy);
  const HostStrings host = findHostStrings(copy, tokens);
  std::vector<LexedString> lexedStrings;
  for (const HostString &string : host.strings)
    lexedStrings.emplace_back(string.text);

  KernelSearchResult result;
  if (isKernelFile && !embedsKernelsInStrings(tokens, host, lexedStrings)) {
    KernelSource &wholeFile = result.sources.emplace_back();
    wholeFile.segments = {{0, unsigned(file.size())}};
    if (hasPlaceholders(tokens))
      wholeFile.kind = KernelSource::Kind::Template;
    return result;
  }

  KernelSource baseSource;
  collectBuildOptions(host, baseSource);
  std::vector<bool> used(lexedStrings.size());
  // Iterate in reverse, so that a string of helper functions is first marked as used by a later
  // program.
  for (std::size_t i = lexedStrings.size(); i-- > 0;) {
    const HostString &string = host.strings[i];
    const bool isProgram =
        lexedStrings[i].hasKernel ||
        (!used[i] && !lexedStrings[i].definedNames.empty() &&
         (isKernelFile || host.programSourceNames.contains(string.variableName)));
    if (isProgram && (lexedStrings[i].isComplete || isKernelFile))
      result.sources.push_back(assembleProgram(host, lexedStrings, i, baseSource, used));
    else if (lexedStrings[i].hasKernel)
      result.runtimeAssembledOffsets.push_back(string.segments.front().begin);
  }
  std::ranges::reverse(result.sources);
  std::ranges::reverse(result.runtimeAssembledOffsets);
  if (KernelSource pragmas = collectStandalonePragmas(file, host, used); !pragmas.segments.empty())
    result.sources.push_back(std::move(pragmas));
  return result;
}

std::vector<StringRef> splitBuildOptions(StringRef options) {
  std::vector<StringRef> arguments;
  for (options = options.ltrim(); !options.empty(); options = options.ltrim()) {
    std::size_t end = 0;
    for (bool inQuotes = false; end < options.size(); ++end) {
      inQuotes ^= options[end] == '"';
      if (!inQuotes && llvm::isSpace(options[end]) &&
          !llvm::is_contained({"-D", "-I"}, options.take_front(end).rtrim()))
        break;
    }
    arguments.push_back(options.take_front(end));
    options = options.drop_front(end);
  }
  return arguments;
}

} // namespace gpulint
