// Splits a file into directives and the code ranges between them, without preprocessing.
#pragma once

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

#include <cstdint>
#include <vector>

namespace gpulint {

struct DirectiveIndex {
  enum class Kind : std::uint8_t {
    Code,
    If, ///< Also #ifdef and #ifndef.
    Elif,
    Else,
    Endif,
    Include,
    Define,
    Error,
    IncludeGuard, ///< One of the three directives of an include guard, or #pragma once.
    Other,
  };

  struct Entry {
    Kind kind = Kind::Code;
    unsigned begin = 0;
    unsigned end = 0;           ///< End offset of the last token.
    unsigned operandOffset = 0; ///< Offset of the text after the directive name.
    llvm::StringRef directive;
    /// For a conditional, its identifiers; for a #define, the macro name; for an #include, the
    /// macros that form the file name; for code, the identifiers that look like GPU runtime names.
    llvm::SmallVector<llvm::StringRef, 1> names;
    /// For a conditional, the identifiers whose values it reads without testing that they are
    /// defined. For a #define, the identifiers in its body, and "##" if the body pastes tokens.
    llvm::SmallVector<llvm::StringRef, 1> valueReads;
    bool hasGpuKeyword = false;
    /// For a directive of a conditional group, the indices in `entries` of the group's #if and of
    /// its next directive. An #endif is its own next directive.
    unsigned groupStartIndex = 0;
    unsigned nextIndex = 0;
  };

  std::vector<Entry> entries;
  llvm::StringRef guardMacro; ///< The include guard macro; empty if there is none.
  /// Identifiers whose meaning depends on the compiler pass: the conditions of `NV_IF_TARGET`, AMD
  /// GPU builtins, and the functions that only nvcc declares for the host without <math.h>.
  std::vector<llvm::StringRef> passDependentNames;

  /// Indexes `text`, which must be null-terminated and outlive the result.
  static DirectiveIndex buildFromText(llvm::StringRef text);
};

} // namespace gpulint
