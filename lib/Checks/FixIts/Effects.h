// Determines whether code behaves the same on a copy of an object. Fixes that replace a reference
// with a value depend on this analysis.
#pragma once

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Ordered by severity, so that std::max combines two effects.
enum class Effect : std::uint8_t {
  Reads,
  Unknown,  ///< The object is passed to a function with no visible body, or to dependent code.
  Modifies, ///< The object is modified, or its address escapes.
};

/// Returns the effect of `function` and its callees on `variable`, or on `*this` if `variable` is
/// null. Marks `edits` unsafe if the effect may differ in another configuration.
Effect computeEffect(const CheckContext &context, const clang::FunctionDecl &function,
                     const clang::ValueDecl *variable, FixBuilder &edits);

/// Returns the effect of copying a `type` into a kernel's arguments: `Reads` if the copy is
/// trivial, `Unknown` if it runs a constructor, `Modifies` if the type cannot be passed by value.
Effect getCopyEffect(const CheckContext &context, clang::QualType type);

/// Returns the preprocessor conditions that enclose `location` in its file, outermost first.
std::vector<const PreprocessorScan::Condition *>
getEnclosingConditions(const CheckContext &context, clang::SourceLocation location);

/// Marks `edits` unsafe if an inactive branch may contain an alternative to `declaration`.
void dependOnDeclaration(const CheckContext &context, const clang::NamedDecl &declaration,
                         FixBuilder &edits);

/// Marks `edits` unsafe if `function` is, or is nested in, an instantiation of a template that
/// another translation unit or an inactive branch can instantiate with other arguments.
void dependOnInstantiations(const CheckContext &context, const clang::FunctionDecl &function,
                            FixBuilder &edits);

/// Marks `edits` unsafe if host code calls `lambda`: there, a captured reference is valid and
/// observes writes that a copy misses.
void dependOnHostCalls(const CheckContext &context, const clang::LambdaExpr &lambda,
                       FixBuilder &edits);

/// Marks `edits` unsafe if another configuration may deduce another return type for `function`.
void dependOnDeducedReturnType(const clang::FunctionDecl &function, FixBuilder &edits);

/// Returns `edits` as a safe fix for `Reads`, an unsafe fix for `Unknown`; nullopt for `Modifies`.
std::optional<Fix> buildFixForEffect(Effect effect, const FixBuilder &edits,
                                     std::string description);

} // namespace gpulint
