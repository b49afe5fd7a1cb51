// Overrides of Clang behavior that has no option: three optimizations, and one that preserves code
// in the AST. The linker redirects calls of the affected functions to ClangHooks.cpp.
#pragma once

#include <clang/AST/Expr.h>
#include <llvm/Support/SaveAndRestore.h>

#include <map>

namespace gpulint {

/// Memoizes the results of constexpr calls during its lifetime. Must not outlive the AST.
class ConstexprCallCache {
public:
  static ConstexprCallCache *getActive() { return activeCache; }

  /// Returns a `ConstantExpr` with the value of `call`; null unless `call` is a constant expression
  /// with integer arguments and an integer result.
  clang::Expr *evaluateCall(clang::CallExpr &call, const clang::ASTContext &ast);

private:
  static inline ConstexprCallCache *activeCache = nullptr;
  llvm::SaveAndRestore<ConstexprCallCache *> activation_{activeCache, this};
  std::map<std::pair<const clang::Decl *, std::vector<std::int64_t>>, clang::APValue> results_;
};

/// Sets whether Clang skips its search of each full expression for warnings, in this process.
void setSkipsWarningAnalysis(bool shouldSkip);

} // namespace gpulint
