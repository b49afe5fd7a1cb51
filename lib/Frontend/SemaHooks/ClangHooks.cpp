#include "SemaHooks/ClangHooks.h"

#include "gpulint/Frontend/ParsedAST.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace gpulint {
namespace {

using clang::Expr;
using Notes = llvm::SmallVectorImpl<clang::PartialDiagnosticAt>;

constexpr llvm::StringRef rejectedInitializerAnnotation = "gpulint: initializer rejected";

std::optional<clang::APValue> evaluateIntegerConstant(const Expr &expr,
                                                      const clang::ASTContext &ast) {
  llvm::SmallVector<clang::PartialDiagnosticAt, 1> notes;
  Expr::EvalResult result;
  result.Diag = &notes;
  if (!expr.isPRValue() || !expr.getType()->isIntegralOrEnumerationType() ||
      expr.isValueDependent() || !expr.EvaluateAsConstantExpr(result, ast) || !notes.empty() ||
      !result.Val.isInt())
    return std::nullopt;
  return result.Val;
}

/// Appends to `calls` the child pointers of the calls that `node` evaluates unconditionally.
void collectUnconditionalCalls(clang::Stmt *&node, llvm::SmallVectorImpl<clang::Stmt **> &calls) {
  const auto *binary = llvm::dyn_cast<clang::BinaryOperator>(node);
  if (node->getStmtClass() == clang::Stmt::CallExprClass)
    calls.push_back(&node);
  else if (binary ? !binary->isLogicalOp()
                  : llvm::isa<clang::ParenExpr, clang::CastExpr, clang::UnaryOperator>(node))
    for (clang::Stmt *&child : node->children())
      collectUnconditionalCalls(child, calls);
}

bool skipsWarningAnalysis = false;

} // namespace

Expr *ConstexprCallCache::evaluateCall(clang::CallExpr &call, const clang::ASTContext &ast) {
  const clang::FunctionDecl *callee = call.getDirectCallee();
  if (!callee || !llvm::isa<clang::DeclRefExpr>(call.getCallee()->IgnoreImpCasts()) ||
      !callee->hasBody() || callee->isVariadic())
    return nullptr;
  std::vector<std::int64_t> arguments;
  for (const Expr *argument : call.arguments()) {
    // The value of a default argument such as `__builtin_LINE()` depends on the call site.
    auto value =
        argument->isDefaultArgument() ? std::nullopt : evaluateIntegerConstant(*argument, ast);
    if (!value || !value->getInt().isRepresentableByInt64())
      return nullptr;
    arguments.push_back(value->getInt().getExtValue());
  }
  clang::APValue &result = results_[{callee->getCanonicalDecl(), std::move(arguments)}];
  if (result.hasValue())
    countOptimization(Optimization::ConstexprCache);
  else
    result = evaluateIntegerConstant(call, ast).value_or(clang::APValue());
  return result.hasValue() ? clang::ConstantExpr::Create(ast, &call, result) : nullptr;
}

// lib/CMakeLists.txt defines these macros as the mangled names.
using CheckCompletedExpr = void(clang::Sema &, Expr *, clang::SourceLocation, bool);
CheckCompletedExpr checkCompletedExpr asm("__wrap_" CHECK_COMPLETED_EXPR);
CheckCompletedExpr clangCheckCompletedExpr asm("__real_" CHECK_COMPLETED_EXPR);

using EvaluateInitializer = bool(Expr *, clang::APValue &, const clang::ASTContext &,
                                 const clang::VarDecl *, Notes &, bool);
EvaluateInitializer evaluateInitializer asm("__wrap_" EVALUATE_INITIALIZER);
EvaluateInitializer clangEvaluateInitializer asm("__real_" EVALUATE_INITIALIZER);

using CheckDeviceInitializer = void(clang::SemaCUDA &, clang::VarDecl *);
CheckDeviceInitializer checkDeviceInitializer asm("__wrap_" CHECK_DEVICE_INITIALIZER);
CheckDeviceInitializer clangCheckDeviceInitializer asm("__real_" CHECK_DEVICE_INITIALIZER);

using LookUpFile = clang::OptionalFileEntryRef(clang::Preprocessor &, clang::SourceLocation,
                                               llvm::StringRef, bool, clang::ConstSearchDirIterator,
                                               const clang::FileEntry *,
                                               clang::ConstSearchDirIterator *, void *, void *,
                                               void *, bool *, bool *, bool, bool, bool);
LookUpFile lookUpFile asm("__wrap_" LOOK_UP_FILE);
LookUpFile clangLookUpFile asm("__real_" LOOK_UP_FILE);

