#include "UnitFactory.h"

#include "Files.h"
#include "gpulint/Project/Discovery/SourceSummary.h"
#include "gpulint/Project/Discovery/VendoredHeaders.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace gpulint {
namespace {

using TraversalMode = IncludeGraph::TraversalMode;
using IncludeClosure = IncludeGraph::IncludeClosure;

bool anyFileHas(const IncludeClosure &closure, bool SourceSummary::*property) {
  return llvm::any_of(closure.files, [&](const auto *file) { return file->summary.*property; });
}

bool usesKernelMacro(const std::string &file, const IncludeClosure &closure) {
  std::vector<std::string> macros;
  for (const IncludeGraph::File *includedFile : closure.files)
    llvm::append_range(macros, includedFile->summary.kernelMacros);
  if (macros.empty())
    return false;
  auto text = readRegularFile(file);
  return text && scanSource((*text)->getBuffer(), macros).hasDeviceCode;
}

/// The GPU runtimes whose headers a file includes.
struct RuntimeUsage {
  bool usesCuda = false;
  bool usesHip = false;
  bool usesHipKernelLanguage =
      false; ///< Includes hip_runtime.h; host code needs only the API header.

  void addIncludes(const SourceSummary &summary, bool includeConditional) {
    for (const IncludeDirective &directive : summary.includes) {
      if (directive.isMacroValue || (directive.isConditional && !includeConditional))
        continue;
      std::optional<Language> runtime = getHeaderRuntime(directive.spelling);
      usesCuda |= runtime == Language::Cuda;
      usesHip |= runtime == Language::Hip;
      usesHipKernelLanguage |= runtime && directive.spelling.ends_with("hip_runtime.h");
    }
  }
  bool usesOnlyHip() const { return usesHip && !usesCuda; }
};

/// Returns the include directories that compilers read from the environment. As flags, they take
/// precedence over inferred directories.
std::vector<std::string> getEnvironmentIncludeFlags(Language language) {
  std::vector<std::string> flags;
  for (auto [variable, prefix] :
       {std::pair("CPATH", "-I"),
        std::pair(language == Language::C ? "C_INCLUDE_PATH" : "CPLUS_INCLUDE_PATH", "-isystem")}) {
    const std::string directories = llvm::sys::Process::GetEnv(variable).value_or("");
    for (llvm::StringRef directory : llvm::split(directories, ':'))
      if (!directory.empty() && language != Language::OpenCL)
        flags.push_back(prefix + canonicalizePath(directory));
  }
  return flags;
}

llvm::StringRef getLanguageName(Language language) {
  static constexpr std::array names{"CUDA", "HIP", "host C++", "host C", "OpenCL"};
  return names[static_cast<std::size_t>(language)];
}

} // namespace

llvm::Expected<std::shared_ptr<UnitFactory>> UnitFactory::create(const PlanRequest &request,
                                                                 const Config &config) {
  std::shared_ptr<UnitFactory> factory(new UnitFactory(request.scope, config));
  llvm::Expected<Database> database =
      Database::open(request.database.empty() ? config.getDatabasePath() : request.database,
                     factory->scope, factory->warnings);
  if (!database)
    return database.takeError();
  factory->database = std::move(*database);
  llvm::Expected<Command> flags = factory->parseFlags(request.flags, canonicalizePath("."));
  if (!flags)
    return flags.takeError();
  factory->commandLineFlags_ = std::move(*flags);
  factory->graph_.emplace(factory->scope, factory->tree,
                          llvm::sys::path::parent_path(factory->database.getPath()));
  factory->deduplicator_.emplace(*factory->graph_);
  return factory;
}

llvm::Expected<Command> UnitFactory::parseFlags(llvm::ArrayRef<std::string> arguments,
                                                llvm::StringRef directory) {
  llvm::Expected<Command> flags = parser_.parseFlags(arguments, directory);
  if (!flags)
    return makeError("invalid compiler flags: {}", llvm::toString(flags.takeError()));
  for (const std::string &argument : flags->unknownArguments)
    addWarning(fmt::format("ignoring unknown compiler flag '{}'", argument));
  return flags;
}

