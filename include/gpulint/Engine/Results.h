// Stores each unit's outcome in the parent process and aggregates them into the run's outcome.
#pragma once

#include "gpulint/Engine/Scheduler.h"
#include "gpulint/Project/Plan.h"

#include <deque>

namespace gpulint {

/// One unit's outcome. Findings, paths and inputs are interned in the `ResultStore`.
struct UnitResult {
  const Unit *unit = nullptr;
  std::vector<const Finding *> findings; ///< Before the configuration's filters and severities.
  std::vector<const std::string *> projectFiles;
  std::vector<const UnitInput *> inputs; ///< See `OutcomeSink`.
  std::vector<std::string> incompleteReasons;
  std::vector<std::string> parseErrors;
  ToolchainSet toolchains;

  bool isComplete() const { return incompleteReasons.empty(); }
};

using Results = std::vector<const UnitResult *>;

/// Checks units, and owns their results.
class ResultStore {
public:
  explicit ResultStore(CheckUnits checkUnits) : checkUnits_(std::move(checkUnits)) {}

  /// Returns results in the order of `units`, which must outlive them.
  llvm::Expected<Results> check(llvm::ArrayRef<const Unit *> units, const Overlay &overlay = {});
  /// Checks the units of `plan`, then each explicitly named header that none of them read.
  llvm::Expected<Results> check(const Plan &plan);
  /// Returns the canonical paths of the project files that any checked unit read.
  const std::set<std::string> &getInputPaths() const { return paths_; }
  /// Takes ownership of `unit`. The returned pointer is valid for the lifetime of this store.
  const Unit *addUnit(Unit unit) { return &units_.emplace_back(std::move(unit)); }

private:
  const Finding *internFinding(Finding finding);

  CheckUnits checkUnits_;
  std::deque<Unit> units_;
  std::deque<UnitResult> results_;
  std::multimap<Location, Finding> findings_;
  std::set<std::string> paths_;
  std::set<UnitInput> inputs_;
};

/// Returns the merged findings that `config` enables, with its severity overrides applied, and the
/// status of every file.
RunOutcome aggregateResults(const Results &results, const Plan &plan, const Config &config);

} // namespace gpulint
