#include "OpenCL/KernelCheck.h"

namespace gpulint {
namespace {

class UnguardedExtension : public Check {
public:
  bool supportsPass(const CompilerPass &pass) const override {
    return pass.openCLProfile && pass.openCLProfile->isPrimary;
  }

  void run(CheckContext &context) override {
    // The main file and the project headers that it includes unconditionally.
    std::vector<std::string> files{context.unit.file};
    for (const PreprocessorScan::Include &include : context.scan.includes)
      if (llvm::is_contained(files, include.range.file) &&
          !llvm::is_contained(files, include.resolvedPath) &&
          llvm::is_contained(context.scan.projectFiles, include.resolvedPath) &&
          context.scan.getEnclosingConditions(include.range.file, include.range.begin).empty())
        files.push_back(include.resolvedPath);

    for (const std::string &file : files) {
      const std::string text = context.parsed.getText(FileRange{file, 0, UINT_MAX}).str();
      for (const ExtensionPragma &pragma : findUnconditionalPragmas(text)) {
        const llvm::StringRef name = pragma.extension;
        if (name != "all" && !name.starts_with("cl_khr_") && !name.starts_with("cles_khr_"))
          reportPragma(context, file, text, pragma);
      }
    }
  }

private:
  static void reportPragma(CheckContext &context, const std::string &file, llvm::StringRef text,
                           const ExtensionPragma &pragma) {
    // Keep a trailing comment on the pragma's line.
    const llvm::StringRef restOfLine =
        text.substr(pragma.end).take_until(clang::isVerticalWhitespace);
    const bool hasTrailingComment =
        restOfLine.ltrim().starts_with("//") && !restOfLine.rtrim().ends_with("\\");
    const unsigned end = pragma.end + (hasTrailingComment ? restOfLine.rtrim().size() : 0);
    FixBuilder fix(context.parsed);
    fix.replaceText(FileRange{file, pragma.begin, pragma.begin},
                    fmt::format("#ifdef {}\n", pragma.extension))
        .replaceText(FileRange{file, end, end}, "\n#endif");
    context
        .reportFinding(
            context.parsed.getLocation(FileRange{file, pragma.begin, pragma.end}),
            fmt::format("'{}' is enabled without testing for device support", pragma.extension))
        .markAtRiskOn({Toolchain::OpenCL})
        .setFix(fix.buildSafeFix(fmt::format("wrap it in #ifdef {}", pragma.extension)));
  }
};

const RegisterCheck<UnguardedExtension> unguardedExtensionEntry({
    .name = "cl-unguarded-extension",
    .summary = "A kernel enables a vendor's extension outside every preprocessor conditional.",
    .rationale =
        "An implementation defines a macro for each extension that it supports. Enabling an "
        "unsupported extension triggers a warning or an error, and `-Werror` makes the warning "
        "fatal. `cl_khr_` extensions, and pragmas under any condition but an include guard, are "
        "not reported.",
    .toolchains = "Other vendors' OpenCL compilers warn or fail.",
    .fix = "Safe: wrap the pragma in `#ifdef` of the extension's name.",
    .badExample = R"(#pragma OPENCL EXTENSION cl_amd_printf : enable
__kernel void clear(__global int *v) { v[get_global_id(0)] = 0; }
)",
    .goodExample = R"(#ifdef cl_amd_printf
#pragma OPENCL EXTENSION cl_amd_printf : enable
#endif
__kernel void clear(__global int *v) { v[get_global_id(0)] = 0; }
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
