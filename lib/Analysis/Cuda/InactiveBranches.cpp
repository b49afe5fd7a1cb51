#include "gpulint/Analysis/Cuda/InactiveBranches.h"

#include "gpulint/Analysis/Cuda/Tokens.h"
#include "gpulint/Frontend/InactiveCode.h"

namespace gpulint {
namespace {

using clang::FunctionDecl;
using llvm::StringRef;

bool isDevicePassMacro(StringRef name) {
  return containsAny(name, {"__CUDA_ARCH__", "__HIP_DEVICE_COMPILE__"});
}

/// Whether the parameter list that opens at `tokens[open]` has the arity of `function`, and names
/// every type that its parameters name.
bool matchesParameters(const AnalysisManager &analyses, const FunctionDecl &function,
                       llvm::ArrayRef<RawToken> tokens, std::size_t openIndex) {
  llvm::ArrayRef<RawToken> parameterTokens =
      tokens.take_front(findClosingParenthesis(tokens, openIndex)).slice(openIndex);
  std::optional<FileRange> parameters =
      analyses.parsed.getFileRange(function.getParametersSourceRange());
  const std::vector<RawToken> expected =
      parameters ? lexFileRange(analyses.parsed, *parameters) : std::vector<RawToken>();
  return llvm::count(parameterTokens, ",") == llvm::count(expected, ",") &&
         llvm::all_of(expected, [&](const RawToken &token) {
           return !token.isIdentifier() || llvm::is_contained(parameterTokens, token.text) ||
                  llvm::any_of(function.parameters(), [&](const clang::ParmVarDecl *parameter) {
                    return parameter->getName() == token.text;
                  });
         });
}

bool declaresFunction(const AnalysisManager &analyses, const InactiveCode::Block &block,
                      const FunctionDecl &function) {
  llvm::ArrayRef<RawToken> tokens = block.tokens;
  if (const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&function)) {
    // Only a definition outside the class can redeclare a member.
    for (std::size_t i = 2; i < tokens.size(); ++i)
      if (matchesTokens(tokens, i - 1, {"::", method->getName(), "("}) &&
          tokens[i - 2] == method->getParent()->getName() && i > 2 &&
          tokens[i - 3].isIdentifier() && tokens[i - 3] != "return" &&
          matchesParameters(analyses, function, tokens, i + 1))
        return true;
    return false;
  }
  while (std::optional<RawToken> name = findDeclaration(tokens, function.getName())) {
    tokens = tokens.drop_while([&](const RawToken &token) { return token.begin <= name->begin; });
    if (matchesTokens(tokens, 0, {"("}) && matchesParameters(analyses, function, tokens, 0))
      return true;
  }
  return false;
}

/// Whether `block` is an alternative to the branch that contains `declaration`.
bool isMutuallyExclusive(const AnalysisManager &analyses, const InactiveCode::Block &block,
                         const FunctionDecl &declaration) {
  auto [file, offset] = analyses.parsed.getPathAndOffset(declaration.getLocation());
  return llvm::any_of(analyses.scan.getEnclosingConditions(file, offset),
                      [&](const PreprocessorScan::Condition *condition) {
                        return condition->group.contains(block.range.file, block.range.begin);
                      });
}

} // namespace

bool isDevicePassOnly(const AnalysisManager &analyses, clang::SourceLocation location) {
  auto [file, offset] = analyses.parsed.getPathAndOffset(location);
  const FunctionDecl *function =
      analyses.parsed.getInactiveCode().findEnclosingFunction(file, offset);
  return function &&
         llvm::any_of(analyses.scan.getEnclosingConditions(file, offset),
                      [&](const PreprocessorScan::Condition *condition) {
                        return llvm::any_of(condition->names, isDevicePassMacro) &&
                               analyses.parsed.getPathAndOffset(function->getBeginLoc()).second <
                                   condition->group.begin;
                      });
}

bool hasInactiveRedeclaration(const AnalysisManager &analyses, const FunctionDecl &function) {
  if (!function.getIdentifier())
    return false;
  InactiveCode &inactiveCode = analyses.parsed.getInactiveCode();
  llvm::SetVector<StringRef> files;
  files.insert(analyses.unit.file);
  for (const FunctionDecl *declaration : function.redecls())
    files.insert(analyses.parsed.getPath(declaration->getLocation()));
  return llvm::any_of(files, [&](StringRef file) {
    return llvm::any_of(inactiveCode.getBlocks(file), [&](const InactiveCode::Block &block) {
      return block.containsIdentifier(function.getName()) &&
             !inactiveCode.findEnclosingFunction(file, block.range.begin) &&
             declaresFunction(analyses, block, function) &&
             !llvm::all_of(function.redecls(), [&](const FunctionDecl *declaration) {
               return isMutuallyExclusive(analyses, block, *declaration);
             });
    });
  });
}

bool mayHaveInactiveHostCode(const AnalysisManager &analyses, const FunctionDecl &function) {
  const FunctionDecl *definition = function.getDefinition();
  if (!definition || !definition->getBody())
    return false;
  // Compilers emit an inline function for the device only if device code calls it, and such a call
  // is an error without the annotation too. nvcc rejects these constructs even in an unused one.
  bool isAlwaysEmitted = (!definition->isInlined() && !definition->isTemplated()) ||
                         definition->hasAttr<clang::UsedAttr>();
  auto isHostCode = [&](llvm::ArrayRef<RawToken> tokens, std::size_t index) {
    if (llvm::is_contained({"throw", "try", "typeid", "cout", "cerr", "clog", "stdout", "stderr"},
                           tokens[index].text))
      return true;
    return isAlwaysEmitted && tokens[index].isIdentifier() &&
           matchesTokens(tokens, index + 1, {"("}) &&
           !llvm::is_contained(
               {"if", "for", "while", "switch", "return", "sizeof", "printf", "assert"},
               tokens[index].text);
  };
  auto hasHostCode = [&](const InactiveCode::Block &block) {
    // Another pass of this unit compiles a branch that depends only on the compiler's macros.
    auto conditions = analyses.scan.getEnclosingConditions(block.range.file, block.range.begin);
    if (!conditions.empty() && !conditions.back()->names.empty() &&
        llvm::all_of(conditions.back()->names, isDevicePassMacro))
      return false;
    llvm::ArrayRef<RawToken> tokens = block.getBody();
    return llvm::any_of(llvm::seq(tokens.size()),
                        [&](std::size_t index) { return isHostCode(tokens, index); });
  };
  InactiveCode &inactiveCode = analyses.parsed.getInactiveCode();
  const auto alternatives =
      inactiveCode.findMacroAlternatives(definition->getBody()->getSourceRange());
  return llvm::any_of(inactiveCode.getBlocks(*definition), hasHostCode) ||
         llvm::any_of(llvm::make_pointee_range(alternatives), hasHostCode);
}

} // namespace gpulint
