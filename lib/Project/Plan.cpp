#include "gpulint/Project/Plan.h"

#include "DependentUnits.h"
#include "Discovery/Git.h"
#include "Files.h"
#include "Selection.h"
#include "UnitFactory.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <set>

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using State = FileStatus::State;

class Planner {
public:
  Planner(UnitFactory &factory, const Config &config, bool skipUnrelated, Plan &plan)
      : factory_(factory), config_(config), scope_(factory.scope), skipUnrelated_(skipUnrelated),
        plan_(plan), inputPaths_(scope_.explicitPaths.begin(), scope_.explicitPaths.end()) {}

  llvm::Error populatePlan() {
    for (const std::string &file : findFiles())
      if (llvm::Error error = addFile(file))
        return error;
    convertIncludedSourcesToHeaders();
    bool isHeaderOnly = plan_.units.empty();
    if (llvm::Error error = addExternalIncluders())
      return error;
    if (isHeaderOnly)
      addStandaloneHeaders();
    else if (inputPaths_.contains(scope_.root)) // Otherwise not every includer is planned.
      addUnreferencedHeaders();
    for (auto &[header, isRequired] : headers_) {
      if (isRequired && inputPaths_.contains(header) &&
          factory_.makeHeaderUnit(header).toolchains.empty())
        skipFile(header, "no toolchain in --targets supports its language");
      else
        plan_.headers.push_back({header, isRequired});
    }
    llvm::sort(plan_.units);
    llvm::sort(plan_.skipped);
    plan_.skipped.erase(llvm::unique(plan_.skipped), plan_.skipped.end());
    return llvm::Error::success();
  }

private:
  void skipFile(const std::string &file, std::string reason) {
    plan_.skipped.push_back({file, State::Skipped, std::move(reason)});
  }

  bool isUnderInputPath(llvm::StringRef file) const {
    for (; !file.empty(); file = path::parent_path(file))
      if (inputPaths_.contains(file))
        return true;
    return false;
  }

  /// Returns true if the database compiles `file` in a supported language, whatever its extension.
  bool hasSupportedCommand(const std::string &file) {
    const Database::FileCommands *fileCommands = factory_.database.findCommands(file);
    return fileCommands && llvm::any_of(fileCommands->commands,
                                        [](const Command &command) { return command.language; });
  }

  std::set<std::string> findFiles() {
    std::set<std::string> files;
    for (const std::string &inputPath : scope_.explicitPaths) {
      if (!fs::is_directory(inputPath)) {
        files.insert(inputPath);
        continue;
      }
      const SourceTree::Listing &listing = factory_.tree.listDirectory(inputPath);
      for (const FileStatus &status : listing.skipped)
        if (!config_.isExcluded(status.path) && !inputPaths_.contains(status.path))
          plan_.skipped.push_back(status);
      for (const std::string &file : listing.files) {
        if (getSourceKind(file))
          files.insert(file);
        else if (path::filename(file) == configFileName && file != config_.getFilePath() &&
                 !config_.isExcluded(file))
          factory_.warnings.push_back(
              fmt::format("{} is not read, since a run has one configuration; use 'overrides'",
                          getRelativePath(file, scope_.root)));
      }
    }
    for (llvm::StringRef databaseFile : factory_.database.getFiles()) {
      std::string file = databaseFile.str();
      if (files.contains(file) || !isUnderInputPath(file) ||
          !(getSourceKind(file) || hasSupportedCommand(file)))
        continue;
      if (fs::exists(file))
        files.insert(file);
      else
        skipFile(file, "listed in the compile database, but missing; it may not be generated yet");
    }
    return files;
  }

  llvm::Error addFile(const std::string &file) {
    bool isExplicit = inputPaths_.contains(file) && !skipUnrelated_;
    std::optional<SourceKind> kind = getSourceKind(file);
    if (config_.isExcluded(file)) {
      skipFile(file, "excluded");
    } else if (kind ? !kind->isHeader : hasSupportedCommand(file) || factory_.hasForcedLanguage()) {
      llvm::Expected<UnitFactory::FileUnits> fileUnits = factory_.makeUnits(file, isExplicit);
      if (!fileUnits)
        return fileUnits.takeError();
      if (fileUnits->status)
        plan_.skipped.push_back(std::move(*fileUnits->status));
      else if (!fileUnits->isInDatabase && !isExplicit &&
               !factory_.getIncludeGraph().getFile(file).summary.definesMain)
        possibleFragments_.insert(file);
      llvm::move(fileUnits->units, std::back_inserter(plan_.units));
    } else if (kind || (!path::has_extension(file) && factory_.reachesDeviceCode(file))) {
      headers_[file] =
          isExplicit || (inputPaths_.contains(file) &&
                         factory_.getIncludeGraph().getFile(file).summary.hasDeviceCode);
    } else {
      skipFile(file,
               "not a CUDA, HIP, OpenCL, C or C++ file extension; `-- -x cu` sets the language");
    }
    return llvm::Error::success();
  }

