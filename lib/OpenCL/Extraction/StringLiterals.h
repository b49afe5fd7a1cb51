// Extracts the strings of a host file and their context from raw tokens.
#pragma once

#include "gpulint/OpenCL/Extraction/KernelText.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace gpulint {

/// One string formed by adjacent literals and stringified macro arguments.
struct HostString {
  std::vector<Segment> segments;
  std::string text;                ///< The decoded contents; whitespace may differ.
  llvm::StringRef variableName;    ///< The variable that it is assigned to.
  bool isConditional = false;      ///< Controlled by an `if`, a `switch` or a `?:`.
  bool isFollowedByNumber = false; ///< As in `"-DN=" + std::to_string(n)`.
};

struct HostStrings {
  std::vector<HostString> strings;
  llvm::StringSet<> programSourceNames; ///< Identifiers passed to clCreateProgramWithSource.
  llvm::StringMap<std::string> macros;  ///< The bodies of object-like macros.
};

HostStrings findHostStrings(llvm::StringRef file, llvm::ArrayRef<RawToken> tokens);

/// Returns true if `kernel void name(`, with optional attributes, starts at `tokens[index]`.
bool startsKernel(llvm::ArrayRef<RawToken> tokens, std::size_t index);

/// Returns true if all brackets and preprocessor conditionals in `tokens` are closed.
bool isBalanced(llvm::ArrayRef<RawToken> tokens);

} // namespace gpulint
