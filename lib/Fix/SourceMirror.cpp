#include "gpulint/Fix/SourceMirror.h"

#include "gpulint/Support/Text.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>

#include <filesystem>

namespace gpulint {

llvm::Expected<std::unique_ptr<SourceMirror>> SourceMirror::create(const ProjectScope &scope) {
  llvm::SmallString<128> directory;
  if (const std::error_code error =
          llvm::sys::fs::createUniqueDirectory("gpulint-verify", directory))
    return makeError("cannot create a temporary directory: {}", error.message());
  std::unique_ptr<SourceMirror> mirror(new SourceMirror(canonicalizePath(directory)));
  if (const std::error_code error = mirror->mirrorDirectory("/", scope))
    return makeError("cannot mirror the project in {}: {}", directory.str(), error.message());
  return mirror;
}

SourceMirror::~SourceMirror() {
  std::error_code ignored;
  std::filesystem::remove_all(directory_, ignored); // Does not follow symbolic links.
}

std::error_code SourceMirror::mirrorDirectory(const std::string &path, const ProjectScope &scope) {
  std::error_code error;
  std::filesystem::create_directory(mapPath(path), error);
  // An unreadable directory is mirrored as empty, since a compiler cannot read it either.
  std::error_code readError;
  for (std::filesystem::directory_iterator entry(path, readError), end;
       !error && !readError && entry != end; entry.increment(readError)) {
    const std::string child = entry->path();
    auto isAncestorOf = [&](llvm::StringRef inner) { return isWithin(inner, child); };
    const std::filesystem::file_type type = entry->symlink_status(readError).type();
    if (child == directory_)
      continue;
    if (type == std::filesystem::file_type::symlink)
      std::filesystem::create_symlink(mapPath(canonicalizePath(child)), mapPath(child), error);
    else if (type == std::filesystem::file_type::directory && entry->path().filename() != ".git" &&
             (scope.contains(child) || isAncestorOf(scope.root) ||
              llvm::any_of(scope.explicitPaths, isAncestorOf)))
      error = mirrorDirectory(child, scope);
    else
      std::filesystem::create_symlink(child, mapPath(child), error);
  }
  return error;
}

llvm::Error SourceMirror::update(const EditedFiles &files) {
  std::error_code error;
  for (const std::string &path : std::exchange(replacedFiles_, {}))
    if (!error && std::filesystem::remove(mapPath(path), error))
      std::filesystem::create_symlink(path, mapPath(path), error);
  for (const auto &[path, file] : files) {
    const std::string copy = mapPath(path);
    // If a parent directory is a symbolic link, the write would modify the project.
    if (!isWithin(canonicalizePath(std::filesystem::path(copy).parent_path().native()), directory_))
      return makeError("cannot mirror {}", path);
    if (error || !std::filesystem::remove(copy, error))
      break;
    replacedFiles_.insert(path);
    if (llvm::Error writeError = llvm::writeToOutput(copy, [&](llvm::raw_ostream &out) {
          out << file.getText();
          return llvm::Error::success();
        }))
      return writeError;
  }
  if (error)
    return makeError("cannot update the mirror in {}: {}", directory_, error.message());
  return llvm::Error::success();
}

} // namespace gpulint