  /// Treats a source that another source includes, such as "kernels.cu", as a header, since it
  /// often does not parse standalone.
  void convertIncludedSourcesToHeaders() {
    std::map<llvm::StringRef, Language> fragments;
    for (const Unit &unit : plan_.units)
      if (possibleFragments_.contains(unit.file))
        fragments[unit.file] = unit.language;
    if (fragments.empty())
      return;
    std::set<std::string> included = collectIncludedFiles([&](const Unit &unit,
                                                              llvm::StringRef file) {
      // Host code that includes a kernel file embeds it as a string, so that does not count.
      auto it = fragments.find(file);
      return it != fragments.end() && (it->second == unit.language ||
                                       (isGpuLanguage(it->second) && isGpuLanguage(unit.language)));
    });
    for (const std::string &file : included)
      headers_[file] = true;
    std::erase_if(plan_.units, [&](const Unit &unit) { return included.contains(unit.file); });
  }

  /// Adds the units outside the input paths that include an explicit input header, or any input
  /// header if the input paths contain only headers.
  llvm::Error addExternalIncluders() {
    std::vector<std::string> inputHeaders;
    for (const auto &[header, isRequired] : headers_)
      if (plan_.units.empty() || inputPaths_.contains(header))
        inputHeaders.push_back(header);
    if (inputHeaders.empty())
      return llvm::Error::success();

    std::vector<Unit> externalUnits;
    for (const std::string &file : factory_.listFiles()) {
      std::optional<SourceKind> kind = getSourceKind(file);
      if (!kind || kind->isHeader || isUnderInputPath(file) || config_.isExcluded(file))
        continue;
      llvm::Expected<UnitFactory::FileUnits> fileUnits =
          factory_.makeUnits(file, /*isExplicit=*/false);
      if (!fileUnits)
        return fileUnits.takeError();
      llvm::move(fileUnits->units, std::back_inserter(externalUnits));
    }
    std::set<std::size_t> includers;
    for (const std::vector<std::size_t> &dependents :
         findDependentUnits(inputHeaders, externalUnits, factory_.getIncludeGraph()))
      includers.insert(dependents.begin(), dependents.end());
    for (std::size_t index : includers)
      plan_.units.push_back(std::move(externalUnits[index]));
    return llvm::Error::success();
  }

  /// In a header-only project, adds a unit for each header that no other header includes. Included
  /// headers often parse only in the context of their includer.
  void addStandaloneHeaders() {
    for (const auto &[header, isRequired] : headers_)
      if (!isRequired && !inputPaths_.contains(header) && factory_.reachesDeviceCode(header))
        if (Unit unit = factory_.makeHeaderUnit(header); !unit.toolchains.empty())
          plan_.units.push_back(std::move(unit));
    std::set<std::string> included =
        collectIncludedFiles([](const Unit &, llvm::StringRef) { return true; });
    std::erase_if(plan_.units, [&](const Unit &unit) {
      if (!unit.isHeader)
        return false;
      if (!included.contains(unit.file)) {
        headers_.erase(unit.file);
        return false;
      }
      // The include may be conditional, so a header with device code remains required.
      headers_[unit.file] = factory_.getIncludeGraph().getFile(unit.file).summary.hasDeviceCode;
      return true;
    });
  }

  /// Adds a unit for each header with a kernel that no unit includes on any #if branch. It stays
  /// in `headers_`, so it is reported as skipped if it does not parse standalone.
  void addUnreferencedHeaders() {
    const std::set<std::string> included =
        collectIncludedFiles([](const Unit &, llvm::StringRef) { return true; });
    for (const auto &[header, isRequired] : headers_)
      if (!isRequired && !included.contains(header) &&
          factory_.getIncludeGraph().getFile(header).summary.hasUnconditionalKernel)
        if (Unit unit = factory_.makeHeaderUnit(header); !unit.toolchains.empty())
          plan_.units.push_back(std::move(unit));
  }

  /// Returns the files that the units include and for which `filter` returns true. If two units
  /// include each other, only the later one is returned.
  std::set<std::string>
  collectIncludedFiles(llvm::function_ref<bool(const Unit &, llvm::StringRef)> filter) {
    std::set<std::string> included;
    for (const Unit &unit : plan_.units) {
      if (included.contains(unit.file))
        continue;
      IncludeGraph::IncludeClosure closure = factory_.getIncludeGraph().computeClosure(
          unit.file, unit.flags, IncludeGraph::TraversalMode::NearestMatch);
      for (const IncludeGraph::File *file : llvm::drop_begin(closure.files))
        if (filter(unit, file->path))
          included.emplace(file->path);
    }
    return included;
  }

