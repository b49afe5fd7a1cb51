#include "gpulint/Support/Paths.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpulint {

std::string canonicalizePath(llvm::StringRef path, llvm::StringRef base) {
  llvm::SmallString<256> absolute(path);
  if (!base.empty())
    llvm::sys::path::make_absolute(base, absolute);
  std::ignore = llvm::sys::fs::make_absolute(absolute);
  llvm::SmallString<256> realPath;
  if (!llvm::sys::fs::real_path(absolute, realPath))
    return realPath.str().str();
  llvm::sys::path::remove_dots(absolute, /*remove_dot_dot=*/true);
  return absolute.str().str();
}

bool isWithin(llvm::StringRef path, llvm::StringRef directory) {
  return !directory.empty() && path.consume_front(directory.rtrim('/')) &&
         (path.empty() || path.front() == '/');
}

std::string getRelativePath(llvm::StringRef path, llvm::StringRef directory) {
  if (!isWithin(path, directory))
    return path.str();
  llvm::StringRef suffix = path.drop_front(directory.rtrim('/').size()).ltrim('/');
  return suffix.empty() ? "." : suffix.str();
}

std::vector<std::string> listFileNames(llvm::StringRef directory) {
  std::vector<std::string> names;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator entry(directory, error), end; !error && entry != end;
       entry.increment(error))
    names.push_back(llvm::sys::path::filename(entry->path()).str());
  llvm::sort(names);
  return names;
}

bool ProjectScope::contains(llvm::StringRef path) const {
  return isWithin(path, root) || llvm::any_of(explicitPaths, [&](const std::string &explicitPath) {
           return isWithin(path, explicitPath);
         });
}

} // namespace gpulint
