#include "gpulint/Fix/FixLoop.h"

#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/SaveAndRestore.h>

namespace gpulint {
namespace {

constexpr unsigned maxRounds = 32;
/// The maximum number of consecutive follow-up steps, which fix errors that a trial exposed.
constexpr unsigned maxFollowUpSteps = 8;

/// The reason that a fix is not applied.
struct Rejection {
  std::string reason;
  bool awaitsCompleteFile = false; ///< The fix is retried if other fixes make a unit complete.
};

using Findings = std::vector<Finding>;
using UnitIndices = std::set<std::size_t>;

struct Trial {
  Revision revision;
  std::vector<Regression> regressions;
};

/// Returns the paths of the files that at least one complete unit has read.
llvm::StringSet<> getCompletelyCheckedFiles(const Revision &revision) {
  llvm::StringSet<> paths;
  for (const UnitResult *result : revision.results)
    if (result->isComplete() && result->unit->purpose == Unit::Purpose::Check)
      for (const UnitInput *input : result->inputs)
        paths.insert(input->path);
  return paths;
}

/// Besides the selected units, the loop checks dependent units: unselected units that read a file
/// to edit. Their findings are neither reported nor fixed, but no fix may cause a regression in
/// them.
class FixLoop {
public:
  FixLoop(ResultStore &store, const Results &selected, const FixPolicy &policy)
      : store_(store), policy_(policy), selectedCount_(selected.size()),
        allowIncomplete_(policy.allowIncomplete) {
    for (const UnitResult *result : selected)
      addUnitResult(result);
  }

  llvm::Expected<FixOutcome> run() {
    for (unsigned round = 0;; ++round) {
      llvm::Expected<Findings> batch = selectNextBatch();
      if (!batch)
        return batch.takeError();
      if (round == maxRounds)
        return makeOutcome(batch->empty());
      if (!batch->empty()) {
        if (llvm::Error error = applyNonRegressingFixes(std::move(*batch)))
          return error;
        continue;
      }
      llvm::Expected<bool> fixedIncompleteFiles = tryFixIncompleteFiles();
      if (!fixedIncompleteFiles)
        return fixedIncompleteFiles.takeError();
      if (!*fixedIncompleteFiles)
        return makeOutcome(true);
    }
  }

private:
  void addUnitResult(const UnitResult *result) {
    current_.results.push_back(result);
    resultHistory_.push_back({result});
    knownUnits_.insert(*result->unit);
    for (const UnitInput *input : result->inputs)
      inputHashes_[input->path].insert(input->hash);
  }

  llvm::Expected<Findings> selectNextBatch() {
    std::erase_if(rejections_, [](const auto &entry) { return entry.second.awaitsCompleteFile; });
    Findings findings = getFixableFindings(current_);
    if (llvm::Error error = loadFilesAndDependents(findings))
      return error;
    return selectApplicableFixes(std::move(findings), current_);
  }

  /// A unit can be incomplete because of a fixable error. Applies all fixes rejected with
  /// `Rejection::awaitsCompleteFile` in one trial, and accepts it if it has no regression and a
  /// complete unit then reads every file that it changed. Returns true if the trial was accepted.
  llvm::Expected<bool> tryFixIncompleteFiles() {
    if (llvm::none_of(llvm::make_second_range(rejections_),
                      std::mem_fn(&Rejection::awaitsCompleteFile)))
      return false;
    const auto savedRejections = rejections_;
    const llvm::SaveAndRestore allowIncompleteScope(allowIncomplete_, true);
    llvm::Expected<Findings> batch = selectNextBatch();
    llvm::Expected<Trial> trial = batch ? runTrial(*batch) : batch.takeError();
    if (!trial)
      return trial.takeError();
    const llvm::StringSet<> completeFiles = getCompletelyCheckedFiles(trial->revision);
    if (batch->empty() || !trial->regressions.empty() ||
        llvm::any_of(trial->revision.files, [&](const auto &entry) {
          return entry.second.getHash() != current_.files.at(entry.first).getHash() &&
                 !completeFiles.contains(entry.first);
        })) {
      rejections_ = savedRejections;
      return false;
    }
    current_ = std::move(trial->revision);
    return true;
  }

