#include "Commands/Database.h"

#include "Files.h"
#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <set>

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

constexpr llvm::StringLiteral commandsFileName = "compile_commands.json";
constexpr llvm::StringLiteral flagsFileName = "compile_flags.txt";

std::vector<std::string> listSubdirectories(llvm::StringRef directory) {
  std::vector<std::string> result;
  std::error_code error;
  for (fs::directory_iterator it(directory, error), end; it != end && !error; it.increment(error))
    if (it->type() != fs::file_type::regular_file)
      result.push_back(it->path());
  llvm::sort(result);
  return result;
}

/// Appends the database in the build `directory` to `databasePaths`. If there is none, searches up
/// to `depth` levels of subdirectories, as used by CMake presets.
void findDatabasesInBuildDirectory(llvm::StringRef directory, unsigned depth,
                                   std::vector<std::string> &databasePaths) {
  if (std::string file = joinPath(directory, commandsFileName); fs::exists(file))
    databasePaths.push_back(file);
  else if (depth > 0)
    for (const std::string &subdirectory : listSubdirectories(directory))
      findDatabasesInBuildDirectory(subdirectory, depth - 1, databasePaths);
}

/// Returns the databases of the nearest directory, at or above the input paths, that has any.
std::vector<std::string> findDatabases(const ProjectScope &scope) {
  std::string start = getCommonDirectory(scope);
  for (llvm::StringRef directory = start; !directory.empty();
       directory = path::parent_path(directory)) {
    if (std::string file = joinPath(directory, commandsFileName); fs::exists(file))
      return {file};
    std::vector<std::string> databasePaths;
    for (const std::string &subdirectory : listSubdirectories(directory)) {
      llvm::StringRef name = path::filename(subdirectory).ltrim("_.");
      if (name.starts_with_insensitive("build") || name.starts_with("cmake-build") ||
          name.ends_with("-build") || name.ends_with("_build") || name == "out")
        findDatabasesInBuildDirectory(subdirectory, 2, databasePaths);
    }
    if (std::string file = joinPath(directory, flagsFileName);
        databasePaths.empty() && fs::exists(file))
      databasePaths.push_back(file);
    // Outside `scope.root`, stop when the parent directory has no CMakeLists.txt.
    bool isProjectRoot =
        isWithin(directory, scope.root)
            ? directory == scope.root
            : !fs::exists(joinPath(path::parent_path(directory), "CMakeLists.txt"));
    if (!databasePaths.empty() || isProjectRoot)
      return databasePaths;
  }
  return {};
}

/// Guards the recursive JSON parser against stack overflow. A valid database has depth 3.
bool exceedsMaxNestingDepth(llvm::StringRef text) {
  int depth = 0;
  bool inString = false;
  for (const char *c = text.begin(); c < text.end() && depth < 64; ++c) {
    if (*c == '\\')
      ++c;
    else if (*c == '"')
      inString = !inString;
    else if (!inString)
      depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
  }
  return depth >= 64;
}

/// Returns true for a source that CMake compiles to test the compiler. Build interceptors list
/// these.
bool isCompilerProbe(llvm::StringRef path) {
  llvm::StringRef relativeSuffix = path.split("/CMakeFiles/").second;
  return relativeSuffix.contains("/CompilerId") || relativeSuffix.starts_with("CMakeTmp/") ||
         relativeSuffix.starts_with("CMakeScratch/");
}

struct DatabaseRecord {
  std::string file; ///< Absolute path on the machine that generated the database.
  Database::Entry entry;
};

llvm::Expected<DatabaseRecord> parseRecord(const llvm::json::Value &value,
                                           llvm::StringRef databaseDirectory) {
  const llvm::json::Object *object = value.getAsObject();
  if (!object)
    return makeError("is not an object");
  std::optional<llvm::StringRef> directory = object->getString("directory");
  std::optional<llvm::StringRef> file = object->getString("file");
  if (!directory || !file)
    return makeError("has no \"{}\" string", directory ? "file" : "directory");

  DatabaseRecord record{file->str(),
                        {.directory = directory->str(), .isWindows = isWindowsPath(*directory)}};
  Database::Entry &entry = record.entry;
  if (const llvm::json::Array *arguments = object->getArray("arguments")) {
    for (const llvm::json::Value &argument : *arguments) {
      if (!argument.getAsString())
        return makeError("has an argument that is not a string");
      entry.arguments.push_back(argument.getAsString()->str());
    }
  } else {
    entry.commandLine = object->getString("command").value_or("").trim().str();
  }
  if (entry.arguments.empty() && entry.commandLine.empty())
    return makeError("has neither \"arguments\" nor a \"command\"");

  entry.isWindows |= isWindowsPath(llvm::StringRef(entry.commandLine).ltrim('"'));
  for (const auto &[text, base] :
       {std::pair(&entry.directory, databaseDirectory.str()), {&record.file, ""}}) {
    if (entry.isWindows)
      llvm::replace(*text, '\\', '/');
    if (!text->starts_with("/") && !isWindowsPath(*text))
      *text = joinPath(base.empty() ? entry.directory : base, *text);
  }
  return record;
}

