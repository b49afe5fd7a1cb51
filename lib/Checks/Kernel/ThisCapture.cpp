#include "FixIts/Effects.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Lambdas.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Project/Flag.h"

#include <clang/AST/ASTLambda.h>
#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace gpulint {
namespace {

/// How a lambda's body uses the captured `this` pointer.
struct ThisUses {
  const Expr *firstUse = nullptr;
  llvm::SetVector<const FieldDecl *> fields; ///< Fields accessed without `this->`.
  bool hasOnlyImplicitFieldAccesses = true;
  bool needsMutableObject = false;

  explicit ThisUses(const LambdaExpr &lambda) {
    unsigned useCount = 0;
    unsigned implicitAccessCount = 0;
    forEachNode(lambda.getBody(), [&](const Stmt &node) {
      if (const auto *thisExpr = dyn_cast<CXXThisExpr>(&node)) {
        ++useCount;
        firstUse = firstUse ? firstUse : thisExpr;
      }
      const auto *member = dyn_cast<MemberExpr>(&node);
      if (!member || !isa<CXXThisExpr>(member->getBase()->IgnoreParenImpCasts()))
        return;
      const auto *method = dyn_cast<CXXMethodDecl>(member->getMemberDecl());
      needsMutableObject |= method && method->isInstance() && !method->isConst();
      if (const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
          field && member->isImplicitAccess() && !member->hasQualifier()) {
        ++implicitAccessCount;
        fields.insert(field);
      }
    });
    hasOnlyImplicitFieldAccesses = implicitAccessCount == useCount;
  }
};

/// Whether `record` or a base declares `operator new`, which usually allocates managed memory.
bool hasClassOperatorNew(const CheckContext &context, const CXXRecordDecl &record) {
  DeclarationName name = context.ast.DeclarationNames.getCXXOperatorName(OO_New);
  return !record.lookup(name).empty() ||
         !record.forallBases([&](const CXXRecordDecl *base) { return base->lookup(name).empty(); });
}

std::optional<Fix> makeCopyThisFix(const CheckContext &context, const HostLambda &lambda,
                                   const LambdaCapture &capture, const CXXMethodDecl &method,
                                   const ThisUses &uses) {
  const LambdaExpr &expr = *lambda.expr;
  const CXXRecordDecl &record = *method.getParent();
  FixBuilder edits(context.parsed);
  // The host cannot copy an object in device memory, and a copy of a managed object misses the
  // writes of kernels that are still running.
  edits.markUnsafe(getThisStorage(context, method, Storage::Pointee) != Storage::Host);
  if (method.getIdentifier())
    edits.dependOnUses(getTemplatePattern(method));
  dependOnInstantiations(context, *lambda.enclosingFunction->decl, edits);
  dependOnHostCalls(context, expr, edits);
  Effect effect = std::max(computeEffect(context, *expr.getCallOperator(), nullptr, edits),
                           isDirectCallArgument(context, lambda) ? Effect::Reads : Effect::Unknown);
  Effect copyEffect = getCopyEffect(context, context.ast.getCanonicalTagType(&record));
  std::string captures = "*this";
  if (copyEffect != Effect::Reads || uses.needsMutableObject ||
      !context.ast.getLangOpts().CPlusPlus17) {
    // If the whole object cannot be copied, such as one that owns memory, copy only the used
    // members.
    if (!uses.hasOnlyImplicitFieldAccesses || lambda.space == ExecutionSpace::HostDevice ||
        !context.ast.getLangOpts().CPlusPlus14 ||
        !llvm::all_of(uses.fields,
                      [](const FieldDecl *field) { return field->getType()->isScalarType(); }))
      return std::nullopt;
    std::vector<std::string> copies;
    for (const FieldDecl *field : uses.fields) {
      copies.push_back(fmt::format("{0} = this->{0}", field->getName()));
      edits.markUnsafe(field->getType().isVolatileQualified());
      dependOnDeclaration(context, *field, edits);
    }
    captures = llvm::join(copies, ", ");
  }
  if (capture.isExplicit())
    edits.replaceText(capture.getLocation(), captures);
  else
    edits.insertBefore(expr.getIntroducerRange().getEnd(), ", " + captures);
  return buildFixForEffect(effect, edits, fmt::format("capture {}", captures));
}

class ThisCapture : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    auto kernelReachableClosures = findKernelReachableClosures(context);
    for (const HostLambda &lambda : findHostLambdas(context))
      if (lambda.isCreatedByHost() && (lambda.space == ExecutionSpace::Device ||
                                       kernelReachableClosures.contains(&lambda.getClosure())))
        for (const LambdaCapture &capture : lambda.expr->captures())
          if (capture.getCaptureKind() == LCK_This)
            checkCapture(context, lambda, capture,
                         kernelReachableClosures.contains(&lambda.getClosure()));
  }

