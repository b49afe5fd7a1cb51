#include "OpenCL/KernelCheck.h"
#include "gpulint/OpenCL/Analysis/Alignment.h"

namespace gpulint {
namespace {

using namespace clang;

bool isOnlyInlineDefinition(const FunctionDecl &function) {
  return function.isInlined() && function.isExternallyVisible() && !isOpenCLKernel(function) &&
         !function.isInlineDefinitionExternallyVisible();
}

class PlainInline : public KernelCheck {
public:
  void run(CheckContext &context) override {
    std::set<const FunctionDecl *> visitedCallees;
    for (const Body &body : collectBodies(context.parsed))
      for (const Call &call : body.getCalls())
        if (const FunctionDecl *callee = call.callee ? call.callee->getDefinition() : nullptr;
            callee && visitedCallees.insert(callee).second && isOnlyInlineDefinition(*callee) &&
            !callee->hasAttr<AlwaysInlineAttr>())
          reportFunction(context, *callee, call);
  }

private:
  static void reportFunction(CheckContext &context, const FunctionDecl &function,
                             const Call &call) {
    const ParsedAST &parsed = context.parsed;
    FixBuilder fix(parsed);
    bool isSpelledByMacro = false;
    for (const FunctionDecl *declaration : function.redecls()) {
      SourceLocation begin = declaration->getBeginLoc();
      // A macro such as INLINE may already expand to `static` in another configuration.
      if (begin.isMacroID() && declaration->getLocation().isFileID()) {
        begin = parsed.sources.getExpansionLoc(begin);
        isSpelledByMacro = true;
      }
      const std::string specifiers = getKernelText(parsed, {begin, declaration->getLocation()});
      isSpelledByMacro |= declaration->isInlineSpecified() &&
                          llvm::none_of(lexRawTokens(specifiers), [](const RawToken &token) {
                            return token.text.trim('_') == "inline";
                          });
      // Host C code may share a header and provide the external definition.
      fix.insertBefore(begin, "static ")
          .markUnsafe(
              llvm::sys::path::extension(parsed.getPath(begin)).starts_with_insensitive(".h") &&
              parsed.getPath(begin) != context.unit.file);
    }
    // A declaration in an inactive branch would keep its external linkage.
    fix.dependOnUses(function);
    FindingBuilder &builder =
        context
            .reportFinding(
                function.getLocation(),
                fmt::format("'{}' is a plain inline function, so a call that is not inlined "
                            "has no definition to link to",
                            function.getName()))
            .markAtRiskOn({Toolchain::OpenCL})
            .addNote(call.expr->getBeginLoc(), "it is called here");
    if (parsed.sources.getExpansionLineNumber(function.getBeginLoc()) !=
        parsed.sources.getExpansionLineNumber(function.getLocation()))
      builder.addNote(function.getBeginLoc(), "it is declared inline here");
    if (context.pass.openCLProfile->version < 120)
      builder.setAdvice("remove 'inline'; OpenCL C 1.1 has no static functions");
    else
      builder.setFix(isSpelledByMacro ? fix.buildUnsafeFix("make it static inline")
                                      : fix.buildSafeFix("make it static inline"));
  }
};

const RegisterCheck<PlainInline> plainInlineEntry({
    .name = "cl-plain-inline",
    .summary =
        "A kernel calls an `inline` function that is neither `static` nor defined externally.",
    .rationale =
        "OpenCL C follows C99, where a plain `inline` function emits no definition. The program "
        "links only while the compiler chooses to inline every call.",
    .toolchains = "Compilers built on Clang fail to link it when they do not inline, as under "
                  "`-cl-opt-disable`.",
    .fix = "Safe: write `static inline`. Unsafe if a macro spells the `inline`, a C header "
           "declares the function, or an inactive `#if` branch names it.",
    .badExample = R"(inline int twice(int x) { return 2 * x; }
__kernel void scale(__global int *v) { v[0] = twice(v[0]); }
)",
    .goodExample = R"(static inline int twice(int x) { return 2 * x; }
__kernel void scale(__global int *v) { v[0] = twice(v[0]); }
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
