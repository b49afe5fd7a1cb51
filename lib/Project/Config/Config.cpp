#include "gpulint/Project/Config/Config.h"

#include "Config/ConfigLayers.h"
#include "Discovery/Git.h"
#include "Files.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

namespace path = llvm::sys::path;

llvm::SmallVector<llvm::StringRef> splitList(llvm::StringRef list) {
  llvm::SmallVector<llvm::StringRef> items;
  llvm::SplitString(list, items, ", \t\r\n");
  return items;
}

llvm::Expected<std::vector<std::string>> matchChecks(llvm::StringRef glob,
                                                     llvm::ArrayRef<CheckInfo> knownChecks) {
  std::string lowercaseGlob = glob.lower();
  llvm::Expected<llvm::GlobPattern> pattern = llvm::GlobPattern::create(lowercaseGlob);
  if (!pattern)
    return makeError("'{}' is not a glob: {}", glob, llvm::toString(pattern.takeError()));
  std::vector<std::string> matches;
  std::vector<llvm::StringRef> names;
  for (const CheckInfo &check : knownChecks) {
    names.push_back(check.name);
    if (pattern->match(check.name))
      matches.push_back(check.name.str());
  }
  if (matches.empty() && glob != "*")
    return makeUnknownNameError("check", glob, names);
  return matches;
}

/// Returns the nearest configuration file at or above the input paths, within their repository;
/// empty if there is none.
std::string findConfigFile(const ProjectScope &scope) {
  std::string start = getCommonDirectory(scope);
  std::string topLevel =
      isWithin(start, scope.root) ? findGitTopLevel(scope.root) : findGitTopLevel(start);
  for (llvm::StringRef directory = start; !directory.empty();
       directory = path::parent_path(directory)) {
    for (llvm::StringRef name : {llvm::StringRef(configFileName), llvm::StringRef(".gpulint.yml")})
      if (std::string file = joinPath(directory, name); llvm::sys::fs::exists(file))
        return file;
    if (directory == topLevel)
      break;
  }
  return "";
}

llvm::Expected<std::shared_ptr<const Config::Layers>>
buildLayers(llvm::StringRef text, llvm::StringRef file, llvm::StringRef directory,
            const ConfigOptions &options, llvm::ArrayRef<CheckInfo> checks) {
  auto layers = std::make_shared<Config::Layers>();
  layers->file = file.str();
  layers->directory = directory.str();
  for (const CheckInfo &check : checks)
    layers->topLevel.checks[check.name.str()] = !check.isOptIn;
  if (llvm::Error error = parseConfigText(text, checks, *layers))
    return error;

  ConfigLayer commandLine;
  for (const std::string &globs : options.checks)
    if (llvm::Error error = commandLine.addChecks(globs, checks))
      return error;
  for (const std::string &names : options.targets)
    if (llvm::Error error = commandLine.addToolchains(names))
      return error;
  if (llvm::Error error = commandLine.setAnnotationMacro(options.annotationMacro))
    return error;
  for (const std::string &pattern : options.exclude)
    if (llvm::Error error = layers->excludes.addPattern(pattern, canonicalizePath(".")))
      return error;
  // The command line has the highest precedence, so it is appended to every layer.
  layers->topLevel.append(commandLine);
  for (ConfigOverride &override : layers->overrides)
    override.layer.append(commandLine);
  return layers;
}

/// Returns the value of `key` in the highest-precedence layer that applies to `path` and sets it.
template <class Value>
std::optional<Value> lookUpSetting(const Config::Layers &layers,
                                   std::map<std::string, Value> ConfigLayer::*map,
                                   const std::string &key, llvm::StringRef path) {
  for (const ConfigOverride &override : llvm::reverse(layers.overrides))
    if ((override.layer.*map).contains(key) && override.paths.matches(path))
      return (override.layer.*map).at(key);
  if ((layers.topLevel.*map).contains(key))
    return (layers.topLevel.*map).at(key);
  return std::nullopt;
}

} // namespace

llvm::Error makeUnknownNameError(llvm::StringRef category, llvm::StringRef name,
                                 llvm::ArrayRef<llvm::StringRef> knownNames) {
  llvm::StringRef stem = name.trim('*').take_front(100);
  auto getDistance = [&](llvm::StringRef candidate) {
    unsigned editDistance = stem.edit_distance_insensitive(candidate);
    bool isSubstring = stem.size() > 2 && (candidate.contains(stem) || stem.contains(candidate));
    return isSubstring ? std::min(editDistance, 2U) : editDistance;
  };
  const auto *best = llvm::min_element(
      knownNames, [&](auto a, auto b) { return getDistance(a) < getDistance(b); });
  if (best != knownNames.end() && getDistance(*best) <= std::max<std::size_t>(2, stem.size() / 3))
    return makeError("unknown {} '{}'; did you mean '{}'?", category, name, *best);
  if (category == "check")
    return makeError("unknown check '{}'; --list-checks shows them all", name);
  return makeError("unknown {} '{}'; expected one of {}", category, name,
                   fmt::join(knownNames, ", "));
}

llvm::Error ConfigLayer::addChecks(llvm::StringRef globs, llvm::ArrayRef<CheckInfo> knownChecks) {
  for (llvm::StringRef glob : splitList(globs)) {
    bool enabled = !glob.consume_front("-");
    llvm::Expected<std::vector<std::string>> names = matchChecks(glob, knownChecks);
    if (!names)
      return names.takeError();
    for (const std::string &name : *names)
      checks[name] = enabled;
  }
  return llvm::Error::success();
}