private:
  static void checkCapture(CheckContext &context, const HostLambda &lambda,
                           const LambdaCapture &capture, bool isReachableFromKernel) {
    const FunctionDecl *enclosingFunction = lambda.enclosingFunction->decl;
    while (enclosingFunction && isLambdaCallOperator(enclosingFunction))
      enclosingFunction = getEnclosingFunction(*enclosingFunction);
    const auto *method = dyn_cast_or_null<CXXMethodDecl>(enclosingFunction);
    ThisUses uses(*lambda.expr);
    if (!method || !uses.firstUse || lambda.enclosingFunction->isPattern)
      return;
    const CXXRecordDecl &record = *method->getParent();
    bool isInHostMemory = getThisStorage(context, *method) == Storage::Host;
    bool isRejectedByNvcc = lambda.isExtended() && capture.isImplicit() &&
                            llvm::is_contained(context.unit.flags, thisCaptureErrorFlag);
    if (!isInHostMemory && !isRejectedByNvcc && hasClassOperatorNew(context, record))
      return;
    context
        .reportFinding(
            lambda.expr->getIntroducerRange(),
            "the lambda captures the pointer 'this', so the device reads members from host memory")
        .setVerdict(gpuCompilers, isInHostMemory && isReachableFromKernel ? Verdict::Miscompiles
                                                                          : Verdict::AtRisk)
        .markRejectedBy(isRejectedByNvcc ? onlyNvcc : ToolchainSet())
        .addNote(uses.firstUse->getSourceRange(), "first used here")
        .setFix(makeCopyThisFix(context, lambda, capture, *method, uses))
        .setAdvice("copy the members into local variables first, or capture *this");
  }
};

const RegisterCheck<ThisCapture> thisCaptureEntry({
    .name = "this-capture",
    .summary = "A device lambda accesses members through the host's `this` pointer.",
    .rationale =
        "`[=]` copies the pointer `this`, not the members that the body uses. The kernel then "
        "dereferences a host address. It is an error if the unit calls the function on an "
        "object in host memory, and otherwise a warning, since the object may be in managed "
        "memory. A class with its own `operator new` triggers no warning.",
    .toolchains = "nvcc gives no diagnostic; hipcc and clang warn. The kernel fails with an "
                  "illegal memory access.",
    .fix = "Captures `*this` if the class is trivially copyable, or else the scalar members that "
           "are used, provided that the lambda modifies none. Safe if the lambda is written as a "
           "call argument, every call of the member function is on a known host object, and no "
           "overload depends on the members being non-const. Unsafe in a template in a header, or "
           "if an inactive `#if` branch is in the lambda or references the member function.",
    .badExample =
        R"(template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
struct Heater {
  float* cells;
  void step() { for_each<<<1, 64>>>([=] __device__(int i) { cells[i] += 1; }); }
};
)",
    .goodExample =
        R"(template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
struct Heater {
  float* cells;
  void step() { for_each<<<1, 64>>>([*this] __device__(int i) { cells[i] += 1; }); }
};
)",
    .exampleFlags = "--extended-lambda",
});

} // namespace
} // namespace gpulint
