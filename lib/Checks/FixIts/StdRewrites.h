// Rewrites standard library calls into code that every toolchain accepts on the device.
#pragma once

#include "gpulint/Checks/Check.h"

namespace gpulint {

class StdRewriter {
public:
  explicit StdRewriter(const CheckContext &context) : context_(context) {}

  /// Returns a fix if the same rewrite is valid for every instantiation and macro expansion of the
  /// call; nullopt otherwise.
  std::optional<Fix> rewriteCall(const CallEdge &edge);

private:
  const CheckContext &context_;
  /// Calls in project code, keyed by the spelling location of the callee name.
  llvm::DenseMap<clang::SourceLocation, std::vector<const CallEdge *>> callsByLocation_;
  llvm::DenseMap<clang::SourceLocation, std::optional<Fix>> fixCache_;
};

} // namespace gpulint