llvm::Error ConfigLayer::addToolchains(llvm::StringRef names) {
  for (llvm::StringRef text : splitList(names)) {
    if (std::optional<Toolchain> toolchain = parseToolchain(text)) {
      toolchains.insert(*toolchain);
    } else if (text.equals_insensitive("all")) {
      toolchains = ToolchainSet::getAll();
    } else {
      std::vector<llvm::StringRef> knownNames;
      for (Toolchain candidate : allToolchains)
        knownNames.push_back(toString(candidate));
      knownNames.emplace_back("all");
      return makeUnknownNameError("target", text, knownNames);
    }
  }
  return llvm::Error::success();
}

llvm::Error ConfigLayer::setSeverity(llvm::StringRef glob, llvm::StringRef text,
                                     llvm::ArrayRef<CheckInfo> knownChecks) {
  llvm::Expected<std::vector<std::string>> names = matchChecks(glob, knownChecks);
  if (!names)
    return names.takeError();
  for (Severity severity : {Severity::Warning, Severity::Error}) {
    if (text.equals_insensitive(toString(severity))) {
      for (const std::string &check : *names)
        severities[check] = severity;
      return llvm::Error::success();
    }
  }
  return makeUnknownNameError("severity", text,
                              {toString(Severity::Error), toString(Severity::Warning)});
}

llvm::Error ConfigLayer::setAnnotationMacro(llvm::StringRef macro) {
  // Fixes insert `macro` into project code, so it must be an identifier.
  if (!llvm::all_of(macro, isIdentifierCharacter) ||
      (!macro.empty() && llvm::isDigit(macro.front())))
    return makeError("the annotation macro '{}' is not an identifier", macro);
  annotationMacro = macro.str();
  return llvm::Error::success();
}

void ConfigLayer::append(const ConfigLayer &other) {
  for (const auto &[check, enabled] : other.checks)
    checks[check] = enabled;
  for (const auto &[check, severity] : other.severities)
    severities[check] = severity;
  if (!other.toolchains.empty())
    toolchains = other.toolchains;
  llvm::append_range(flags, other.flags);
  if (!other.annotationMacro.empty())
    annotationMacro = other.annotationMacro;
}

llvm::Expected<Config> Config::load(const ProjectScope &scope, const ConfigOptions &options,
                                    llvm::ArrayRef<CheckInfo> checks) {
  std::string file = options.file;
  if (file.empty() && !options.ignoreFile)
    file = findConfigFile(scope);
  std::string text;
  std::string directory = scope.root;
  if (!file.empty()) {
    if (llvm::Error error = readTextFile(file).moveInto(text))
      return error;
    // Paths in a file with another name, such as ci/strict.yaml, are relative to the project root.
    if (path::filename(file).starts_with(".gpulint."))
      directory = canonicalizePath(path::parent_path(file), canonicalizePath("."));
    file = canonicalizePath(file);
  }
  auto layers = buildLayers(text, file, directory, options, checks);
  if (!layers)
    return layers.takeError();
  return Config(std::move(*layers));
}

llvm::Expected<Config> Config::parse(llvm::StringRef text, llvm::StringRef file,
                                     const ConfigOptions &options,
                                     llvm::ArrayRef<CheckInfo> checks) {
  auto layers = buildLayers(text, file, path::parent_path(file), options, checks);
  if (!layers)
    return layers.takeError();
  return Config(std::move(*layers));
}

const std::string &Config::getFilePath() const {
  return layers_->file;
}

const std::string &Config::getBaseDirectory() const {
  return layers_->directory;
}

const std::string &Config::getDatabasePath() const {
  return layers_->database;
}

PathSettings Config::getSettings(llvm::StringRef path) const {
  const ConfigLayer &topLevel = layers_->topLevel;
  ConfigLayer layer{
      {}, topLevel.severities, topLevel.toolchains, topLevel.flags, topLevel.annotationMacro};
  for (const ConfigOverride &override : layers_->overrides)
    if (override.paths.matches(path))
      layer.append(override.layer);
  return {std::move(layer.severities), layer.toolchains, std::move(layer.flags),
          std::move(layer.annotationMacro)};
}

bool Config::isEnabled(llvm::StringRef check, llvm::StringRef path) const {
  return lookUpSetting(*layers_, &ConfigLayer::checks, check.str(), path).value_or(false);
}

std::optional<Severity> Config::getSeverity(llvm::StringRef check, llvm::StringRef path) const {
  return lookUpSetting(*layers_, &ConfigLayer::severities, check.str(), path);
}

bool Config::isExcluded(llvm::StringRef path) const {
  return layers_->excludes.matches(path);
}

std::set<std::string> Config::getEnabledChecks() const {
  std::set<std::string> result;
  auto addEnabledChecks = [&](const ConfigLayer &layer) {
    for (const auto &[check, enabled] : layer.checks)
      if (enabled)
        result.insert(check);
  };
  addEnabledChecks(layers_->topLevel);
  for (const ConfigOverride &override : layers_->overrides)
    addEnabledChecks(override.layer);
  return result;
}

std::string Config::toYAML() const {
  return serializeConfig(*layers_);
}

} // namespace gpulint
