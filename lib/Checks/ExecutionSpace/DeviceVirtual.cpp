#include "ExecutionSpace/OverrideFindings.h"
#include "FixIts/QualifierEdits.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"
#include "gpulint/Analysis/Cuda/Redeclarations.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

bool overridesMethod(const CXXMethodDecl &method, const CXXMethodDecl &base) {
  return declaresSameEntity(&getTemplatePattern(method), &getTemplatePattern(base)) ||
         llvm::any_of(method.overridden_methods(), [&](const CXXMethodDecl *overridden) {
           return overridesMethod(*overridden, base);
         });
}

/// Whether code that may run on the device calls `pureMethod` or one of its overrides.
bool isCalledOnDevice(const CheckContext &context, const CXXMethodDecl &pureMethod) {
  for (const CallGraphNode *function : context.callGraph.getFunctions())
    if (function->space != ExecutionSpace::Host &&
        (function->isEmitted || function->space != ExecutionSpace::Inferred))
      for (const CallEdge &edge : function->edges)
        if (const auto *callee = dyn_cast<CXXMethodDecl>(edge.callee->decl))
          if (edge.kind != CallEdge::Kind::Virtual && callee->isVirtual() &&
              overridesMethod(*callee, pureMethod))
            return true;
  // A dependent call in a device template may resolve to the method when it is instantiated.
  return llvm::any_of(context.callGraph.getOccurrences<CXXDependentScopeMemberExpr>(),
                      [&](const auto &occurrence) {
                        return occurrence.function->isDeviceOnlyContext() &&
                               occurrence.node->getMember() == pureMethod.getDeclName();
                      });
}

std::vector<const CXXMethodDecl *> findAnnotatedOverrides(const CheckContext &context,
                                                          const CXXMethodDecl &pureMethod) {
  std::vector<const CXXMethodDecl *> annotatedMethods;
  for (const CXXRecordDecl *record : context.callGraph.getRecords())
    if (record->getNumBases() > 0)
      for (const CXXMethodDecl *method : record->methods())
        // A template with a dependent base overrides nothing until it is instantiated.
        if (method != &pureMethod && method->getDeclName() == pureMethod.getDeclName() &&
            getDeclaredExecutionSpace(*method) != ExecutionSpace::Host &&
            (record->isDependentContext() || overridesMethod(*method, pureMethod)))
          annotatedMethods.push_back(method);
  return annotatedMethods;
}

class DeviceVirtual : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (const MismatchedOverride &mismatch : findMismatchedOverrides(context))
      if (mismatch.implementsDeviceInterface())
        reportOverride(context, mismatch);
  }

  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    const std::vector<MismatchedOverride> mismatches = findMismatchedOverrides(context);
    for (const CXXRecordDecl *record : context.callGraph.getRecords()) {
      if (!record->isPolymorphic() || record->getTemplateInstantiationPattern())
        continue;
      for (const CXXMethodDecl *method : record->methods())
        if (method->isPureVirtual() && getDeclaredExecutionSpace(*method) != ExecutionSpace::Host &&
            !isa<CXXDestructorDecl>(method) &&
            llvm::none_of(mismatches, [&](const MismatchedOverride &mismatch) {
              return mismatch.implementsDeviceInterface() &&
                     overridesMethod(*mismatch.base, *method);
            }))
          checkUnused(context, *method);
    }
  }

private:
  /// Whether no other translation unit can override or call `method`.
  static bool isPrivateToUnit(const CheckContext &context, const CXXMethodDecl &method) {
    return !context.unit.isHeader &&
           context.parsed.getPath(method.getLocation()) == context.unit.file;
  }

  static void reportOverride(CheckContext &context, const MismatchedOverride &mismatch) {
    const CXXMethodDecl &pureMethod = *mismatch.base;
    FindingBuilder &builder = context.reportFinding(
        mismatch.method->getLocation(),
        fmt::format("'{}' is host-only, but implements a pure virtual {} method",
                    mismatch.method->getNameAsString(),
                    getQualifierSpelling(getDeclaredExecutionSpace(pureMethod))));
    builder.addNote(pureMethod.getLocation(), "the pure virtual method is here");
    setOverrideVerdicts(context, mismatch, builder);
    if (context.parsed.isProjectCode(pureMethod.getLocation()) &&
        !isCalledOnDevice(context, pureMethod) &&
        findAnnotatedOverrides(context, pureMethod).empty())
      builder.setFix(makeAnnotationRemovalFix(context, pureMethod, {}));
    else
      addOverrideQualifierFix(context, mismatch, builder);
  }

  static void checkUnused(CheckContext &context, const CXXMethodDecl &pureMethod) {
    std::vector<const CXXMethodDecl *> implementations =
        findAnnotatedOverrides(context, pureMethod);
    // A fully annotated hierarchy in a header may be used by kernels in other units.
    if ((!implementations.empty() && !isPrivateToUnit(context, pureMethod)) ||
        isCalledOnDevice(context, pureMethod))
      return;
    context
        .reportFinding(
            pureMethod.getLocation(),
            fmt::format("pure virtual '{}' is annotated for the device, but no device code "
                        "calls it",
                        pureMethod.getNameAsString()))
        .markAtRiskOn(gpuCompilers)
        .setFix(makeAnnotationRemovalFix(context, pureMethod, implementations));
  }

  static std::optional<Fix> makeAnnotationRemovalFix(const CheckContext &context,
                                                     const CXXMethodDecl &pureMethod,
                                                     std::vector<const CXXMethodDecl *> methods) {
    bool isSafe = methods.empty() && isPrivateToUnit(context, pureMethod);
    methods.push_back(&pureMethod);
    FixBuilder edits(context.parsed);
    // An inactive branch may call or override it on the device. An operator cannot be searched for.
    if (pureMethod.getIdentifier())
      edits.dependOnUses(pureMethod);
    else
      isSafe = false;
    for (const CXXMethodDecl *method : methods) {
      if (method != &pureMethod && method->isTemplateInstantiation())
        continue;
      for (const FunctionDecl *declaration : getTemplatePattern(*method).redecls())
        if (!removeQualifiers(context, *declaration, edits))
          return std::nullopt;
    }
    std::string description = "remove the annotation from the pure virtual method";
    return isSafe ? edits.buildSafeFix(description) : edits.buildUnsafeFix(description);
  }
};

const RegisterCheck<DeviceVirtual> deviceVirtualEntry({
    .name = "device-virtual",
    .summary = "A pure virtual method is annotated for the device, but only the host uses it.",
    .rationale =
        "The annotation requires every override to have it too. It is an error if an override "
        "is host-only, and a warning if no device code calls the method. A header whose "
        "overrides are all annotated triggers no warning, since other units may call them.",
    .toolchains = "All reject a host-only override. Current compilers accept the unused "
                  "annotation; AMD's retired HCC did not.",
    .fix = "Removes the annotation if no device code calls the method, and otherwise annotates "
           "the override. Removal is safe in a source file, and unsafe in a header, for an "
           "operator, or if an inactive `#if` branch names the method.",
    .badExample = R"(struct Arena {
  __host__ __device__ virtual void* borrow(int bytes) = 0;
};
)",
    .goodExample = R"(struct Arena {
  virtual void* borrow(int bytes) = 0;
};
)",
});

} // namespace
} // namespace gpulint
