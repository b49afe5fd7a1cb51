#include "FixIts/Effects.h"
#include "FixIts/QualifierEdits.h"
#include "Kernel/LambdaRules.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostCode.h"
#include "gpulint/Analysis/Cuda/Lambdas.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"
#include "gpulint/Checks/Check.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

using namespace clang;

namespace gpulint {
namespace {

bool isByReference(const LambdaCapture &capture) {
  return capture.capturesVariable() && capture.getCaptureKind() == LCK_ByRef;
}

std::optional<Fix> makeCaptureByCopyFix(const CheckContext &context, const HostLambda &lambda,
                                        bool isCalledByKernel) {
  const LambdaExpr &expr = *lambda.expr;
  FixBuilder edits(context.parsed);
  dependOnInstantiations(context, *lambda.enclosingFunction->decl, edits);
  dependOnHostCalls(context, expr, edits);
  // A capture default also covers the variables that only an inactive branch names.
  if (expr.getCaptureDefault() == LCD_ByRef)
    edits.dependOnBody(*expr.getCallOperator());
  Effect effect = isDirectCallArgument(context, lambda) && !lambda.enclosingFunction->isPattern
                      ? Effect::Reads
                      : Effect::Unknown;
  std::vector<std::string> captures;
  bool hasDefault = expr.getCaptureDefault() != LCD_None;
  if (hasDefault)
    captures.emplace_back("=");
  for (const LambdaCapture &capture : expr.captures()) {
    if (capture.capturesVLAType() || capture.isPackExpansion() || expr.isInitCapture(&capture))
      return std::nullopt;
    if (isByReference(capture)) {
      const ValueDecl *variable = capture.getCapturedVar();
      effect = std::max({effect, computeEffect(context, *expr.getCallOperator(), variable, edits),
                         getCopyEffect(context, variable->getType().getNonReferenceType())});
      // On the host the reference is valid, and a stored lambda observes later writes.
      edits.markUnsafe(!isCalledByKernel);
      if (const Expr *initializer = expr.capture_init_begin()[&capture - expr.capture_begin()];
          initializer && !variable->getType()->isScalarType())
        edits.dependOnType(*initializer, lambda.enclosingFunction->decl);
      // The reference may refer to device memory, which the host would fault on when copying.
      if (variable->getType()->isReferenceType())
        effect = std::max(effect, Effect::Unknown);
    }
    if (capture.getCaptureKind() == LCK_StarThis)
      captures.emplace_back("*this");
    else if (!hasDefault)
      captures.push_back(capture.capturesThis() ? "this"
                                                : capture.getCapturedVar()->getName().str());
  }
  edits.replaceText(expr.getIntroducerRange(), fmt::format("[{}]", fmt::join(captures, ", ")));
  return buildFixForEffect(effect, edits, "capture by copy");
}

/// Finds a query for the return type of a closure: `decltype`, `invoke_result` or `result_of`.
class ResultQueryFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit ResultQueryFinder(const CXXRecordDecl &closure) : closure_(closure) {}

  SourceRange queryRange;

  bool TraverseLambdaExpr(const LambdaExpr *) override { return true; }

  bool VisitTemplateSpecializationTypeLoc(TemplateSpecializationTypeLoc type) override {
    const TemplateSpecializationType &trait = *type.getTypePtr();
    llvm::StringRef name = getIdentifierName(trait.getTemplateName().getAsTemplateDecl());
    if ((name.starts_with("invoke_result") || name.starts_with("result_of")) &&
        findTag(trait.template_arguments(), [&](const TagDecl &tag) { return &tag == &closure_; }))
      queryRange = type.getTemplateNameLoc();
    return queryRange.isInvalid();
  }

