// Classifies source locations as project code, SDK code or neither.
#pragma once

#include "gpulint/Frontend/Scan/PreprocessorScan.h"

#include <clang/Basic/SourceManager.h>

namespace gpulint {

class FileOrigins {
public:
  struct Origin {
    llvm::StringRef path; ///< Canonical; empty if the location is not in a file.
    bool isProjectCode = false;
    bool isSdkCode = false;
  };

  FileOrigins(const PreprocessorScan &scan, const Sdk &sdk, SourceFiles &files);
  /// Returns the origin of the file that contains the expansion location of `location`.
  Origin getOrigin(clang::SourceLocation location, const clang::SourceManager &sources) const;

private:
  const Sdk &sdk_;
  SourceFiles &files_;
  llvm::StringSet<> projectFiles_;
  mutable llvm::DenseMap<clang::FileID, Origin> cache_;
};

} // namespace gpulint
