#include "OpenCL/HostCheck.h"
#include "gpulint/OpenCL/Analysis/BuildOptions.h"
#include "gpulint/OpenCL/Extraction/Kernels.h"

namespace gpulint {
namespace {

using namespace clang;

/// The options of the OpenCL specification and of cl_khr_spir, except -D, -I and -g.
constexpr StringRef standardOptions[] = {"-w",
                                         "-Werror",
                                         "-x",
                                         "-spir-std=1.2",
                                         "-spir-std=2.0",
                                         "-cl-std=CL1.0",
                                         "-cl-std=CL1.1",
                                         "-cl-std=CL1.2",
                                         "-cl-std=CL2.0",
                                         "-cl-std=CL3.0",
                                         "-cl-std=CLC++",
                                         "-cl-std=CLC++1.0",
                                         "-cl-std=CLC++2021",
                                         "-cl-denorms-are-zero",
                                         "-cl-fast-relaxed-math",
                                         "-cl-finite-math-only",
                                         "-cl-fp32-correctly-rounded-divide-sqrt",
                                         "-cl-kernel-arg-info",
                                         "-cl-mad-enable",
                                         "-cl-no-signed-zeros",
                                         "-cl-no-subgroup-ifp",
                                         "-cl-opt-disable",
                                         "-cl-single-precision-constant",
                                         "-cl-strict-aliasing",
                                         "-cl-uniform-work-group-size",
                                         "-cl-unsafe-math-optimizations",
                                         "-create-library",
                                         "-enable-link-options"};

/// Whether `argument` is a standard option. If it ends its string literal or contains a printf
/// conversion, it may be completed at run time, so a prefix match suffices.
bool isStandardOption(StringRef argument, bool endsLiteral) {
  const StringRef literalPrefix = argument.take_until([](char c) { return c == '%'; });
  const bool mayBeIncomplete =
      literalPrefix != argument ||
      (endsLiteral &&
       (argument.ends_with("=") || argument.ends_with("-") || argument.ends_with("=CL")));
  return argument.starts_with("-D") || argument.starts_with("-I") ||
         llvm::any_of(standardOptions, [&](StringRef option) {
           return mayBeIncomplete ? option.starts_with(literalPrefix) || literalPrefix == option
                                  : option == argument;
         });
}

/// Returns the file range of `substring`, a slice of `literal`; nullopt unless it is spelled
/// contiguously and without escapes in project code.
std::optional<FileRange> getSubstringRange(const ParsedAST &parsed, const StringLiteral &literal,
                                           StringRef substring) {
  const SourceLocation beginLocation =
      literal.getLocationOfByte(substring.begin() - literal.getString().begin(), parsed.sources,
                                parsed.ast.getLangOpts(), parsed.ast.getTargetInfo());
  const SourceLocation spellingLocation = parsed.sources.getSpellingLoc(beginLocation);
  if (!parsed.isProjectCode(spellingLocation))
    return std::nullopt;
  const auto [file, offset] = parsed.getPathAndOffset(spellingLocation);
  const FileRange range{file.str(), offset, unsigned(offset + substring.size())};
  return parsed.getText(range) == substring ? std::optional(range) : std::nullopt;
}

/// Whether code indexes `literal`, or a variable that points to or contains it. Removing characters
/// would then shift the offsets.
bool isAccessedByOffset(const CallGraph &callGraph, const StringLiteral &literal) {
  auto containsLiteral = [&](const Stmt *root) {
    return llvm::is_contained(findNodes<StringLiteral>(root), &literal);
  };
  llvm::DenseSet<const VarDecl *> variables;
  for (const auto &variable : callGraph.getVariables())
    if (containsLiteral(variable.node->getInit()))
      variables.insert(variable.node);
  for (const auto &binary : callGraph.getOccurrences<BinaryOperator>())
    if (binary.node->isAssignmentOp() && containsLiteral(binary.node->getRHS()))
      variables.insert(getReferencedVariable(binary.node->getLHS()));
  variables.erase(nullptr);
  auto refersToLiteral = [&](const Expr *operand) {
    return operand->IgnoreParenCasts() == &literal ||
           (variables.contains(getReferencedVariable(operand)) &&
            operand->getType()->getPointeeOrArrayElementType()->isCharType());
  };
  return llvm::any_of(callGraph.getOccurrences<Expr>(), [&](const auto &occurrence) {
    if (const auto *binary = dyn_cast<BinaryOperator>(occurrence.node))
      return (binary->isAdditiveOp() || binary->isCompoundAssignmentOp()) &&
             (refersToLiteral(binary->getLHS()) || refersToLiteral(binary->getRHS()));
    if (const auto *unary = dyn_cast<UnaryOperator>(occurrence.node))
      return unary->isIncrementDecrementOp() && refersToLiteral(unary->getSubExpr());
    const auto *subscript = dyn_cast<ArraySubscriptExpr>(occurrence.node);
    return subscript && refersToLiteral(subscript->getBase());
  });
}

class BuildOption : public HostCheck {
public:
  void run(CheckContext &context) override {
    HostCodeAnalysis hostCode(context.parsed, context.callGraph);
    for (const std::vector<OptionLiteral> &group : findBuildOptions(hostCode, context.callGraph)) {
      const bool allowsDebug = llvm::any_of(group, [](const OptionLiteral &option) {
        const StringRef text = option.literal->getString();
        return text.contains("-cl-std=CL2") || text.contains("-cl-std=CL3") ||
               text.contains("-cl-std=CLC++");
      });
      for (const auto &[literal, isDeviceDependent] : group)
        for (StringRef argument : splitBuildOptions(literal->getString())) {
          if (argument == "-g" && !allowsDebug)
            reportDebugOption(context, *literal, argument);
          else if (argument != "-g" && argument.size() > 1 && argument.starts_with("-") &&
                   !llvm::isDigit(argument[1]) && !isDeviceDependent &&
                   !isStandardOption(argument, argument.end() == literal->getString().end()))
            reportOption(context, *literal, argument,
                         fmt::format("'{}' is not a standard build option", argument))
                .setAdvice(getAdvice(argument));
        }
    }
  }

private:
  static std::string getAdvice(StringRef argument) {
    for (StringRef option : standardOptions)
      if (option.size() > 8 && option.edit_distance(argument, true, 2) <= 2 &&
          !argument.starts_with("-cl-std="))
        return fmt::format("did you mean '{}'?", option);
    return "add it only after a query shows that the device's vendor supports it";
  }

