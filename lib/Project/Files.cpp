#include "Files.h"

#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpulint {

llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> readRegularFile(const llvm::Twine &path) {
  constexpr std::uint64_t maxFileSize = 1U << 30;
  llvm::sys::fs::file_status status;
  if (std::error_code error = llvm::sys::fs::status(path, status))
    return error;
  if (llvm::sys::fs::is_directory(status))
    return std::make_error_code(std::errc::is_a_directory);
  if (!llvm::sys::fs::is_regular_file(status))
    return std::make_error_code(std::errc::not_supported);
  if (status.getSize() > maxFileSize)
    return std::make_error_code(std::errc::file_too_large);
  return llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
}

llvm::Expected<std::string> readTextFile(llvm::StringRef path) {
  auto buffer = readRegularFile(path);
  if (!buffer)
    return makeError("cannot read {}: {}", path, buffer.getError().message());
  llvm::StringRef bytes = (*buffer)->getBuffer();
  llvm::ArrayRef<char> array(bytes.data(), bytes.size());
  if (std::string text;
      llvm::hasUTF16ByteOrderMark(array) && llvm::convertUTF16ToUTF8String(array, text))
    return text;
  bytes.consume_front("\xEF\xBB\xBF");
  return bytes.str();
}

std::string joinPath(llvm::StringRef directory, llvm::StringRef name) {
  return (directory.rtrim('/') + "/" + name).str();
}

unsigned getCommonPrefixDepth(llvm::StringRef a, llvm::StringRef b) {
  return std::count(a.begin(), std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first, '/');
}

std::string getCommonDirectory(const ProjectScope &scope) {
  if (scope.explicitPaths.empty())
    return scope.root;
  llvm::StringRef directory = scope.explicitPaths.front();
  if (!llvm::sys::fs::is_directory(directory))
    directory = llvm::sys::path::parent_path(directory);
  for (const std::string &path : scope.explicitPaths)
    while (!directory.empty() && !isWithin(path, directory))
      directory = llvm::sys::path::parent_path(directory);
  return directory.str();
}

} // namespace gpulint