  Findings getFixableFindings(const Revision &revision) const {
    Results selected(revision.results.begin(), revision.results.begin() + selectedCount_);
    llvm::erase(selected, nullptr);
    SourceCache sources = revision.makeSourceCache();
    Findings findings = policy_.getVisibleFindings(selected, sources);
    llvm::erase_if(findings, [&](const Finding &finding) {
      return !finding.fix || !(finding.fix->isSafe || policy_.unsafeFixes);
    });
    return findings;
  }

  /// Loads the files that the fixes of `findings` edit, and checks those files' dependent units.
  llvm::Error loadFilesAndDependents(const Findings &findings) {
    std::set<std::string> paths;
    for (const Finding &finding : findings)
      for (const Edit &edit : finding.fix->edits)
        if (!current_.files.contains(edit.file) && policy_.getUneditableReason(edit.file).empty())
          paths.insert(edit.file);
    if (paths.empty())
      return llvm::Error::success();

    llvm::Expected<std::vector<Unit>> readers =
        policy_.findDependentUnits({paths.begin(), paths.end()});
    if (!readers)
      return readers.takeError();
    std::vector<const Unit *> dependentUnits;
    for (Unit &unit : *readers)
      if (knownUnits_.insert(unit).second)
        dependentUnits.push_back(store_.addUnit(std::move(unit)));
    llvm::Expected<Results> results = store_.check(dependentUnits, current_.makeOverlay());
    if (!results)
      return results.takeError();
    for (const UnitResult *result : *results)
      if (result->unit->purpose != Unit::Purpose::ValidatePortability ||
          (result->isComplete() && result->parseErrors.empty()))
        addUnitResult(result);

    for (const std::string &path : paths) {
      auto buffer = llvm::MemoryBuffer::getFileAsStream(path);
      if (!buffer)
        return makeError("cannot read {}: {}", path, buffer.getError().message());
      const EditedFile file(path, (*buffer)->getBuffer().str());
      if (llvm::any_of(inputHashes_[path],
                       [&](std::uint64_t hash) { return hash != file.getHash(); }))
        return makeError("{} changed while gpulint was running", path);
      current_.files.emplace(path, file);
    }
    return llvm::Error::success();
  }

  /// Returns why the fix of `finding` cannot be attempted; nullopt if it can.
  std::optional<Rejection> findRejection(const Finding &finding, const Revision &revision,
                                         const llvm::StringSet<> &completeFiles) const {
    for (const Edit &edit : finding.fix->edits) {
      auto file = revision.files.find(edit.file);
      if (file == revision.files.end())
        return Rejection{"it edits a file that " + policy_.getUneditableReason(edit.file)};
      if (!completeFiles.contains(edit.file) && !allowIncomplete_)
        return Rejection{"it edits a file that was not checked completely",
                         /*awaitsCompleteFile=*/true};
      if (std::size_t{edit.offset} + edit.length > file->second.getText().size())
        return Rejection{"it edits past the end of a file"};
    }
    if (!EditSet().tryAdd(finding.fix->edits))
      return Rejection{"its edits overlap"};
    if (!finding.fix->changedSignatures.empty() && policy_.findSignatureConflict)
      if (std::string conflict = policy_.findSignatureConflict(*finding.fix, revision.files);
          !conflict.empty())
        return Rejection{std::move(conflict)};
    return std::nullopt;
  }

  /// Returns the dependent units' findings by identity. A fix must be valid for these units too.
  auto getDependentFindings(const Revision &revision) const {
    std::multimap<decltype(Finding().getIdentity()), const Finding *> findings;
    for (const UnitResult *result : llvm::drop_begin(revision.results, selectedCount_))
      if (result)
        for (const Finding *finding : result->findings)
          findings.emplace(finding->getIdentity(), finding);
    return findings;
  }