llvm::Expected<std::vector<DatabaseRecord>> parseRecords(llvm::StringRef text,
                                                         llvm::StringRef file) {
  auto makeInvalidDatabaseError = [&](const std::string &reason) {
    return makeError("{} is not a valid compile database: {}; generate it again", file, reason);
  };
  if (exceedsMaxNestingDepth(text))
    return makeInvalidDatabaseError("it is nested too deeply");
  llvm::Expected<llvm::json::Value> json = llvm::json::parse(text);
  if (!json)
    return makeInvalidDatabaseError(llvm::toString(json.takeError()));
  if (!json->getAsArray())
    return makeInvalidDatabaseError("it is not an array");
  std::vector<DatabaseRecord> records;
  for (const auto &[index, value] : llvm::enumerate(*json->getAsArray())) {
    llvm::Expected<DatabaseRecord> record = parseRecord(value, path::parent_path(file));
    if (!record)
      return makeInvalidDatabaseError(
          fmt::format("entry {} {}", index + 1, llvm::toString(record.takeError())));
    if (!isCompilerProbe(record->file))
      records.push_back(std::move(*record));
  }
  return records;
}

/// If no listed file exists in `scope`, returns the prefix mapping that resolves at least half of
/// them. Otherwise, or if there is no such mapping, returns an empty relocation.
Relocation findRelocation(const std::vector<DatabaseRecord> &records, const ProjectScope &scope,
                          llvm::StringRef database) {
  if (llvm::any_of(records, [&](const DatabaseRecord &record) {
        return fs::exists(record.file) && scope.contains(canonicalizePath(record.file));
      }))
    return {};
  std::map<std::pair<std::string, std::string>, std::size_t> matchCounts;
  std::set<std::string> bases{scope.root, getCommonDirectory(scope),
                              path::parent_path(path::parent_path(database)).str()};
  for (const DatabaseRecord &record : records)
    for (std::size_t offset = 0; (offset = record.file.find('/', offset + 1)) != std::string::npos;)
      for (const std::string &base : bases)
        if (std::string relocatedPath = base + record.file.substr(offset);
            scope.contains(relocatedPath) && fs::exists(relocatedPath))
          ++matchCounts[{record.file.substr(0, offset), base}];
  auto best = llvm::max_element(matchCounts, llvm::less_second());
  if (best == matchCounts.end() || best->second * 2 < records.size())
    return {};
  return {best->first.first, best->first.second};
}

} // namespace

llvm::Expected<Database> Database::open(llvm::StringRef location, const ProjectScope &scope,
                                        std::vector<std::string> &warnings) {
  std::vector<std::string> candidates;
  if (location.empty()) {
    candidates = findDatabases(scope);
  } else if (!fs::is_directory(location)) {
    candidates = {location.str()};
  } else {
    for (llvm::StringRef name : {commandsFileName, flagsFileName})
      if (candidates.empty() && fs::exists(joinPath(location, name)))
        candidates = {joinPath(location, name)};
    if (candidates.empty())
      return makeError("{} contains neither {} nor {}; CMake writes one with "
                       "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
                       location, commandsFileName, flagsFileName);
  }

  // Among several databases, prefer the first that compiles GPU code.
  Database selected;
  std::vector<std::string> selectedWarnings;
  for (const std::string &candidate : candidates) {
    Database database;
    std::vector<std::string> candidateWarnings;
    if (llvm::Error error = database.load(candidate, scope, candidateWarnings))
      return error;
    bool isPreferred = candidates.size() == 1 || database.hasCommandForLanguage(Language::Cuda) ||
                       database.hasCommandForLanguage(Language::Hip);
    if (isPreferred || selected.path_.empty()) {
      selected = std::move(database);
      selectedWarnings = std::move(candidateWarnings);
    }
    if (isPreferred)
      break;
  }
  if (candidates.size() > 1)
    warnings.push_back(fmt::format("found {} compile databases and chose {}; -p selects another",
                                   candidates.size(), getRelativePath(selected.path_, scope.root)));
  llvm::append_range(warnings, selectedWarnings);
  return selected;
}

