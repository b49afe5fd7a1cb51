#include "gpulint/Frontend/Scan/DirectiveIndex.h"

#include "gpulint/Support/RawLexer.h"

#include <clang/Basic/CharInfo.h>
#include <llvm/ADT/StringSwitch.h>

namespace gpulint {
namespace {

using llvm::StringRef;
using Kind = DirectiveIndex::Kind;

Kind getDirectiveKind(StringRef directive) {
  return llvm::StringSwitch<Kind>(directive)
      .Cases({"if", "ifdef", "ifndef"}, Kind::If)
      .Cases({"elif", "elifdef", "elifndef"}, Kind::Elif)
      .Case("else", Kind::Else)
      .Case("endif", Kind::Endif)
      .Cases({"include", "include_next"}, Kind::Include)
      .Case("define", Kind::Define)
      .Case("error", Kind::Error)
      .Default(Kind::Other);
}

bool isGpuKeyword(StringRef spelling) {
  return llvm::is_contained({"__global__", "__device__", "__host__", "__shared__", "__constant__",
                             "__forceinline__", "threadIdx", "blockIdx"},
                            spelling);
}

bool isRuntimeName(StringRef spelling) {
  return (spelling.consume_front("cuda") || spelling.consume_front("hip")) && !spelling.empty() &&
         clang::isUppercase(spelling.front());
}

bool isPassDependentName(StringRef spelling) {
  if (llvm::is_contained({"isfinite", "isinf", "isnan", "isnormal", "signbit", "fpclassify"},
                         spelling) ||
      spelling.starts_with("__builtin_amdgcn_"))
    return true;
  return spelling.consume_front("NV_") &&
         (spelling == "IS_HOST" || spelling == "IS_DEVICE" ||
          spelling.starts_with("PROVIDES_SM_") || spelling.starts_with("IS_EXACTLY_SM_") ||
          spelling.starts_with("HAS_FEATURE_SM_"));
}

void readCondition(llvm::ArrayRef<StringRef> tokens, DirectiveIndex::Entry &entry) {
  llvm::SmallVector<StringRef> nonValueNames;
  unsigned callDepth = 0; // Nonzero in the arguments of `defined` or a function-like macro.
  for (auto [i, spelling] : llvm::enumerate(tokens)) {
    if (callDepth > 0)
      callDepth += static_cast<int>(spelling == "(") - static_cast<int>(spelling == ")");
    else if (spelling == "(" && i > 0 && clang::isValidAsciiIdentifier(tokens[i - 1]) &&
             !llvm::is_contained({"and", "or", "not"}, tokens[i - 1]))
      callDepth = 1;
    if (!clang::isValidAsciiIdentifier(spelling) ||
        llvm::is_contained({"defined", "true", "false", "and", "or", "not"}, spelling))
      continue;
    entry.names.push_back(spelling);
    bool isValue = callDepth == 0 && !entry.directive.ends_with("def") &&
                   (i == 0 || tokens[i - 1] != "defined") &&
                   (i + 1 == tokens.size() || tokens[i + 1] != "(");
    if (isValue)
      entry.valueReads.push_back(spelling);
    else
      nonValueNames.push_back(spelling);
  }
  llvm::erase_if(entry.valueReads,
                 [&](StringRef name) { return llvm::is_contained(nonValueNames, name); });
}

/// Fills in `entry` from `tokens`, the tokens after the '#'.
void readDirective(StringRef text, llvm::ArrayRef<StringRef> tokens, DirectiveIndex::Entry &entry) {
  entry.directive = tokens.empty() ? "" : tokens.consume_front();
  entry.kind = getDirectiveKind(entry.directive);
  entry.operandOffset = tokens.empty() ? entry.end : tokens.front().data() - text.data();
  auto isIdentifier = [](StringRef spelling) { return clang::isValidAsciiIdentifier(spelling); };
  if (entry.kind == Kind::If || entry.kind == Kind::Elif) {
    readCondition(tokens, entry);
  } else if (entry.kind == Kind::Define && !tokens.empty()) {
    entry.names.push_back(tokens.consume_front());
    llvm::copy_if(tokens, std::back_inserter(entry.valueReads),
                  [&](StringRef spelling) { return isIdentifier(spelling) || spelling == "##"; });
  } else if (entry.kind == Kind::Include && !tokens.empty() && isIdentifier(tokens.front())) {
    llvm::copy_if(tokens, std::back_inserter(entry.names), isIdentifier);
  } else if (entry.directive == "pragma" && tokens.size() == 1 && tokens.front() == "once") {
    entry.kind = Kind::IncludeGuard;
  }
}

void linkConditionalGroups(std::vector<DirectiveIndex::Entry> &entries) {
  std::vector<unsigned> openGroups; // The most recent directive of each unclosed group.
  for (unsigned i = 0; i < entries.size(); ++i) {
    DirectiveIndex::Entry &entry = entries[i];
    entry.groupStartIndex = entry.nextIndex = i;
    bool continuesGroup = llvm::is_contained({Kind::Elif, Kind::Else, Kind::Endif}, entry.kind);
    if (continuesGroup && !openGroups.empty()) {
      entries[openGroups.back()].nextIndex = i;
      entry.groupStartIndex = entries[openGroups.back()].groupStartIndex;
      openGroups.pop_back();
    }
    if (entry.kind == Kind::If || (continuesGroup && entry.kind != Kind::Endif))
      openGroups.push_back(i);
  }
}

void markIncludeGuard(StringRef text, DirectiveIndex &directiveIndex) {
  llvm::MutableArrayRef<DirectiveIndex::Entry> entries = directiveIndex.entries;
  entries = entries.drop_while(
      [](const DirectiveIndex::Entry &entry) { return entry.kind == Kind::IncludeGuard; });
  if (entries.size() < 3)
    return;
  DirectiveIndex::Entry &condition = entries[0];
  DirectiveIndex::Entry &definition = entries[1];
  bool isNegated = condition.directive == "ifndef" ||
                   (condition.valueReads.empty() && text[condition.operandOffset] == '!');
  if (condition.kind != Kind::If || !isNegated || condition.names.size() != 1 ||
      definition.kind != Kind::Define || definition.names != condition.names ||
      condition.nextIndex + 1 != directiveIndex.entries.size() ||
      entries.back().kind != Kind::Endif)
    return;
  directiveIndex.guardMacro = condition.names.front();
  condition.kind = definition.kind = entries.back().kind = Kind::IncludeGuard;
}

} // namespace

DirectiveIndex DirectiveIndex::buildFromText(StringRef text) {
  RawLexer lexer(text);
  DirectiveIndex directiveIndex;
  std::vector<StringRef> tokens;
  bool inDirective = false;
  while (true) {
    const std::optional<RawToken> token = lexer.lexToken();
    if (inDirective && (!token || token->startsLine)) {
      readDirective(text, tokens, directiveIndex.entries.back());
      inDirective = false;
    }
    if (!token)
      break;
    const unsigned begin = token->begin;
    const unsigned end = token->end();
    const StringRef spelling = token->text;
    if (token->startsDirective()) {
      directiveIndex.entries.push_back({Kind::Other, begin, end});
      inDirective = true;
      tokens.clear();
      continue;
    }
    if (inDirective)
      tokens.push_back(spelling);
    else if (directiveIndex.entries.empty() || directiveIndex.entries.back().kind != Kind::Code)
      directiveIndex.entries.push_back({Kind::Code, begin});
    Entry &entry = directiveIndex.entries.back();
    entry.end = end;
    if (token->isIdentifier()) {
      entry.hasGpuKeyword |= isGpuKeyword(spelling);
      bool isValueUse = !inDirective || tokens.front() == "define";
      if (isPassDependentName(spelling) || (isValueUse && spelling == "__CUDA_ARCH__"))
        directiveIndex.passDependentNames.push_back(spelling);
      if (!inDirective && isRuntimeName(spelling))
        entry.names.push_back(spelling);
    }
  }
  linkConditionalGroups(directiveIndex.entries);
  markIncludeGuard(text, directiveIndex);
  return directiveIndex;
}

} // namespace gpulint
