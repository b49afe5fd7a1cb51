// The parser's file system. It reads each path from disk once per process, overlays unsaved edits,
// and records every access so that the result cache can track dependencies.
#pragma once

#include "gpulint/Core/Outcome.h"
#include "gpulint/Frontend/Nvcc/SourceRewrite.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/IntrusiveRefCntPtr.h>
#include <llvm/ADT/StringRef.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace clang::dependency_directives_scan {
struct Directive;
} // namespace clang::dependency_directives_scan

namespace gpulint {

struct DirectiveIndex;

/// Maps canonical paths to contents that override the files on disk.
using Overlay = std::map<std::string, std::string>;

class SourceFiles {
public:
  explicit SourceFiles(Overlay overlay = {});
  ~SourceFiles();
  SourceFiles(const SourceFiles &) = delete;
  SourceFiles &operator=(const SourceFiles &) = delete;

  llvm::vfs::FileSystem &getFileSystem();

  /// Returns the file's contents with its `SourceRewrite`s applied; nullopt if it is unreadable.
  std::optional<llvm::StringRef> getText(llvm::StringRef path);
  llvm::ArrayRef<SourceRewrite> getRewrites(llvm::StringRef path);
  std::uint64_t getContentHash(llvm::StringRef path);
  llvm::StringRef getCanonicalPath(llvm::StringRef path);
  /// Returns the sorted names of the entries in `directory`.
  std::vector<std::string> listDirectory(llvm::StringRef directory);
  /// Returns the file's preprocessor directives; nullopt if Clang's dependency scanner fails on it.
  std::optional<llvm::ArrayRef<clang::dependency_directives_scan::Directive>>
  getDirectives(llvm::StringRef path);

  const DirectiveIndex &getDirectiveIndex(llvm::StringRef path);
  /// Converts the byte range [begin, end) of `path` to lines and columns.
  Location getLocation(llvm::StringRef path, unsigned begin, unsigned end);

  /// Returns the paths accessed since the previous call.
  std::vector<UnitInput> takeInputs();

private:
  class Cache;
  llvm::IntrusiveRefCntPtr<Cache> cache_;
};

} // namespace gpulint