  static FindingBuilder &reportOption(CheckContext &context, const StringLiteral &literal,
                                      StringRef argument, std::string message) {
    const std::optional<FileRange> range = getSubstringRange(context.parsed, literal, argument);
    return context
        .reportFinding(range ? context.parsed.getLocation(*range)
                             : context.parsed.getLocation(literal.getSourceRange()),
                       std::move(message))
        .setCause(argument.str())
        .markAtRiskOn({Toolchain::OpenCL});
  }

  static void reportDebugOption(CheckContext &context, const StringLiteral &literal,
                                StringRef argument) {
    FindingBuilder &builder =
        reportOption(context, literal, argument, "'-g' is not a build option before OpenCL C 2.0");
    // Also remove one adjacent space, unless -g is the only option: then the space may separate
    // this literal from a concatenated one.
    const StringRef text = literal.getString();
    const std::size_t begin = argument.begin() - text.begin(), end = begin + argument.size();
    const StringRef removedText = !text.substr(end).trim().empty() ? text.slice(begin, end + 1)
                                  : !text.take_front(begin).trim().empty()
                                      ? text.slice(begin - 1, end)
                                      : argument;
    std::optional<FileRange> range = getSubstringRange(context.parsed, literal, removedText);
    if (!range)
      range = getSubstringRange(context.parsed, literal, argument);
    if (!range)
      return;
    // Other expansions of a macro may pass the same options to another compiler.
    const bool isInMacroBody =
        llvm::any_of(context.scan.macros, [&](const PreprocessorScan::Macro &macro) {
          return macro.range.contains(range->file, range->begin);
        });
    builder.setFix(FixBuilder(context.parsed)
                       .replaceText(*range, "")
                       .ignoreInactiveBranches()
                       .markUnsafe(isInMacroBody || isAccessedByOffset(context.callGraph, literal))
                       .buildSafeFix("remove -g"));
  }
};

const RegisterCheck<BuildOption> buildOptionEntry({
    .name = "cl-build-option",
    .summary = "A kernel is built with an option that only some vendors accept.",
    .rationale =
        "A runtime fails the build on an unknown option. `-g` is standard only from OpenCL C "
        "2.0; `-O2`, `-cl-nv-verbose` and misspellings never are. The check inspects the string "
        "literals that reach `clBuildProgram` or `clCompileProgram`, or a buffer that also "
        "receives a `-cl-` option. A vendor option added after a device query is not reported.",
    .toolchains = "Oclgrind rejects `-g`; PoCL rejects the others with `CL_INVALID_BUILD_OPTIONS`.",
    .fix = "Safe: delete `-g`. Unsafe in a macro's body, which may have other uses, or if code "
           "indexes the string. None for other options.",
    .badExample = R"(#include <CL/cl.h>
cl_int build(cl_program program) { return clBuildProgram(program, 0, NULL, "-g -w", NULL, NULL); }
)",
    .goodExample = R"(#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
cl_int build(cl_program program) { return clBuildProgram(program, 0, NULL, "-w", NULL, NULL); }
)",
    .exampleSuffix = ".c",
});

} // namespace
} // namespace gpulint
