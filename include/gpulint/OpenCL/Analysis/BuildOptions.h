// Finds the string literals in host code that flow into OpenCL build options. The analysis is
// flow-insensitive and follows variables, members, parameters and return values.
#pragma once

#include "gpulint/Analysis/Dataflow/Paths.h"

namespace gpulint {

struct OptionLiteral {
  const clang::StringLiteral *literal;
  /// True if the literal is used only under a condition that depends on the device or platform.
  bool isDeviceDependent;
};

/// Returns one list of literals per build call, and one per other buffer that accumulates `-cl-`
/// options.
std::vector<std::vector<OptionLiteral>> findBuildOptions(HostCodeAnalysis &hostCode,
                                                         const CallGraph &callGraph);

} // namespace gpulint
