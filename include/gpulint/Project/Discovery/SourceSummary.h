// Summarizes a file's includes and language by lexical scanning, without preprocessing.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <string>
#include <vector>

namespace gpulint {

struct IncludeDirective {
  std::string spelling;
  bool isAngled = false;
  bool isConditional = false; ///< Inside an #if other than the include guard.
  /// True for a macro whose replacement text looks like a header name, instead of an #include.
  bool isMacroValue = false;
};

/// The result of a lexical scan. Comments are ignored, as are string literals except where noted.
struct SourceSummary {
  std::vector<IncludeDirective> includes;
  bool hasComputedInclude = false; ///< #include MACRO
  bool hasDeviceCode = false;      ///< __global__, __device__ or a launch, on any branch.
  bool hasUnconditionalKernel = false;
  std::vector<std::string> kernelMacros; ///< Macros that expand to __global__ on any branch.
  bool callsCuda = false;                ///< Uses an identifier such as cudaMalloc.
  bool callsHip = false;
  bool usesOpenCL = false; ///< Uses the OpenCL API or headers, or has a kernel, even in a string.
  bool hasOpenCLKernel = false;
  bool definesMain = false;
};

/// Scans `text`, which a null byte must follow. A use of one of `kernelMacros`, defined in other
/// files, counts as device code.
SourceSummary scanSource(llvm::StringRef text, llvm::ArrayRef<std::string> kernelMacros = {});

} // namespace gpulint