void UnitFactory::addWarning(std::string warning) {
  if (!llvm::is_contained(warnings, warning))
    warnings.push_back(std::move(warning));
}

/// Returns the flags to append to a command: the configuration's, then those after `--`.
llvm::Expected<Command> UnitFactory::getExtraFlags(const PathSettings &settings) {
  auto it = configFlags_.find(settings.flags);
  if (it != configFlags_.end())
    return it->second;
  llvm::Expected<Command> flags = parseFlags(settings.flags, config_.getBaseDirectory());
  if (!flags)
    return makeError("{}: {}", config_.getFilePath(), llvm::toString(flags.takeError()));
  flags->append(commandLineFlags_);
  if (commandLineFlags_.language)
    flags->language = commandLineFlags_.language;
  return configFlags_[settings.flags] = std::move(*flags);
}

/// Whether discovery finds files in `directory`, which excludes ignored paths, submodules, build
/// output and environments, and its name does not denote a dependency.
bool UnitFactory::isProjectDirectory(llvm::StringRef directory) {
  auto [entry, isNew] = isProjectDirectoryCache_.try_emplace(directory);
  if (isNew && isWithin(directory, scope.root))
    entry->second =
        llvm::any_of(tree.listDirectory(scope.root).files, [&](const std::string &file) {
          return isWithin(file, directory) && !isVendoredHeader(file, scope.root);
        });
  return entry->second;
}

/// A project may reach its own headers through -isystem, as CMake's interface targets do. Such a
/// directory becomes the last -I directory, so that its headers are project code.
Unit UnitFactory::buildUnit(const std::string &file, Language language, const Command &command) {
  if (isGpuLanguage(language))
    for (const std::string &flag : command.unsupportedFlags)
      addWarning(fmt::format(
          "'{}' is not emulated, so the compiler may reject code that gpulint accepts", flag));
  Unit unit = unitBuilder_.buildUnit(file, language, command);
  auto projectFlags = std::ranges::stable_partition(unit.flags, [&](const std::string &text) {
    const Flag flag(text);
    return flag.kind != Flag::Kind::SystemInclude || !isProjectDirectory(flag.value);
  });
  for (std::string &text : projectFlags)
    text = "-I" + Flag(text).value.str();
  return unit;
}

Language UnitFactory::inferLanguage(const std::string &file, const Command &extraFlags,
                                    bool isExplicit) {
  std::optional<SourceKind> kind = getSourceKind(file);
  Language extensionLanguage = kind.value_or(SourceKind{}).language;
  bool isCxxFamily = extensionLanguage == Language::Cxx || isGpuLanguage(extensionLanguage);
  if (extraFlags.language && (isExplicit || (isCxxFamily && isGpuLanguage(*extraFlags.language))))
    return *extraFlags.language;
  if (!isCxxFamily || extensionLanguage == Language::Hip)
    return extensionLanguage;
  // compile_flags.txt often sets -xc++ for a whole project, which must not apply to GPU files.
  if (std::optional<Language> commonLanguage = database.getCommonFlags().language;
      commonLanguage && isGpuLanguage(*commonLanguage))
    return *commonLanguage;

  const SourceSummary &summary = getIncludeGraph().getFile(file).summary;
  IncludeClosure unconditionalClosure =
      getIncludeGraph().computeClosure(file, extraFlags.flags, TraversalMode::Unconditional);
  RuntimeUsage unconditionalUsage;
  for (const IncludeGraph::File *includedFile : unconditionalClosure.files)
    unconditionalUsage.addIncludes(includedFile->summary, /*includeConditional=*/false);
  if (extensionLanguage == Language::Cuda)
    return unconditionalUsage.usesOnlyHip() ? Language::Hip : Language::Cuda;

  RuntimeUsage directUsage;
  directUsage.addIncludes(summary, /*includeConditional=*/true);
  directUsage.usesCuda |= summary.callsCuda;
  directUsage.usesHip |= summary.callsHip;
  if (summary.hasDeviceCode || directUsage.usesHipKernelLanguage ||
      unconditionalUsage.usesHipKernelLanguage ||
      anyFileHas(unconditionalClosure, &SourceSummary::hasUnconditionalKernel) ||
      usesKernelMacro(file, unconditionalClosure))
    return unconditionalUsage.usesOnlyHip() ||
                   (directUsage.usesOnlyHip() && !unconditionalUsage.usesCuda)
               ? Language::Hip
               : Language::Cuda;
  bool isHeader = !kind || kind->isHeader;
  return isHeader && summary.hasOpenCLKernel ? Language::OpenCL : Language::Cxx;
}

