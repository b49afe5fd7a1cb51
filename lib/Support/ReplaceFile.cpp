#include "gpulint/Support/ReplaceFile.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

namespace gpulint {

llvm::Error replaceFile(llvm::StringRef path, llvm::StringRef contents) {
  namespace fs = llvm::sys::fs;
  int descriptor = -1;
  llvm::SmallString<256> temporary;
  if (std::error_code error = fs::createUniqueFile(path + ".%%%%%%%%", descriptor, temporary))
    return llvm::errorCodeToError(error);
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << contents;
  out.close();
  std::error_code error = out.has_error() ? out.error() : fs::rename(temporary, path);
  out.clear_error();
  if (error)
    std::ignore = fs::remove(temporary);
  return llvm::errorCodeToError(error);
}

} // namespace gpulint
