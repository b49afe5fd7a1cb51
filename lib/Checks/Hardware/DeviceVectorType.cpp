#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

class DeviceVectorType : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass() || !context.pass.emulatesNvcc())
      return;
    for (const auto &[function, variable, evaluation] : context.callGraph.getVariables())
      if (function && !isa<ParmVarDecl>(variable))
        checkVariable(context, *function, *variable, variable->getType());
    // nvcc checks a signature as written, including pointee types.
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      if (function->decl->doesThisDeclarationHaveABody() &&
          !function->decl->isTemplateInstantiation())
        for (const ParmVarDecl *parameter : function->decl->parameters()) {
          QualType type = parameter->getType().getNonReferenceType();
          checkVariable(context, *function, *parameter,
                        type->isPointerType() ? type->getPointeeType() : type);
        }
  }

private:
  static void checkVariable(CheckContext &context, const CallGraphNode &function,
                            const VarDecl &variable, QualType storedType) {
    if (!function.isProjectCode ||
        !getDiagnosingToolchains(function, EvaluationContext::Runtime).contains(Toolchain::Nvcc))
      return;
    // Only Clang supports `ext_vector_type`, so code that uses it is not compiled by nvcc.
    auto isHostVector = [](QualType type) {
      return type->isVectorType() && !type->isExtVectorType();
    };
    if (findSubobjectType(storedType, isHostVector).isNull())
      return;
    context
        .reportFinding(
            variable.getLocation(),
            fmt::format("device code in '{}' uses one of the host compiler's vector types",
                        getTemplatePattern(*function.decl).getNameAsString()))
        .markRejectedBy(onlyNvcc)
        .addCallChain(function)
        .setAdvice("make the function host-only for this type, or use an array on the device");
  }
};

const RegisterCheck<DeviceVectorType> deviceVectorTypeEntry({
    .name = "device-vector-type",
    .summary = "Device code uses a `vector_size` type, such as `__m256`.",
    .rationale =
        "nvcc has no such types on the device. It rejects a variable or a parameter that is or "
        "contains one, even in a host-device template that only the host calls.",
    .toolchains = "nvcc rejects it. hipcc and clang accept it.",
    .fix = "None.",
    .badExample = R"(typedef float Lanes __attribute__((vector_size(16)));
__global__ void spread(float* x) {
  Lanes lanes = {x[0], x[0], x[0], x[0]};
  x[1] = lanes[3];
}
)",
    .goodExample = R"(__global__ void spread(float* x) {
  float lanes[4] = {x[0], x[0], x[0], x[0]};
  x[1] = lanes[3];
}
)",
});

} // namespace
} // namespace gpulint
