#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Launches.h"

#include "FixIts/FixBuilder.h"
#include "Kernel/KernelFindings.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

/// Whether to check `function`. Unused `long double` overloads are common in host-device libraries
/// and harmless, and a floating-point literal operator must take `long double`.
bool shouldCheckFunction(const CallGraphNode *function) {
  return function && function->isProjectCode && !function->decl->getLiteralIdentifier() &&
         runsOnDevice(*function) &&
         (function->isReachableFromKernel || function->space == ExecutionSpace::Kernel);
}

class DeviceLongDouble : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    for (const Kernel &kernel : collectKernels(context))
      for (const ParmVarDecl *parameter : kernel.getDecl().parameters())
        checkParameter(context, kernel, *parameter);
    for (const auto &[function, variable, evaluation] : context.callGraph.getVariables())
      if (shouldCheckFunction(function) && !isa<ParmVarDecl>(variable) && !variable->isConstexpr())
        checkVariable(context, *function, *variable);
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      if (shouldCheckFunction(function) && function->space != ExecutionSpace::Kernel)
        for (const ParmVarDecl *parameter : function->decl->parameters())
          checkVariable(context, *function, *parameter);
    for (const auto &occurrence : context.callGraph.getOccurrences<FloatingLiteral>())
      if (isLongDouble(occurrence.node->getType()) && shouldCheckFunction(occurrence.function) &&
          occurrence.evaluation == EvaluationContext::Runtime)
        checkLiteral(context, occurrence);
  }

private:
  static void checkParameter(CheckContext &context, const Kernel &kernel,
                             const ParmVarDecl &parameter) {
    QualType type = parameter.getType();
    bool isPointer = type->isPointerType();
    if (findSubobjectType(isPointer ? type->getPointeeType() : type, isLongDouble).isNull())
      return;
    FindingBuilder *builder = reportAtKernel(
        context, kernel, parameter.getSourceRange(),
        fmt::format("kernel '{}' receives a 'long double', which the device reads as 'double'",
                    kernel.getDecl().getNameAsString()));
    // The pointee may be written and read only by the device.
    if (builder)
      builder->setVerdict(gpuCompilers, isPointer ? Verdict::AtRisk : Verdict::Miscompiles)
          .setAdvice("convert to double on the host");
  }

  static void checkVariable(CheckContext &context, const CallGraphNode &function,
                            const VarDecl &variable) {
    if (!isLongDouble(context.ast.getBaseElementType(variable.getType())))
      return;
    FindingBuilder &builder = reportPrecisionLoss(context, function, variable.getLocation());
    if (!function.isDeviceOnlyContext() || isa<ParmVarDecl>(variable) ||
        !variable.getTypeSourceInfo())
      return;
    TypeLoc type = variable.getTypeSourceInfo()->getTypeLoc();
    while (type.getNextTypeLoc())
      type = type.getNextTypeLoc();
    if (context.parsed.getText(type.getSourceRange()) == "long double")
      builder.setFix(FixBuilder(context.parsed)
                         .replaceText(type.getSourceRange(), "double")
                         .buildUnsafeFix("use double"));
  }

  /// Reports a literal that widens run-time arithmetic. A literal that is converted immediately
  /// loses no precision.
  static void checkLiteral(CheckContext &context,
                           const StmtOccurrence<FloatingLiteral> &occurrence) {
    const auto *arithmetic = dyn_cast_or_null<BinaryOperator>(
        context.callGraph.getParent(*occurrence.function, *occurrence.node));
    if (!arithmetic || arithmetic->isInstantiationDependent() ||
        arithmetic->isEvaluatable(context.ast) || occurrence.node->getLocation().isMacroID())
      return;
    FindingBuilder &builder =
        reportPrecisionLoss(context, *occurrence.function, occurrence.node->getLocation());
    llvm::StringRef text = context.parsed.getText(occurrence.node->getSourceRange());
    if (occurrence.function->isDeviceOnlyContext() && text.ends_with_insensitive("l"))
      builder.setFix(FixBuilder(context.parsed)
                         .replaceText(occurrence.node->getSourceRange(), text.drop_back().str())
                         .buildUnsafeFix("use a double constant"));
  }

  static FindingBuilder &reportPrecisionLoss(CheckContext &context, const CallGraphNode &function,
                                             SourceLocation location) {
    return context
        .reportFinding(location, "'long double' has only the precision of 'double' on the device")
        .markAtRiskOn(gpuCompilers)
        .addCallChain(function);
  }
};

const RegisterCheck<DeviceLongDouble> deviceLongDoubleEntry({
    .name = "device-long-double",
    .summary = "Device code uses `long double`.",
    .rationale =
        "The device treats `long double` as `double`. A kernel argument, or a member of one, "
        "is passed in the host's format and is misinterpreted: that is an error. Within device "
        "code only the extra precision is lost: that is a warning.",
    .toolchains = "All compile it. nvcc warns about arithmetic, but not about parameters.",
    .fix = "A local variable or a constant in device-only code becomes `double`. Unsafe, since it "
           "can select other overloads.",
    .badExample =
        R"(__global__ void shift(double* x, long double by) { *x += static_cast<double>(by); }
)",
    .goodExample = R"(__global__ void shift(double* x, double by) { *x += by; }
)",
});

} // namespace
} // namespace gpulint
