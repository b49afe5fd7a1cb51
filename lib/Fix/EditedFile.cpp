#include "gpulint/Fix/EditedFile.h"

#include "gpulint/Core/Outcome.h"

#include <llvm/ADT/STLExtras.h>

namespace gpulint {

EditedFile::EditedFile(std::string path, std::string original)
    : path_(std::move(path)), original_(std::make_shared<std::string>(std::move(original))),
      text_(original_), hash_(hashContents(*text_)) {}

void EditedFile::addEdits(llvm::ArrayRef<Edit> edits) {
  // Existing and new edits are both ranges of the current text. Overlapping or adjacent ranges are
  // merged into one edit.
  const llvm::StringRef current = getText();
  std::vector<Edit> mergedEdits;
  std::size_t oldIndex = 0;
  std::ptrdiff_t sizeDelta = 0; // Net size change of the existing edits processed so far.
  while (oldIndex < edits_.size() || !edits.empty()) {
    auto getNextOldOffset = [&] {
      return oldIndex < edits_.size() ? editOffsets_[oldIndex] : SIZE_MAX;
    };
    auto getNextNewOffset = [&]() -> std::size_t {
      return edits.empty() ? SIZE_MAX : edits[0].offset;
    };
    const std::size_t begin = std::min(getNextOldOffset(), getNextNewOffset());
    Edit mergedEdit{path_, static_cast<unsigned>(begin - sizeDelta)};
    std::size_t end = begin;
    std::size_t copiedEnd = begin;
    while (std::min(getNextOldOffset(), getNextNewOffset()) <= end) {
      if (getNextOldOffset() <= end) {
        end = std::max(end, editOffsets_[oldIndex] + edits_[oldIndex].text.size());
        sizeDelta += std::ssize(edits_[oldIndex].text) - edits_[oldIndex].length;
        ++oldIndex;
        continue;
      }
      const Edit &edit = edits.consume_front();
      mergedEdit.text += current.slice(copiedEnd, edit.offset);
      mergedEdit.text += edit.text;
      copiedEnd = edit.offset + edit.length;
      end = std::max(end, copiedEnd);
    }
    mergedEdit.text += current.slice(copiedEnd, end);
    mergedEdit.text = convertLineEndings(mergedEdit.text, getOriginalText(), mergedEdit.offset);
    mergedEdit.length = end - sizeDelta - mergedEdit.offset;
    mergedEdits.push_back(std::move(mergedEdit));
  }

  edits_ = std::move(mergedEdits);
  text_ = std::make_shared<std::string>(applyEdits(getOriginalText(), edits_));
  hash_ = hashContents(getText());
  editOffsets_.clear();
  sizeDelta = 0;
  for (const Edit &edit : edits_) {
    editOffsets_.push_back(edit.offset + sizeDelta);
    sizeDelta += std::ssize(edit.text) - edit.length;
  }
}

std::size_t EditedFile::getOriginalOffset(std::size_t offset) const {
  const std::size_t precedingCount = llvm::upper_bound(editOffsets_, offset) - editOffsets_.begin();
  if (precedingCount == 0)
    return offset;
  const Edit &edit = edits_[precedingCount - 1];
  const std::size_t end = editOffsets_[precedingCount - 1] + edit.text.size();
  return offset <= end ? edit.offset : edit.offset + edit.length + (offset - end);
}

const Edit *EditedFile::findEditAt(std::size_t originalOffset) const {
  auto candidate = llvm::partition_point(
      edits_, [&](const Edit &edit) { return edit.offset + edit.length < originalOffset; });
  return candidate != edits_.end() && candidate->offset <= originalOffset ? &*candidate : nullptr;
}

} // namespace gpulint
