#include "gpulint/Fix/WriteFiles.h"

#include "gpulint/Support/Text.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Errno.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;

struct Replacement {
  std::string path;
  llvm::StringRef oldContents;
  llvm::StringRef newContents;
  std::string temporaryPath; ///< The temporary file in the same directory; empty if none exists.
};

/// Copies extended attributes, including ACLs and security labels. An attribute that cannot be set
/// keeps its default.
void copyExtendedAttributes(const std::string &sourcePath, int destinationDescriptor) {
  std::string names(XATTR_LIST_MAX, '\0');
  names.resize(std::max<ssize_t>(0, listxattr(sourcePath.c_str(), names.data(), names.size())));
  std::string value(XATTR_SIZE_MAX, '\0');
  for (const llvm::StringRef name : llvm::split(names, '\0'))
    if (auto size = getxattr(sourcePath.c_str(), name.data(), value.data(), value.size());
        size >= 0)
      fsetxattr(destinationDescriptor, name.data(), value.data(), size, 0);
}

llvm::Error writeTemporaryFile(Replacement &file) {
  auto makeFileError = [&](llvm::StringRef action,
                           std::error_code error = llvm::errnoAsErrorCode()) {
    return makeError("cannot {} {}: {}", action, file.path, error.message());
  };
  struct stat status{};
  if (lstat(file.path.c_str(), &status) != 0)
    return makeFileError("read");
  if (!S_ISREG(status.st_mode))
    return makeError("{} is not a regular file", file.path);

  std::string temporaryPath = llvm::sys::path::parent_path(file.path).str() + "/.gpulint-XXXXXX";
  const int descriptor = mkostemp(temporaryPath.data(), O_CLOEXEC);
  if (descriptor < 0)
    return makeFileError("create a temporary file for");
  file.temporaryPath = std::move(temporaryPath);
  llvm::raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << file.newContents;
  out.flush();
  const llvm::scope_exit clearError([&] { out.clear_error(); });
  if (out.has_error())
    return makeFileError("write", out.error());
  if (fchown(descriptor, status.st_uid, status.st_gid) != 0)
    return makeFileError("preserve the owner of");
  copyExtendedAttributes(file.path, descriptor);
  if (fchmod(descriptor, status.st_mode & ALLPERMS) != 0 || fsync(descriptor) != 0)
    return makeFileError("write");
  out.close();
  return out.has_error() ? makeFileError("write", out.error()) : llvm::Error::success();
}

llvm::Error replaceFiles(std::vector<Replacement> files, bool rollBackOnFailure = true) {
  const llvm::scope_exit removeTemporaryFiles([&] {
    for (const Replacement &file : files)
      if (!file.temporaryPath.empty())
        std::ignore = fs::remove(file.temporaryPath);
  });
  for (Replacement &file : files)
    if (llvm::Error error = writeTemporaryFile(file))
      return error;
  for (const Replacement &file : files) {
    auto currentContents = llvm::MemoryBuffer::getFileAsStream(file.path);
    if (!currentContents || (*currentContents)->getBuffer() != file.oldContents)
      return makeError("{} changed while gpulint was running", file.path);
  }

  std::vector<Replacement> rollback;
  for (Replacement &file : files) {
    if (const std::error_code error = fs::rename(file.temporaryPath, file.path))
      return llvm::joinErrors(makeError("cannot replace {}: {}", file.path, error.message()),
                              rollBackOnFailure ? replaceFiles(rollback, false)
                                                : llvm::Error::success());
    file.temporaryPath.clear();
    rollback.push_back({file.path, file.newContents, file.oldContents});
  }
  return llvm::Error::success();
}

std::vector<Replacement> collectReplacements(const EditedFiles &files) {
  std::vector<Replacement> result;
  for (const auto &[path, file] : files)
    if (file.isChanged())
      result.push_back({path, file.getOriginalText(), file.getText()});
  return result;
}

} // namespace

llvm::Error writeFiles(const EditedFiles &files) {
  return replaceFiles(collectReplacements(files));
}

std::string getUnwritableReason(llvm::StringRef path) {
  // Root can write any file, but a file without write permission bits must not be modified.
  const auto permissions = fs::getPermissions(path);
  if (!permissions || (*permissions & fs::all_write) == 0 || !fs::can_write(path))
    return "is read-only";
  return fs::can_write(llvm::sys::path::parent_path(path)) ? "" : "is in a read-only directory";
}

} // namespace gpulint
