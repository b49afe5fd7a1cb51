#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Support/RawLexer.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticParse.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// Returns a description of the construct that caused `error`; empty unless nvcc accepts it.
StringRef describeNvccExtension(const CheckContext &context, const ParseDiagnostic &error) {
  namespace diag = clang::diag;
  auto [file, offset] = context.parsed.getPathAndOffset(error.location);
  StringRef text = context.parsed.files.getText(file).value_or("");
  StringRef line = text.slice(text.rfind('\n', offset) + 1, text.find('\n', offset)).ltrim();
  StringRef statement =
      text.slice(text.take_front(offset).find_last_of(";{}") + 1, text.find(';', offset));
  bool isPtx = context.pass.dialect == Dialect::Cuda;
  switch (error.id) {
  case diag::err_asm_invalid_escape:
    return isPtx ? "a '%' in inline assembly is not doubled" : "";
  case diag::err_expected:
    return isPtx && (line.starts_with("asm") || line.starts_with("__asm"))
               ? "the operands of inline assembly lack a comma"
               : "";
  case diag::err_asm_invalid_input_constraint:
    return isPtx && error.arguments.front().text == "C" ? "inline assembly has a \"C\" operand"
                                                        : "";
  case diag::err_variable_object_no_init:
    return "an array of variable length has an initialiser";
  case diag::err_pragma_loop_precedes_nonloop:
    return "no loop follows '#pragma unroll'";
  case diag::err_cuda_nonstatic_constdev:
    return statement.contains("__shared__") ? "a local variable is both __device__ and __shared__"
                                            : "";
  case diag::err_missing_dependent_template_keyword:
    return statement.contains("typename") ? "a dependent template's name lacks 'template'" : "";
  case diag::err_typecheck_ordered_comparison_of_pointer_and_zero:
    return error.function && isDeviceOnly(*error.function) ? "ordered pointer comparison with 0"
                                                           : "";
  default:
    return "";
  }
}

/// Whether `macro` was ever expanded, even if it was undefined later.
bool wasExpanded(clang::Preprocessor &preprocessor, StringRef macro) {
  for (const clang::MacroDirective *directive =
           preprocessor.getLocalMacroDirectiveHistory(preprocessor.getIdentifierInfo(macro));
       directive; directive = directive->getPrevious())
    if (const auto *definition = llvm::dyn_cast<clang::DefMacroDirective>(directive);
        definition && definition->getInfo()->isUsed())
      return true;
  return false;
}

class NvccDialect : public Check {
  void classifyErrors(CheckContext &context) override {
    checkSourceRewrites(context);
    checkRecoverableErrors(context);
    if (context.pass.emulatesNvcc())
      ignoreLambdaTraitErrors(context);
  }

  void run(CheckContext &context) override {
    if (context.isDevicePass() && context.pass.dialect == Dialect::Cuda)
      checkNvccOnlyFunctions(context);
  }

  static void checkSourceRewrites(CheckContext &context) {
    for (const std::string &file : context.scan.projectFiles)
      for (auto [kind, begin, end] : context.parsed.files.getRewrites(file)) {
        FileRange range{file, begin, end};
        if (kind == SourceRewrite::Kind::Launch)
          checkSpacedLaunch(context, range);
        else
          checkPragmaMacro(context, range);
      }
  }

  static void checkSpacedLaunch(CheckContext &context, const FileRange &range) {
    std::string brackets = context.parsed.getText(range).rtrim().str();
    if (isToken(context, range))
      context
          .reportFinding(context.parsed.getLocation(range),
                         fmt::format("'{}' contains whitespace", brackets))
          .markRejectedBy(clangFamily)
          .setFix(FixBuilder(context.parsed).replaceText(range, brackets).buildSafeFix(brackets));
  }

