// NVIDIA's restrictions on extended lambdas.
#pragma once

#include "gpulint/Analysis/Cuda/Lambdas.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// A violation of one of NVIDIA's restrictions on extended lambdas.
struct RuleViolation {
  clang::SourceRange range;
  std::string message; ///< The text after "an extended lambda ".
  std::string advice;
  std::optional<Fix> fix;
  bool isCertain = true;
};

/// Returns the violated restrictions on the enclosing scope, form and by-copy captures of `lambda`.
std::vector<RuleViolation> findRuleViolations(const CheckContext &context,
                                              const HostLambda &lambda);

/// Whether `tag` is local to a host function, or a private or protected member. nvcc's generated
/// code cannot name such a type.
bool isUnnameable(const clang::TagDecl &tag);

} // namespace gpulint
