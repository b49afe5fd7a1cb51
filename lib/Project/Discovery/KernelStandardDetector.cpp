#include "Discovery/KernelStandardDetector.h"

#include "Files.h"
#include "gpulint/Project/Discovery/SourceKind.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

using llvm::StringRef;

std::string findRequestedStandardFlag(StringRef directory) {
  bool requestsCL2 = false;
  bool requestsCL3 = false;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error)) {
    std::optional<SourceKind> kind = getSourceKind(entry->path());
    if (!kind || kind->language == Language::OpenCL)
      continue;
    if (auto buffer = readRegularFile(entry->path())) {
      StringRef text = (*buffer)->getBuffer();
      // A version formatted at run time is the device's version, which can be above 1.2.
      for (StringRef suffix : {"CL2", "\"", "CL\"", "%", "CL%"})
        requestsCL2 |= text.contains(("-cl-std=" + suffix).str());
      requestsCL3 |= text.contains("-cl-std=CL3");
    }
  }
  return requestsCL2 ? "-cl-std=CL2.0" : requestsCL3 ? "-cl-std=CL3.0" : "";
}

} // namespace

std::string KernelStandardDetector::getStandardFlag(StringRef kernelPath,
                                                    const ProjectScope &scope) {
  StringRef kernelDirectory = llvm::sys::path::parent_path(kernelPath);
  for (StringRef directory : {kernelDirectory, llvm::sys::path::parent_path(kernelDirectory)}) {
    if (!scope.contains(directory))
      break;
    auto [entry, isNew] = flagByDirectory_.try_emplace(directory);
    if (isNew)
      entry->second = findRequestedStandardFlag(directory);
    if (!entry->second.empty())
      return entry->second;
  }
  return "";
}

} // namespace gpulint