llvm::Error Database::load(const std::string &file, const ProjectScope &scope,
                           std::vector<std::string> &warnings) {
  llvm::Expected<std::string> text = readTextFile(file);
  if (!text)
    return text.takeError();
  path_ = canonicalizePath(file);

  if (path::extension(file) == ".txt") {
    std::vector<std::string> arguments;
    llvm::replace(*text, '\r', '\n');
    for (llvm::StringRef line : llvm::split(*text, '\n'))
      if (line = line.trim(); !line.empty() && !line.starts_with("#"))
        arguments.push_back(line.str());
    llvm::Expected<Command> flags = CommandParser().parseFlags(arguments, path::parent_path(path_));
    if (!flags)
      return makeError("{}: {}", file, llvm::toString(flags.takeError()));
    commonFlags_ = std::move(*flags);
    return llvm::Error::success();
  }

  llvm::Expected<std::vector<DatabaseRecord>> records = parseRecords(*text, path_);
  if (!records)
    return records.takeError();
  Relocation relocation = findRelocation(*records, scope, path_);
  if (!relocation.from.empty())
    warnings.push_back(fmt::format("{} was generated for {}; remapping that to {}",
                                   getRelativePath(path_, scope.root), relocation.from,
                                   relocation.to));
  for (DatabaseRecord &record : *records)
    commandsByFile_[canonicalizePath(relocation.remapPath(record.file), "/")].entries.push_back(
        std::move(record.entry));
  parser_ = std::make_unique<CommandParser>(std::move(relocation));
  return llvm::Error::success();
}

std::vector<llvm::StringRef> Database::getFiles() const {
  std::vector<llvm::StringRef> result;
  for (const auto &[file, fileCommands] : commandsByFile_)
    result.emplace_back(file);
  return result;
}

const Database::FileCommands *Database::findCommands(const std::string &file) {
  auto it = commandsByFile_.find(file);
  if (it == commandsByFile_.end())
    return nullptr;
  FileCommands &fileCommands = it->second;
  for (Entry &entry : std::exchange(fileCommands.entries, {})) {
    if (entry.arguments.empty())
      entry.arguments = splitCommandLine(entry.commandLine, entry.isWindows);
    llvm::Expected<Command> command =
        parser_->parseCommand(entry.arguments, entry.directory, file, entry.isWindows);
    if (command)
      fileCommands.commands.push_back(std::move(*command));
    else
      fileCommands.parseError = llvm::toString(command.takeError());
  }
  return &fileCommands;
}

bool Database::hasCommandForLanguage(Language language) {
  auto [entry, isNew] = hasLanguageCache_.try_emplace(language);
  if (isNew)
    entry->second = llvm::any_of(commandsByFile_, [&](const auto &fileEntry) {
      return llvm::any_of(findCommands(fileEntry.first)->commands,
                          [&](const Command &command) { return command.language == language; });
    });
  return entry->second;
}

Database::ProxyCommand Database::findProxyCommand(llvm::StringRef file, Language language) {
  llvm::StringRef extension = path::extension(file);
  auto [cached, isNew] =
      proxyCache_.try_emplace({path::parent_path(file).str(), extension.lower(), language});
  if (!isNew)
    return cached->second;
  bool isHeader = getSourceKind(file).value_or(SourceKind{}).isHeader;
  // For a GPU file, prefer GPU commands at any distance: a build may compile .cu files as HIP.
  std::tuple<bool, bool, unsigned, bool> bestRank;
  for (const auto &fileEntry : commandsByFile_) {
    for (const Command &command : findCommands(fileEntry.first)->commands) {
      if (!command.language)
        continue;
      bool isGpuCommand = isGpuLanguage(*command.language);
      bool isSameLanguage = command.language == language;
      bool isSimilar = isSameLanguage ||
                       path::extension(fileEntry.first).equals_insensitive(extension) || isHeader;
      std::tuple rank{isGpuLanguage(language) && isGpuCommand && isSimilar, !isGpuCommand,
                      getCommonPrefixDepth(file, fileEntry.first), isSameLanguage};
      if (!cached->second.command || rank > bestRank) {
        cached->second = {&command, std::get<0>(rank)};
        bestRank = rank;
      }
    }
  }
  return cached->second;
}

} // namespace gpulint