  bool VisitDecltypeTypeLoc(DecltypeTypeLoc type) override {
    // The callee is the call operator or, on the host, the conversion to a function pointer.
    const auto *call = dyn_cast<CallExpr>(type.getUnderlyingExpr()->IgnoreParens());
    if (call && isa<CallExpr>(call->getCallee()->IgnoreImplicit()))
      call = cast<CallExpr>(call->getCallee()->IgnoreImplicit());
    if (call && call->getDirectCallee() && call->getDirectCallee()->getParent() == &closure_)
      queryRange = type.getSourceRange();
    return queryRange.isInvalid();
  }

private:
  const CXXRecordDecl &closure_;
};

class ExtendedLambda : public Check {
public:
  void run(CheckContext &context) override {
    std::vector<HostLambda> lambdas = findHostLambdas(context);
    auto kernelClosures = findKernelReachableClosures(context);
    for (const HostLambda &lambda : lambdas)
      checkReferenceCaptures(context, lambda, kernelClosures.contains(&lambda.getClosure()));
    if (!context.pass.emulatesNvcc())
      return;
    for (const HostLambda &lambda : lambdas)
      if (lambda.isExtended())
        checkRestrictions(context, lambda);
    for (const Kernel &kernel : collectKernels(context))
      checkKernelArguments(context, kernel, lambdas);
    checkResultQueries(context, lambdas);
  }

private:
  static void checkReferenceCaptures(CheckContext &context, const HostLambda &lambda,
                                     bool isCalledByKernel) {
    const LambdaExpr &expr = *lambda.expr;
    bool hasReferenceCapture = llvm::any_of(expr.captures(), isByReference);
    ToolchainSet rejectingToolchains;
    if (lambda.isExtended() && (hasReferenceCapture || expr.getCaptureDefault() == LCD_ByRef))
      rejectingToolchains |= onlyNvcc;
    if (hasReferenceCapture && isCalledByKernel && lambda.isCreatedByHost())
      rejectingToolchains |= gpuCompilers;
    if ((rejectingToolchains & context.pass.toolchains).empty())
      return;
    context
        .reportFinding(expr.getIntroducerRange(),
                       "a lambda for the device cannot capture by reference")
        .setCause("reference")
        .markRejectedBy(rejectingToolchains)
        .setFix(makeCaptureByCopyFix(context, lambda, isCalledByKernel))
        .setAdvice("capture by copy, and return results through a pointer to device memory");
  }

  static void checkRestrictions(CheckContext &context, const HostLambda &lambda) {
    const Unit &unit = context.unit;
    if (unit.hasCommand && !unit.extendedLambda && unit.language == Language::Cuda)
      context
          .reportFinding(lambda.expr->getIntroducerRange(),
                         "an annotated lambda needs nvcc's --extended-lambda")
          .setCause("flag")
          .markRejectedBy(onlyNvcc)
          .setAdvice("add --extended-lambda to the compile command");
    for (RuleViolation &rule : findRuleViolations(context, lambda)) {
      FindingBuilder &builder =
          context.reportFinding(rule.range, "an extended lambda " + rule.message)
              .setCause(rule.message)
              .setVerdict(onlyNvcc, rule.isCertain ? Verdict::Rejects : Verdict::AtRisk)
              .setFix(std::move(rule.fix))
              .setAdvice(rule.advice);
      if (rule.range != lambda.expr->getIntroducerRange())
        builder.addNote(lambda.expr->getIntroducerRange(), "the lambda starts here");
    }
  }

  static void checkKernelArguments(CheckContext &context, const Kernel &kernel,
                                   llvm::ArrayRef<HostLambda> lambdas) {
    const TemplateArgumentList *arguments = kernel.getDecl().getTemplateSpecializationArgs();
    if (!arguments || kernel.function->isPattern || kernel.launches.empty())
      return;
    const TagDecl *tag = findTag(arguments->asArray(), isUnnameable);
    if (!tag || !context.parsed.isProjectCode(tag->getLocation()))
      return;
    const auto *closure = dyn_cast<CXXRecordDecl>(tag);
    bool isLambda = closure && closure->isLambda();
    FindingBuilder &builder =
        context
            .reportFinding(
                tag->getLocation(),
                isLambda ? "a lambda that is a kernel's template argument must be annotated, "
                           "and be defined in a function"
                         : fmt::format("'{}' is a kernel's template argument, and so cannot be "
                                       "local to a host function or private",
                                       tag->getName()))
            .setCause("kernel argument")
            .markRejectedBy(onlyNvcc)
            .addNote(kernel.launches.front().node->getCallee()->getSourceRange(), "launched here");
    auto lambda = llvm::find_if(
        lambdas, [&](const HostLambda &candidate) { return &candidate.getClosure() == tag; });
    if (lambda != lambdas.end())
      builder.setFix(makeAnnotationFix(context, *lambda));
    else if (!isLambda)
      builder.setAdvice("declare the type at namespace scope, or make it public");
  }