  /// Returns the subset of `findings` whose fixes can be applied together. Conflicting fixes are
  /// deferred to a later round; invalid ones are recorded in `rejections_`.
  Findings selectApplicableFixes(Findings findings, const Revision &revision) {
    const auto dependentFindings = getDependentFindings(revision);
    const llvm::StringSet<> completeFiles = getCompletelyCheckedFiles(current_);
    auto isValidForDependents = [&](const Finding &finding) {
      return llvm::all_of(llvm::make_range(dependentFindings.equal_range(finding.getIdentity())),
                          [&](const auto &entry) {
                            Findings mergedFindings{finding, *entry.second};
                            mergeFindings(mergedFindings);
                            return mergedFindings[0].fix &&
                                   (mergedFindings[0].fix->isSafe || policy_.unsafeFixes);
                          });
    };
    FindingIdMapper idMapper(revision, revision);
    EditSet edits;
    Findings batch;
    for (Finding &finding : findings) {
      const std::pair key(idMapper.getStableId(finding), finding.cause);
      if (rejections_.contains(key))
        continue;
      std::optional<Rejection> rejection = findRejection(finding, revision, completeFiles);
      if (!rejection && !isValidForDependents(finding))
        rejection = Rejection{"it is invalid for another file that includes this code"};
      if (rejection)
        rejections_[key] = std::move(*rejection);
      else if (edits.tryAdd(finding.fix->edits))
        batch.push_back(std::move(finding));
    }
    return batch;
  }

  /// Updates the stale results of `revision`. Reuses a unit's earlier result for the same text.
  llvm::Error recheckStaleUnits(Revision &revision) {
    std::vector<std::size_t> staleIndices;
    std::vector<const Unit *> units;
    for (auto [index, result] : llvm::enumerate(revision.results)) {
      if (!result || revision.isResultCurrent(*result))
        continue;
      auto cachedResult =
          llvm::find_if(resultHistory_[index], [&](const UnitResult *previousResult) {
            return !previousResult->inputs.empty() && revision.isResultCurrent(*previousResult);
          });
      if (cachedResult != resultHistory_[index].end()) {
        result = *cachedResult;
      } else {
        staleIndices.push_back(index);
        units.push_back(result->unit);
      }
    }
    llvm::Expected<Results> results = store_.check(units, revision.makeOverlay());
    if (!results)
      return results.takeError();
    for (auto [index, result] : llvm::zip(staleIndices, *results)) {
      revision.results[index] = result;
      resultHistory_[index].push_back(result);
    }
    return llvm::Error::success();
  }

  /// Returns the fixable findings among the regressions of `trial`; empty if a regression has no
  /// associated finding.
  llvm::Expected<Findings> selectFollowUpFixes(Trial &trial, bool usesUnitSubset) {
    std::set<StableFindingId> regressionIds;
    for (const Regression &regression : trial.regressions) {
      if (!regression.findingId)
        return Findings();
      regressionIds.insert(*regression.findingId);
    }
    Revision &revision = trial.revision;
    Findings findings = getFixableFindings(revision);
    FindingIdMapper idMapper(revision, revision);
    llvm::erase_if(findings, [&](const Finding &finding) {
      return !regressionIds.count(idMapper.getStableId(finding));
    });
    if (llvm::Error error = loadFilesAndDependents(findings))
      return error;
    revision.files.insert(current_.files.begin(), current_.files.end());
    for (const UnitResult *result : llvm::drop_begin(current_.results, revision.results.size()))
      revision.results.push_back(usesUnitSubset ? nullptr : result);
    if (llvm::Error error = recheckStaleUnits(revision))
      return error;
    return selectApplicableFixes(std::move(findings), revision);
  }

  /// Applies `batch` and its follow-up fixes to a copy of `current_`, and finds the regressions. If
  /// `unitSubset` is non-empty, only those units are checked.
  llvm::Expected<Trial> runTrial(const Findings &batch, const UnitIndices &unitSubset = {}) {
    Trial trial{current_};
    for (auto [index, result] : llvm::enumerate(trial.revision.results))
      if (!unitSubset.empty() && !unitSubset.contains(index))
        result = nullptr;
    Findings fixes = batch;
    for (unsigned step = 0; !fixes.empty() && step <= maxFollowUpSteps; ++step) {
      trial.revision.applyFixes(fixes);
      if (llvm::Error error = recheckStaleUnits(trial.revision))
        return error;
      trial.regressions = findRegressions(current_, trial.revision, batch);
      if (trial.regressions.empty())
        break;
      if (llvm::Error error = selectFollowUpFixes(trial, !unitSubset.empty()).moveInto(fixes))
        return error;
    }
    if (trial.regressions.empty() && policy_.verifyTrial)
      if (llvm::Error error =
              policy_.verifyTrial(current_, trial.revision).moveInto(trial.regressions))
        return error;
    return trial;
  }

