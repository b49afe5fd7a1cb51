#include "gpulint/Driver/Driver.h"

#include "FixCommand.h"
#include "Manual.h"
#include "gpulint/Driver/Outputs.h"
#include "gpulint/Engine/CacheDirectory.h"
#include "gpulint/Support/Interrupts.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/SmallVectorExtras.h>

#include <csignal>

namespace gpulint {
namespace {

llvm::Expected<ExitStatus> printText(llvm::StringRef text) {
  if (llvm::Error error = writeOutput("-", text))
    return error;
  return ExitStatus::Passed;
}

llvm::Expected<SdkOptions> resolveSdkPaths(SdkOptions sdk) {
  for (auto [vendor, option, path] : {std::tuple(Vendor::Cuda, "--cuda-path", &sdk.cudaPath),
                                      std::tuple(Vendor::Hip, "--rocm-path", &sdk.rocmPath)}) {
    if (path->empty())
      continue;
    if (!isSdkRoot(vendor, *path))
      return makeError("{}: {} does not contain that SDK's headers", option, *path);
    *path = canonicalizePath(*path);
  }
  return sdk;
}

/// One run on a project, from its configuration to its exit status.
class ProjectRun {
public:
  ProjectRun(const Options &options, ProjectScope scope, Config config)
      : options_(options), scope_(std::move(scope)), config_(std::move(config)) {}

  llvm::Expected<ExitStatus> execute() {
    llvm::Expected<std::vector<Destination>> destinations = resolveDestinations(options_);
    if (!destinations)
      return destinations.takeError();
    if (llvm::Error error = validateOutputPaths(options_, {config_.getFilePath()}))
      return error;
    if (llvm::Error error = prepareReport())
      return error;
    llvm::Expected<RunOutcome> outcome = options_.merge ? mergeShardReports() : checkProject();
    if (!outcome)
      return outcome.takeError();

    const Report report = makeReport(std::move(*outcome), reportOptions_, sources_);
    if (llvm::Error error = writeReports(report, sources_, *destinations, options_.color))
      return error;
    return finishRun(report);
  }

private:
  llvm::Error prepareReport() {
    reportOptions_.root = scope_.root;
    reportOptions_.version = options_.version;
    reportOptions_.checks = getKnownChecks();
    reportOptions_.isEnabled = [this](llvm::StringRef check, llvm::StringRef file) {
      return config_.isEnabled(check, file);
    };
    reportOptions_.isWholeProject =
        options_.changedSinceRevision.empty() &&
        llvm::any_of(scope_.explicitPaths,
                     [&](const std::string &path) { return isWithin(scope_.root, path); });
    if (options_.baselinePath.empty())
      return llvm::Error::success();
    return readBaseline(options_.baselinePath).moveInto(reportOptions_.baseline);
  }

  llvm::Expected<RunOutcome> mergeShardReports() {
    llvm::Expected<MergedShards> merged = mergeShards(options_.paths, scope_.root, sources_);
    if (!merged)
      return merged.takeError();
    if (llvm::Error error = validateOutputPaths(
            options_, llvm::map_to_vector(merged->outcome.files, std::mem_fn(&FileStatus::path))))
      return error;
    reportOptions_.isWholeProject = merged->isWholeProject;
    reportOptions_.isEnabled = merged->isEnabled;
    return std::move(merged->outcome);
  }

  UnitChecker makeChecker(const SdkOptions &sdk, const CacheDirectory &cache) const {
    CheckOptions commonOptions{
        {scope_, sdk, cache.getPreamblesPath(), options_.disabledOptimizations}};
    // Explicit paths under the root do not extend the scope, and would only change the cache key.
    llvm::erase_if(commonOptions.frontend.scope.explicitPaths,
                   [&](const std::string &path) { return isWithin(path, scope_.root); });
    const std::set<std::string> enabledChecks = config_.getEnabledChecks();
    // A fix must not add an error even for a disabled check, so fixing runs all default checks.
    for (const CheckInfo &check : getAllChecks())
      if (enabledChecks.contains(check.name.str()) || (options_.computesFixes() && !check.isOptIn))
        commonOptions.checks.insert(check.name.str());
    auto getCheckOptions = [this, commonOptions](const Unit &unit) {
      CheckOptions options = commonOptions;
      options.annotationMacro = config_.getSettings(unit.file).annotationMacro;
      return options;
    };
    return {getCheckOptions, options_.limits, cache.getResultsPath(), options_.verbose};
  }

