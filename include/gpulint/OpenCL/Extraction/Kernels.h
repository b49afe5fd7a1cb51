// Extracts OpenCL C from a file using only raw tokens, so the file need not parse or be C.
#pragma once

#include "gpulint/OpenCL/Extraction/KernelText.h"

namespace gpulint {

/// Source text that is passed to an OpenCL compiler as one program.
struct KernelSource {
  enum class Kind : std::uint8_t {
    Program,
    Template, ///< Contains clBLAS-style placeholders such as %TYPE.
    Pragmas,  ///< The complete #pragma lines of fragments that are concatenated at run time.
  };
  Kind kind = Kind::Program;
  /// In order: other strings in the file that define names the program uses, then its main text.
  std::vector<Segment> segments;
  unsigned begin = 0; ///< File offset of the main text.
  /// The -D and -cl- options derived from the file's string literals and macros.
  std::vector<std::string> options;
  /// True if a macro whose value is computed at run time is defined to a stub number.
  bool hasStubMacroValues = false;
};

struct KernelSearchResult {
  std::vector<KernelSource> sources;
  std::vector<unsigned>
      runtimeAssembledOffsets; ///< Offsets of kernels that are concatenated at run time.
};

/// Returns the OpenCL programs in the text `file`. If `isKernelFile`, the whole text is one
/// program, unless it embeds its code in strings as a host file does.
KernelSearchResult findKernels(llvm::StringRef file, bool isKernelFile);

/// Splits `options` into arguments at whitespace, except within quotes and between -D or -I and its
/// value.
std::vector<llvm::StringRef> splitBuildOptions(llvm::StringRef options);

} // namespace gpulint
