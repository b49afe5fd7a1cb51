#include "FixCommand.h"

#include "gpulint/Driver/Outputs.h"
#include "gpulint/Fix/SignatureValidator.h"
#include "gpulint/Fix/Verifier.h"
#include "gpulint/Fix/WriteFiles.h"
#include "gpulint/Support/Interrupts.h"
#include "gpulint/Support/Text.h"

namespace gpulint {
namespace {

std::string getUneditableReason(const RunSetup &setup, llvm::StringRef path) {
  const ProjectScope &scope = setup.plan.scope;
  if (!scope.contains(path))
    return "is outside the project";
  if (setup.config.isExcluded(path))
    return "is excluded";
  if (setup.options.diff && !isWithin(path, scope.root))
    return "is outside the project root, so a --diff patch cannot refer to it";
  return setup.options.fix ? getUnwritableReason(path) : "";
}

FixPolicy makeFixPolicy(const RunSetup &setup) {
  return {
      .unsafeFixes = setup.options.unsafeFixes,
      .allowIncomplete = setup.options.allowIncomplete,
      .getVisibleFindings =
          [&](const Results &results, SourceCache &sources) {
            RunOutcome outcome = aggregateResults(results, setup.plan, setup.config);
            return makeReport(std::move(outcome), setup.reportOptions, sources).findings;
          },
      .getUneditableReason = [&](llvm::StringRef path) { return getUneditableReason(setup, path); },
      .findDependentUnits = setup.plan.findDependentUnits,
      .findSignatureConflict = SignatureValidator(setup.plan.listFiles, setup.plan.scope.root,
                                                  setup.options.unsafeFixes),
  };
}

llvm::Expected<FixOutcome> computeFixes(const RunSetup &setup, ResultStore &store,
                                        const Results &results) {
  FixPolicy policy = makeFixPolicy(setup);
  if (!setup.options.verify)
    return runFixLoop(store, results, policy);
  llvm::Expected<Verifier> verifier = Verifier::create(setup.options.limits, setup.plan.scope);
  if (!verifier)
    return verifier.takeError();
  policy.verifyTrial = std::bind_front(&Verifier::findCompileRegressions, &*verifier);
  llvm::Expected<FixOutcome> outcome = runFixLoop(store, results, policy);
  if (outcome)
    for (const std::string &path : verifier->getUnverifiedFiles(outcome->revision))
      printMessage("warning",
                   fmt::format("{} is not verified: no compiler on PATH builds it, with or "
                               "without the fixes",
                               getRelativePath(path, setup.plan.scope.root)));
  return outcome;
}

void printFixSummary(const FixOutcome &outcome, const RunSetup &setup) {
  for (const Finding &finding : outcome.rejectedFindings)
    printMessage("warning",
                 fmt::format("{}:{}: {} [{}]",
                             getRelativePath(finding.location.file, setup.plan.scope.root),
                             finding.location.line, finding.advice, finding.check));
  if (!outcome.converged)
    printMessage("warning", "fixes are still pending at the round limit; run --fix again");
  const std::size_t fixCount = outcome.revision.fixes.size();
  const std::size_t fileCount = outcome.revision.makeOverlay().size();
  if (fileCount > 0)
    printMessage("", fmt::format("{} {} in {}", setup.options.fix ? "fixed" : "would fix",
                                 formatCount(fixCount, "finding"), formatCount(fileCount, "file")));
}

/// Returns the outcome for the fixed text, with each rejected fix replaced by its rejection reason.
RunOutcome getRemainingOutcome(const FixOutcome &fixOutcome, const RunSetup &setup) {
  RunOutcome outcome = aggregateResults(fixOutcome.revision.results, setup.plan, setup.config);
  for (const Finding &rejected : fixOutcome.rejectedFindings) {
    auto match = llvm::partition_point(outcome.findings, [&](const Finding &finding) {
      return finding.getIdentity() < rejected.getIdentity();
    });
    if (match != outcome.findings.end() && match->getIdentity() == rejected.getIdentity())
      *match = rejected;
  }
  return outcome;
}

} // namespace

llvm::Expected<std::optional<RunOutcome>> runFixCommand(const RunSetup &setup, ResultStore &store,
                                                        const Results &results) {
  const Options &options = setup.options;
  llvm::Expected<FixOutcome> outcome = computeFixes(setup, store, results);
  if (!outcome)
    return outcome.takeError();
  if (llvm::Error error = checkInterrupt())
    return error;

  const Revision &revision = outcome->revision;
  if (!options.exportFixesPath.empty()) {
    llvm::Expected<std::string> yaml = exportReplacements(revision.files, revision.fixes);
    if (llvm::Error error = yaml ? writeOutput(options.exportFixesPath, *yaml) : yaml.takeError())
      return error;
  }
  if (options.diff)
    if (llvm::Error error = writeOutput("-", exportPatch(revision.files, setup.plan.scope.root)))
      return error;
  if (options.fix)
    if (llvm::Error error = writeFiles(revision.files))
      return error;
  printFixSummary(*outcome, setup);
  return options.fix ? std::optional(getRemainingOutcome(*outcome, setup)) : std::nullopt;
}

} // namespace gpulint
