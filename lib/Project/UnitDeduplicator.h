// Deduplicates the units of a file that has several compile commands that parse identically.
#pragma once

#include "Discovery/IncludeGraph.h"
#include "gpulint/Project/Unit.h"

namespace gpulint {

class UnitDeduplicator {
public:
  explicit UnitDeduplicator(IncludeGraph &graph) : graph_(graph) {}

  /// `units` all belong to one file. Merges those that differ only in architectures, in include
  /// directories that resolve to the same headers, or in macros that those headers do not
  /// reference.
  std::vector<Unit> deduplicateUnits(std::vector<Unit> units);

private:
  bool mayAffectParse(llvm::StringRef macro, const Unit &unit,
                      const IncludeGraph::IncludeClosure &closure);
  const llvm::StringSet<> &getIdentifiers(const IncludeGraph::File &file);

  IncludeGraph &graph_;
  std::map<const IncludeGraph::File *, llvm::StringSet<>> identifiersByFile_;
};

} // namespace gpulint
