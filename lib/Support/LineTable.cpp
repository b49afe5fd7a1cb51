#include "gpulint/Support/LineTable.h"

#include <algorithm>

namespace gpulint {

LineTable::LineTable(llvm::StringRef text) : textSize_(text.size()) {
  lineStarts_.push_back(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
  for (std::size_t i = 0; i < text.size(); ++i)
    if (text[i] == '\n' || (text[i] == '\r' && !text.substr(i).starts_with("\r\n")))
      lineStarts_.push_back(i + 1);
}

std::size_t LineTable::getLineStart(unsigned line) const {
  return line > getLineCount() ? textSize_ : lineStarts_[std::max(line, 1U) - 1];
}

std::pair<unsigned, unsigned> LineTable::getLineAndColumn(std::size_t offset) const {
  offset = std::clamp(offset, lineStarts_.front(), textSize_);
  const unsigned line = std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin();
  return {line, offset - lineStarts_[line - 1] + 1};
}

} // namespace gpulint
