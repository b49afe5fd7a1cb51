// The parsed configuration layers, before they are resolved for a path.
#pragma once

#include "Config/PathPattern.h"
#include "gpulint/Project/Config/Config.h"

namespace gpulint {

/// The settings of one layer. Check globs are already expanded.
struct ConfigLayer {
  std::map<std::string, bool> checks;
  std::map<std::string, Severity> severities;
  ToolchainSet toolchains;
  std::vector<std::string> flags;
  std::string annotationMacro;

  /// `globs` and `names` are comma-separated lists.
  llvm::Error addChecks(llvm::StringRef globs, llvm::ArrayRef<CheckInfo> knownChecks);
  llvm::Error addToolchains(llvm::StringRef names);
  llvm::Error setSeverity(llvm::StringRef glob, llvm::StringRef severity,
                          llvm::ArrayRef<CheckInfo> knownChecks);
  llvm::Error setAnnotationMacro(llvm::StringRef macro);
  void append(const ConfigLayer &other);
};

struct ConfigOverride {
  PathPatterns paths;
  ConfigLayer layer;
};

struct Config::Layers {
  std::string file;
  std::string directory;
  std::string database;
  PathPatterns excludes;
  ConfigLayer topLevel;
  std::vector<ConfigOverride> overrides;
};

/// Returns an error such as "unknown check 'hots-call'; did you mean 'host-call'?".
llvm::Error makeUnknownNameError(llvm::StringRef category, llvm::StringRef name,
                                 llvm::ArrayRef<llvm::StringRef> knownNames);

/// Parses the YAML `text` into `layers`, whose `file` and `directory` must already be set.
llvm::Error parseConfigText(llvm::StringRef text, llvm::ArrayRef<CheckInfo> checks,
                            Config::Layers &layers);
std::string serializeConfig(const Config::Layers &layers);

} // namespace gpulint
