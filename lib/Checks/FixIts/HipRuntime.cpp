#include "FixIts/HipRuntime.h"

#include "gpulint/Analysis/Cuda/Tokens.h"

#include "gpulint/Frontend/Scan/DirectiveIndex.h"

#include <llvm/Support/Path.h>

using llvm::StringRef;

namespace gpulint {
namespace {

/// Whether the macro configures the C or C++ library, whose headers the HIP runtime includes.
bool isLibraryConfigurationMacro(StringRef name) {
  return (name.starts_with("_") && name.ends_with("_SOURCE")) || name.starts_with("__STDC_") ||
         name.starts_with("_GLIBCXX_") ||
         llvm::is_contained({"_FILE_OFFSET_BITS", "_USE_MATH_DEFINES", "NOMINMAX"}, name);
}

bool isRuntimeConfigurationMacro(StringRef name) {
  name = name.ltrim('_');
  return name.starts_with("HIP_") || name.starts_with("ROCM_");
}

} // namespace

HipRuntimeOrder::HipRuntimeOrder(const PreprocessorScan &scan) {
  for (const auto &include : scan.firstIncludeIndices) {
    StringRef spelling = include.getKey();
    StringRef stem = llvm::sys::path::stem(spelling);
    if ((getHeaderVendor(spelling) != Vendor::Hip && !spelling.starts_with("thrust/")) ||
        stem == "hip_common" || stem == "hip_version")
      continue;
    qualifiersIndex = std::min(qualifiersIndex, include.getValue());
    // The scan records the includes of a project header, so they need not be assumed.
    bool isProjectHeader =
        llvm::any_of(scan.includes, [&](const PreprocessorScan::Include &directive) {
          return directive.spelling == spelling &&
                 llvm::is_contained(scan.projectFiles, directive.resolvedPath);
        });
    if (isProjectHeader ? stem == "hip_runtime"
                        : !llvm::is_contained({"hip_runtime_api", "hip_vector_types", "hip_fp16",
                                               "hip_complex", "host_defines", "device_functions"},
                                              stem))
      fullRuntimeIndex = std::min(fullRuntimeIndex, include.getValue());
  }
}

std::optional<Fix> makeHipRuntimeIncludeFix(const ParsedAST &parsed, StringRef file) {
  FixBuilder fix(parsed);
  std::string includeLines = "#if defined(__HIP__)\n#include <hip/hip_runtime.h>\n#endif\n";
  auto moveLines = [&](const FileRange &lines) {
    fix.replaceText(lines, "");
    includeLines = parsed.getText(lines).str();
    std::erase(includeLines, '\r');
  };
  for (const PreprocessorScan::Include &include : parsed.scan.includes) {
    if (include.range.file != file || include.spelling != "hip/hip_runtime.h")
      continue;
    std::vector<const PreprocessorScan::Condition *> enclosingConditions =
        parsed.scan.getEnclosingConditions(file, include.range.begin);
    FileRange lines = expandToFullLines(parsed, include.range);
    // Keep a conditional group that tests any other macro: a host compiler may need its include.
    if (enclosingConditions.empty())
      moveLines(lines);
    else if (const PreprocessorScan::Condition &guard = *enclosingConditions.back();
             enclosingConditions.size() == 1 && guard.range.begin == guard.group.begin &&
             llvm::all_of(guard.names,
                          [](StringRef name) {
                            return llvm::is_contained({"defined", "__HIP__", "__HIPCC__"}, name);
                          }) &&
             lexFileRange(parsed, guard.group).size() ==
                 lexFileRange(parsed, guard.range).size() + lexFileRange(parsed, lines).size() + 2)
      moveLines(expandToFullLines(parsed, guard.group));
  }
  fix.addToIncludes(
      file, includeLines,
      /*insertFirst=*/parsed.scan.firstIncludeIndices.contains("hip/hip_cooperative_groups.h"));
  // The runtime's configuration macros take effect only if they are defined before the include.
  bool hasConfigurationMacro =
      llvm::any_of(parsed.scan.macros, [](const PreprocessorScan::Macro &macro) {
        return !macro.isFunctionLike && isRuntimeConfigurationMacro(macro.name);
      });
  // The directive index also contains the definitions in inactive branches.
  for (const DirectiveIndex::Entry &entry : parsed.files.getDirectiveIndex(file).entries)
    if (entry.kind == DirectiveIndex::Kind::Define)
      hasConfigurationMacro |= llvm::any_of(entry.names, [&](StringRef name) {
        bool isFunctionLike = parsed.getText(FileRange{file.str(), entry.operandOffset, entry.end})
                                  .ltrim()
                                  .starts_with(name.str() + "(");
        return !isFunctionLike &&
               (isRuntimeConfigurationMacro(name) || isLibraryConfigurationMacro(name));
      });
  std::string description = "include <hip/hip_runtime.h> first";
  return hasConfigurationMacro ? fix.buildUnsafeFix(description) : fix.buildSafeFix(description);
}

} // namespace gpulint
