// Computes the offsets of a kernel's pointers modulo a power of two.
#pragma once

#include "gpulint/Analysis/Dataflow/Syntax.h"

#include <map>

namespace gpulint {

/// The integers congruent to `remainder` modulo `modulus`, which is a power of two. Integer
/// arithmetic also wraps at a power of two, so the result stays valid on overflow.
struct Congruence {
  static constexpr std::uint64_t maxModulus = 1024; ///< Exceeds the size of any vector type.
  std::uint64_t modulus = 1;
  std::uint64_t remainder = 0;

  static Congruence fromValue(std::uint64_t value, std::uint64_t modulus = maxModulus);
  Congruence operator+(Congruence other) const;
  Congruence operator*(Congruence other) const;
  /// Returns the smallest congruence class that contains both operands.
  Congruence operator|(Congruence other) const;
  bool isNeverMultipleOf(std::uint64_t size) const { return remainder % std::min(size, modulus); }
};

/// One possible base and offset of a pointer.
struct PointerOrigin {
  const clang::VarDecl *base = nullptr; ///< A declared array, or a kernel's buffer argument.
  Congruence offset;                    ///< In bytes.
};

class PointerOriginAnalysis {
public:
  PointerOriginAnalysis(const ParsedAST &parsed, const std::deque<Body> &bodies)
      : parsed_(parsed), bodies_(bodies) {}

  /// Returns the known origins of `pointer`. A function parameter has the origins of the
  /// corresponding argument at every call site.
  std::vector<PointerOrigin> getOrigins(const Body &body, const clang::Expr *pointer);

private:
  std::vector<PointerOrigin> getAddressOrigins(const Body &body, const clang::Expr *object);
  std::vector<PointerOrigin> getVariableOrigins(const Body &body, const clang::VarDecl &pointer);
  std::vector<PointerOrigin> offsetOrigins(std::vector<PointerOrigin> origins,
                                           clang::QualType pointer, Congruence elementCount) const;
  Congruence evaluateCongruence(const Body &body, const clang::Expr *integer);
  Congruence evaluateCongruence(const Body &body, const clang::VarDecl &variable);
  Congruence evaluateStep(const Body &body, const Write &write);

  const ParsedAST &parsed_;
  const std::deque<Body> &bodies_;
  /// A variable is cached as unknown while it is being evaluated, so that cycles terminate.
  std::map<const clang::VarDecl *, std::vector<PointerOrigin>> originCache_;
  std::map<const clang::VarDecl *, Congruence> congruenceCache_;
};

bool isOpenCLKernel(const clang::FunctionDecl &function);

} // namespace gpulint
