#include "gpulint/Analysis/Cuda/Calls.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/UndeclaredNames.h"
#include "gpulint/Checks/Check.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Tooling/Inclusions/StandardLibrary.h>

using namespace clang;

namespace gpulint {
namespace {

/// Returns the declarations named `name` in namespace `std`.
std::vector<NamedDecl *> lookUpInStd(const CheckContext &context, StringRef name) {
  std::vector<NamedDecl *> declarations;
  if (const NamespaceDecl *stdNamespace = context.parsed.sema.getStdNamespace())
    for (NamedDecl *decl : stdNamespace->lookup(&context.ast.Idents.get(name)))
      declarations.push_back(decl->getUnderlyingDecl());
  return declarations;
}

/// Whether nvcc's device pass checks the body of `enclosingFunction`. It checks a template's body
/// only on instantiation. The parse error leaves instantiations without a body, so this tests
/// whether one is used.
bool isCheckedByNvcc(const CheckContext &context, const FunctionDecl *enclosingFunction) {
  return !enclosingFunction || !enclosingFunction->isDependentContext() ||
         llvm::any_of(context.callGraph.getFunctions(), [&](const CallGraphNode *function) {
           return !function->isPattern && function->decl->isUsed() &&
                  declaresSameEntity(&getTemplatePattern(*function->decl), enclosingFunction);
         });
}

class GlobalStdName : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (const UndeclaredName &undeclared : findUndeclaredNames(context))
      checkName(context, undeclared);
    for (ParseDiagnostic *error :
         context.getDiagnostics({diag::err_ovl_no_viable_function_in_call}))
      checkCall(context, *error);
  }

private:
  static void checkName(CheckContext &context, const UndeclaredName &undeclared) {
    ParseDiagnostic &error = *undeclared.error;
    bool isGlobal = llvm::any_of(error.arguments, [](const ParseDiagnostic::Argument &argument) {
      return argument.text == "::";
    });
    // C library names are also global once their header is included.
    if (!isGlobal || lookUpInStd(context, undeclared.name).empty() ||
        tooling::stdlib::Symbol::named("", undeclared.name))
      return;
    context.markHandled(error);
    if (error.function)
      for (ParseDiagnostic &otherError : context.parsed.diagnostics)
        if (otherError.function &&
            &getTemplatePattern(*otherError.function) == &getTemplatePattern(*error.function))
          context.markHandled(otherError);
    auto reportUndeclared = [&](ToolchainSet toolchains) -> FindingBuilder & {
      return context
          .reportFinding(
              error.location,
              fmt::format("'{}' is in namespace std, but not in the global one", undeclared.name))
          .markRejectedBy(toolchains)
          .setAdvice(
              fmt::format("use std::{}, or a project-defined device function", undeclared.name));
    };
    bool isChecked = isCheckedByNvcc(context, error.function);
    reportUndeclared(isChecked ? gpuCompilers : clangFamily);
    if (!isChecked && context.includesHostPass())
      reportUndeclared(onlyNvcc).markHostPassOnly();
  }

  static void checkCall(CheckContext &context, ParseDiagnostic &error) {
    std::optional<DiagnosedCall> call = findCallAt(context, error.location);
    const auto *overloads = call ? dyn_cast<OverloadExpr>(call->callee) : nullptr;
    if (!overloads || !overloads->getName().isIdentifier() || overloads->getNumDecls() == 0 ||
        overloads->hasExplicitTemplateArgs() ||
        !llvm::all_of(overloads->decls(), [&](const NamedDecl *decl) {
          decl = decl->getUnderlyingDecl();
          return !context.parsed.isProjectCode(decl->getLocation()) &&
                 decl->getDeclContext()->getRedeclContext()->isTranslationUnit();
        }))
      return;
    // Require a project class: for other types, the overload may only be missing from the built-in
    // headers.
    auto projectTypeArgument = llvm::find_if(call->arguments, [&](const Expr *argument) {
      const CXXRecordDecl *record = argument->getType()->getAsCXXRecordDecl();
      return record && context.parsed.isProjectCode(record->getLocation());
    });
    StringRef name = overloads->getName().getAsIdentifierInfo()->getName();
    if (projectTypeArgument == call->arguments.end() ||
        !findBestOverload(context, lookUpInStd(context, name), call->arguments))
      return;
    context.markHandled(error);
    context
        .reportFinding(
            overloads->getSourceRange(),
            fmt::format("the global '{0}' does not take '{1}', as 'std::{0}' does", name,
                        getTypeDisplayName(context,
                                           (*projectTypeArgument)->getType().getUnqualifiedType())))
        .setCause(name.str())
        .markRejectedBy(gpuCompilers)
        .addCallChain(*call->caller)
        .setAdvice("write the operation inline, or call a project-defined device template");
  }
};

const RegisterCheck<GlobalStdName> globalStdNameEntry({
    .name = "global-std-name",
    .summary = "A name that only `std` declares is looked up in the global namespace.",
    .rationale =
        "The device versions of the maths functions are global, so portable code often replaces "
        "`std::name` with `::name` on the device. That fails for a name with no global version, "
        "such as `arg` or `bit_and`, and for a class passed to CUDA's `min` or `max`.",
    .toolchains = "All reject it, but nvcc accepts it in a template that is never instantiated, if "
                  "only the device pass compiles it.",
    .fix = "None: the `std` version may not run on the device.",
    .badExample = R"(#include <functional>
__device__ int mask(int a, int b) { return ::bit_and<int>()(a, b); }
)",
    .goodExample = R"(__device__ int mask(int a, int b) { return a & b; }
)",
});

} // namespace
} // namespace gpulint