/// Infers the unit of a file without a compile command from its text and similar files' commands.
Unit UnitFactory::inferUnit(const std::string &file, const Command &extraFlags, bool isExplicit,
                            bool isHeader) {
  Language language = inferLanguage(file, extraFlags, isExplicit);
  // A C++ header is parsed as GPU code, since macros may expand to execution space attributes.
  if (isHeader && language == Language::Cxx && !extraFlags.language &&
      !anyFileHas(
          getIncludeGraph().computeClosure(file, extraFlags.flags, TraversalMode::NearestMatch),
          &SourceSummary::usesOpenCL))
    language = Language::Cuda;

  // An explicit C++ input without a command is parsed as GPU code if similar files are built as
  // such.
  if (isExplicit && language == Language::Cxx && !extraFlags.language)
    if (auto [similarCommand, isSimilarGpuFile] = database.findProxyCommand(file, Language::Hip);
        isSimilarGpuFile)
      language = *similarCommand->language;

  Command command = database.getCommonFlags();
  auto [proxyCommand, isSimilarGpuFile] = language == Language::OpenCL
                                              ? Database::ProxyCommand{}
                                              : database.findProxyCommand(file, language);
  if (proxyCommand) {
    command = *proxyCommand;
    // Forced includes of a host command, such as a precompiled header, do not apply to a GPU file.
    if (!isSimilarGpuFile && isGpuLanguage(language))
      std::erase_if(command.flags, [](llvm::StringRef flag) {
        return Flag(flag).kind == Flag::Kind::ForcedInclude;
      });
    // If the build compiles other .cu files as HIP, assume the same for this one.
    if (language == Language::Cuda && proxyCommand->language == Language::Hip && isSimilarGpuFile &&
        !extraFlags.language)
      language = Language::Hip;
  }
  command.append(extraFlags);
  // nvcc does not use the compiler of a similar host file.
  if (!isGpuLanguage(language) || isSimilarGpuFile || !extraFlags.hostCompiler.empty())
    hostCompilerResolver_.addImplicitFlags(command);

  Unit unit = buildUnit(file, language, command);
  unit.isHeader = isHeader;
  if (language == Language::OpenCL &&
      getLastFlagValue(unit.flags, Flag::Kind::OpenCLStandard).empty())
    if (std::string flag = standardDetector_.getStandardFlag(file, scope); !flag.empty())
      unit.flags.push_back(std::move(flag));
  if (proxyCommand && proxyCommand->language == language)
    unit.toolchains = proxyCommand->toolchains;
  return unit;
}

/// Returns true if the build is configured only for the other vendor and `unit` includes its
/// generated headers. They would enable the wrong backend, so findings would be false positives.
bool UnitFactory::usesOtherVendorBuildHeaders(const Unit &unit) {
  llvm::StringRef buildDirectory = llvm::sys::path::parent_path(database.getPath());
  if (!isGpuLanguage(unit.language) || isWithin(unit.file, buildDirectory) ||
      database.hasCommandForLanguage(unit.language) ||
      !database.hasCommandForLanguage(unit.language == Language::Cuda ? Language::Hip
                                                                      : Language::Cuda))
    return false;
  return llvm::any_of(
      getIncludeGraph().computeClosure(unit.file, unit.flags, TraversalMode::NearestMatch).files,
      [&](const auto *file) { return isWithin(file->path, buildDirectory); });
}

