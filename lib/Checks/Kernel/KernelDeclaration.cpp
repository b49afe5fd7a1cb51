#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Launches.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

constexpr const char *memberMessage = "a kernel cannot be a member function";
constexpr const char *memberAdvice = "make it a free function, and a friend if it needs to be";

class KernelDeclaration : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (ParseDiagnostic *error : context.getDiagnostics(
             {diag::err_kern_is_nonstatic_method, diag::err_kern_type_not_void_return})) {
      context.markHandled(*error);
      bool isMember = error->id == diag::err_kern_is_nonstatic_method;
      context.reportFinding(error->location, isMember ? memberMessage : "a kernel must return void")
          .markRejectedBy(gpuCompilers)
          .setAdvice(isMember ? memberAdvice : "write the result through a pointer");
    }
  }

  void run(CheckContext &context) override {
    for (const Kernel &kernel : collectKernels(context))
      if (kernel.function->isProjectCode && !kernel.getDecl().isTemplateInstantiation())
        checkForNvcc(context, kernel.getDecl());
  }

private:
  static void checkForNvcc(CheckContext &context, const FunctionDecl &kernel) {
    if (isa<CXXMethodDecl>(kernel))
      context.reportFinding(kernel.getCanonicalDecl()->getLocation(), memberMessage)
          .markRejectedBy(onlyNvcc)
          .setAdvice(memberAdvice);
    if (kernel.isVariadic())
      context.reportFinding(kernel.getEllipsisLoc(), "a kernel cannot take '...'")
          .markRejectedBy(onlyNvcc)
          .setAdvice("use a parameter pack");
    for (const ParmVarDecl *parameter : kernel.parameters())
      if (const CXXRecordDecl *record = parameter->getType()->getAsCXXRecordDecl();
          getIdentifierName(record) == "initializer_list" && isStandardLibrary(*record))
        context
            .reportFinding(parameter->getSourceRange(),
                           "a kernel cannot take a std::initializer_list")
            .markRejectedBy(onlyNvcc)
            .setAdvice("its elements stay on the host; pass an array inside a struct");
  }
};

const RegisterCheck<KernelDeclaration> kernelDeclarationEntry({
    .name = "kernel-declaration",
    .summary =
        "A kernel is a member, returns a value, or has a kind of parameter that nvcc forbids.",
    .rationale = "A kernel is a free function that returns `void`. It takes neither `...` nor a "
                 "`std::initializer_list`.",
    .toolchains = "nvcc rejects them all. hipcc and clang reject a return value and a member that "
                  "is not static, so a static member kernel fails only under nvcc.",
    .fix = "None.",
    .badExample = R"(struct Grid { static __global__ void clear(int* cells) { *cells = 0; } };
)",
    .goodExample = R"(__global__ void clear_grid(int* cells) { *cells = 0; }
)",
});

} // namespace
} // namespace gpulint
