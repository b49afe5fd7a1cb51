// Writes fixes to disk. No other code modifies project files.
#pragma once

#include "gpulint/Fix/EditedFile.h"

#include <llvm/Support/Error.h>

namespace gpulint {

/// Replaces the files on disk with their edited text, preserving mode, owner and extended
/// attributes. All temporary files are written before the first rename, so a failure changes
/// nothing and a killed process leaves no partial file. Fails if a file differs from its original
/// text.
llvm::Error writeFiles(const EditedFiles &files);

/// Returns why `path` cannot be replaced, such as "is read-only"; empty if it is writable.
std::string getUnwritableReason(llvm::StringRef path);

} // namespace gpulint
