#pragma once

#include <llvm/ADT/StringRef.h>

namespace gpulint {

/// A check's name and documentation, in Markdown. `--explain`, docs/checks.md and SARIF rules are
/// generated from it, and the tests run its examples.
struct CheckInfo {
  llvm::StringRef name;
  llvm::StringRef summary;    ///< What the check detects, in one sentence.
  llvm::StringRef rationale;  ///< The rule and the consequences of violating it.
  llvm::StringRef toolchains; ///< Which toolchains reject the code and which miscompile it.
  llvm::StringRef fix;        ///< The fix and whether it is safe, or that none is offered.
  /// Complete source files. With all toolchains and checks enabled, `badExample` triggers this
  /// check and `goodExample` triggers none. The tests add the HIP runtime include to a `.cu`
  /// example. A line "//--- NAME" starts another file of the example.
  llvm::StringRef badExample;
  llvm::StringRef goodExample;
  llvm::StringRef exampleSuffix = ".cu";
  llvm::StringRef exampleFlags; ///< Compiler flags required by the examples.
  bool isOptIn = false;
};

} // namespace gpulint