  static std::optional<Fix> makeAnnotationFix(CheckContext &context, HostLambda lambda) {
    const LambdaExpr &expr = *lambda.expr;
    if (hasQualifiers(*expr.getCallOperator()))
      return std::nullopt;
    // The lambda can be `__host__ __device__` only if its body is also valid on the host.
    bool needsDevice = expr.isGenericLambda();
    for (const CallEdge &edge : context.callGraph.analyzeBody(*expr.getCallOperator()).edges)
      needsDevice |=
          edge.callee->isDeviceOnlyContext() && !hasHostOverload(context, *edge.callee->decl);
    lambda.space = ExecutionSpace::HostDevice;
    if (needsDevice || !findRuleViolations(context, lambda).empty())
      lambda.space = ExecutionSpace::Device;
    if (!findRuleViolations(context, lambda).empty())
      return std::nullopt;
    FixBuilder edits(context.parsed);
    const TemplateParameterList *parameters = expr.getTemplateParameterList();
    edits.insertAfter(expr.getExplicitTemplateParameters().empty()
                          ? expr.getIntroducerRange().getEnd()
                          : parameters->getRAngleLoc(),
                      fmt::format(" {}", getQualifierSpelling(lambda.space)));
    std::string description = fmt::format("make the lambda {}", getQualifierSpelling(lambda.space));
    bool isFlagMissing = context.unit.hasCommand && !context.unit.extendedLambda;
    return lambda.space == ExecutionSpace::HostDevice && !isFlagMissing
               ? edits.buildSafeFix(description)
               : edits.buildUnsafeFix(description);
  }

  /// On the host, nvcc's placeholder type for a __device__ lambda lacks the deduced return type.
  static void checkResultQueries(CheckContext &context, llvm::ArrayRef<HostLambda> lambdas) {
    llvm::DenseMap<const TagDecl *, const HostLambda *> deducedReturnLambdas;
    for (const HostLambda &lambda : lambdas)
      if (lambda.space == ExecutionSpace::Device && !lambda.expr->hasExplicitResultType() &&
          !lambda.enclosingFunction->isPattern)
        deducedReturnLambdas[&lambda.getClosure()] = &lambda;
    if (deducedReturnLambdas.empty())
      return;
    auto findAndReportQuery = [&](const HostLambda &lambda, const FunctionDecl &function) {
      ResultQueryFinder finder(lambda.getClosure());
      finder.TraverseStmt(function.getBody());
      if (const TypeSourceInfo *signature = function.getTypeSourceInfo())
        finder.TraverseTypeLoc(signature->getTypeLoc());
      if (finder.queryRange.isValid() &&
          !lambda.expr->getCallOperator()->getReturnType()->isVoidType())
        reportQuery(context, lambda, finder.queryRange, Verdict::AtRisk);
    };
    std::vector<RejectedCall> rejectedDeviceCalls = findRejectedCalls(context);
    for (const HostLambda &lambda : lambdas) {
      if (deducedReturnLambdas.lookup(&lambda.getClosure()) != &lambda)
        continue;
      findAndReportQuery(lambda, *lambda.enclosingFunction->decl);
      for (const RejectedCall &call : rejectedDeviceCalls)
        if (!call.isEvaluated &&
            containsLocation(context, lambda.expr->getSourceRange(), call.calleeLocation))
          reportQuery(context, lambda, call.error->location, Verdict::Rejects);
    }
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      if (const TemplateArgumentList *arguments = function->decl->getTemplateSpecializationArgs();
          arguments && function->space == ExecutionSpace::Host && function->isProjectCode)
        if (const TagDecl *closure = findTag(arguments->asArray(), [&](const TagDecl &tag) {
              return deducedReturnLambdas.contains(&tag);
            }))
          findAndReportQuery(*deducedReturnLambdas[closure], *function->decl);
  }

