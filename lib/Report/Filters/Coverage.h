#pragma once

#include "gpulint/Report/Report.h"

#include <llvm/ADT/StringSet.h>

namespace gpulint {

/// The files and checks for which a run is conclusive. A NOLINT comment is reported as unused, or a
/// baseline entry as stale, only within this coverage.
class Coverage {
public:
  explicit Coverage(const Report &report);

  bool covers(llvm::StringRef check, llvm::StringRef file) const;
  bool covers(const BaselineEntry &entry) const;

private:
  const Report &report_;
  bool isCompleteRun_ = false;
  llvm::StringSet<> files_;
};

} // namespace gpulint
