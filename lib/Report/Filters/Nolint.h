// NOLINT comments, with clang-tidy's semantics, so that both tools can share them.
#pragma once

#include "gpulint/Core/Finding.h"
#include "gpulint/Support/SourceCache.h"

#include <map>

namespace gpulint {

struct NolintComment {
  enum class Kind : std::uint8_t { SameLine, NextLine, Begin, End };
  struct Glob {
    std::string pattern;
    bool isUsed = false; ///< True once the glob has suppressed a finding.

    bool matches(llvm::StringRef check) const;
  };

  Kind kind = Kind::SameLine;
  std::size_t begin = 0; ///< [begin, end) is the byte range of the keyword and check list.
  std::size_t end = 0;
  std::vector<Glob> globs;  ///< A single "*" if the comment has no check list.
  bool isUnmatched = false; ///< True for an unpaired `Begin` or `End`, which suppresses nothing.
};

/// The NOLINT comments of one file. As in clang-tidy, they are found by text search, not by lexing.
class NolintFile {
public:
  explicit NolintFile(const SourceText &source);

  /// Returns true if `check` is suppressed at `line` and `column`. Marks every glob that suppresses
  /// it as used.
  bool trySuppress(llvm::StringRef check, unsigned line, unsigned column);

  const std::vector<NolintComment> &getComments() const { return comments_; }

private:
  static constexpr std::size_t noIndex = -1;
  void matchBlocks();

  const SourceText &source_;
  std::vector<NolintComment> comments_;
  std::multimap<unsigned, std::size_t>
      commentsByLine_; ///< Line number to indices into `comments_`.
  /// For each comment, the index of the innermost `Begin` that is open immediately after it.
  std::vector<std::size_t> openBlockAfter_;
};

} // namespace gpulint
