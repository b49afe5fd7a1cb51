// Creates the units of a file by determining its language, flags and toolchains.
#pragma once

#include "Commands/Database.h"
#include "Commands/HostCompiler.h"
#include "Commands/UnitFlags.h"
#include "Discovery/IncludeGraph.h"
#include "Discovery/KernelStandardDetector.h"
#include "UnitDeduplicator.h"
#include "gpulint/Project/Plan.h"

namespace gpulint {

class UnitFactory {
public:
  /// A file's units, or the `status` that explains why it has none.
  struct FileUnits {
    std::vector<Unit> units;
    std::optional<FileStatus> status;
    bool isInDatabase = false; ///< The database has a command for it.
  };

  static llvm::Expected<std::shared_ptr<UnitFactory>> create(const PlanRequest &request,
                                                             const Config &config);

  /// Returns the units of `file`. `isExplicit` is true if `file` itself is an input path.
  llvm::Expected<FileUnits> makeUnits(const std::string &file, bool isExplicit);
  /// Returns a unit for every build configuration of `file`, regardless of --targets.
  llvm::Expected<std::vector<Unit>> getBuildUnits(const std::string &file);
  /// Returns the files of the source tree and the database, with any extension, sorted.
  std::set<std::string> listFiles();
  /// Returns the unit that parses `header` standalone. Its `toolchains` is empty if no configured
  /// toolchain supports its language.
  Unit makeHeaderUnit(const std::string &header);
  /// Returns true if `header`, or a file that it includes, contains GPU or OpenCL code.
  bool reachesDeviceCode(const std::string &header);
  bool hasForcedLanguage() const { return commandLineFlags_.language.has_value(); }

  /// Returns true if a command or flag of the units made so far reads the response file `path`.
  bool hasReadResponseFile(llvm::StringRef path) const {
    return parser_.hasReadResponseFile(path) || database.hasReadResponseFile(path);
  }

  const ProjectScope scope;
  std::vector<std::string> warnings;
  Database database;
  SourceTree tree{scope, warnings};
  IncludeGraph &getIncludeGraph() { return *graph_; }

private:
  UnitFactory(ProjectScope runScope, Config config)
      : scope(std::move(runScope)), config_(std::move(config)) {}

  llvm::Expected<Command> parseFlags(llvm::ArrayRef<std::string> arguments,
                                     llvm::StringRef directory);
  llvm::Expected<Command> getExtraFlags(const PathSettings &settings);
  void addWarning(std::string warning);
  bool isProjectDirectory(llvm::StringRef directory);
  Unit buildUnit(const std::string &file, Language language, const Command &command);
  Language inferLanguage(const std::string &file, const Command &extraFlags, bool isExplicit);
  Unit inferUnit(const std::string &file, const Command &extraFlags, bool isExplicit,
                 bool isHeader);
  /// Returns the units of `file` before their toolchains are selected.
  llvm::Expected<FileUnits> makeUnits(const std::string &file, const PathSettings &settings,
                                      bool isExplicit);
  bool usesOtherVendorBuildHeaders(const Unit &unit);
  void selectToolchains(Unit &unit, const PathSettings &settings, bool isExplicit);

  Config config_;
  Command commandLineFlags_;
  std::map<std::vector<std::string>, Command> configFlags_;
  CommandParser parser_;
  llvm::StringMap<bool> isProjectDirectoryCache_;
  HostCompilerResolver hostCompilerResolver_{scope};
  UnitBuilder unitBuilder_;
  KernelStandardDetector standardDetector_;
  std::optional<IncludeGraph> graph_;
  std::optional<UnitDeduplicator> deduplicator_;
};

} // namespace gpulint
