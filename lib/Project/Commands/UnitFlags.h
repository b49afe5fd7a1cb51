// Builds a unit from a compile command.
#pragma once

#include "gpulint/Project/Commands/Command.h"

#include <llvm/ADT/StringMap.h>

namespace gpulint {

class UnitBuilder {
public:
  /// Returns the unit for `file` in `language`, with the flags of `command` that apply to that
  /// language. The caller sets `Unit::toolchains`.
  Unit buildUnit(llvm::StringRef file, Language language, const Command &command);

private:
  /// Returns the root of the `language` SDK that contains the include `directory`; empty if none.
  const std::string &findSdkRoot(llvm::StringRef directory, Language language);

  llvm::StringMap<std::string> cudaRootCache_;
  llvm::StringMap<std::string> hipRootCache_;
};

} // namespace gpulint
