// Converts between byte offsets and line and column numbers. Shared by all stages.
#pragma once

#include <llvm/ADT/StringRef.h>
#include <vector>

namespace gpulint {

/// Lines end in LF, CRLF or CR, as they do for Clang. Lines and columns are 1-based, and columns
/// count bytes. A byte-order mark is not part of the first line.
class LineTable {
public:
  explicit LineTable(llvm::StringRef text);

  unsigned getLineCount() const { return lineStarts_.size(); }
  /// Returns the offset at which `line` starts; the text's size if `line` is past the last one.
  std::size_t getLineStart(unsigned line) const;
  /// Returns the line and column of `offset`, which is clamped to the text.
  std::pair<unsigned, unsigned> getLineAndColumn(std::size_t offset) const;

private:
  std::vector<std::size_t> lineStarts_;
  std::size_t textSize_;
};

} // namespace gpulint
