#include "Kernel/KernelFindings.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Checks/Check.h"

#include <llvm/ADT/SetVector.h>

using namespace clang;

namespace gpulint {
namespace {

bool isDynamicClassType(QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && record->hasDefinition() && record->isDynamicClass();
}

/// Returns a virtual call on class `record` in `kernel` or its transitive callees; null if none.
const CallEdge *findVirtualCall(const CallGraphNode &kernel, const CXXRecordDecl &record) {
  llvm::SetVector<const CallGraphNode *> reachable;
  reachable.insert(&kernel);
  for (std::size_t index = 0; index < reachable.size(); ++index)
    for (const CallEdge &edge : reachable[index]->edges) {
      if (edge.evaluation != EvaluationContext::Runtime)
        continue;
      const auto *method = dyn_cast<CXXMethodDecl>(edge.callee->decl);
      if (isVirtualDispatch(edge) && (declaresSameEntity(method->getParent(), &record) ||
                                      record.isDerivedFrom(method->getParent())))
        return &edge;
      reachable.insert(edge.callee);
    }
  return nullptr;
}

const ValueDecl *getReferencedValueDecl(const Expr *expr) {
  const auto *name = expr ? dyn_cast<DeclRefExpr>(expr->IgnoreParenCasts()) : nullptr;
  return name ? name->getDecl() : nullptr;
}

/// Returns the host expression in the launching function that creates or copies the object that
/// `argument` points to; null if none is found.
const Expr *findHostConstruction(const Launch &launch, const Expr &argument) {
  const Expr *pointer = argument.IgnoreParenCasts();
  if (const auto *address = dyn_cast<UnaryOperator>(pointer))
    if (const auto *object =
            dyn_cast_or_null<VarDecl>(getReferencedValueDecl(address->getSubExpr())))
      if (address->getOpcode() == UO_AddrOf && object->hasLocalStorage() &&
          !object->getType()->isReferenceType())
        return address;
  const auto *variable = dyn_cast_or_null<VarDecl>(getReferencedValueDecl(pointer));
  if (!variable)
    return nullptr;
  if (variable->getInit() && isa<CXXNewExpr>(variable->getInit()->IgnoreParenCasts()))
    return variable->getInit();

  const Expr *construction = nullptr;
  forEachNode(launch.function->decl->getBody(), [&](const Stmt &node) {
    if (const auto *newExpr = dyn_cast<CXXNewExpr>(&node))
      if (newExpr->getNumPlacementArgs() == 1 &&
          getReferencedValueDecl(newExpr->getPlacementArg(0)) == variable)
        construction = newExpr;
    const auto *call = dyn_cast<CallExpr>(&node);
    if (!call || call->getNumArgs() < 4 || getReferencedValueDecl(call->getArg(0)) != variable ||
        !getIdentifierName(call->getDirectCallee()).contains("Memcpy"))
      return;
    const Type *sourceType =
        call->getArg(1)->IgnoreParenCasts()->getType()->getPointeeOrArrayElementType();
    if (isDynamicClassType(QualType(sourceType, 0)) &&
        getIdentifierName(getReferencedValueDecl(call->getArg(3))).ends_with("HostToDevice"))
      construction = call;
  });
  return construction;
}

class PolymorphicKernelArg : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    for (const Kernel &kernel : collectKernels(context)) {
      if (kernel.isOnlyLaunchedByDevice())
        continue;
      for (const ParmVarDecl *parameter : kernel.getDecl().parameters()) {
        if (parameter->getType()->isPointerType())
          checkPointer(context, kernel, *parameter);
        else
          checkValue(context, kernel, *parameter);
      }
    }
  }

private:
  static void checkValue(CheckContext &context, const Kernel &kernel,
                         const ParmVarDecl &parameter) {
    QualType type = findSubobjectType(parameter.getType(), isDynamicClassType);
    if (type.isNull())
      return;
    const CXXRecordDecl &record = *type->getAsCXXRecordDecl();
    reportPolymorphicArgument(context, kernel, parameter, record,
                              findVirtualCall(*kernel.function, record));
  }

  static void checkPointer(CheckContext &context, const Kernel &kernel,
                           const ParmVarDecl &parameter) {
    QualType type = parameter.getType()->getPointeeType();
    if (type->isDependentType() || !isDynamicClassType(type))
      return;
    const CXXRecordDecl &record = *type->getAsCXXRecordDecl();
    unsigned index = parameter.getFunctionScopeIndex();
    for (const Launch &launch : kernel.launches) {
      if (launch.function->isDeviceOnlyContext() || index >= launch.node->getNumArgs())
        continue;
      const Expr *construction = findHostConstruction(launch, *launch.node->getArg(index));
      const CallEdge *call = construction ? findVirtualCall(*kernel.function, record) : nullptr;
      if (!call)
        continue;
      // Only a warning: another kernel may reconstruct the object before this launch.
      if (FindingBuilder *builder =
              reportPolymorphicArgument(context, kernel, parameter, record, nullptr))
        builder->addNote(construction->getSourceRange(), "the object is created on the host")
            .addNote(call->range, "this call uses the virtual table");
    }
  }

  static FindingBuilder *reportPolymorphicArgument(CheckContext &context, const Kernel &kernel,
                                                   const ParmVarDecl &parameter,
                                                   const CXXRecordDecl &record,
                                                   const CallEdge *call) {
    FindingBuilder *builder = reportAtKernel(
        context, kernel, parameter.getSourceRange(),
        fmt::format("kernel '{}' receives a '{}' whose virtual table is in host memory",
                    kernel.getDecl().getNameAsString(), getDisplayName(record)));
    if (!builder)
      return nullptr;
    builder->setVerdict(gpuCompilers, call ? Verdict::Miscompiles : Verdict::AtRisk)
        .setAdvice("pass plain data, and construct the object in device code");
    if (call)
      builder->addNote(call->range, "this call uses the virtual table");
    return builder;
  }
};

const RegisterCheck<PolymorphicKernelArg> polymorphicKernelArgEntry({
    .name = "polymorphic-kernel-arg",
    .summary = "An object with virtual functions is constructed on the host and passed to a "
               "kernel.",
    .rationale =
        "The object is copied bytewise, including its pointer to the host's virtual table. A "
        "virtual call on the device then dereferences a host address. Passing such an object by "
        "value, also as a member or a capture, is an error if the kernel makes a virtual call "
        "on its class and a warning otherwise. Passing a pointer triggers a warning if the "
        "launching function itself constructs the object on the host and the kernel makes such "
        "a call.",
    .toolchains = "All toolchains compile it without a diagnostic.",
    .fix = "None: the object has to be constructed on the device.",
    .badExample = R"(struct Material {
  __host__ __device__ virtual float stiffness() const { return 1.0f; }
};
__device__ float stress(const Material& material) { return material.stiffness(); }
__global__ void load(Material material, float* out) { *out = stress(material); }
)",
    .goodExample = R"(struct Material {
  __host__ __device__ virtual float stiffness() const { return 1.0f; }
};
__device__ float stress(const Material& material) { return material.stiffness(); }
__global__ void load(float* out) { *out = stress(Material()); }
)",
});

} // namespace
} // namespace gpulint
