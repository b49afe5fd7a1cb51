#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Redeclarations.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

/// Whether the project must define `decl`, as opposed to it declaring a device library symbol.
template <class Declaration>
bool requiresProjectDefinition(const CheckContext &context, const Declaration &decl) {
  llvm::StringRef name = getIdentifierName(&decl);
  return !name.starts_with("__") && name != "vprintf" && !decl.template hasAttr<AsmLabelAttr>() &&
         !decl.isWeak() && !decl.hasDefiningAttr() &&
         llvm::all_of(decl.redecls(), [&](const Declaration *declaration) {
           return context.parsed.isProjectCode(declaration->getLocation());
         });
}

class UndefinedDeviceSymbol : public Check {
public:
  void run(CheckContext &context) override {
    // The file that includes a header may provide the definition.
    if (!context.isDevicePass() || context.unit.isHeader)
      return;
    // A parse error outside any function may have dropped the definition from the AST.
    if (llvm::any_of(context.parsed.diagnostics, [](const ParseDiagnostic &error) {
          return error.isError && !error.isHandled() && !error.function;
        }))
      return;
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      if (function->isEmitted && function->space != ExecutionSpace::Host)
        for (const CallEdge &edge : function->edges)
          checkFunction(context, edge);
    for (const StmtOccurrence<Expr> &occurrence : findStaticVariableUses(context))
      if (occurrence.function->isEmitted && occurrence.evaluation == EvaluationContext::Runtime)
        checkVariable(context, occurrence);
  }

private:
  static void checkFunction(CheckContext &context, const CallEdge &edge) {
    const CallGraphNode &callee = edge.deviceCallee ? *edge.deviceCallee : *edge.callee;
    if (!callee.isProjectCode || edge.evaluation != EvaluationContext::Runtime ||
        isVirtualDispatch(edge) ||
        (callee.space != ExecutionSpace::Device && callee.space != ExecutionSpace::HostDevice))
      return;
    const FunctionDecl &decl = *callee.decl;
    const FunctionDecl &pattern = getTemplatePattern(decl);
    if (decl.isDefined() || pattern.isDefined() || decl.isPureVirtual() || decl.getBuiltinID() ||
        !requiresProjectDefinition(context, pattern) ||
        hasMismatchedRedeclaration(context, pattern) ||
        (edge.expr && isInDeadBranch(context, *edge.caller, *edge.expr)))
      return;
    // Only Clang's CUDA mode links device functions that are unreachable from every kernel.
    reportUndefinedSymbol(context, *edge.caller, edge.range, decl,
                          edge.caller->isReachableFromKernel ? gpuCompilers : onlyClang, {});
  }

  /// Whether a redeclaration has different qualifiers; space-mismatch reports that case.
  static bool hasMismatchedRedeclaration(const CheckContext &context,
                                         const FunctionDecl &function) {
    return llvm::any_of(findRedeclarationPairs(context), [&](const RedeclarationPair &pair) {
      return declaresSameEntity(pair.earlier, &function) ||
             declaresSameEntity(pair.later, &function);
    });
  }

  static void checkVariable(CheckContext &context, const StmtOccurrence<Expr> &occurrence) {
    const VarDecl &variable = *getStaticVariable(*occurrence.node);
    if (!variable.hasExternalStorage() || getMemorySpace(variable).empty() ||
        variable.hasAttr<CUDASharedAttr>() || variable.hasDefinition() ||
        !occurrence.function->isReachableFromKernel ||
        !requiresProjectDefinition(context, variable) ||
        isInDeadBranch(context, *occurrence.function, *occurrence.node))
      return;
    // The CUDA compilers give the unit a separate, zero-initialized copy of the variable.
    reportUndefinedSymbol(context, *occurrence.function, occurrence.node->getSourceRange(),
                          variable, onlyHipcc, cudaCompilers);
  }

  static void reportUndefinedSymbol(CheckContext &context, const CallGraphNode &caller,
                                    SourceRange range, const NamedDecl &symbol,
                                    ToolchainSet rejecting, ToolchainSet miscompiling) {
    bool hasExternalLinkage = symbol.isExternallyVisible();
    if (hasExternalLinkage && context.unit.relocatableDeviceCode)
      return;
    FindingBuilder &builder =
        context
            .reportFinding(range,
                           fmt::format("device code uses '{}', which this unit does not define",
                                       getDisplayName(symbol)))
            .setCause(symbol.getNameAsString())
            .addCallChain(caller)
            .addNote(symbol.getLocation(), "declared here")
            .setAdvice("define it in a header, or build with -rdc=true or -fgpu-rdc");
    // Without a compile command, the build may use relocatable device code.
    if (hasExternalLinkage && !context.unit.hasCommand)
      builder.markAtRiskOn(rejecting | miscompiling);
    else
      builder.markRejectedBy(rejecting).markMiscompiledBy(miscompiling);
  }
};

const RegisterCheck<UndefinedDeviceSymbol> undefinedDeviceSymbolEntry({
    .name = "undefined-device-symbol",
    .summary = "Device code uses a function or a variable that its unit only declares.",
    .rationale =
        "Device code is linked one unit at a time, unless it is built as relocatable "
        "(`-rdc=true`, `-dc`, `-fgpu-rdc`). If the unit has no compile command, these flags are "
        "unknown and the finding is a warning.",
    .toolchains = "All toolchains reject an undefined function. hipcc rejects an undefined "
                  "variable; nvcc and clang warn, and give the unit a separate copy of it.",
    .fix = "None: move the definition to a header, or change the build.",
    .badExample = R"(__device__ float falloff(float distance);
__global__ void light(float* x) { *x = falloff(*x); }
)",
    .goodExample = R"(__device__ float falloff(float distance) { return 1 / (1 + distance); }
__global__ void light(float* x) { *x = falloff(*x); }
)",
});

} // namespace
} // namespace gpulint
