#include "ExecutionSpace/OverrideFindings.h"
#include "FixIts/Annotate.h"
#include "FixIts/QualifierEdits.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"
#include "gpulint/Analysis/Cuda/Redeclarations.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

/// Whether both declarations should use the execution space of `a`. nvcc compiles the function for
/// the union of both spaces.
bool takesPrecedence(const FunctionDecl &a, const FunctionDecl &b) {
  return !hasQualifiers(b) || getDeclaredExecutionSpace(a) > getDeclaredExecutionSpace(b);
}

/// Returns a fix that copies the qualifiers of `source` to every declaration of `function`.
/// `hasHostSide` means that some compiler accepts the declarations and lets host code call it.
std::optional<Fix> makeMatchingQualifiersFix(const CheckContext &context,
                                             const FunctionDecl &source,
                                             const FunctionDecl &function, bool hasHostSide) {
  FixBuilder edits(context.parsed);
  if (hasHostSide && getDeclaredExecutionSpace(source) == ExecutionSpace::Device) {
    // The fix loop checks only the host callers that are parsed.
    edits.markUnsafe(!function.getIdentifier() || mayHaveUnseenCallers(context, function) ||
                     mayHaveUnseenCallers(context, source));
    if (function.getIdentifier())
      edits.dependOnUses(function);
    if (const FunctionDecl *definition = function.getDefinition())
      edits.dependOnBody(*definition);
  }
  for (const FunctionDecl *declaration : function.redecls())
    if (!copyQualifiers(context, source, *declaration, edits))
      return std::nullopt;
  std::string description =
      fmt::format("redeclare it as {}", getQualifierSpelling(getDeclaredExecutionSpace(source)));
  bool onlyAddsExecutionSpaces =
      !hasQualifiers(function) || getDeclaredExecutionSpace(source) == ExecutionSpace::HostDevice;
  return onlyAddsExecutionSpaces ? edits.buildSafeFix(description)
                                 : edits.buildUnsafeFix(description);
}

/// nvcc requires a friend declaration to repeat `__global__` only if the kernel is not a template.
ToolchainSet getToolchainsRejectingUnannotatedFriend(const FunctionDecl &function) {
  return isKernel(function) && !function.getDescribedFunctionTemplate() ? gpuCompilers
                                                                        : clangFamily;
}

class SpaceMismatch : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    std::vector<MismatchedFriend> friends = findMismatchedFriends(context);
    for (const MismatchedFriend &mismatch : friends)
      markAccessErrorsHandled(context, *mismatch.function);
    for (const RedeclarationPair &pair : findRedeclarationPairs(context))
      if (!pair.areOverloads())
        reportRedeclaration(context, pair);
    for (const MismatchedFriend &mismatch : friends)
      if (!mismatch.error->isHandled())
        reportFriend(context, mismatch);
    for (const MismatchedOverride &mismatch : findMismatchedOverrides(context))
      if (!mismatch.implementsDeviceInterface())
        reportOverride(context, mismatch);
    for (const MismatchedSpecialization &mismatch : findMismatchedSpecializations(context))
      reportSpecialization(context, mismatch);
  }

