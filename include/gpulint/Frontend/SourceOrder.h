#pragma once

#include <clang/Basic/SourceManager.h>

namespace gpulint {

/// Returns true if `a` precedes `b` in the translation unit. Use this instead of Clang's
/// `isBeforeInTranslationUnit`, which orders preamble layers in reverse.
inline bool isBeforeInSource(const clang::SourceManager &sources, clang::SourceLocation a,
                             clang::SourceLocation b) {
  clang::SourceLocation fileA = sources.getExpansionLoc(a);
  clang::SourceLocation fileB = sources.getExpansionLoc(b);
  if (sources.isLoadedSourceLocation(fileA) && sources.isLoadedSourceLocation(fileB)) {
    // A layer that is loaded later has lower file IDs.
    clang::FileID layerA = sources.getUniqueLoadedASTFileID(fileA);
    clang::FileID layerB = sources.getUniqueLoadedASTFileID(fileB);
    if (layerA != layerB)
      return layerB < layerA;
  }
  return sources.isBeforeInTranslationUnit(a, b);
}

} // namespace gpulint
