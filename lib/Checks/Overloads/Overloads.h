// The rules of the ambiguous-overload and overload-drift checks, and their shared helpers.
#pragma once

#include "gpulint/Analysis/Cuda/Calls.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {

/// Reports calls and operators for which a toolchain of the pass finds no best overload.
void reportAmbiguousCalls(CheckContext &context);
/// Reports project functions that conflict with a declaration in the SDK or the standard library.
void reportLibraryConflicts(CheckContext &context);
/// Reports global `abs` overloads that libstdc++ 5 imports into `std`.
void reportAbsImportedIntoStd(CheckContext &context);
/// Reports calls and using-declarations that libstdc++ 5 rejects.
void reportLibstdcxx5Ambiguities(CheckContext &context);
/// Reports calls that resolve to a different function with libstdc++ 5.
void reportLibstdcxx5Drift(CheckContext &context);

/// Whether the overload checks apply to `pass`: true for every dialect except OpenCL.
inline bool mayUseOverloads(const CompilerPass &pass) {
  return pass.dialect != Dialect::OpenCL;
}

/// Whether the libstdc++ 5 header named `spelling` includes <cstdlib>, directly or transitively.
bool includesCstdlibInLibstdcxx5(llvm::StringRef spelling);

/// Returns the project's functions and function templates named `name` in the global namespace.
std::vector<const clang::FunctionDecl *> findGlobalFunctions(const CheckContext &context,
                                                             llvm::StringRef name);

/// Returns an unsafe fix that renames the global scalar overload `abs` and the calls whose argument
/// type matches it; nullopt if it cannot be renamed.
std::optional<Fix> makeRenameAbsFix(const CheckContext &context, const clang::FunctionDecl &abs);

/// Returns the arithmetic types to which the class `type` converts implicitly.
std::vector<clang::QualType> getArithmeticConversions(clang::QualType type);

/// Whether the usual arithmetic conversions would convert `b` to `a`.
bool isWider(const clang::ASTContext &ast, clang::QualType a, clang::QualType b);

/// Returns a fix that qualifies the unqualified name at `nameLocation` with the namespace of
/// `intended`; nullopt if qualified lookup cannot name that function.
std::optional<Fix> makeQualifyCallFix(const CheckContext &context,
                                      clang::SourceLocation nameLocation,
                                      const clang::FunctionDecl &intended, bool isSafe);

} // namespace gpulint
