// Project functions with the same signature as a function in a runtime or standard header.
#include "Overloads/Overloads.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Redeclarations.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

#include <clang/Basic/DiagnosticSema.h>

using namespace clang;

namespace gpulint {
namespace {

/// Whether a `__CUDACC__` conditional encloses `location`. hipify converts it to a test for hipcc.
bool isInCudaccConditional(const CheckContext &context, SourceLocation location) {
  auto [file, offset] = context.parsed.getPathAndOffset(location);
  return llvm::any_of(context.scan.getEnclosingConditions(file, offset),
                      [](const PreprocessorScan::Condition *condition) {
                        return llvm::is_contained(condition->names, "__CUDACC__");
                      });
}

/// Returns the toolchains that reject the conflict. Clang's headers have separate host and device
/// declarations where nvcc's have one, so only some of Clang's conflicts also occur with nvcc.
ToolchainSet getConflictingToolchains(const ParseDiagnostic &error, const FunctionDecl &function) {
  bool isHostOnly = getExecutionSpace(function) == ExecutionSpace::Host;
  bool conflictsInNvcc =
      error.id == diag::err_redefinition ? !isHostOnly : function.isOverloadedOperator();
  return conflictsInNvcc ? gpuCompilers : clangFamily;
}

} // namespace

std::optional<Fix> makeRenameAbsFix(const CheckContext &context, const FunctionDecl &abs) {
  std::string name = "absolute_value";
  if (abs.getNumParams() != 1 || abs.isTemplated() ||
      !context.ast.getTranslationUnitDecl()->lookup(&context.ast.Idents.get(name)).empty())
    return std::nullopt;
  auto matchesParameterType = [&](QualType type) {
    return ASTContext::hasSameUnqualifiedType(type, abs.getParamDecl(0)->getType());
  };
  FixBuilder fix(context.parsed);
  for (const FunctionDecl *other : findGlobalFunctions(context, "abs"))
    if (other->getNumParams() == 1 && matchesParameterType(other->getParamDecl(0)->getType()))
      fix.replaceText(other->getLocation(), name);
  llvm::DenseSet<SourceLocation> renamedLocations;
  for (auto [function, call, evaluation] : context.callGraph.getOccurrences<CallExpr>()) {
    const auto *callee = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
    if (!callee || !function->isProjectCode || function->decl->isTemplateInstantiation() ||
        callee->getDecl()->getDeclName() != abs.getDeclName() || call->getNumArgs() != 1 ||
        !callee->getFoundDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit() ||
        !matchesParameterType(call->getArg(0)->IgnoreImplicit()->getType()))
      continue;
    if (context.parsed.isBefore(abs.getEndLoc(), callee->getLocation()) &&
        renamedLocations.insert(callee->getLocation()).second)
      fix.replaceText(callee->getLocation(), name);
  }
  return fix.buildUnsafeFix(fmt::format("rename it to '{}'", name));
}

void reportLibraryConflicts(CheckContext &context) {
  const ParsedAST &parsed = context.parsed;
  for (ParseDiagnostic *error : context.getDiagnostics(
           {diag::err_redefinition, diag::err_using_decl_conflict_reverse,
            diag::err_cuda_ovl_target, diag::err_static_non_static, diag::err_ovl_diff_return_type,
            diag::err_mismatched_exception_spec, diag::err_constexpr_redecl_mismatch})) {
    if (error->notes.empty() || !parsed.isProjectCode(error->location))
      continue;
    SourceLocation previousLocation = error->notes.front().location;
    const FunctionDecl *function = findFunctionAt(context, error->location);
    if (!function || parsed.isProjectCode(previousLocation) ||
        !(parsed.isSdkCode(previousLocation) || parsed.sources.isInSystemHeader(previousLocation)))
      continue;
    bool isAbs = getIdentifierName(function) == "abs";
    // The project may never build for a default architecture.
    if ((!context.pass.isGpu() && !isAbs) || context.pass.isDefaultArchitecture)
      continue;
    context.markHandled(*error);
    if (context.pass.isCrossVendor && isInCudaccConditional(context, error->location))
      continue;
    FindingBuilder &builder =
        context
            .reportFinding(error->location,
                           fmt::format("'{}' conflicts with a function that the toolchain's "
                                       "headers already declare",
                                       function->getNameAsString()))
            .setCause(isAbs ? "leaks into std" : "clash")
            .setAdvice("rename it, or exclude it for toolchains that declare it");
    if (context.pass.isGpu())
      builder.markRejectedBy(getConflictingToolchains(*error, *function));
    else
      builder.markAtRiskOn({Toolchain::Gcc5});
    if (isAbs)
      builder.setFix(makeRenameAbsFix(context, *function));
  }
}

} // namespace gpulint
