#include "FixIts/DisabledQualifier.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/Cuda/Tokens.h"

#include <llvm/ADT/SetVector.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// Returns the identifiers that precede the name of `function`. The AST does not record macros that
/// expand to nothing.
llvm::SetVector<StringRef> getLeadingIdentifiers(const CheckContext &context,
                                                 const clang::FunctionDecl &function) {
  llvm::SetVector<StringRef> identifiers;
  auto [file, nameOffset] = context.parsed.getPathAndOffset(function.getLocation());
  StringRef precedingText = context.parsed.files.getText(file).value_or("").take_front(nameOffset);
  unsigned start = precedingText.find_last_of(";{}") + 1;
  for (const RawToken &token : lexFileRange(context.parsed, {file.str(), start, nameOffset}))
    if (token.inDirective)
      identifiers.clear();
    else if (token.isIdentifier())
      identifiers.insert(token.text);
  return identifiers;
}

/// Whether `branch` contains `#define macro ... __device__`.
bool definesDeviceMacro(llvm::ArrayRef<RawToken> branch, StringRef macro) {
  for (std::size_t i = 0; i < branch.size(); ++i)
    if (matchesTokens(branch, i, {"#", "define", macro}) &&
        llvm::is_contained(getFirstLine(branch.drop_front(i)), "__device__"))
      return true;
  return false;
}

const PreprocessorScan::Condition *findDisablingCondition(const CheckContext &context,
                                                          const PreprocessorScan::Macro &macro) {
  for (const PreprocessorScan::Condition *condition :
       context.scan.getEnclosingConditions(macro.range.file, macro.range.begin))
    if (!condition->isTaken && !StringRef(macro.body).contains("__device__") &&
        definesDeviceMacro(lexFileRange(context.parsed, condition->branch), macro.name))
      return condition;
  return nullptr;
}

bool definesQualifiers(llvm::ArrayRef<RawToken> line) {
  return line.size() >= 3 && matchesTokens(line, 0, {"#", "define"}) &&
         llvm::all_of(line.drop_front(3), [](const RawToken &token) {
           return llvm::is_contained(
               {"__host__", "__device__", "__global__", "__forceinline__", "__inline__", "inline"},
               token.text);
         });
}

/// Extends `condition` to `__HIP__`; nullopt unless it tests only `__CUDACC__` or `__NVCC__` and
/// its group defines only qualifier macros.
std::optional<Fix> makeHipConditionFix(const CheckContext &context,
                                       const PreprocessorScan::Condition &condition) {
  if (context.pass.dialect != Dialect::Hip || condition.names.size() != 1 ||
      !llvm::is_contained({"__CUDACC__", "__NVCC__"}, StringRef(condition.names.front())) ||
      !StringRef(condition.directive).starts_with("if") || !condition.undefinedReads.empty())
    return std::nullopt;
  // The directive is replaced, so an operator or a literal in its expression would be lost.
  if (llvm::any_of(lexFileRange(context.parsed, condition.expression), [](const RawToken &token) {
        return !token.isIdentifier() && token.text != "(" && token.text != ")";
      }))
    return std::nullopt;
  std::vector<RawToken> tokens = lexFileRange(
      context.parsed, {condition.group.file, condition.range.end, condition.group.end});
  for (llvm::ArrayRef<RawToken> rest = tokens; !rest.empty();) {
    llvm::ArrayRef<RawToken> line = getFirstLine(rest);
    rest = rest.drop_front(line.size());
    if (!matchesTokens(line, 0, {"#", "else"}) && !matchesTokens(line, 0, {"#", "endif"}) &&
        !definesQualifiers(line))
      return std::nullopt;
  }
  return FixBuilder(context.parsed)
      .replaceText(condition.range,
                   fmt::format("#if defined({}) || defined(__HIP__)", condition.names.front()))
      .buildSafeFix("also test __HIP__ where the qualifier is defined");
}

} // namespace

bool diagnoseDisabledQualifier(CheckContext &context, FindingBuilder &builder,
                               const clang::FunctionDecl &function) {
  if (!context.parsed.isProjectCode(function.getLocation()))
    return false;
  llvm::SetVector<StringRef> identifiers = getLeadingIdentifiers(context, function);
  for (std::size_t i = 0; i < identifiers.size(); ++i)
    for (const PreprocessorScan::Macro &macro : context.scan.macros) {
      if (macro.name != identifiers[i] || macro.isFunctionLike)
        continue;
      if (const PreprocessorScan::Condition *condition = findDisablingCondition(context, macro)) {
        builder
            .addNote(context.parsed.getLocation(condition->range),
                     fmt::format("'{}' expands to __device__ only if this is true", macro.name))
            .setFix(makeHipConditionFix(context, *condition))
            .setAdvice(
                fmt::format("define '{}' with __device__ for this compiler too", macro.name));
        return true;
      }
      for (const RawToken &token : lexFileRange(context.parsed, macro.range))
        if (token.isIdentifier())
          identifiers.insert(token.text);
    }
  return false;
}

} // namespace gpulint
