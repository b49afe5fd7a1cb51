#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace gpulint {

/// Returns the architectures in the option value `list`, in Clang's spelling: "compute_80" becomes
/// "sm_80", and "gfx90a:xnack-" becomes "gfx90a". "native" yields none, so that results do not
/// depend on the machine.
std::vector<std::string> parseArchitectures(llvm::StringRef list);

/// Like `parseArchitectures`, for the value of nvcc's -gencode.
std::vector<std::string> parseGenerateCode(llvm::StringRef specification);

/// Sorts `architectures` from oldest to newest and removes duplicates.
void sortArchitectures(std::vector<std::string> &architectures);

} // namespace gpulint
