#pragma once

#include "gpulint/OpenCL/Extraction/Kernels.h"

namespace gpulint {

/// The OpenCL version and feature set with which one kernel source is parsed.
struct OpenCLProfile {
  const KernelSource *source = nullptr;
  unsigned version = 120; ///< The value of __OPENCL_C_VERSION__.
  bool hasFp64 = true;
  bool isMinimal = false; ///< OpenCL C 3.0 without the 2.0 features that it makes optional.
  /// True if this profile matches the kernel's build options.
  bool isPrimary = false;
  /// True if every parse error is handled. Otherwise, only token-based checks run.
  bool isASTReliable = true;
  /// True if the kernel parses with all features enabled, so errors here are portability errors.
  bool isValidWithAllFeatures = false;
  /// True for a template whose enabled switches may conflict. Its parse errors are ignored.
  bool isSpeculative = false;

  bool isTemplate() const { return source->kind == KernelSource::Kind::Template; }
  bool lacksOpenCL2Features() const { return version < 200 || isMinimal; }
  /// Returns e.g. "OpenCL C 1.2" or "minimal OpenCL C 3.0 without fp64".
  std::string getDescription() const;
  std::vector<std::string> getFlags() const;
};

} // namespace gpulint
