#include "gpulint/Support/SourceCache.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

namespace gpulint {

SourceText::SourceText(std::string bytes) : bytes_(std::move(bytes)), lines_(bytes_) {
  const auto *text = reinterpret_cast<const llvm::UTF8 *>(bytes_.c_str());
  const std::size_t size = bytes_.size();
  for (std::size_t i = lines_.getLineStart(1); i < size; ++i)
    if (text[i] >= 0x80)
      for (unsigned remainingBytes = llvm::getUTF8SequenceSize(text + i, text + size);
           remainingBytes > 1; --remainingBytes)
        continuationBytes_.push_back(++i);
}

llvm::StringRef SourceText::getLine(unsigned number) const {
  if (number == 0 || number > getLineCount())
    return {};
  return getBytes()
      .slice(lines_.getLineStart(number), lines_.getLineStart(number + 1))
      .rtrim("\r\n");
}

std::size_t SourceText::getOffset(unsigned line, unsigned column) const {
  return lines_.getLineStart(line) +
         std::min<std::size_t>(std::max(column, 1U) - 1, getLine(line).size());
}

unsigned SourceText::getCodePointColumn(unsigned line, unsigned column) const {
  return column - (llvm::lower_bound(continuationBytes_, getOffset(line, column)) -
                   llvm::lower_bound(continuationBytes_, getOffset(line, 1)));
}

void SourceCache::setContents(llvm::StringRef path, std::string contents) {
  files_[path] = std::make_unique<SourceText>(std::move(contents));
}

const SourceText *SourceCache::getSource(llvm::StringRef path) {
  auto [entry, isNew] = files_.try_emplace(path);
  if (isNew && llvm::sys::fs::is_regular_file(path))
    if (auto buffer = llvm::MemoryBuffer::getFile(path))
      entry->second = std::make_unique<SourceText>((*buffer)->getBuffer().str());
  return entry->second.get();
}

} // namespace gpulint
