// Source text for report excerpts, NOLINT comments and fingerprints.
#pragma once

#include "gpulint/Support/LineTable.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringRef.h>

#include <memory>
#include <string>
#include <vector>

namespace gpulint {

/// A file's bytes, indexed by line.
class SourceText {
public:
  explicit SourceText(std::string bytes);

  llvm::StringRef getBytes() const { return bytes_; }
  /// Returns line `number` (1-based) without its line ending or a byte-order mark; empty if
  /// `number` is out of range.
  llvm::StringRef getLine(unsigned number) const;
  unsigned getLineCount() const { return lines_.getLineCount(); }
  /// Returns the offset of `line` and byte `column`, clamped to the line and the file.
  std::size_t getOffset(unsigned line, unsigned column) const;
  /// Returns the 1-based line and byte column of `offset`.
  std::pair<unsigned, unsigned> getLineAndColumn(std::size_t offset) const {
    return lines_.getLineAndColumn(offset);
  }
  /// Converts the byte `column` on `line` to a column in Unicode code points.
  unsigned getCodePointColumn(unsigned line, unsigned column) const;

private:
  std::string bytes_;
  LineTable lines_;
  std::vector<std::size_t> continuationBytes_; ///< Offsets of UTF-8 continuation bytes.
};

/// Caches file contents, so that each file is read at most once.
class SourceCache {
public:
  /// Overrides the text of `path` with `contents`, regardless of the file on disk. Findings must be
  /// rendered against the text in which they were found.
  void setContents(llvm::StringRef path, std::string contents);
  /// Returns the text of `path`; null if it cannot be read. `setContents(path, ...)` invalidates
  /// the pointer.
  const SourceText *getSource(llvm::StringRef path);

private:
  llvm::StringMap<std::unique_ptr<SourceText>> files_;
};

} // namespace gpulint
