// Determines which function bodies the device compilers check, and classifies their variables.
#pragma once

#include "gpulint/Analysis/ASTUtils.h"
#include "gpulint/Analysis/AnalysisManager.h"

namespace gpulint {

inline constexpr ToolchainSet onlyNvcc{Toolchain::Nvcc};
inline constexpr ToolchainSet onlyHipcc{Toolchain::Hipcc};
inline constexpr ToolchainSet onlyClang{Toolchain::Clang};

/// Whether `function` is device code and not host-only. A host function that a kernel calls is
/// reported by host-call.
inline bool runsOnDevice(const CallGraphNode &function) {
  return function.space != ExecutionSpace::Host && function.isDeviceCode();
}

/// Returns the toolchains that diagnose a forbidden construct in `function`. nvcc checks every
/// annotated body except a template pattern; Clang checks device-only bodies immediately, and
/// others when it emits them.
ToolchainSet getDiagnosingToolchains(const CallGraphNode &function, EvaluationContext evaluation);

/// Whether `node` is in a branch that a constant condition disables. No code is generated for it,
/// so it cannot cause assembler or linker errors.
bool isInDeadBranch(const AnalysisManager &analyses, const CallGraphNode &function,
                    const clang::Stmt &node);

/// Whether `location` is in an expression that Clang rejected (a RecoveryExpr) and that would be
/// evaluated at run time.
bool isInEvaluatedRecoveryExpr(const AnalysisManager &analyses, clang::SourceLocation location);

/// Whether `edge` is a virtual call that cannot be devirtualized.
bool isVirtualDispatch(const CallEdge &edge);

std::string getTypeDisplayName(const AnalysisManager &analyses, clang::QualType type);

/// Whether the token range `range` contains `location`, comparing expansion locations.
bool containsLocation(const AnalysisManager &analyses, clang::SourceRange range,
                      clang::SourceLocation location);

inline bool isLongDouble(clang::QualType type) {
  return type->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
}

/// Returns the first type that satisfies `predicate` among `type` and its subobject types
/// (elements, bases, members); null if there is none.
clang::QualType findSubobjectType(clang::QualType type,
                                  llvm::function_ref<bool(clang::QualType)> predicate);

/// Whether `decl` has an explicit `Attribute`, as opposed to one that Clang added implicitly.
template <class Attribute> bool hasExplicitAttr(const clang::Decl &decl) {
  return llvm::any_of(decl.specific_attrs<Attribute>(),
                      [](const Attribute *attribute) { return !attribute->isImplicit(); });
}

bool isManaged(const clang::VarDecl &variable);
/// Returns the explicit memory space of `variable`: "__shared__", "__constant__", "__managed__" or
/// "__device__"; empty if it has none.
llvm::StringRef getMemorySpace(const clang::VarDecl &variable);

/// Whether the compiler must allocate the namespace-scope or static member `variable`.
bool isEmittedVariable(const clang::VarDecl &variable);

/// Returns the variable with static storage that `expr` (a name or a member access) refers to; null
/// if there is none.
const clang::VarDecl *getStaticVariable(const clang::Expr &expr);
/// Returns all references to variables with static storage in project functions.
std::vector<StmtOccurrence<clang::Expr>> findStaticVariableUses(const AnalysisManager &analyses);

/// Whether the expression of `edge` is outside its caller's source range, in a default argument or
/// a default member initializer.
bool isSpelledOutsideCaller(const AnalysisManager &analyses, const CallEdge &edge);

} // namespace gpulint