private:
  static void reportRedeclaration(CheckContext &context, const RedeclarationPair &pair) {
    const FunctionDecl &earlier = *pair.earlier;
    const FunctionDecl &later = *pair.later;
    FindingBuilder &builder =
        context
            .reportFinding(later.getLocation(),
                           fmt::format("'{}' is {} here, but was declared {}",
                                       later.getNameAsString(),
                                       getQualifierSpelling(getDeclaredExecutionSpace(later)),
                                       getQualifierSpelling(getDeclaredExecutionSpace(earlier))))
            .addNote(earlier.getLocation(), "declared here");
    if (pair.error) {
      context.markHandled(*pair.error);
      builder.markRejectedBy(later.getFriendObjectKind() && !hasQualifiers(later)
                                 ? getToolchainsRejectingUnannotatedFriend(earlier)
                             : isKernel(earlier) || isKernel(later) ? gpuCompilers
                                                                    : clangFamily);
    } else {
      // Clang treats these as two functions, one of which is not defined in this unit.
      const FunctionDecl &undefinedDecl = earlier.isDefined() ? later : earlier;
      const CallGraphNode &function = context.callGraph.analyzeBody(undefinedDecl);
      if (function.isReachableFromKernel && function.space == ExecutionSpace::Device &&
          !context.unit.relocatableDeviceCode)
        builder.markRejectedBy(clangFamily);
      else if (!hasExplicitAttr<CUDAHostAttr>(undefinedDecl))
        builder.markAtRiskOn(clangFamily);
      builder.markAtRiskOn(onlyNvcc);
    }
    // nvcc treats a host function that is redeclared __device__ as __host__ __device__.
    builder.setFix(
        takesPrecedence(earlier, later)
            ? makeMatchingQualifiersFix(context, earlier, later, /*hasHostSide=*/!pair.error)
            : makeMatchingQualifiersFix(context, later, earlier, /*hasHostSide=*/true));
  }

  /// Marks as handled the access errors that follow from Clang discarding the friend declaration.
  /// They leave the AST complete.
  static void markAccessErrorsHandled(CheckContext &context, const FunctionDecl &friendFunction) {
    for (ParseDiagnostic *error :
         context.getDiagnostics({diag::err_access, diag::err_access_ctor, diag::err_access_dtor_var,
                                 diag::err_access_dtor_temp}))
      for (const DeclContext *scope = error->function; scope; scope = scope->getParent())
        if (const auto *function = dyn_cast<FunctionDecl>(scope))
          context.markHandled(*error,
                              declaresSameEntity(&getTemplatePattern(*function), &friendFunction));
  }

  /// Offers no fix, because Clang keeps no declaration for a rejected friend template.
  static void reportFriend(CheckContext &context, const MismatchedFriend &mismatch) {
    context.markHandled(*mismatch.error);
    context
        .reportFinding(
            mismatch.error->location,
            fmt::format("'{}' is {} here, but was declared {}",
                        mismatch.function->getNameAsString(),
                        getQualifierSpelling(ExecutionSpace::Host),
                        getQualifierSpelling(getDeclaredExecutionSpace(*mismatch.function))))
        .markRejectedBy(getToolchainsRejectingUnannotatedFriend(*mismatch.function))
        .addNote(mismatch.function->getLocation(), "declared here")
        .setAdvice("repeat the qualifiers in the friend declaration");
  }

  static void reportOverride(CheckContext &context, const MismatchedOverride &mismatch) {
    FindingBuilder &builder = context.reportFinding(
        mismatch.method->getLocation(),
        fmt::format("'{}' is {}, but overrides a {} method", mismatch.method->getNameAsString(),
                    getQualifierSpelling(getDeclaredExecutionSpace(*mismatch.method)),
                    getQualifierSpelling(getDeclaredExecutionSpace(*mismatch.base))));
    builder.addNote(mismatch.base->getLocation(), "the overridden method is here");
    setOverrideVerdicts(context, mismatch, builder);
    addOverrideQualifierFix(context, mismatch, builder);
  }

  static void reportSpecialization(CheckContext &context,
                                   const MismatchedSpecialization &mismatch) {
    auto [error, templateLocation, pattern, specialization] = mismatch;
    context.markHandled(*error);
    FindingBuilder &builder =
        context.reportFinding(error->location, "the execution space differs from the template's")
            .markRejectedBy(clangFamily)
            .addNote(templateLocation, "the template is here")
            .setAdvice("repeat the template's qualifiers");
    if (!pattern || !specialization)
      return;
    if (!hasQualifiers(*pattern))
      return offerAnnotation(context, builder, *pattern);
    FixBuilder edits(context.parsed);
    if (!copyQualifiers(context, *pattern, *specialization, edits))
      return;
    // nvcc allows a specialization to have a different execution space, which its body may require.
    bool isSafe =
        !hasQualifiers(*specialization) && !context.unit.toolchains.contains(Toolchain::Nvcc);
    const char *description = "repeat the template's qualifiers";
    builder.setFix(isSafe ? edits.buildSafeFix(description) : edits.buildUnsafeFix(description));
  }
};

const RegisterCheck<SpaceMismatch> spaceMismatchEntry({
    .name = "space-mismatch",
    .summary = "Declarations of one function, or a method and its override, specify different "
               "execution spaces.",
    .rationale =
        "nvcc merges the qualifiers of all declarations. Clang makes them part of the "
        "signature: a definition no longer matches its declaration or its template, and an "
        "override becomes a new function that virtual calls never reach.",
    .toolchains = "hipcc and clang reject a mismatched redeclaration or specialization; nvcc at "
                  "most warns, unless one is a kernel. nvcc rejects a mismatched override; hipcc "
                  "and clang reject it if it is marked `override`, and otherwise call the base's "
                  "method.",
    .fix = "Copies the qualifiers with their original spelling. Safe if that only adds an "
           "execution space to a redeclaration, to a template or an override whose body is valid "
           "on the device, or, unless nvcc is a target, to a specialization without qualifiers; "
           "otherwise unsafe. Also unsafe if a function that becomes `__device__` may have host "
           "callers that are not parsed, if a project macro is replaced or expanded, or if a "
           "qualifier is copied out of an `#if` branch.",
    .badExample = R"(struct Pair { float a, b; float norm() const; };
__host__ __device__ float Pair::norm() const { return a * a + b * b; }
)",
    .goodExample = R"(struct Pair { float a, b; __host__ __device__ float norm() const; };
__host__ __device__ float Pair::norm() const { return a * a + b * b; }
)",
});

} // namespace
} // namespace gpulint
