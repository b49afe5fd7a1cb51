// Parses the command line. All other logic is in the Driver stage.
#include "gpulint/Driver/Driver.h"
#include "gpulint/Driver/Outputs.h"

#include <CLI/CLI.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Threading.h>

namespace gpulint {
namespace {

constexpr const char *description =
    "Finds and fixes what breaks CUDA, HIP and OpenCL code under some compiler.";
constexpr const char *footer =
    R"(Arguments after -- are compiler flags, in nvcc, hipcc or clang syntax.

Exit status: 0 if all files were checked and no finding at or above --fail-on
remains; 1 if one remains; 2 on a usage error, or if a file could not be checked.)";

/// Omits the "Needs:" and "Excludes:" lists from --help; the usage error names a violated one.
class HelpFormatter : public CLI::Formatter {
  std::string make_option_opts(const CLI::Option *option) const override {
    const std::string text = Formatter::make_option_opts(option);
    return text.substr(0, std::min(text.find(" Needs:"), text.find(" Excludes:")));
  }
};

class CommandLine {
public:
  CommandLine() {
    options_.version = GPULINT_VERSION;
    options_.limits.jobs = llvm::hardware_concurrency().compute_thread_count();
    app_.footer(footer);
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.get_formatter()->column_width(32);
    app_.set_version_flag("--version", "gpulint " GPULINT_VERSION);
    // As with compilers, a later value overrides an earlier one.
    app_.option_defaults()->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    addInputOptions();
    addCheckOptions();
    addFixOptions();
    addReportOptions();
    addExecutionOptions();
    addOptionConstraints();
  }

  int run(llvm::ArrayRef<char *> arguments) {
    const auto *separator = llvm::find(arguments, llvm::StringRef("--"));
    if (separator != arguments.end())
      options_.compilerFlags.assign(separator + 1, arguments.end());
    try {
      app_.parse(static_cast<int>(separator - arguments.begin()), arguments.data());
    } catch (const CLI::Success &request) {
      return app_.exit(request);
    } catch (const CLI::ParseError &error) {
      printMessage("error",
                   std::string(error.what()) + "\nSee gpulint --help. Compiler flags go after --.");
      return static_cast<int>(ExitStatus::NotChecked);
    }
    options_.fix &= !options_.diff;
    pairFormatsWithOutputs();
    return static_cast<int>(gpulint::runDriver(options_));
  }

private:
  /// Adds an option that takes a value. An empty value is rejected, since it is more likely an
  /// unset shell variable than a request for the default.
  template <class Value>
  CLI::Option *addValueOption(const char *name, const char *placeholder, Value &destination,
                              const char *help) {
    return app_.add_option(name, destination, help)
        ->type_name(placeholder)
        ->check([](const std::string &text) { return text.empty() ? "the value is empty" : ""; });
  }

  CLI::Option *addListOption(const char *name, const char *placeholder,
                             std::vector<std::string> &destination, const char *help) {
    return addValueOption(name, placeholder, destination, help)
        ->allow_extra_args(false)
        ->take_all();
  }

  template <class Value>
  void addChoiceOption(const char *name, Value &destination,
                       std::vector<std::pair<std::string, std::type_identity_t<Value>>> choices,
                       const char *help) {
    std::vector<std::string> names;
    llvm::append_range(names, llvm::make_first_range(choices));
    auto setValue = [&destination, choices](const std::string &selectedName) {
      for (const auto &[choiceName, choiceValue] : choices)
        if (choiceName == selectedName)
          destination = choiceValue;
    };
    app_.add_option_function<std::string>(name, setValue, help)
        ->type_name("{" + llvm::join(names, ",") + "}")
        ->transform(CLI::IsMember(names, CLI::ignore_case).description(""));
  }

  void addInputOptions() {
    app_.option_defaults()->group("What to check");
    addValueOption("PATH", "", options_.paths, "Files and directories to check (default: .)")
        ->take_all();
    addValueOption("-p", "DIR", options_.databasePath, "The compile database, or its directory");
    addValueOption("--changed", "REF", options_.changedSinceRevision,
                   "Check only changes since a git revision");
    addValueOption("--shard", "K/N", options_.shard, "Check only shard K of N; see --merge");
    addListOption("--exclude", "GLOB", options_.config.exclude, "Exclude matching paths");
    app_.add_flag("--skip-unrelated", options_.skipUnrelated,
                  "For hooks: skip named files that are not GPU code");
    addValueOption("--config", "FILE", options_.config.file, "Read FILE instead of .gpulint.yaml");
    app_.add_flag("--no-config", options_.config.ignoreFile, "Ignore .gpulint.yaml");
    app_.add_flag("--dump-config", options_.dumpConfig, "Print the configuration and exit");
    addChoiceOption("--sdk", options_.sdk.useBuiltin, {{"auto", false}, {"builtin", true}},
                    "Use an installed SDK if there is one, or never");
    addValueOption("--cuda-path", "DIR", options_.sdk.cudaPath, "The CUDA toolkit to use");
    addValueOption("--rocm-path", "DIR", options_.sdk.rocmPath, "The ROCm installation to use");
  }

  void addCheckOptions() {
    app_.option_defaults()->group("Checks");
    addListOption("--checks", "GLOBS", options_.config.checks,
                  "Enable (name, *) or disable (-name) checks");
    addListOption("--targets", "LIST", options_.config.targets, "nvcc, hipcc, clang, gcc5, or all");
    app_.add_flag("--list-checks", options_.listChecks, "List the checks and exit");
    addValueOption("--explain", "CHECK", options_.checkToExplain,
                   "Print a check's manual entry, or all, and exit");
  }

