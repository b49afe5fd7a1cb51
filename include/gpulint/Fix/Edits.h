// Operations on edits: conflict detection, application to text, and unified diffs. None of them
// accesses the file system.
#pragma once

#include "gpulint/Core/Finding.h"

#include <llvm/ADT/ArrayRef.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace gpulint {

/// A conflict-free set of edits. Identical edits are deduplicated. Two other edits conflict if they
/// overlap, or if both insert at the same offset and `Edit::getSortKey` does not order them.
class EditSet {
public:
  /// Adds all of `edits` and returns true. If any conflicts, adds none and returns false.
  bool tryAdd(llvm::ArrayRef<Edit> edits);
  bool empty() const { return edits_.empty(); }
  /// Returns the edits of each file, sorted by position.
  std::map<std::string, std::vector<Edit>> groupByFile() const;

private:
  std::set<Edit> edits_;
};

/// Returns `text` converted to the line ending that `contents` uses at `offset`.
std::string convertLineEndings(llvm::StringRef text, llvm::StringRef contents, std::size_t offset);

/// Returns `contents` with `edits` applied. The edits must be sorted, in bounds and conflict-free.
/// Inserted lines are converted to the file's line endings.
std::string applyEdits(llvm::StringRef contents, llvm::ArrayRef<Edit> edits);

/// Returns the unified diff hunks ("@@ ...") for `edits`, which have the same preconditions as in
/// `applyEdits`; empty if they change nothing.
std::string formatDiffHunks(llvm::StringRef contents, llvm::ArrayRef<Edit> edits);

/// Returns the hunks with a file header for `path`, as accepted by `git apply` and `patch -p1`.
std::string formatUnifiedDiff(llvm::StringRef path, llvm::StringRef contents,
                              llvm::ArrayRef<Edit> edits);

} // namespace gpulint
