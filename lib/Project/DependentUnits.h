// Finds every configuration that compiles a file, so that a fix can be validated against all.
#pragma once

#include "UnitFactory.h"

namespace gpulint {

class DependentUnits {
public:
  explicit DependentUnits(std::shared_ptr<UnitFactory> source) : source_(std::move(source)) {}

  /// Returns the project's units that may read any of `paths`, including host code and excluded
  /// files, followed by the units with `Unit::Purpose::ValidatePortability`.
  llvm::Expected<std::vector<Unit>> find(const std::vector<std::string> &paths);

private:
  llvm::Error planBuildUnits();
  std::vector<std::string> findEntryHeaders(const Unit &unit, llvm::StringRef header);

  std::shared_ptr<UnitFactory> source_;
  std::optional<std::vector<Unit>> buildUnits_;
};

} // namespace gpulint
