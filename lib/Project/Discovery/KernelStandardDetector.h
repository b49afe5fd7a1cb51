// Infers the OpenCL C version of a kernel file. The host code that builds the kernel selects it at
// run time, so host sources in the kernel's directory and its parent are searched.
#pragma once

#include "gpulint/Support/Paths.h"

#include <llvm/ADT/StringMap.h>

namespace gpulint {

class KernelStandardDetector {
public:
  /// Returns "-cl-std=CL2.0" or "-cl-std=CL3.0" if host code near `kernelPath` requests a version
  /// above 1.2; otherwise empty.
  std::string getStandardFlag(llvm::StringRef kernelPath, const ProjectScope &scope);

private:
  llvm::StringMap<std::string> flagByDirectory_;
};

} // namespace gpulint