/// Sets `unit.toolchains`. Also adds missing include directories if `unit` has no compile command.
void UnitFactory::selectToolchains(Unit &unit, const PathSettings &settings, bool isExplicit) {
  if (!unit.hasCommand)
    llvm::append_range(unit.flags, getEnvironmentIncludeFlags(unit.language));
  IncludeClosure closure =
      getIncludeGraph().computeClosure(unit.file, unit.flags, TraversalMode::NearestMatch);
  if (!unit.hasCommand)
    llvm::append_range(unit.flags, closure.missingFlags);

  bool isGpuUnit = isGpuLanguage(unit.language);
  ToolchainSet openCL;
  if (unit.language == Language::OpenCL || (isExplicit && !isGpuUnit) ||
      anyFileHas(closure, &SourceSummary::usesOpenCL))
    openCL = {Toolchain::OpenCL};

  unit.inferToolchains = settings.toolchains.empty();
  if (unit.inferToolchains) {
    if (isGpuUnit && unit.toolchains.empty())
      unit.toolchains = {unit.language == Language::Hip ? Toolchain::Hipcc : Toolchain::Nvcc};
    unit.toolchains |= openCL;
    return;
  }
  ToolchainSet supportedToolchains = openCL;
  if (isGpuUnit)
    supportedToolchains |= gpuCompilers;
  if (isGpuUnit || unit.language == Language::Cxx)
    supportedToolchains.insert(Toolchain::Gcc5);
  unit.toolchains = settings.toolchains & supportedToolchains;
}

llvm::Expected<UnitFactory::FileUnits>
UnitFactory::makeUnits(const std::string &file, const PathSettings &settings, bool isExplicit) {
  llvm::Expected<Command> extraFlags = getExtraFlags(settings);
  if (!extraFlags)
    return extraFlags.takeError();

  FileUnits result;
  auto makeStatusResult = [&](FileStatus::State state, std::string reason) {
    return FileUnits{{}, FileStatus{file, state, std::move(reason)}, result.isInDatabase};
  };
  if (const Database::FileCommands *fileCommands = database.findCommands(file)) {
    result.isInDatabase = true;
    if (!fileCommands->parseError.empty())
      return makeStatusResult(
          FileStatus::State::Incomplete,
          fmt::format("its compile command cannot be read: {}; configure the build again",
                      fileCommands->parseError));
    for (Command command : fileCommands->commands) {
      if (!command.language)
        continue;
      Language language = *command.language;
      if (extraFlags->language && isGpuLanguage(*extraFlags->language) &&
          (isGpuLanguage(language) || language == Language::Cxx))
        language = *extraFlags->language;
      // An unknown compiler wrapper must be a GPU compiler if the file has a kernel.
      if (language == Language::Cxx && command.hostCompiler.empty() &&
          getIncludeGraph().getFile(file).summary.hasUnconditionalKernel)
        language = inferLanguage(file, *extraFlags, isExplicit);
      command.append(*extraFlags);
      hostCompilerResolver_.addImplicitFlags(command);
      Unit &unit = result.units.emplace_back(buildUnit(file, language, command));
      unit.hasCommand = true;
      if (language == command.language)
        unit.toolchains = command.toolchains;
    }
  }
  if (result.units.empty()) {
    Unit &unit =
        result.units.emplace_back(inferUnit(file, *extraFlags, isExplicit, /*isHeader=*/false));
    if (!isExplicit && usesOtherVendorBuildHeaders(unit))
      return makeStatusResult(
          FileStatus::State::Skipped,
          fmt::format("{} code, but the build and the headers that it generated are for "
                      "the other vendor; check it with a database of its own",
                      getLanguageName(unit.language)));
  }
  return result;
}

