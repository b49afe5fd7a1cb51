#include "OpenCL/HostCheck.h"

namespace gpulint {
namespace {

class HeaderPath : public HostCheck {
public:
  void run(CheckContext &context) override {
    const PreprocessorScan &scan = context.scan;
    for (const PreprocessorScan::Include &include : scan.includes) {
      const llvm::StringRef spelling = llvm::StringRef(include.spelling).trim("<>\"");
      if (include.range.file.empty() || !spelling.starts_with("CL/") || !spelling.ends_with(".h") ||
          llvm::StringRef(include.range.file).contains("/CL/") ||
          // Headers vendored in the project resolve on every platform.
          llvm::is_contained(scan.projectFiles, include.resolvedPath))
        continue;
      if (llvm::none_of(scan.getEnclosingConditions(include.range.file, include.range.begin),
                        [&](const PreprocessorScan::Condition *condition) {
                          const llvm::StringRef groupText =
                              context.parsed.getText(condition->group);
                          return groupText.contains("OpenCL/") ||
                                 llvm::is_contained(condition->names, "__APPLE__");
                        }))
        context
            .reportFinding(context.parsed.getLocation(include.range),
                           fmt::format("'{}' is included with no branch for macOS", spelling))
            .markAtRiskOn({Toolchain::OpenCL})
            .setAdvice("under #ifdef __APPLE__, include <OpenCL/opencl.h> instead");
    }
  }
};

const RegisterCheck<HeaderPath> headerPathEntry({
    .name = "cl-header-path",
    .summary = "An OpenCL header is included only by a path that does not exist on macOS.",
    .rationale =
        "Apple's framework has its headers under `OpenCL/`, not `CL/`. Enable this check if the "
        "project supports macOS.",
    .toolchains = "Builds against Apple's OpenCL framework fail.",
    .fix = "None.",
    .badExample = R"(#include <CL/cl.h>
cl_int last_status;
)",
    .goodExample = R"(#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
cl_int last_status;
)",
    .exampleSuffix = ".c",
    .isOptIn = true,
});

} // namespace
} // namespace gpulint
