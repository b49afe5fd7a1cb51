#include "Kernel/KernelFindings.h"

using namespace clang;

namespace gpulint {

FindingBuilder *reportAtKernel(CheckContext &context, const Kernel &kernel, SourceRange range,
                               std::string message) {
  auto launch = llvm::find_if(
      kernel.launches, [](const Launch &candidate) { return candidate.function->isProjectCode; });
  bool hasProjectLaunch = launch != kernel.launches.end();
  if (!context.parsed.isProjectCode(range.getBegin())) {
    if (!hasProjectLaunch)
      return nullptr;
    return &context.reportFinding(launch->node->getCallee()->getSourceRange(), std::move(message));
  }
  FindingBuilder &builder = context.reportFinding(range, std::move(message));
  if (hasProjectLaunch)
    builder.addNote(launch->node->getCallee()->getSourceRange(), "launched here");
  return &builder;
}

} // namespace gpulint