llvm::Expected<UnitFactory::FileUnits> UnitFactory::makeUnits(const std::string &file,
                                                              bool isExplicit) {
  PathSettings settings = config_.getSettings(file);
  FileUnits result;
  if (llvm::Error error = makeUnits(file, settings, isExplicit).moveInto(result))
    return error;
  if (result.status)
    return result;
  auto makeStatusResult = [&](FileStatus::State state, std::string reason) {
    return FileUnits{{}, FileStatus{file, state, std::move(reason)}, result.isInDatabase};
  };

  Language language = result.units.front().language;
  for (Unit &unit : result.units)
    selectToolchains(unit, settings, isExplicit);
  std::erase_if(result.units, [](const Unit &unit) { return unit.toolchains.empty(); });
  if (!result.units.empty()) {
    result.units = deduplicator_->deduplicateUnits(std::move(result.units));
    return result;
  }

  if (const std::string &error = getIncludeGraph().getFile(file).readError; !error.empty())
    return makeStatusResult(FileStatus::State::Incomplete, "cannot be read: " + error);
  bool isHostCode = language == Language::C || language == Language::Cxx;
  if (settings.toolchains.empty() ||
      (isHostCode && settings.toolchains.contains(Toolchain::OpenCL)))
    return makeStatusResult(FileStatus::State::Skipped, "host code that does not use OpenCL");
  return makeStatusResult(FileStatus::State::Skipped,
                          fmt::format("{} code, which no toolchain in --targets ({}) supports",
                                      getLanguageName(language),
                                      fmt::join(settings.toolchains.getNames(), ", ")));
}

llvm::Expected<std::vector<Unit>> UnitFactory::getBuildUnits(const std::string &file) {
  const PathSettings settings = config_.getSettings(file);
  llvm::Expected<FileUnits> result = makeUnits(file, settings, /*isExplicit=*/false);
  if (!result)
    return result.takeError();
  std::vector<Unit> units;
  for (Unit &native : result->units) {
    Unit targeted = native;
    selectToolchains(targeted, settings, /*isExplicit=*/false);
    selectToolchains(native, PathSettings(), /*isExplicit=*/false);
    if (native.toolchains.empty())
      native.purpose = Unit::Purpose::ValidateBuild;
    if (targeted.toolchains.empty() || !(native.toolchains - targeted.toolchains).empty())
      units.push_back(std::move(native));
    if (!targeted.toolchains.empty())
      units.push_back(std::move(targeted));
  }
  return deduplicator_->deduplicateUnits(std::move(units));
}

std::set<std::string> UnitFactory::listFiles() {
  std::set<std::string> files;
  for (const std::string &directory : tree.getSearchDirectories())
    for (const std::string &file : tree.listDirectory(directory).files)
      files.insert(file);
  for (llvm::StringRef listed : database.getFiles())
    if (llvm::sys::fs::exists(listed))
      files.emplace(listed);
  return files;
}

Unit UnitFactory::makeHeaderUnit(const std::string &header) {
  PathSettings settings = config_.getSettings(header);
  llvm::Expected<Command> extraFlags = getExtraFlags(settings);
  Unit unit =
      inferUnit(header, llvm::expectedToOptional(std::move(extraFlags)).value_or(commandLineFlags_),
                /*isExplicit=*/true, /*isHeader=*/true);
  selectToolchains(unit, settings, /*isExplicit=*/true);
  return unit;
}

bool UnitFactory::reachesDeviceCode(const std::string &header) {
  IncludeClosure closure = getIncludeGraph().computeClosure(header, commandLineFlags_.flags,
                                                            TraversalMode::NearestMatch);
  RuntimeUsage runtimes;
  runtimes.addIncludes(closure.files.front()->summary, /*includeConditional=*/true);
  return getSourceKind(header).value_or(SourceKind{}).language != Language::Cxx ||
         runtimes.usesHipKernelLanguage || anyFileHas(closure, &SourceSummary::hasDeviceCode) ||
         anyFileHas(closure, &SourceSummary::usesOpenCL);
}

} // namespace gpulint
