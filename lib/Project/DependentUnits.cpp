#include "DependentUnits.h"

#include "Selection.h"
#include "gpulint/Project/Flag.h"

#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

using TraversalMode = IncludeGraph::TraversalMode;

bool isStandardFlag(llvm::StringRef flag) {
  return Flag(flag).kind == Flag::Kind::Standard;
}

/// Returns the unit that parses `file` standalone as host code, with the macros and include
/// directories of `reader`. If `standard` is empty, the language standard of `reader` is used.
Unit makePortabilityUnit(llvm::StringRef file, const Unit &reader, Language language,
                         llvm::StringRef standard = "") {
  Unit unit{.file = file.str(),
            .language = language,
            .isHeader = true,
            .flags = reader.flags,
            .sdkHint = reader.sdkHint,
            .purpose = Unit::Purpose::ValidatePortability};
  if (!standard.empty()) {
    std::erase_if(unit.flags, isStandardFlag);
    unit.flags.push_back(("-std=" + standard).str());
  }
  return unit;
}

} // namespace

llvm::Error DependentUnits::planBuildUnits() {
  std::vector<Unit> units;
  for (const std::string &file : source_->listFiles()) {
    std::optional<SourceKind> kind = getSourceKind(file);
    if ((!kind || kind->isHeader) && !source_->database.findCommands(file))
      continue;
    llvm::Expected<std::vector<Unit>> fileUnits = source_->getBuildUnits(file);
    if (!fileUnits)
      return fileUnits.takeError();
    llvm::move(*fileUnits, std::back_inserter(units));
  }
  // A source file that has no command and is included by another need not parse standalone.
  llvm::StringSet<> includedFiles;
  for (const Unit &unit : units) {
    if (includedFiles.contains(unit.file))
      continue;
    const IncludeGraph::IncludeClosure includeClosure = source_->getIncludeGraph().computeClosure(
        unit.file, unit.flags, TraversalMode::NearestMatch);
    for (const IncludeGraph::File *file : llvm::drop_begin(includeClosure.files))
      includedFiles.insert(file->path);
  }
  std::erase_if(units, [&](const Unit &unit) {
    return !unit.hasCommand && unit.language != Language::OpenCL &&
           includedFiles.contains(unit.file) &&
           !source_->getIncludeGraph().getFile(unit.file).summary.definesMain;
  });
  buildUnits_ = std::move(units);
  return llvm::Error::success();
}

/// Returns the direct includes of `unit` that transitively include `header`. They provide the
/// context for a header that does not parse standalone.
std::vector<std::string> DependentUnits::findEntryHeaders(const Unit &unit,
                                                          llvm::StringRef header) {
  IncludeGraph &graph = source_->getIncludeGraph();
  std::vector<std::string> entries;
  for (const IncludeGraph::File *file :
       graph.computeClosure(unit.file, unit.flags, TraversalMode::NearestMatch).files) {
    bool isDirect = llvm::any_of(graph.getFile(unit.file).summary.includes, [&](const auto &line) {
      return file->path.ends_with("/" + llvm::sys::path::filename(line.spelling).str());
    });
    if (isDirect && file->path != header &&
        llvm::is_contained(
            graph.computeClosure(file->path, unit.flags, TraversalMode::NearestMatch).files,
            &graph.getFile(header)))
      entries.emplace_back(file->path);
  }
  return entries;
}

llvm::Expected<std::vector<Unit>> DependentUnits::find(const std::vector<std::string> &paths) {
  if (!buildUnits_)
    if (llvm::Error error = planBuildUnits())
      return error;
  const auto readerIndices = findDependentUnits(paths, *buildUnits_, source_->getIncludeGraph());
  std::set<Unit> readers;
  std::map<std::string, std::set<Unit>> portabilityUnits;
  for (auto [path, indices] : llvm::zip(paths, readerIndices)) {
    std::optional<Unit> gpuReader;
    for (std::size_t index : indices) {
      const Unit &unit = (*buildUnits_)[index];
      readers.insert(unit);
      if (!gpuReader && isGpuLanguage(unit.language))
        gpuReader = unit;
    }
    if (indices.empty())
      gpuReader = source_->makeHeaderUnit(path);
    if (!gpuReader || !isGpuLanguage(gpuReader->language))
      continue;

    std::set<Unit> &units = portabilityUnits[path];
    units.insert(makePortabilityUnit(path, *gpuReader, Language::Cxx));
    // If the project specifies no standard, the file must still parse in the oldest one it
    // supports.
    if (!gpuReader->hasCommand && llvm::none_of(gpuReader->flags, isStandardFlag))
      for (llvm::StringRef standard : {"gnu++11", "gnu++14"})
        units.insert(makePortabilityUnit(path, *gpuReader, Language::Cxx, standard));
    if (llvm::StringRef(path).ends_with_insensitive(".h"))
      units.insert(makePortabilityUnit(path, *gpuReader, Language::C, "gnu11"));
    for (const std::string &entry : findEntryHeaders(*gpuReader, path))
      if (portabilityUnits[entry].empty())
        portabilityUnits[entry].insert(makePortabilityUnit(entry, *gpuReader, Language::Cxx));
  }
  std::vector<Unit> result(readers.begin(), readers.end());
  for (const std::set<Unit> &units : llvm::make_second_range(portabilityUnits))
    llvm::append_range(result, units);
  return result;
}

} // namespace gpulint
