#include "gpulint/Frontend/FileOrigins.h"

namespace gpulint {

FileOrigins::FileOrigins(const PreprocessorScan &scan, const Sdk &sdk, SourceFiles &files)
    : sdk_(sdk), files_(files) {
  projectFiles_.insert_range(scan.projectFiles);
}

FileOrigins::Origin FileOrigins::getOrigin(clang::SourceLocation location,
                                           const clang::SourceManager &sources) const {
  if (location.isInvalid())
    return {};
  clang::FileID id = sources.getFileID(sources.getExpansionLoc(location));
  auto [cached, isNew] = cache_.try_emplace(id);
  if (isNew)
    if (auto file = sources.getFileEntryRefForID(id)) {
      llvm::StringRef path = files_.getCanonicalPath(file->getName());
      cached->second = {path, projectFiles_.contains(path), sdk_.containsHeader(path)};
    }
  return cached->second;
}

} // namespace gpulint