  static void checkPragmaMacro(CheckContext &context, const FileRange &body) {
    for (const PreprocessorScan::Macro &macro : context.scan.macros) {
      if (macro.range.file != body.file || macro.range.end > body.begin ||
          !context.parsed.getText(FileRange{body.file, macro.range.end, body.begin})
               .trim(" \t")
               .empty())
        continue;
      if (wasExpanded(context.parsed.sema.getPreprocessor(), macro.name))
        context
            .reportFinding(context.parsed.getLocation(body),
                           fmt::format("macro '{}' expands to a #pragma", macro.name))
            .markRejectedBy(clangFamily)
            .setAdvice("write _Pragma(\"...\"), which all compilers accept");
    }
  }

  /// Whether `range` starts a token, rather than being in a comment, a string or an inactive
  /// branch.
  static bool isToken(const CheckContext &context, const FileRange &range) {
    auto containsRange = [&](const auto &entry) {
      return entry.range.contains(range.file, range.begin);
    };
    auto code = llvm::find_if(context.scan.codeRanges, containsRange);
    auto macro = llvm::find_if(context.scan.macros, containsRange);
    if (code == context.scan.codeRanges.end() && macro == context.scan.macros.end())
      return false;
    StringRef text = context.parsed.files.getText(range.file).value_or("");
    unsigned start = code != context.scan.codeRanges.end() ? code->range.begin : macro->range.begin;
    return lexRawTokensInRange(text, start, range.begin + 1).back().begin == range.begin;
  }

  /// Reports errors from which Clang recovers without affecting the rest of the AST.
  static void checkRecoverableErrors(CheckContext &context) {
    for (ParseDiagnostic &error : context.parsed.diagnostics)
      if (StringRef description = error.isHandled() ? "" : describeNvccExtension(context, error);
          !description.empty()) {
        context.markHandled(error);
        context.reportFinding(error.location, description.str()).markRejectedBy(clangFamily);
      }
  }

  /// nvcc's lambda traits cannot be evaluated here and always yield false, so failed static
  /// assertions on them are ignored.
  static void ignoreLambdaTraitErrors(CheckContext &context) {
    for (ParseDiagnostic *error :
         context.getDiagnostics({clang::diag::err_static_assert_requirement_failed}))
      context.markHandled(*error, llvm::any_of(error->arguments, [](const auto &requirement) {
        return StringRef(requirement.text).contains("__gpulint_is_extended<(lambda");
      }));
  }

  static void checkNvccOnlyFunctions(CheckContext &context) {
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      for (const CallEdge &edge : function->edges)
        if (function->isProjectCode && !edge.deviceCallee->isProjectCode &&
            context.parsed.getPath(edge.deviceCallee->decl->getLocation())
                .ends_with("/shims/intrinsics.h"))
          context
              .reportFinding(edge.range,
                             fmt::format("Clang's headers declare no '{}' for this type",
                                         getIdentifierName(edge.callee->decl)))
              .markRejectedBy(onlyClang)
              .addCallChain(*function);
  }
};

const RegisterCheck<NvccDialect> nvccDialectEntry({
    .name = "nvcc-dialect",
    .summary = "Code uses syntax that only nvcc accepts.",
    .rationale =
        "These are reported unless the project targets only nvcc:\n\n"
        "- a launch written `<< <` and `>> >`;\n"
        "- a macro that expands to a `#pragma`, and `#pragma unroll` without a loop;\n"
        "- in inline assembly, a single `%` before a special register, a missing comma between "
        "operands, and the `\"C\"` constraint;\n"
        "- a missing `template` after `typename`, a local "
        "`__device__ __shared__` variable, "
        "`pointer > 0` in device code, and an initialiser on an array of variable length;\n"
        "- intrinsics that Clang's headers lack: `__stcs` and other cache hints on ordinary "
        "types, `__tanhf`, `__nv_atomic_*`, atomics on 16 bytes, and arithmetic on `float2`.",
    .toolchains = "Clang rejects them all, and hipcc those that are not specific to CUDA.",
    .fix = "Safe for launches: removes the whitespace. None for the others.",
    .badExample = R"(__global__ void clear(int *v) { *v = 0; }
void run(int *v) { clear << <1, 1>> >(v); }
)",
    .goodExample = R"(__global__ void clear(int *v) { *v = 0; }
void run(int *v) { clear<<<1, 1>>>(v); }
)",
});

} // namespace
} // namespace gpulint