/// Hides the fallback headers from `__has_include` beside an installed SDK, which would otherwise
/// enable code that the real compiler skips. The linker does not redirect the calls for #include,
/// since they are in the object file that defines `Preprocessor::LookupFile`.
clang::OptionalFileEntryRef
lookUpFile(clang::Preprocessor &preprocessor, clang::SourceLocation location, llvm::StringRef name,
           bool isAngled, clang::ConstSearchDirIterator fromDirectory,
           const clang::FileEntry *fromFile, clang::ConstSearchDirIterator *foundDirectory,
           void *searchPath, void *relativePath, void *module, bool *isMapped, bool *isFramework,
           bool skipsCache, bool opensFile, bool cachesFailures) {
  clang::OptionalFileEntryRef file = clangLookUpFile(
      preprocessor, location, name, isAngled, fromDirectory, fromFile, foundDirectory, searchPath,
      relativePath, module, isMapped, isFramework, skipsCache, opensFile, cachesFailures);
  bool hasInstalledSdk =
      preprocessor.getLangOpts().CUDA &&
      llvm::none_of(preprocessor.getHeaderSearchInfo().getHeaderSearchOpts().UserEntries,
                    [](const auto &entry) { return entry.Path.ends_with("/headers/builtin"); });
  return file && hasInstalledSdk && !name.ends_with("omp.h") &&
                 isFallbackHeader(canonicalizePath(file->getName()))
             ? std::nullopt
             : file;
}

/// Keeps `variable` valid if Clang rejects its initializer, as for `__shared__ cuda::barrier`,
/// which nvcc accepts. Clang would drop each statement that uses it, or a template's whole body.
void checkDeviceInitializer(clang::SemaCUDA &sema, clang::VarDecl *variable) {
  bool wasValid = !variable->isInvalidDecl();
  clangCheckDeviceInitializer(sema, variable);
  if (!wasValid || !variable->isInvalidDecl())
    return;
  variable->setInvalidDecl(false);
  variable->addAttr(clang::AnnotateAttr::CreateImplicit(variable->getASTContext(),
                                                        rejectedInitializerAnnotation, nullptr, 0));
}

bool hasRejectedInitializer(const clang::VarDecl &variable) {
  return llvm::any_of(variable.specific_attrs<clang::AnnotateAttr>(), [](const auto *annotation) {
    return annotation->getAnnotation() == rejectedInitializerAnnotation;
  });
}

void skipCondenseTables(void *) asm("_ZN5clang13serialization20MultiOnDiskHashTableINS0_6reader29"
                                    "ASTDeclContextNameLookupTraitEE8condenseEv");

/// With five or more preamble layers, Clang merges their name lookup tables and deserializes every
/// declaration in them, which takes longer than most parses. This overrides that weak symbol.
void skipCondenseTables(void *) {}

/// Disables Clang's search of each full expression for conversion and overflow warnings, which runs
/// even when warnings are off.
void checkCompletedExpr(clang::Sema &sema, Expr *expr, clang::SourceLocation location,
                        bool isConstexpr) {
  if (skipsWarningAnalysis)
    countOptimization(Optimization::WarningAnalysisSkipping);
  else
    clangCheckCompletedExpr(sema, expr, location, isConstexpr);
}

void setSkipsWarningAnalysis(bool shouldSkip) {
  skipsWarningAnalysis = shouldSkip;
}

/// Memoizes constexpr calls, which Clang would evaluate again in each instantiation of a kernel.
/// The results replace the calls only during this evaluation, so checks still see the calls.
bool evaluateInitializer(Expr *initializer, clang::APValue &result, const clang::ASTContext &ast,
                         const clang::VarDecl *variable, Notes &notes, bool mustBeConstant) {
  clang::Stmt *root = initializer;
  llvm::SmallVector<clang::Stmt **> callSlots;
  if (ConstexprCallCache::getActive() && mustBeConstant && variable->isConstexpr() &&
      !ast.CUDAConstantEvalCtx.NoWrongSidedVars)
    collectUnconditionalCalls(root, callSlots);
  llvm::SmallVector<std::pair<clang::Stmt **, clang::Stmt *>> replaced;
  for (clang::Stmt **slot : callSlots)
    if (Expr *constant =
            ConstexprCallCache::getActive()->evaluateCall(llvm::cast<clang::CallExpr>(**slot), ast))
      replaced.emplace_back(slot, std::exchange(*slot, constant));
  bool succeeded = clangEvaluateInitializer(llvm::cast<Expr>(root), result, ast, variable, notes,
                                            mustBeConstant);
  for (auto [slot, call] : replaced)
    *slot = call;
  return succeeded;
}

} // namespace gpulint
