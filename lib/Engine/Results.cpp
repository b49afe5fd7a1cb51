#include "gpulint/Engine/Results.h"

#include "gpulint/Support/Text.h"

#include <llvm/ADT/DenseSet.h>

namespace gpulint {
namespace {

/// Moves an error in an excluded file to the last step of its call chain in project code that is
/// not excluded, or else to a related location there. Returns false if there is none.
bool relocateOutOfExcludedFile(Finding &finding, const Plan &plan, const Config &config) {
  if (finding.severity != Severity::Error)
    return false;
  for (Note::Kind kind : {Note::Kind::Chain, Note::Kind::Related})
    for (const Note &note : llvm::reverse(finding.notes))
      if (note.kind == kind && plan.scope.contains(note.location.file) &&
          !config.isExcluded(note.location.file)) {
        Location excludedLocation = std::exchange(finding.location, note.location);
        finding.notes.push_back({.location = std::move(excludedLocation),
                                 .message = "the error is here, in an excluded file"});
        finding.fix.reset();
        return true;
      }
  return false;
}

std::vector<Finding> collectEnabledFindings(const Results &results, const Plan &plan,
                                            const Config &config) {
  std::vector<Finding> findings;
  llvm::DenseSet<const Finding *> seen;
  for (const UnitResult *result : results)
    for (const Finding *finding : result->findings)
      if (seen.insert(finding).second)
        if (Finding copy = *finding; (!config.isExcluded(copy.location.file) ||
                                      relocateOutOfExcludedFile(copy, plan, config)) &&
                                     config.isEnabled(copy.check, copy.location.file))
          findings.push_back(std::move(copy));
  mergeFindings(findings);
  for (Finding &finding : findings)
    if (auto severity = config.getSeverity(finding.check, finding.location.file))
      finding.severity = *severity;
  return findings;
}

/// Returns a finding of `result` that masks unchecked code, if `config` disables all such findings;
/// otherwise null.
const Finding *findDisabledMaskingFinding(const UnitResult &result, const Config &config) {
  const Finding *disabledFinding = nullptr;
  for (const Finding *finding : result.findings) {
    if (!finding->masksUncheckedCode)
      continue;
    if (config.isEnabled(finding->check, finding->location.file) &&
        !config.isExcluded(finding->location.file))
      return nullptr;
    disabledFinding = finding;
  }
  return disabledFinding;
}

/// Returns the status of every file, sorted by path. Each step overrides the preceding ones.
std::vector<FileStatus> computeFileStatuses(const Results &results, const Plan &plan,
                                            const Config &config) {
  using State = FileStatus::State;
  std::map<std::string, FileStatus> files;
  for (const PlannedHeader &header : plan.headers)
    files[header.path] = {header.path, State::Skipped, "no checked file includes it"};
  for (const FileStatus &file : plan.skipped)
    files[file.path] = file;

  llvm::DenseSet<const std::string *> checkedPaths;
  std::map<std::string, std::vector<std::string>> incompleteReasons;
  for (const UnitResult *result : results) {
    if (result->isComplete()) {
      checkedPaths.insert(&result->unit->file);
      checkedPaths.insert_range(result->projectFiles);
    }
    if (const Finding *finding = findDisabledMaskingFinding(*result, config);
        finding && result->isComplete())
      incompleteReasons[result->unit->file] = {describeMaskingFinding(*finding)};
    for (const std::string &incompleteReason : result->incompleteReasons)
      if (auto &fileReasons = incompleteReasons[result->unit->file];
          !llvm::is_contained(fileReasons, incompleteReason))
        fileReasons.push_back(incompleteReason);
  }
  for (const std::string *path : checkedPaths)
    if (!config.isExcluded(*path) && files[*path].state != State::Incomplete)
      files[*path] = {*path, State::Checked};
  for (const auto &[path, reasons] : incompleteReasons)
    files[path] = {path, State::Incomplete, fmt::format("{}", fmt::join(reasons, "; "))};

  std::vector<FileStatus> sortedStatuses;
  for (auto &[path, file] : files)
    sortedStatuses.push_back(std::move(file));
  return sortedStatuses;
}

} // namespace

const Finding *ResultStore::internFinding(Finding finding) {
  for (const auto &[location, existing] : llvm::make_range(findings_.equal_range(finding.location)))
    if (existing == finding)
      return &existing;
  Location location = finding.location;
  return &findings_.emplace(std::move(location), std::move(finding))->second;
}

llvm::Expected<Results> ResultStore::check(llvm::ArrayRef<const Unit *> units,
                                           const Overlay &overlay) {
  Results results(units.size());
  auto storeOutcome = [&](std::size_t index, UnitOutcome outcome) {
    UnitResult &result = results_.emplace_back();
    result.unit = units[index];
    for (Finding &finding : outcome.findings)
      result.findings.push_back(internFinding(std::move(finding)));
    for (std::string &path : outcome.projectFiles)
      result.projectFiles.push_back(&*paths_.insert(std::move(path)).first);
    for (UnitInput &input : outcome.inputs)
      result.inputs.push_back(&*inputs_.insert(std::move(input)).first);
    result.incompleteReasons = std::move(outcome.incompleteReasons);
    result.parseErrors = std::move(outcome.parseErrors);
    result.toolchains = outcome.toolchains;
    results[index] = &result;
  };
  if (llvm::Error error = checkUnits_(units, overlay, storeOutcome))
    return error;
  return results;
}

llvm::Expected<Results> ResultStore::check(const Plan &plan) {
  llvm::Expected<Results> results = check(llvm::to_vector(llvm::make_pointer_range(plan.units)));
  if (!results)
    return results;
  llvm::StringSet<> readPaths;
  for (const UnitResult *result : *results)
    if (result->isComplete() || !result->unit->isHeader)
      readPaths.insert_range(llvm::make_pointee_range(result->projectFiles));
  std::vector<const Unit *> headers;
  for (const PlannedHeader &header : plan.headers)
    if (header.isRequired && !readPaths.contains(header.path))
      headers.push_back(addUnit(plan.makeHeaderUnit(header.path)));
  llvm::Expected<Results> headerResults = check(headers);
  if (!headerResults)
    return headerResults;
  llvm::append_range(*results, *headerResults);
  return results;
}

RunOutcome aggregateResults(const Results &results, const Plan &plan, const Config &config) {
  // A header that no unit includes may depend on its includer, so failing to parse it is no error.
  llvm::StringSet<> optionalHeaders;
  for (const PlannedHeader &header : plan.headers)
    if (!header.isRequired)
      optionalHeaders.insert(header.path);
  Results usableResults;
  llvm::StringSet<> unparsableHeaders;
  for (const UnitResult *result : results)
    if (!result->isComplete() && optionalHeaders.contains(result->unit->file))
      unparsableHeaders.insert(result->unit->file);
    else
      usableResults.push_back(result);

  RunOutcome outcome{collectEnabledFindings(usableResults, plan, config),
                     computeFileStatuses(usableResults, plan, config)};
  for (FileStatus &file : outcome.files)
    if (file.state == FileStatus::State::Skipped && unparsableHeaders.contains(file.path))
      file = {file.path, file.state,
              "it has a kernel, but no checked file includes it and it does not parse standalone",
              /*hasUncheckedKernel=*/true};
  for (const UnitResult *result : usableResults)
    outcome.toolchains |= result->toolchains;
  return outcome;
}

} // namespace gpulint
