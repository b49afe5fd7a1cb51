#include "gpulint/Support/CanonicalPathCache.h"

#include "gpulint/Support/Paths.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpulint {

const std::string &CanonicalPathCache::getPath(llvm::StringRef path) {
  namespace fs = llvm::sys::fs;
  std::string &canonical = cache_[path];
  if (!canonical.empty())
    return canonical;
  llvm::StringRef directory = llvm::sys::path::parent_path(path);
  if (directory.empty() || fs::get_file_type(path, /*Follow=*/false) != fs::file_type::regular_file)
    return canonical = canonicalizePath(path);
  llvm::SmallString<256> joined(getPath(directory));
  llvm::sys::path::append(joined, llvm::sys::path::filename(path));
  return canonical = joined.str();
}

} // namespace gpulint
