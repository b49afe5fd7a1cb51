#include "gpulint/Analysis/Cuda/Qualifiers.h"

#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Redeclarations.h"

using namespace clang;

namespace gpulint {

ExecutionSpace getDeclaredExecutionSpace(const FunctionDecl &function) {
  if (function.hasAttr<CUDAGlobalAttr>())
    return ExecutionSpace::Kernel;
  if (!hasExplicitAttr<CUDADeviceAttr>(function))
    return ExecutionSpace::Host;
  return hasExplicitAttr<CUDAHostAttr>(function) ? ExecutionSpace::HostDevice
                                                 : ExecutionSpace::Device;
}

bool hasQualifiers(const FunctionDecl &function) {
  return getDeclaredExecutionSpace(function) != ExecutionSpace::Host ||
         hasExplicitAttr<CUDAHostAttr>(function);
}

llvm::StringRef getQualifierSpelling(ExecutionSpace space) {
  switch (space) {
  case ExecutionSpace::Kernel:
    return "__global__";
  case ExecutionSpace::Device:
    return "__device__";
  case ExecutionSpace::HostDevice:
    return "__host__ __device__";
  default:
    return "__host__";
  }
}

bool hasHostOverload(const AnalysisManager &analyses, const FunctionDecl &function) {
  if (analyses.parsed.isProjectCode(function.getLocation()))
    return findHostOverload(analyses, getTemplatePattern(function)) != nullptr;
  auto declaresHostOverload = [&](const DeclContext *scope) {
    return scope &&
           llvm::any_of(scope->lookup(function.getDeclName()), [](const NamedDecl *candidate) {
             const FunctionDecl *overload = candidate->getUnderlyingDecl()->getAsFunction();
             return overload && getDeclaredExecutionSpace(*overload) != ExecutionSpace::Device;
           });
  };
  const DeclContext *scope = function.getDeclContext()->getRedeclContext();
  return declaresHostOverload(scope) ||
         (scope->isTranslationUnit() &&
          declaresHostOverload(analyses.parsed.sema.getStdNamespace()));
}

bool isBuiltinVariable(const AnalysisManager &analyses, const VarDecl &variable) {
  return llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"},
                            getIdentifierName(&variable)) &&
         variable.isFileVarDecl() && analyses.parsed.isSdkCode(variable.getLocation());
}

} // namespace gpulint
