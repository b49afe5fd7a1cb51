// The top-level pipeline, which is everything after command-line parsing:
//
//   plan -> check (cache, workers) -> fix loop -> report -> exit status
#pragma once

#include "gpulint/Core/Optimization.h"
#include "gpulint/Project/Config/Config.h"
#include "gpulint/Support/WorkerPool.h"
#include "gpulint/Toolchain/Sdk.h"

namespace gpulint {

enum class ExitStatus : std::uint8_t {
  Passed = 0,
  Findings = 1,
  NotChecked = 2, ///< A usage error, no input, or input that could not be checked.
};

/// One requested output of the report: a --format and its --output.
struct OutputSpec {
  std::string format; ///< If empty, inferred from the suffix of `path`.
  std::string path;   ///< Empty or "-" for standard output.
};

/// Each member corresponds to a command-line option; see docs/usage.md.
struct Options {
  std::string version;

  std::vector<std::string> paths;
  std::vector<std::string> compilerFlags; ///< The compiler arguments after `--`.
  std::string databasePath;
  std::string changedSinceRevision;
  std::string shard;
  bool skipUnrelated = false;
  ConfigOptions config;
  SdkOptions sdk;

  bool fix = false;
  bool unsafeFixes = false;
  bool diff = false;
  bool verify = false;
  std::string exportFixesPath;

  std::vector<OutputSpec> outputs;
  std::optional<bool> color; ///< If nullopt, colour is used only on a terminal.
  bool verbose = false;
  std::string baselinePath;
  std::string writeBaselinePath;
  std::optional<Severity> failOn = Severity::Error; ///< nullopt for --fail-on never.
  bool allowIncomplete = false;

  WorkerLimits limits;
  bool cacheEnabled = true;
  std::string cacheDirectory;
  OptimizationSet disabledOptimizations;

  bool merge = false; ///< If true, `paths` are the JSON reports of shards.
  bool dumpConfig = false;
  bool listChecks = false;
  std::string checkToExplain;

  bool computesFixes() const { return fix || diff || !exportFixesPath.empty(); }
};

ExitStatus runDriver(const Options &options);

} // namespace gpulint
