// The configuration: `.gpulint.yaml` merged with the command line. For each path, the layers apply
// in increasing precedence: the defaults, the file's top level, each matching override, the command
// line.
#pragma once

#include "gpulint/Core/CheckInfo.h"
#include "gpulint/Core/Finding.h"
#include "gpulint/Support/Paths.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gpulint {

inline constexpr llvm::StringLiteral configFileName = ".gpulint.yaml";

/// The configuration options given on the command line.
struct ConfigOptions {
  std::string file;                 ///< --config; empty to look for `.gpulint.yaml`.
  bool ignoreFile = false;          ///< --no-config
  std::vector<std::string> checks;  ///< Each --checks value, a comma-separated list of globs.
  std::vector<std::string> targets; ///< Each --targets value, a list of names or "all".
  std::vector<std::string> exclude; ///< Each --exclude pattern, relative to the working directory.
  std::string annotationMacro;      ///< --annotation-macro
};

/// The configuration as it applies to one path.
struct PathSettings {
  /// Only for checks whose severity the user set.
  std::map<std::string, Severity> severities;
  ToolchainSet toolchains; ///< Empty unless explicitly configured.
  /// Compiler flags as written. Relative paths are resolved against `Config::getBaseDirectory()`.
  std::vector<std::string> flags;
  std::string annotationMacro; ///< Empty unless explicitly configured.
};

class Config {
public:
  /// Loads the nearest `.gpulint.yaml` at or above the input paths, if any. `checks` lists all
  /// registered checks. An unknown key, check or toolchain is an error with a suggested spelling.
  static llvm::Expected<Config> load(const ProjectScope &scope, const ConfigOptions &options,
                                     llvm::ArrayRef<CheckInfo> checks);
  /// Like `load`, but uses `text` as the contents of `file`, which is a canonical path.
  static llvm::Expected<Config> parse(llvm::StringRef text, llvm::StringRef file,
                                      const ConfigOptions &options,
                                      llvm::ArrayRef<CheckInfo> checks);

  /// Returns the path of the configuration file; empty if there is none.
  const std::string &getFilePath() const;
  /// Returns the directory against which patterns and relative paths are resolved.
  const std::string &getBaseDirectory() const;
  /// Returns the value of the `database` key as a canonical path; empty if it is not set.
  const std::string &getDatabasePath() const;

  /// Here and below, `path` is canonical. For a finding, pass the file that contains it, which may
  /// be a header.
  PathSettings getSettings(llvm::StringRef path) const;
  bool isEnabled(llvm::StringRef check, llvm::StringRef path) const;
  /// Returns the severity configured for `check` at `path`; nullopt if there is none.
  std::optional<Severity> getSeverity(llvm::StringRef check, llvm::StringRef path) const;
  /// An excluded file is not checked, and findings located in it are discarded.
  bool isExcluded(llvm::StringRef path) const;
  /// Returns the checks enabled for at least one path. All must run, since a unit reads many files.
  std::set<std::string> getEnabledChecks() const;

  /// Returns YAML that parses to an equivalent configuration, for --dump-config.
  std::string toYAML() const;

  struct Layers;

private:
  explicit Config(std::shared_ptr<const Layers> layers) : layers_(std::move(layers)) {}
  std::shared_ptr<const Layers> layers_;
};

} // namespace gpulint
