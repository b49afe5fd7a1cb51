#include "Selection.h"

#include "Discovery/Git.h"
#include "UnitFactory.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/IntEqClasses.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <llvm/ADT/StringExtras.h>
#include <set>

namespace gpulint {
namespace {

namespace path = llvm::sys::path;

/// Keeps the elements of `items` whose index satisfies `shouldKeep`.
template <class T>
void filterByIndex(std::vector<T> &items, llvm::function_ref<bool(std::size_t)> shouldKeep) {
  std::vector<T> kept;
  for (std::size_t i = 0; i < items.size(); ++i)
    if (shouldKeep(i))
      kept.push_back(std::move(items[i]));
  items = std::move(kept);
}

/// Returns a name for `file` that is the same in every checkout.
std::string getPortableName(llvm::StringRef file, const ProjectScope &scope) {
  return isWithin(file, scope.root) ? getRelativePath(file, scope.root)
                                    : path::filename(file).str();
}

/// Whether the changed `file` is the database of `plan`, or a build script that may generate it.
bool mayChangeCommands(llvm::StringRef file, const Plan &plan) {
  if (plan.database.empty())
    return false;
  if (file != plan.database)
    return llvm::is_contained({"CMakeLists.txt", "CMakePresets.json", "Makefile", "GNUmakefile",
                               "makefile", "meson.build", "BUILD", ".bazelrc", "setup.py"},
                              path::filename(file)) ||
           llvm::is_contained({".cmake", ".mk", ".bazel", ".bzl", ".am", ".ac"},
                              path::extension(file));
  // An untracked compile_commands.json differs from every revision.
  auto trackedPaths = llvm::expectedToOptional(listGitTrackedPaths(plan.scope.root));
  return path::extension(file) == ".txt" || !trackedPaths ||
         llvm::is_contained(*trackedPaths, file);
}

/// Returns the flags of `unit` in a form that is the same on every machine: without the project
/// root, and without the paths of installed software.
std::vector<std::string> getPortableFlags(const Unit &unit, const ProjectScope &scope) {
  std::vector<std::string> flags;
  for (const std::string &text : unit.flags) {
    const Flag flag(text);
    if (!flag.isMacro() && flag.value.starts_with("/") && !isWithin(flag.value, scope.root))
      continue;
    flags.push_back(llvm::join(llvm::split(text, scope.root), "$ROOT"));
  }
  return flags;
}

} // namespace

std::vector<std::vector<std::size_t>> findDependentUnits(llvm::ArrayRef<std::string> files,
                                                         llvm::ArrayRef<Unit> units,
                                                         IncludeGraph &graph) {
  std::vector<std::vector<std::size_t>> dependents(files.size());
  if (files.empty())
    return dependents;
  llvm::StringMap<std::size_t> indexByPath;
  // A deleted file cannot be resolved, so it is matched by the file name in #include directives.
  llvm::StringMap<std::vector<std::size_t>> deletedByName;
  for (std::size_t i = 0; i < files.size(); ++i) {
    indexByPath[files[i]] = i;
    if (!llvm::sys::fs::exists(files[i]))
      deletedByName[path::filename(files[i])].push_back(i);
  }

  std::vector<std::size_t> unitsWithComputedInclude;
  for (std::size_t unitIndex = 0; unitIndex < units.size(); ++unitIndex) {
    auto addUnit = [&](std::vector<std::size_t> &list) {
      if (list.empty() || list.back() != unitIndex)
        list.push_back(unitIndex);
    };
    for (const IncludeGraph::File *file :
         graph
             .computeClosure(units[unitIndex].file, units[unitIndex].flags,
                             IncludeGraph::TraversalMode::AllMatches)
             .files) {
      if (auto it = indexByPath.find(file->path); it != indexByPath.end())
        addUnit(dependents[it->second]);
      if (file->summary.hasComputedInclude)
        addUnit(unitsWithComputedInclude);
      if (!deletedByName.empty())
        for (const IncludeDirective &directive : file->summary.includes)
          for (std::size_t deletedIndex : deletedByName.lookup(path::filename(directive.spelling)))
            addUnit(dependents[deletedIndex]);
    }
  }
  // Any header may be the expansion of an `#include MACRO`.
  for (auto [file, unitIndices] : llvm::zip_equal(files, dependents))
    if (getSourceKind(file).value_or(SourceKind{}).isHeader) {
      llvm::append_range(unitIndices, unitsWithComputedInclude);
      llvm::sort(unitIndices);
      unitIndices.erase(llvm::unique(unitIndices), unitIndices.end());
    }
  return dependents;
}

llvm::Error filterByChanges(Plan &plan, llvm::StringRef revision, const Config &config,
                            UnitFactory &factory) {
  if (findGitTopLevel(plan.scope.root).empty())
    return makeError("--changed requires a git repository, but {} is not in one", plan.scope.root);
  llvm::Expected<std::vector<std::string>> paths = listGitChangedPaths(plan.scope.root, revision);
  if (!paths)
    return paths.takeError();

  std::set<std::string> changed;
  for (const std::string &changedPath : *paths) {
    std::string file = canonicalizePath(changedPath);
    // Git lists a submodule as one path, so add the files in it.
    std::error_code error;
    for (llvm::sys::fs::recursive_directory_iterator it(file, error, /*follow_symlinks=*/false),
         end;
         it != end && !error; it.increment(error))
      changed.insert(it->path());
    if (file == config.getFilePath() || path::filename(file) == configFileName ||
        factory.hasReadResponseFile(file) || mayChangeCommands(file, plan))
      return llvm::Error::success();
    changed.insert(std::move(file));
  }

  std::vector<bool> isAffected(plan.units.size());
  for (const auto &dependents : findDependentUnits(std::vector(changed.begin(), changed.end()),
                                                   plan.units, factory.getIncludeGraph()))
    for (std::size_t unitIndex : dependents)
      isAffected[unitIndex] = true;
  filterByIndex(plan.units, [&](std::size_t unitIndex) { return isAffected[unitIndex]; });
  // The entry of a header that is a unit records that it need not parse standalone.
  llvm::StringSet<> unitFiles;
  for (const Unit &unit : plan.units)
    unitFiles.insert(unit.file);
  std::erase_if(plan.headers, [&](const PlannedHeader &header) {
    return !changed.contains(header.path) && !unitFiles.contains(header.path);
  });
  // Keep files whose planning failed, since they may include a changed file.
  std::erase_if(plan.skipped, [&](const FileStatus &status) {
    return !changed.contains(status.path) &&
           (status.state != FileStatus::State::Incomplete || changed.empty());
  });
  return llvm::Error::success();
}

std::string computePlanDigest(const Plan &plan, const Config &config) {
  std::string text = fmt::format("{}\n", fmt::join(config.getEnabledChecks(), ","));
  for (const Unit &unit : plan.units)
    text += fmt::format("{} {} {} {} {} {} {} {}\n", getPortableName(unit.file, plan.scope),
                        static_cast<int>(unit.language), fmt::join(unit.toolchains.getNames(), ","),
                        fmt::join(unit.architectures, ","), getPortableFlags(unit, plan.scope),
                        unit.relaxedConstexpr, unit.extendedLambda, unit.relocatableDeviceCode);
  return fmt::format("{:016x}", llvm::xxh3_64bits(text));
}

void filterByShard(Plan &plan, Shard shard, IncludeGraph &graph) {
  // A file's shard depends only on its path, so machines need no coordination.
  auto isInShard = [&](llvm::StringRef file) {
    return llvm::xxh3_64bits(getPortableName(file, plan.scope)) % shard.count == shard.index - 1;
  };

  // Group the includers of each required header: only a shard that has all of them can determine
  // that none reads the header.
  std::vector<std::string> requiredHeaders;
  for (const PlannedHeader &header : plan.headers)
    if (header.isRequired)
      requiredHeaders.push_back(header.path);
  std::vector<std::vector<std::size_t>> dependents =
      findDependentUnits(requiredHeaders, plan.units, graph);
  llvm::IntEqClasses groups(plan.units.size());
  for (const std::vector<std::size_t> &units : dependents)
    for (std::size_t unitIndex : units)
      groups.join(units.front(), unitIndex);
  std::vector<bool> isUnitInShard;
  for (std::size_t unitIndex = 0; unitIndex < plan.units.size(); ++unitIndex)
    isUnitInShard.push_back(isInShard(plan.units[groups.findLeader(unitIndex)].file));

  auto units = dependents.begin();
  for (PlannedHeader &header : plan.headers)
    if (header.isRequired) {
      header.isRequired =
          units->empty() ? isInShard(header.path) : bool(isUnitInShard[units->front()]);
      ++units;
    }
  filterByIndex(plan.units, [&](std::size_t unitIndex) { return isUnitInShard[unitIndex]; });
  std::erase_if(plan.skipped, [&](const FileStatus &status) { return !isInShard(status.path); });
}

} // namespace gpulint
