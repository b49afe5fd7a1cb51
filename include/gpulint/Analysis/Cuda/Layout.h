// The memory layout of a type, as plain values that outlive the AST and can be compared across
// compiler passes.
#pragma once

#include "gpulint/Frontend/ParsedAST.h"

#include <cstdint>
#include <string>
#include <vector>

namespace gpulint {

struct Layout {
  /// A member of non-class type. The first element of an array represents all elements.
  struct Member {
    std::string path;         ///< For example "inner.x"; base classes are omitted.
    std::uint64_t offset = 0; ///< In bits, like `size`.
    std::uint64_t size = 0;
    bool isFloatingPoint = false;
    FileRange range;
  };

  std::string type;
  std::uint64_t byteCount = 0;
  bool canPassInRegisters = true; ///< The type is trivial for the purposes of calls.
  std::vector<Member> members;
  unsigned captureCount = 0; ///< Zero unless the type is a closure.
};

/// Returns nullopt if `type` is incomplete, dependent or invalid.
std::optional<Layout> computeLayout(const ParsedAST &parsed, clang::QualType type);

/// Returns the preprocessor conditions that can affect the layout of `type`: those inside or around
/// its definition or a typedef of it, and likewise for its bases and members.
std::vector<const PreprocessorScan::Condition *> findLayoutConditions(const ParsedAST &parsed,
                                                                      clang::QualType type);

} // namespace gpulint
