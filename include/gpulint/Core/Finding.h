// Findings, notes and fixes as plain values. They do not depend on Clang, so they can be merged,
// cached and sent between processes. Paths are canonical (absolute, with symlinks resolved) until a
// report makes them relative.
#pragma once

#include "gpulint/Core/Toolchain.h"

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace gpulint {

/// A half-open source range. Lines and columns are 1-based. Columns count bytes, excluding a
/// byte-order mark.
struct Location {
  std::string file;
  unsigned line = 0;
  unsigned column = 0;
  unsigned endLine = 0;
  unsigned endColumn = 0;

  auto operator<=>(const Location &) const = default;
};

struct Note {
  enum class Kind : std::uint8_t {
    Related, ///< A declaration to edit, or another relevant location.
    Chain,   ///< One step of the call chain from a kernel; steps are ordered kernel first.
    Macro,   ///< The spelling location of a finding inside a macro expansion.
  };
  Kind kind = Kind::Related;
  Location location;
  std::string message;
  std::string function; ///< For `Kind::Chain`, the name of the enclosing function.

  auto operator<=>(const Note &) const = default;
};

/// Replaces `length` bytes at byte `offset` of the file as stored on disk. Lines in `text` end in
/// "\n"; the Fix stage converts them to the file's line endings.
struct Edit {
  std::string file;
  unsigned offset = 0;
  unsigned length = 0;
  std::string text;

  /// Returns true for an insertion of complete lines, such as an #include. It precedes any other
  /// insertion at the same offset.
  bool insertsLines() const { return length == 0 && text.ends_with('\n'); }
  /// Returns the key by which edits are ordered and applied.
  auto getSortKey() const {
    return std::tuple<const std::string &, unsigned, bool>(file, offset, !insertsLines());
  }
  auto operator<=>(const Edit &other) const {
    return std::tuple_cat(getSortKey(), std::tie(length, text)) <=>
           std::tuple_cat(other.getSortKey(), std::tie(other.length, other.text));
  }
  bool operator==(const Edit &) const = default;
};

/// A group of edits that is applied atomically.
struct Fix {
  bool isSafe = true; ///< False if it changes an interface or a result.
  /// True if the edits only add annotations, so two such fixes for one finding can be combined.
  bool isAdditive = false;
  std::string description;
  std::vector<Edit> edits;
  /// The names of the externally visible functions whose parameters the edits change. The fix is
  /// applied only if it edits every declaration of them in the project.
  std::vector<std::string> changedSignatures;

  auto operator<=>(const Fix &) const = default;
};

enum class Severity : std::uint8_t { Warning, Error };

llvm::StringRef toString(Severity severity);

struct Finding {
  std::string check;
  Severity severity = Severity::Warning;
  std::string message;
  Location location;
  /// Distinguishes root causes at one location, such as two callees of one call in a template.
  /// Contains no path or position, because it is part of the fingerprint.
  std::string cause;
  /// The verdict of every toolchain that the code was checked for, including those that accept it.
  std::map<Toolchain, Verdict> verdicts;
  std::vector<Note> notes;
  std::optional<Fix> fix;
  /// True if the unit lacks the information to propose or reject a fix. Merging then uses the fix
  /// from other units.
  bool defersFix = false;
  /// If `fix` is empty: how to fix the code manually, or what prevents an automatic fix.
  std::string advice;
  /// True if the unit has code that could not be checked, and counts as complete only because it
  /// fails with this finding. Suppressing the finding then makes the file incomplete.
  bool masksUncheckedCode = false;

  /// Returns the toolchains whose verdict is not `Verdict::Accepts`.
  ToolchainSet getAffectedToolchains() const;
  /// Returns the deduplication key: findings with equal keys are merged.
  auto getIdentity() const {
    return std::tie(location.file, location.line, location.column, check, cause);
  }
  bool operator==(const Finding &) const = default;
};

/// Sorts `findings` by location and merges those with equal `getIdentity()`, keeping the most
/// severe verdicts and the shortest call chain. A fix is kept only if it is valid for all merged
/// findings. Merging is commutative and associative.
void mergeFindings(std::vector<Finding> &findings);

} // namespace gpulint