  static void reportQuery(CheckContext &context, const HostLambda &lambda, SourceRange query,
                          Verdict verdict) {
    const LambdaExpr &expr = *lambda.expr;
    QualType returnType = expr.getCallOperator()->getReturnType().getCanonicalType();
    std::optional<Fix> fix;
    if (returnType->isArithmeticType() && returnType->isBuiltinType() &&
        expr.hasExplicitParameters() &&
        !lambda.enclosingFunction->decl->isTemplateInstantiation()) {
      FixBuilder edits(context.parsed);
      dependOnDeducedReturnType(*expr.getCallOperator(), edits);
      fix = edits
                .insertBefore(expr.getBody()->getBeginLoc(),
                              fmt::format("-> {} ", getTypeDisplayName(context, returnType)))
                .buildSafeFix("declare the lambda's return type");
    } else if (!expr.isGenericLambda()) {
      fix = makeAddHostQualifierFix(context, *expr.getCallOperator());
    }
    context
        .reportFinding(expr.getIntroducerRange(),
                       "host code queries the deduced return type of a __device__ lambda")
        .setCause("return type")
        .setVerdict(onlyNvcc, verdict)
        .addNote(query, "queried here")
        .setFix(std::move(fix))
        .setAdvice("declare its return type, or make it __host__ __device__");
  }
};

const RegisterCheck<ExtendedLambda> extendedLambdaEntry({
    .name = "extended-lambda",
    .summary = "A device lambda defined in host code violates one of nvcc's restrictions.",
    .rationale =
        "Only an annotated (\"extended\") lambda can be passed from the host to a kernel, and "
        "only with `--extended-lambda`. nvcc replaces it with a placeholder type that names "
        "the enclosing function and its captures. So it cannot:\n\n"
        "- capture by reference, or capture an element of a pack, an object of a local or "
        "private type, or a variable that it first uses within `if constexpr`;\n"
        "- be defined in a constructor, a destructor, a private or protected function or "
        "class, a local class, a generic or extended lambda, or a function with a deduced "
        "return type;\n"
        "- be defined in a template with an unnamed parameter, a pack that is not last, or a "
        "local or private type as an argument;\n"
        "- be `constexpr` or, if `__host__ __device__`, be generic or have init-captures;\n"
        "- if `__device__`, have its deduced return type queried by host code.\n\n"
        "A local or private functor type as a kernel's template argument is reported too.",
    .toolchains = "nvcc rejects these, but may silently give a wrong return type. hipcc and clang "
                  "reject only a capture by reference that a kernel uses.",
    .fix =
        "Annotates the lambda, declares a return type, names a template parameter, or uses a "
        "capture early. These are safe, unless the lambda becomes `__device__` only, the return "
        "type or the capture depends on the configuration, or the capture is not trivially "
        "copyable. Captures by copy if the lambda modifies no captured variable: safe if it is "
        "written as a call's argument outside a header's template, a kernel runs it, no overload "
        "depends on a capture being non-const, and no inactive `#if` branch can use a capture.",
    .badExample =
        R"(template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
void fill(float* x, float level) {
  for_each<<<1, 64>>>([&] __device__(int i) { x[i] = level; });
}
)",
    .goodExample =
        R"(template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
void fill(float* x, float level) {
  for_each<<<1, 64>>>([=] __device__(int i) { x[i] = level; });
}
)",
    .exampleFlags = "--extended-lambda",
});

} // namespace
} // namespace gpulint