  /// Rejects the fix of `finding` if it causes a regression in isolation. A fix that fails only in
  /// combination with others is retried on the new text in the next round: two nested fixes may
  /// each need the ")" that both insert at the same offset.
  llvm::Error rejectIfRegressesInIsolation(const Finding &finding, const UnitIndices &unitSubset) {
    llvm::Expected<Trial> trial = runTrial({finding}, unitSubset);
    if (!trial)
      return trial.takeError();
    if (!trial->regressions.empty())
      rejections_[{FindingIdMapper(current_, current_).getStableId(finding), finding.cause}] = {
          trial->regressions[0].reason};
    return llvm::Error::success();
  }

  /// Appends to `accepted` those `candidates` that cause no regression when combined with it.
  llvm::Error bisectFixes(Findings &accepted, llvm::ArrayRef<Finding> candidates,
                          const UnitIndices &unitSubset) {
    llvm::append_range(accepted, candidates);
    llvm::Expected<Trial> trial = runTrial(accepted, unitSubset);
    if (!trial)
      return trial.takeError();
    if (trial->regressions.empty())
      return llvm::Error::success();
    accepted.resize(accepted.size() - candidates.size());
    if (candidates.size() == 1)
      return rejectIfRegressesInIsolation(candidates.front(), unitSubset);
    if (llvm::Error error =
            bisectFixes(accepted, candidates.take_front(candidates.size() / 2), unitSubset))
      return error;
    return bisectFixes(accepted, candidates.drop_front(candidates.size() / 2), unitSubset);
  }

  llvm::Error applyNonRegressingFixes(Findings batch) {
    bool subsetMissedRegression = false;
    while (!batch.empty()) {
      llvm::Expected<Trial> trial = runTrial(batch);
      if (!trial)
        return trial.takeError();
      if (trial->regressions.empty()) {
        current_ = std::move(trial->revision);
        break;
      }
      // One unit per distinct regression suffices for the bisection, and a header may have hundreds
      // of includers. If that subset shows no regression, the next iteration checks all units.
      UnitIndices unitSubset;
      std::set<std::pair<std::string, std::optional<StableFindingId>>> distinctRegressions;
      for (const Regression &regression : trial->regressions)
        if (!subsetMissedRegression &&
            distinctRegressions.emplace(regression.reason, regression.findingId).second)
          unitSubset.insert(regression.unitIndex);
      Findings accepted;
      if (llvm::Error error = bisectFixes(accepted, batch, unitSubset))
        return error;
      if (subsetMissedRegression && accepted.size() == batch.size())
        return makeError("checking the same fixes twice gave different results");
      subsetMissedRegression = accepted.size() == batch.size();
      batch = std::move(accepted);
    }
    return llvm::Error::success();
  }

  FixOutcome makeOutcome(bool converged) {
    FixOutcome outcome{.converged = converged};
    FindingIdMapper idMapper(current_, current_);
    for (Finding &finding : getFixableFindings(current_)) {
      auto rejection = rejections_.find({idMapper.getStableId(finding), finding.cause});
      if (rejection == rejections_.end())
        continue;
      finding.fix.reset();
      finding.advice = "the fix was not applied: " + rejection->second.reason;
      outcome.rejectedFindings.push_back(std::move(finding));
    }
    outcome.revision = std::move(current_);
    outcome.revision.results.resize(selectedCount_);
    return outcome;
  }

  ResultStore &store_;
  const FixPolicy &policy_;
  std::size_t selectedCount_; ///< Selected units precede dependent units in the results.
  bool allowIncomplete_;
  Revision current_;                   ///< Includes all accepted fixes.
  std::vector<Results> resultHistory_; ///< Per unit, the results for every text tried.
  std::set<Unit> knownUnits_;
  llvm::StringMap<std::set<std::uint64_t>> inputHashes_;
  std::map<std::pair<StableFindingId, std::string>, Rejection> rejections_; ///< By ID and cause.
};

} // namespace

llvm::Expected<FixOutcome> runFixLoop(ResultStore &store, const Results &selected,
                                      const FixPolicy &policy) {
  return FixLoop(store, selected, policy).run();
}

} // namespace gpulint
