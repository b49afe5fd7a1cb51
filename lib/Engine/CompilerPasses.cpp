#include "CompilerPasses.h"

#include "gpulint/Analysis/InferNvccRewrites.h"
#include "gpulint/Frontend/PlanCompilerPasses.h"
#include "gpulint/Frontend/Preamble/PrebuildPreambles.h"

namespace gpulint {
namespace {

class PassSequence {
public:
  explicit PassSequence(PassRunner &runner)
      : runner_(runner), unit_(runner.unit), options_(runner.options), files_(runner.files),
        outcome_(runner.outcome) {}

  void checkPasses(llvm::ArrayRef<PlannedPass> passes) {
    prebuildPreambles(unit_, passes, options_.frontend, files_);
    while (!passes.empty()) {
      const PlannedPass &planned = passes.consume_front();
      outcome_.toolchains |= planned.pass.toolchains;
      llvm::append_range(outcome_.projectFiles, planned.scan.projectFiles);
      if (!llvm::all_of(planned.scan.projectFiles,
                        [&](const auto &path) { return runner_.isReadable(path); }))
        continue;
      if (trialPasses_.contains(&planned) && hasNoFindingsInChangedBodies(planned)) {
        countOptimization(Optimization::TrialPasses);
        logPass(planned.pass, ", changed function bodies only");
        continue;
      }
      auto dependentPasses = passes.take_while([&](const PlannedPass &nextPass) {
        return !planned.isSecondary && nextPass.isSecondary &&
               options_.frontend.isEnabled(Optimization::TrialPasses);
      });
      if (checkPass(planned, dependentPasses))
        checkPass(planHostPass(planned.pass, unit_, options_.frontend, files_), {});
    }
  }

private:
  bool hasError() const {
    return llvm::any_of(outcome_.findings, [&](const Finding &finding) {
      return finding.severity == Severity::Error && options_.checks.contains(finding.check);
    });
  }

  void logPass(const CompilerPass &pass, llvm::StringRef suffix) {
    outcome_.log.push_back(fmt::format("pass: {}{}", pass.getDescription(), suffix));
  }

  /// Returns true if a finding must be confirmed in the actual host pass.
  bool checkPass(const PlannedPass &planned, llvm::ArrayRef<PlannedPass> dependentPasses) {
    logPass(planned.pass, planned.pass.coversHostPass ? ", covers the host pass" : "");
    bool needsHostPass = false;
    std::optional<CompilerPass> retryPass;
    runner_.parsePass(unit_, planned.pass, planned.scan, [&](ParsedAST &parsed) {
      CallGraph callGraph(parsed);
      if ((retryPass = getRetryPass(parsed)))
        return;
      needsHostPass = runner_.checkPass(parsed, callGraph);
      recordCoverage(computeCoverage(parsed, callGraph, hasError()), planned.pass);
      for (const PlannedPass &nextPass : dependentPasses)
        if (canReuseASTOutsideBodies(parsed, callGraph, nextPass))
          trialPasses_.insert(&nextPass);
    });
    if (!retryPass)
      return needsHostPass;
    PlannedPass retryPlan = planned;
    retryPlan.pass = std::move(*retryPass);
    return checkPass(retryPlan, {});
  }

  /// Returns the pass with settings that may resolve its parse errors; nullopt if there are none.
  static std::optional<CompilerPass> getRetryPass(const ParsedAST &parsed) {
    CompilerPass pass = parsed.pass;
    pass.preservesIncludeOrder = true;
    if (parsed.hasIncludeOrderViolation())
      return pass;
    pass.nvccRewrites = inferNvccRewrites(parsed);
    return pass.nvccRewrites != parsed.pass.nvccRewrites ? std::optional(pass) : std::nullopt;
  }

  // Most later passes differ from the first only inside a few function bodies. Such a pass gets a
  // trial run that analyzes only those bodies and relies on the first pass's AST for the rest.
  // Trial findings are discarded. A new finding triggers a full check of the pass.

  bool isNewFinding(const Finding &trialFinding) const {
    return llvm::none_of(outcome_.findings, [&](const Finding &existing) {
      return existing.getIdentity() == trialFinding.getIdentity() &&
             existing.verdicts == trialFinding.verdicts && existing.fix == trialFinding.fix;
    });
  }

  bool canReuseASTOutsideBodies(ParsedAST &primaryAST, CallGraph &callGraph,
                                const PlannedPass &nextPass) {
    if (nextPass.changedRanges.empty() || !primaryAST.diagnostics.empty() ||
        !callGraph.isConfinedToBodies(nextPass.changedRanges))
      return false;
    if (nextPass.pass.side == Side::Device)
      return true;
    ParsedAST hostAST(unit_, nextPass.pass, primaryAST.scan, primaryAST.options, files_,
                      primaryAST.sema, primaryAST.projectDecls, primaryAST.diagnostics);
    std::vector<Finding> trialFindings;
    CheckSet(options_).runChecks(hostAST, callGraph, trialFindings);
    return llvm::none_of(trialFindings, [&](const Finding &finding) {
      return isNewFinding(finding) &&
             llvm::none_of(nextPass.changedRanges, [&](const FileRange &range) {
               Location changedLocation = primaryAST.getLocation(range);
               return changedLocation.file == finding.location.file &&
                      changedLocation.line <= finding.location.line &&
                      finding.location.line <= changedLocation.endLine;
             });
    });
  }

  bool hasNoFindingsInChangedBodies(const PlannedPass &planned) {
    bool hasNoNewFindings = false;
    llvm::consumeError(parseAST(
        unit_, planned.pass, planned.scan, options_.frontend, files_, [&](ParsedAST &parsed) {
          CallGraph callGraph(parsed, planned.changedRanges);
          std::vector<Finding> trialFindings;
          CheckSet(options_).runChecks(parsed, callGraph, trialFindings);
          hasNoNewFindings = parsed.diagnostics.empty() && !parsed.hasIncludeOrderViolation() &&
                             parsed.scan.missingIncludes.empty() &&
                             llvm::none_of(trialFindings, [&](const Finding &finding) {
                               return isNewFinding(finding);
                             });
        }));
    return hasNoNewFindings;
  }

  void recordCoverage(PassCoverage coverage, const CompilerPass &pass) {
    for (const IncompleteReason &reason : coverage.incompleteReasons) {
      if (pass.isDefaultArchitecture)
        outcome_.log.push_back("unsupported default architecture: " + reason.toString());
      else
        runner_.addIncompleteReason(reason);
    }
    if (coverage.reliesOnErrorFinding && !pass.isDefaultArchitecture)
      for (Finding &finding : outcome_.findings)
        finding.masksUncheckedCode |= finding.severity == Severity::Error;
    if (!coverage.logMessage.empty())
      outcome_.log.push_back(std::move(coverage.logMessage));
    if (outcome_.deviceFunctionCount == 0) {
      outcome_.deviceFunctionCount = coverage.deviceFunctionCount;
      outcome_.analyzedDeviceFunctionCount = coverage.analyzedDeviceFunctionCount;
    }
  }

  PassRunner &runner_;
  const Unit &unit_;
  const CheckOptions &options_;
  SourceFiles &files_;
  UnitOutcome &outcome_;
  std::set<const PlannedPass *> trialPasses_;
};

} // namespace

void checkCompilerPasses(PassRunner &runner) {
  PassSequence(runner).checkPasses(
      planCompilerPasses(runner.unit, runner.options.frontend, runner.files));
}

} // namespace gpulint
