// An in-memory file with the edits accumulated over all fix iterations.
#pragma once

#include "gpulint/Fix/Edits.h"

#include <cstdint>
#include <memory>

namespace gpulint {

/// After any number of `addEdits` calls, the current text is the original text plus one list of
/// edits. That list defines the patch and maps offsets between the two versions.
class EditedFile {
public:
  EditedFile(std::string path, std::string original);

  /// Applies `edits`, which must be sorted, conflict-free and relative to the current text.
  void addEdits(llvm::ArrayRef<Edit> edits);

  const std::string &getPath() const { return path_; }
  const std::string &getOriginalText() const { return *original_; }
  const std::string &getText() const { return *text_; }
  std::uint64_t getHash() const { return hash_; }
  bool isChanged() const { return getText() != getOriginalText(); }
  /// Returns the edits, relative to the original text. No two overlap or are adjacent.
  const std::vector<Edit> &getEdits() const { return edits_; }

  /// Maps `offset` in the current text to the original text. An offset inside or at the end of
  /// replacement text maps to the start of its edit.
  std::size_t getOriginalOffset(std::size_t offset) const;
  /// Returns the edit whose range contains or ends at `originalOffset`; null if there is none.
  const Edit *findEditAt(std::size_t originalOffset) const;

private:
  std::string path_;
  std::shared_ptr<const std::string> original_;
  std::shared_ptr<const std::string> text_;
  std::uint64_t hash_;
  std::vector<Edit> edits_;
  std::vector<std::size_t> editOffsets_; ///< Offset of each edit's text in the current text.
};

/// Keyed by canonical path.
using EditedFiles = std::map<std::string, EditedFile, std::less<>>;

} // namespace gpulint
