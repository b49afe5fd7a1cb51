#include "Filters/Nolint.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/GlobPattern.h>

namespace gpulint {

using llvm::StringRef;
using Kind = NolintComment::Kind;

namespace {

std::optional<NolintComment> parseComment(StringRef bytes, std::size_t begin) {
  StringRef keyword = bytes.substr(begin).take_while(llvm::isAlpha);
  auto kind = llvm::StringSwitch<std::optional<Kind>>(keyword)
                  .Case("NOLINT", Kind::SameLine)
                  .Case("NOLINTNEXTLINE", Kind::NextLine)
                  .Case("NOLINTBEGIN", Kind::Begin)
                  .Case("NOLINTEND", Kind::End)
                  .Default(std::nullopt);
  if (!kind)
    return std::nullopt;
  NolintComment comment{*kind, begin, begin + keyword.size()};
  StringRef list = "*";
  if (StringRef rest = bytes.substr(comment.end); rest.consume_front("(")) {
    std::size_t closeOffset = rest.find_first_of(")\r\n");
    if (rest.substr(closeOffset).starts_with(")")) {
      list = rest.take_front(closeOffset);
      comment.end += closeOffset + 2;
    }
  }
  for (StringRef pattern : llvm::split(list, ','))
    comment.globs.push_back({pattern.trim().str()});
  return comment;
}

bool haveSameGlobs(const NolintComment &a, const NolintComment &b) {
  return llvm::equal(a.globs, b.globs, [](auto &x, auto &y) { return x.pattern == y.pattern; });
}

} // namespace

bool NolintComment::Glob::matches(StringRef check) const {
  if (!StringRef(pattern).contains('*'))
    return pattern == check;
  auto glob = llvm::expectedToOptional(llvm::GlobPattern::create(pattern));
  return glob && glob->match(check);
}

NolintFile::NolintFile(const SourceText &source) : source_(source) {
  StringRef bytes = source.getBytes();
  for (std::size_t offset = bytes.find("NOLINT"); offset != StringRef::npos;
       offset = bytes.find("NOLINT", offset)) {
    std::optional<NolintComment> comment = parseComment(bytes, offset);
    if (!comment) {
      offset = bytes.find_if_not(llvm::isAlpha, offset);
      continue;
    }
    if (comment->kind == Kind::SameLine || comment->kind == Kind::NextLine)
      commentsByLine_.emplace(source.getLineAndColumn(offset).first +
                                  (comment->kind == Kind::NextLine ? 1 : 0),
                              comments_.size());
    offset = comment->end;
    comments_.push_back(std::move(*comment));
  }
  matchBlocks();
}

void NolintFile::matchBlocks() {
  std::vector<std::size_t> openBlocks;
  for (auto [index, comment] : llvm::enumerate(comments_)) {
    if (comment.kind == Kind::Begin) {
      comment.isUnmatched = true;
      openBlocks.push_back(index);
    } else if (comment.kind == Kind::End) {
      comment.isUnmatched =
          openBlocks.empty() || !haveSameGlobs(comments_[openBlocks.back()], comment);
      if (!comment.isUnmatched) {
        comments_[openBlocks.back()].isUnmatched = false;
        openBlocks.pop_back();
      }
    }
    openBlockAfter_.push_back(openBlocks.empty() ? noIndex : openBlocks.back());
  }
}

bool NolintFile::trySuppress(StringRef check, unsigned line, unsigned column) {
  bool isSuppressed = false;
  auto applyComment = [&](NolintComment &comment) {
    for (NolintComment::Glob &glob : comment.globs)
      if (glob.matches(check))
        isSuppressed = glob.isUsed = true;
  };
  for (auto [coveredLine, index] : llvm::make_range(commentsByLine_.equal_range(line)))
    applyComment(comments_[index]);

  auto getOpenBlockBefore = [&](std::size_t index) {
    return index == 0 ? noIndex : openBlockAfter_[index - 1];
  };
  std::size_t offset = source_.getOffset(line, column);
  auto next = llvm::partition_point(comments_, [&](auto &other) { return other.begin < offset; });
  // An unmatched block makes all enclosing blocks unmatched, so the iteration stops at it.
  for (std::size_t block = getOpenBlockBefore(next - comments_.begin());
       block != noIndex && !comments_[block].isUnmatched; block = getOpenBlockBefore(block))
    applyComment(comments_[block]);
  return isSuppressed;
}

} // namespace gpulint