  void addFixOptions() {
    app_.option_defaults()->group("Fixes");
    app_.add_flag("--fix", options_.fix, "Apply the safe fixes");
    app_.add_flag("--unsafe-fixes", options_.unsafeFixes,
                  "Include fixes that change an interface or a result");
    app_.add_flag("--diff", options_.diff, "Print the fixes as a patch, and change nothing");
    addValueOption("--export-fixes", "FILE", options_.exportFixesPath,
                   "Write the fixes for clang-apply-replacements");
    app_.add_flag("--verify", options_.verify,
                  "Reject fixes that break the build with hipcc or nvcc");
    addValueOption("--annotation-macro", "NAME", options_.config.annotationMacro,
                   "The macro to insert instead of __host__ __device__");
  }

  void addReportOptions() {
    app_.option_defaults()->group("Report");
    const auto formats = llvm::map_range(getAllFormats(), std::mem_fn(&Format::name));
    addListOption("--format", ("{" + llvm::join(formats, ",") + "}").c_str(), formats_,
                  "The report format (default: from the --output suffix, else text)");
    addListOption("-o,--output", "FILE", outputPaths_,
                  "Write the preceding --format to FILE; repeatable");
    addChoiceOption(
        "--fail-on", options_.failOn,
        {{"error", Severity::Error}, {"warning", Severity::Warning}, {"never", std::nullopt}},
        "The minimum severity that gives exit status 1");
    app_.add_flag("--allow-incomplete", options_.allowIncomplete,
                  "Do not fail on files that could not be checked");
    addValueOption("--baseline", "FILE", options_.baselinePath,
                   "Hide the findings recorded in this file");
    addValueOption("--write-baseline", "FILE", options_.writeBaselinePath,
                   "Record the current findings");
    app_.add_flag("--merge", options_.merge, "Merge the shards' JSON reports, given as PATHs");
    addChoiceOption("--color", options_.color,
                    {{"auto", std::nullopt}, {"always", true}, {"never", false}},
                    "When to colour text");
    app_.add_flag("-v,--verbose", options_.verbose, "Show each file's flags, SDK and passes");
  }

  void addExecutionOptions() {
    app_.option_defaults()->group("Execution");
    addValueOption("-j,--jobs", "N", options_.limits.jobs, "Worker processes (default: all cores)")
        ->check(CLI::Range(1, 4096).description(""));
    auto setTimeout = [this](double seconds) {
      options_.limits.timeout = std::chrono::duration<double>(seconds);
    };
    app_.add_option_function<double>("--timeout", setTimeout,
                                     "Timeout per file (default: 300; 0: none)")
        ->type_name("SECONDS")
        ->check(CLI::Range(0.0, 1e6).description(""));
    addValueOption("--cache-dir", "DIR", options_.cacheDirectory,
                   "Cache path (default: ~/.cache/gpulint)");
    app_.add_flag_callback(
        "--no-cache", [this] { options_.cacheEnabled = false; },
        "Neither read nor write the cache");
    app_.add_flag_callback(
        "--no-shortcuts", [this] { options_.disabledOptimizations.set(); },
        "Disable parsing optimizations: slower, with the same findings");
    auto disableOptimization = [this](const std::string &name) {
      options_.disabledOptimizations.set(llvm::find(optimizationNames, name) -
                                         optimizationNames.begin());
    };
    app_.add_option_function<std::string>("--disable-optimization", disableOptimization)
        ->check(CLI::IsMember(std::vector<std::string>(std::from_range, optimizationNames)))
        ->trigger_on_parse()
        ->group(""); // Hidden: a debugging option for bisecting defects.
  }

  void addOptionConstraints() {
    auto getOption = [this](const char *name) { return app_.get_option(name); };
    getOption("--verify")->needs("--fix")->excludes("--diff");
    getOption("--config")->excludes("--no-config");
    getOption("--write-baseline")->excludes("--shard");
    getOption("--merge")->needs(getOption("PATH"));
    for (const char *name : {"--fix", "--diff", "--export-fixes", "--shard", "--changed"})
      getOption("--merge")->excludes(getOption(name));
  }

  /// Pairs each --output with a --format: by index if their counts are equal, otherwise with the
  /// --format that immediately precedes it.
  void pairFormatsWithOutputs() {
    if (formats_.size() == outputPaths_.size()) {
      for (auto [format, path] : llvm::zip(formats_, outputPaths_))
        options_.outputs.push_back({format, path});
      return;
    }
    llvm::ArrayRef formats(formats_);
    llvm::ArrayRef paths(outputPaths_);
    for (const CLI::Option *option : app_.parse_order()) {
      if (option->check_lname("format") && !formats.empty()) {
        options_.outputs.push_back({formats.consume_front()});
      } else if (option->check_lname("output") && !paths.empty()) {
        if (options_.outputs.empty() || !options_.outputs.back().path.empty())
          options_.outputs.emplace_back();
        options_.outputs.back().path = paths.consume_front();
      }
    }
  }

  CLI::App app_{description, "gpulint"};
  Options options_;
  std::vector<std::string> formats_;
  std::vector<std::string> outputPaths_;
};

} // namespace
} // namespace gpulint

int main(int argc, char **argv) {
  const int exitStatus = gpulint::CommandLine().run({argv, argv + argc});
  // Otherwise LLVM exits with 1, the status for findings, if standard error could not be written.
  llvm::errs().clear_error();
  return exitStatus;
}
