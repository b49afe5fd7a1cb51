#pragma once

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/Error.h>

namespace gpulint {

/// Atomically replaces `path` with `contents`; on error, `path` is unchanged. Unlike
/// `llvm::writeToOutput`, it returns an error if the disk is full. A killed process can leave a
/// temporary file whose name starts with `path`.
llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef contents);

} // namespace gpulint
