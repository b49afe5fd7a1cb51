// Converts OpenCL C embedded in a file to the kernel text that Clang parses.
//
// The kernel text is a copy of the file with everything but the kernel replaced by whitespace.
// Every kernel byte keeps its offset, so source locations need no translation.
#pragma once

#include "gpulint/Core/Finding.h"
#include "gpulint/Support/RawLexer.h"

#include <string>
#include <vector>

namespace gpulint {

enum class Quoting : std::uint8_t {
  Verbatim,    ///< A kernel file or a raw string literal.
  Escaped,     ///< An ordinary string literal.
  MultiLine,   ///< A literal with escapes and unescaped newlines; input to a code generator.
  Stringified, ///< The argument of a macro such as `#define TEXT(x) #x`.
};

/// The byte range [begin, end) of a file that contains kernel text, excluding quotes.
struct Segment {
  unsigned begin = 0;
  unsigned end = 0;
  Quoting quoting = Quoting::Verbatim;
  bool isContinuation =
      false; ///< Continues the previous segment, possibly in the middle of a token.
};

/// Returns the kernel text of `segments`, which must be sorted by offset. The result covers the
/// file from `startOffset` to the end of the last segment.
std::string buildKernelText(llvm::StringRef file, llvm::ArrayRef<Segment> segments,
                            unsigned startOffset = 0);

/// Escapes the replacement text of `edit` for the quoting of the segment that contains it. Returns
/// false if no single segment contains the edit, or its text cannot be represented there.
bool escapeEdit(llvm::StringRef file, llvm::ArrayRef<Segment> segments, Edit &edit);

/// A `#pragma OPENCL EXTENSION name : enable` directive or the equivalent `_Pragma`.
struct ExtensionPragma {
  std::string extension;
  unsigned begin = 0;
  unsigned end = 0; ///< End offset of the last token.
};

/// Returns the extension pragmas outside all conditionals, ignoring an include guard.
std::vector<ExtensionPragma> findUnconditionalPragmas(const std::string &text);

/// Returns true if `tokens[index]` is a '%' that starts a placeholder, not a remainder operator.
/// `isOrdinaryIdentifier` returns true for names that the text also uses without a '%'.
bool startsPlaceholder(llvm::ArrayRef<RawToken> tokens, std::size_t index,
                       llvm::function_ref<bool(llvm::StringRef)> isOrdinaryIdentifier);

/// Replaces a placeholder's '%' in the kernel text, so that the placeholder is an identifier.
inline constexpr char placeholderPrefix = '$';

/// Rewrites the placeholders of a `%TYPE` template to macro names of the same length. Returns the
/// -D flags that define them, except for `$TYPE`, `$PTYPE` and the vector types.
std::vector<std::string> rewritePlaceholders(std::string &text);

/// Returns the -D flags that define a template's type placeholders as single-precision types.
std::vector<std::string> getTemplateTypeFlags(bool isComplex);

/// Returns -D flags for the switches that `text` tests, except those that select double precision.
std::vector<std::string> getTemplateSwitchFlags(const std::string &text);

} // namespace gpulint
