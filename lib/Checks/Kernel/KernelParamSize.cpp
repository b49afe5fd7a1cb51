#include "Kernel/KernelFindings.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

/// Returns the maximum total size of kernel parameters, in bytes. CUDA 12.1 raised it for Volta and
/// later.
std::int64_t getMaxParameterBytes(const CompilerPass &pass) {
  bool isOldToolkit =
      !pass.sdk.isBuiltin() && std::pair(pass.sdk.major, pass.sdk.minor) < std::pair(12U, 1U);
  return isOldToolkit || pass.getComputeCapability() < 70 ? 4096 : 32764;
}

class KernelParamSize : public Check {
public:
  bool supportsPass(const CompilerPass &pass) const override {
    return pass.dialect == Dialect::Cuda && pass.side == Side::Device;
  }

  void run(CheckContext &context) override {
    for (const Kernel &kernel : collectKernels(context))
      if (!kernel.function->isPattern)
        checkKernel(context, kernel);
  }

private:
  static void checkKernel(CheckContext &context, const Kernel &kernel) {
    CharUnits totalSize = CharUnits::Zero();
    CharUnits largestSize = CharUnits::Zero();
    const ParmVarDecl *largestParameter = nullptr;
    for (const ParmVarDecl *parameter : kernel.getDecl().parameters()) {
      QualType type = parameter->getType();
      if (type->isReferenceType())
        type = context.ast.VoidPtrTy;
      const RecordDecl *record = type->getAsRecordDecl();
      if (type->isDependentType() || type->isIncompleteType() ||
          (record && record->isInvalidDecl()))
        return;
      TypeInfoChars layout = context.ast.getTypeInfoInChars(type);
      totalSize = totalSize.alignTo(layout.Align) + layout.Width;
      if (layout.Width > largestSize) {
        largestSize = layout.Width;
        largestParameter = parameter;
      }
    }
    std::int64_t maxBytes = getMaxParameterBytes(context.pass);
    if (totalSize.getQuantity() <= maxBytes)
      return;
    FindingBuilder *builder = reportAtKernel(
        context, kernel, kernel.getDecl().getLocation(),
        fmt::format("the parameters of kernel '{}' take {} bytes, and the limit is {}",
                    kernel.getDecl().getNameAsString(), totalSize.getQuantity(), maxBytes));
    if (!builder)
      return;
    builder->markRejectedBy(cudaCompilers)
        .addNote(largestParameter->getSourceRange(),
                 fmt::format("{} bytes here", largestSize.getQuantity()))
        .setAdvice("copy the large object to device memory and pass a pointer to it");
    if (const auto *closure = largestParameter->getType()->getAsCXXRecordDecl();
        closure && closure->isLambda())
      builder->addNote(closure->getLocation(),
                       "the closure stores a copy of every captured variable");
  }
};

const RegisterCheck<KernelParamSize> kernelParamSizeEntry({
    .name = "kernel-param-size",
    .summary = "A kernel's parameters exceed CUDA's size limit.",
    .rationale =
        "Arguments are passed in a constant bank of 32,764 bytes, or of 4,096 before CUDA 12.1 "
        "and below sm_70. A lambda that captures an array, or a struct that contains one, "
        "easily exceeds the limit.",
    .toolchains = "nvcc and clang reject it. hipcc compiles it.",
    .fix = "None: the object has to be moved to device memory.",
    .badExample = R"(struct Table { double entry[6000]; };
__global__ void look_up(Table table, double* out) { *out = table.entry[threadIdx.x]; }
)",
    .goodExample = R"(struct Table { double entry[6000]; };
__global__ void look_up(const Table* table, double* out) { *out = table->entry[threadIdx.x]; }
)",
});

} // namespace
} // namespace gpulint