  UnitFactory &factory_;
  const Config &config_;
  const ProjectScope &scope_;
  bool skipUnrelated_;
  Plan &plan_;
  std::set<llvm::StringRef> inputPaths_;
  std::map<std::string, bool> headers_; ///< Maps each path to `PlannedHeader::isRequired`.
  std::set<std::string> possibleFragments_;
};

llvm::Error validatePlanNotEmpty(const Plan &plan) {
  if (!plan.units.empty() ||
      llvm::any_of(plan.headers, [](auto &header) { return header.isRequired; }) ||
      llvm::any_of(plan.skipped, [](auto &file) { return file.state == State::Incomplete; }))
    return llvm::Error::success();

  std::string workingDirectory = canonicalizePath(".");
  std::map<std::string, std::vector<std::string>> filesByReason;
  for (const FileStatus &status : plan.skipped)
    filesByReason[status.reason].push_back(getRelativePath(status.path, workingDirectory));
  std::vector<std::string> reasons;
  for (const auto &[reason, files] : filesByReason)
    reasons.push_back(files.size() == 1 ? fmt::format("{}: {}", files.front(), reason)
                                        : fmt::format("{} files: {}", files.size(), reason));
  std::vector<std::string> quotedPaths;
  for (const std::string &inputPath : plan.scope.explicitPaths)
    quotedPaths.push_back(fmt::format("'{}'", getRelativePath(inputPath, workingDirectory)));
  return makeError("nothing to check in {} ({})", formatList(quotedPaths),
                   reasons.empty() ? "no CUDA, HIP or OpenCL code was found"
                                   : llvm::join(reasons, "; "));
}

} // namespace

llvm::Expected<ProjectScope> findScope(llvm::ArrayRef<std::string> paths) {
  std::string workingDirectory = canonicalizePath(".");
  std::set<std::string> inputPaths;
  for (const std::string &path : paths) {
    fs::file_status status;
    if (std::error_code error = fs::status(path, status))
      return makeError("cannot check '{}': {}", path, error.message());
    if (!fs::is_directory(status) && !fs::is_regular_file(status))
      return makeError("cannot check '{}': it is neither a file nor a directory", path);
    inputPaths.insert(canonicalizePath(path));
  }
  if (inputPaths.empty())
    inputPaths.insert(workingDirectory);

  ProjectScope scope{findGitTopLevel(workingDirectory), {inputPaths.begin(), inputPaths.end()}};
  // If the input paths are in another repository, use its top level as the root.
  if (std::string directory = getCommonDirectory(scope); !isWithin(directory, scope.root))
    if (std::string topLevel = findGitTopLevel(directory); !topLevel.empty())
      scope.root = topLevel;
  if (scope.root.empty())
    scope.root = workingDirectory;
  return scope;
}

llvm::Expected<Shard> parseShard(llvm::StringRef text) {
  Shard shard;
  auto [index, count] = text.split('/');
  if (index.getAsInteger(10, shard.index) || count.getAsInteger(10, shard.count) ||
      shard.index < 1 || shard.index > shard.count)
    return makeError("'{}' is not a shard: write K/N with K from 1 to N, such as 2/4", text);
  return shard;
}

llvm::Expected<Plan> planRun(const PlanRequest &request, const Config &config) {
  llvm::Expected<std::shared_ptr<UnitFactory>> factoryOrError =
      UnitFactory::create(request, config);
  if (!factoryOrError)
    return factoryOrError.takeError();
  std::shared_ptr<UnitFactory> factory = std::move(*factoryOrError);

  Plan plan{.scope = request.scope, .database = factory->database.getPath()};
  if (llvm::Error error = Planner(*factory, config, request.skipUnrelated, plan).populatePlan())
    return error;
  if (!request.skipUnrelated)
    if (llvm::Error error = validatePlanNotEmpty(plan))
      return error;
  if (!request.changedSince.empty())
    if (llvm::Error error = filterByChanges(plan, request.changedSince, config, *factory))
      return error;
  if (request.shard) {
    plan.digest = computePlanDigest(plan, config);
    filterByShard(plan, *request.shard, factory->getIncludeGraph());
  }

  plan.warnings = factory->warnings;
  plan.findDependentUnits =
      std::bind_front(&DependentUnits::find, std::make_shared<DependentUnits>(factory));
  plan.listFiles = [factory] { return factory->listFiles(); };
  plan.makeHeaderUnit = [factory](llvm::StringRef header) {
    Unit unit = factory->makeHeaderUnit(header.str());
    unit.isHeader = getSourceKind(header).value_or(SourceKind{.isHeader = true}).isHeader;
    return unit;
  };
  return plan;
}

} // namespace gpulint
