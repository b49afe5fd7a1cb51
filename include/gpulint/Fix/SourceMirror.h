// A temporary mirror of the file system in which edited files have their new text. Real compilers
// read it, so that unverified text is never written to the project.
#pragma once

#include "gpulint/Fix/EditedFile.h"
#include "gpulint/Support/Paths.h"

#include <llvm/Support/Error.h>

namespace gpulint {

/// The directories of the scope and their ancestors are created as directories. Every other entry
/// is a symbolic link to the original, so every absolute path maps to a path in the mirror.
class SourceMirror {
public:
  static llvm::Expected<std::unique_ptr<SourceMirror>> create(const ProjectScope &scope);
  ~SourceMirror();
  SourceMirror(const SourceMirror &) = delete;
  SourceMirror &operator=(const SourceMirror &) = delete;

  /// Writes the current text of `files` to the mirror, and reverts the edits of earlier calls.
  llvm::Error update(const EditedFiles &files);
  /// Returns the path in the mirror that corresponds to the absolute `path`.
  std::string mapPath(llvm::StringRef path) const { return directory_ + "/root" + path.str(); }
  /// Returns a directory outside the mirrored tree, which is removed with the mirror.
  const std::string &getTemporaryDirectory() const { return directory_; }

private:
  explicit SourceMirror(std::string directory) : directory_(std::move(directory)) {}
  std::error_code mirrorDirectory(const std::string &path, const ProjectScope &scope);

  std::string directory_;
  std::set<std::string> replacedFiles_;
};

} // namespace gpulint
