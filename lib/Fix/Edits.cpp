#include "gpulint/Fix/Edits.h"

#include <llvm/ADT/STLExtras.h>

namespace gpulint {
namespace {

/// Returns true if the edits conflict. `first` must sort before `second`.
bool hasConflict(const Edit &first, const Edit &second) {
  return first.file == second.file &&
         (first.offset + first.length > second.offset ||
          (first.getSortKey() == second.getSortKey() && second.length == 0));
}

} // namespace

bool EditSet::tryAdd(llvm::ArrayRef<Edit> edits) {
  std::vector<std::set<Edit>::iterator> added;
  for (const Edit &edit : edits) {
    auto [position, isNew] = edits_.insert(edit);
    if (!isNew)
      continue;
    added.push_back(position);
    auto next = std::next(position);
    if ((position != edits_.begin() && hasConflict(*std::prev(position), edit)) ||
        (next != edits_.end() && hasConflict(edit, *next))) {
      for (auto addedEdit : added)
        edits_.erase(addedEdit);
      return false;
    }
  }
  return true;
}

std::map<std::string, std::vector<Edit>> EditSet::groupByFile() const {
  std::map<std::string, std::vector<Edit>> files;
  for (const Edit &edit : edits_)
    files[edit.file].push_back(edit);
  return files;
}

std::string convertLineEndings(llvm::StringRef text, llvm::StringRef contents, std::size_t offset) {
  if (!text.contains('\n'))
    return text.str();
  // Use the edited line's ending, since a file may mix endings. The last line may have none.
  std::size_t end = contents.find('\n', offset);
  if (end == llvm::StringRef::npos)
    end = contents.rfind('\n');
  llvm::StringRef lineEnding = "\n";
  if (end == llvm::StringRef::npos && contents.contains('\r'))
    lineEnding = "\r";
  else if (end != llvm::StringRef::npos && contents.take_front(end).ends_with("\r"))
    lineEnding = "\r\n";

  std::string result;
  char previous = '\0';
  for (char character : text) {
    // Text copied from the file already contains "\r".
    if (character == '\n' && previous != '\r')
      result += lineEnding;
    else
      result += character;
    previous = character;
  }
  return result;
}

std::string applyEdits(llvm::StringRef contents, llvm::ArrayRef<Edit> edits) {
  std::string result;
  std::size_t copiedEnd = 0;
  for (const Edit &edit : edits) {
    result += contents.slice(copiedEnd, edit.offset);
    result += convertLineEndings(edit.text, contents, edit.offset);
    copiedEnd = edit.offset + edit.length;
  }
  result += contents.substr(copiedEnd);
  return result;
}

} // namespace gpulint
