// The scan event indices at which the project's includes declare the HIP runtime. The AST does not
// show them, because the parse always includes the runtime first.
#pragma once

#include "FixIts/FixBuilder.h"

namespace gpulint {

struct HipRuntimeOrder {
  static constexpr unsigned notIncluded = ~0U;
  unsigned qualifiersIndex = notIncluded; ///< Most HIP headers define `__forceinline__` etc.
  unsigned fullRuntimeIndex = notIncluded;

  explicit HipRuntimeOrder(const PreprocessorScan &scan);
};

/// Returns a fix that includes the runtime at the top of `file` and removes any later include of it
/// from `file`.
std::optional<Fix> makeHipRuntimeIncludeFix(const ParsedAST &parsed, llvm::StringRef file);

} // namespace gpulint