  llvm::Expected<RunOutcome> checkProject() {
    llvm::Expected<SdkOptions> sdk = resolveSdkPaths(options_.sdk);
    if (!sdk)
      return sdk.takeError();
    PlanRequest request{scope_, options_.databasePath, options_.compilerFlags,
                        options_.changedSinceRevision};
    request.skipUnrelated = options_.skipUnrelated;
    if (!options_.shard.empty())
      if (llvm::Error error = parseShard(options_.shard).moveInto(request.shard))
        return error;
    llvm::Expected<Plan> plan = planRun(request, config_);
    if (!plan)
      return plan.takeError();
    if (request.shard)
      reportOptions_.shard = {{request.shard->index, request.shard->count, plan->digest}};
    for (const std::string &warning : plan->warnings)
      printMessage("warning", warning);
    if (options_.verbose)
      printMessage("", fmt::format("root {}; configuration {}; compile database {}", scope_.root,
                                   config_.getFilePath().empty() ? "none" : config_.getFilePath(),
                                   plan->database.empty() ? "none" : plan->database));

    const DeferredInterrupts deferredInterrupts;
    const CacheDirectory cache(options_.cacheEnabled, options_.cacheDirectory);
    if (options_.cacheEnabled && !options_.cacheDirectory.empty() && cache.getResultsPath().empty())
      printMessage("warning",
                   fmt::format("cannot write to {}; nothing is cached", options_.cacheDirectory));
    ResultStore store(makeChecker(*sdk, cache));
    llvm::Expected<Results> results = store.check(*plan);
    if (!results)
      return results.takeError();
    RunOutcome outcome = aggregateResults(*results, *plan, config_);
    auto inputs = llvm::map_to_vector(outcome.files, std::mem_fn(&FileStatus::path));
    inputs.push_back(plan->database);
    llvm::append_range(inputs, store.getInputPaths());
    if (llvm::Error error = validateOutputPaths(options_, inputs))
      return error;
    if (!options_.computesFixes())
      return outcome;

    auto remainingOutcome =
        runFixCommand({options_, config_, *plan, reportOptions_}, store, *results);
    if (remainingOutcome)
      return std::move(*remainingOutcome).value_or(std::move(outcome));
    printMessage("error", llvm::toString(remainingOutcome.takeError()) + "; no fix was applied");
    fixingFailed_ = true;
    return outcome;
  }

  llvm::Expected<ExitStatus> finishRun(const Report &report) {
    const bool hasIncompleteFiles =
        report.getCount(FileStatus::State::Incomplete) > 0 && !options_.allowIncomplete;
    if (hasIncompleteFiles && !options_.writeBaselinePath.empty())
      return makeError("baseline not written: some files are incomplete; fix their parse errors or "
                       "pass --allow-incomplete");
    if (hasIncompleteFiles || fixingFailed_)
      return ExitStatus::NotChecked;
    if (!options_.writeBaselinePath.empty()) {
      auto update = updateBaseline(options_.writeBaselinePath, report, sources_);
      if (!update)
        return update.takeError();
      printMessage("", fmt::format("wrote {}: {} recorded, {} retained, {} removed",
                                   options_.writeBaselinePath, update->recordedCount,
                                   update->keptCount, update->removedCount));
      return ExitStatus::Passed;
    }
    const bool hasFailingFinding =
        options_.failOn && llvm::any_of(report.findings, [&](const Finding &finding) {
          return finding.severity >= *options_.failOn;
        });
    return hasFailingFinding ? ExitStatus::Findings : ExitStatus::Passed;
  }

  const Options &options_;
  ProjectScope scope_;
  Config config_;
  ReportOptions reportOptions_;
  SourceCache sources_;
  bool fixingFailed_ = false;
};

llvm::Expected<ExitStatus> dispatchCommand(const Options &options) {
  if (options.listChecks)
    return printText(listChecks());
  if (!options.checkToExplain.empty()) {
    llvm::Expected<std::string> explanation = explainCheck(options.checkToExplain);
    if (!explanation)
      return explanation.takeError();
    return printText(*explanation);
  }

  llvm::Expected<ProjectScope> scope =
      findScope(options.merge ? std::vector<std::string>() : options.paths);
  if (!scope)
    return scope.takeError();
  llvm::Expected<Config> config = Config::load(*scope, options.config, getKnownChecks());
  if (!config)
    return config.takeError();
  if (options.dumpConfig)
    return printText(config->toYAML());
  if (config->getEnabledChecks().empty())
    return makeError("all checks are disabled; enable at least one with --checks");
  return ProjectRun(options, std::move(*scope), std::move(*config)).execute();
}

} // namespace

ExitStatus runDriver(const Options &options) {
  std::signal(SIGXFSZ, SIG_IGN); // Exceeding the file size limit becomes a write error.
  std::signal(SIGCHLD, SIG_DFL); // With an inherited SIG_IGN, waitpid gives no exit status.
  llvm::Expected<ExitStatus> status = dispatchCommand(options);
  if (status)
    return *status;
  printMessage("error", llvm::toString(status.takeError()));
  return ExitStatus::NotChecked;
}

} // namespace gpulint
