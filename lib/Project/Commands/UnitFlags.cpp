#include "Commands/UnitFlags.h"

#include "Commands/Architectures.h"
#include "Commands/Compilers.h"
#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace gpulint {
namespace {

/// Returns true if Clang searches `directory` by default, or if it contains another compiler's
/// built-in headers.
bool isBuiltinIncludeDirectory(llvm::StringRef directory) {
  directory.consume_back("/include");
  return directory == "/usr" || llvm::sys::path::parent_path(directory).ends_with("/lib/clang");
}

const std::string &findToolkitOnPath() {
  static const std::string root = [] {
    llvm::ErrorOr<std::string> nvcc = llvm::sys::findProgramByName("nvcc");
    return nvcc ? getInstallationRoot(canonicalizePath(*nvcc)) : "";
  }();
  return root;
}

/// Removes all but the last of the `flags` that start with `prefix`.
void keepLastFlag(std::vector<std::string> &flags, llvm::StringRef prefix) {
  auto matches = [&](llvm::StringRef flag) { return flag.starts_with(prefix); };
  auto last = std::find_if(flags.rbegin(), flags.rend(), matches);
  if (last != flags.rend()) {
    auto end = std::prev(last.base());
    flags.erase(std::remove_if(flags.begin(), end, matches), end);
  }
}

} // namespace

const std::string &UnitBuilder::findSdkRoot(llvm::StringRef directory, Language language) {
  bool isCuda = language == Language::Cuda;
  auto [entry, isNew] = (isCuda ? cudaRootCache_ : hipRootCache_).try_emplace(directory);
  // These files distinguish an SDK from a project's stub of the runtime header.
  llvm::StringRef markerFile = isCuda ? "/include/crt/host_config.h" : "/include/hip/hip_version.h";
  directory.consume_back("/cccl");
  if (isNew && directory.consume_back("/include") && llvm::sys::fs::exists(directory + markerFile))
    entry->second = directory.split("/targets/").first.str();
  return entry->second;
}

Unit UnitBuilder::buildUnit(llvm::StringRef file, Language language, const Command &command) {
  Unit unit{.file = file.str(), .language = language, .hostCompiler = command.hostCompiler};
  if (isGpuLanguage(language)) {
    unit.architectures = command.architectures;
    sortArchitectures(unit.architectures);
    unit.relaxedConstexpr = command.relaxedConstexpr;
    unit.extendedLambda = command.extendedLambda;
    unit.relocatableDeviceCode = command.relocatableDeviceCode.value_or(false);
    unit.sdkHint = language == Language::Cuda ? command.cudaPath : command.rocmPath;
  }
  for (std::string flag : command.flags) {
    if (flag == "-ansi")
      flag = language == Language::C ? "-std=c89" : "-std=c++98";
    if (!Flag(flag).appliesTo(language))
      continue;
    if (const Flag parsed(flag); parsed.isIncludeDirectory()) {
      const llvm::StringRef directory = parsed.value;
      if (isBuiltinIncludeDirectory(directory) || llvm::is_contained(unit.flags, flag))
        continue;
      // Drop the SDK's include directory: the frontend selects the SDK, and may select another.
      if (llvm::StringRef sdk =
              isGpuLanguage(language) ? llvm::StringRef(findSdkRoot(directory, language)) : "";
          !sdk.empty() && (unit.sdkHint.empty() || unit.sdkHint == sdk)) {
        unit.sdkHint = sdk.str();
        continue;
      }
    }
    unit.flags.push_back(std::move(flag));
  }
  // A command without a toolkit path runs the nvcc on PATH, regardless of CUDA_HOME.
  if (unit.sdkHint.empty() && language == Language::Cuda &&
      command.toolchains.contains(Toolchain::Nvcc))
    unit.sdkHint = findToolkitOnPath();
  for (llvm::StringRef prefix : {"-std=", "-cl-std=", "-O", "-march="})
    keepLastFlag(unit.flags, prefix);
  std::erase(unit.flags, "-O0");
  return unit;
}

} // namespace gpulint
