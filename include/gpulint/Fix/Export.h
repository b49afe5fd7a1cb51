// Exports fixes for other tools to apply.
#pragma once

#include "gpulint/Fix/EditedFile.h"

#include <llvm/Support/Error.h>

namespace gpulint {

/// A finding that a fix resolved. Offsets are relative to the original files.
struct AppliedFix {
  struct FileOffset {
    std::string file;
    std::size_t offset = 0;
  };
  std::string check;
  Severity severity = Severity::Warning;
  std::string message;
  FileOffset location;
  std::vector<FileOffset> editLocations;
};

/// Returns a single patch for all `files`, with paths relative to `root`.
std::string exportPatch(const EditedFiles &files, llvm::StringRef root);

/// Returns YAML for clang-apply-replacements. Each edit appears once, under the first fix that
/// requires it. Fails if a path or replacement is not valid UTF-8, which YAML cannot represent.
llvm::Expected<std::string> exportReplacements(const EditedFiles &files,
                                               llvm::ArrayRef<AppliedFix> fixes);

} // namespace gpulint
