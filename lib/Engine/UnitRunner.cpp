#include "gpulint/Engine/UnitRunner.h"

#include "CompilerPasses.h"
#include "KernelPasses.h"

namespace gpulint {

UnitOutcome checkUnit(const Unit &unit, const CheckOptions &options, SourceFiles &files) {
  files.takeInputs(); // Discard the inputs recorded since the previous unit.
  PassRunner runner(unit, options, files);
  if (runner.isReadable(unit.file))
    checkCompilerPasses(runner);
  // Kernels are in an OpenCL file, or in the string literals of a host file and its headers.
  if (unit.toolchains.contains(Toolchain::OpenCL))
    for (const std::string &file : std::set(std::from_range, runner.outcome.projectFiles))
      if (runner.isReadable(file))
        checkKernelPasses(runner, file);
  return runner.takeOutcome();
}

} // namespace gpulint
