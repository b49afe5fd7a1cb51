#include "Preamble/SelectPreamble.h"

#include "Invocation.h"
#include "Preamble/Prefixes.h"
#include "gpulint/Frontend/Preamble/PrebuildPreambles.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/ReplaceFile.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StableHashing.h>

namespace gpulint {
namespace {

using llvm::StringRef;
namespace fs = llvm::sys::fs;

/// A layer is built only if it adds at least this many bytes of toolchain headers.
constexpr std::size_t minLayerBytes = 100'000;
/// The parse cost of a project byte relative to a toolchain byte: project bodies are never skipped.
constexpr std::size_t projectByteCost = 5;
constexpr std::size_t maxLayers = Preamble::maxLayers;
/// The number of most recent hoisted layers that are listed for one base preamble.
constexpr std::size_t maxChildLayers = 32;

/// Returns a hash of all preamble inputs except headers. Include paths are excluded because headers
/// are hashed separately, after path resolution.
std::uint64_t computeSettingsKey(const ParseInputs &inputs) {
  std::vector<std::string> flags = buildDriverFlags(inputs.unit, inputs.pass);
  llvm::erase_if(flags, [](StringRef flag) {
    return Flag(flag).isIncludeDirectory() && Flag(flag).kind != Flag::Kind::AfterInclude;
  });
  return hashContents(fmt::format("{}\n{}\n{}", getBuildIdentity(),
                                  inputs.options.preambleDirectory, fmt::join(flags, "\n")));
}

/// Creates the marker file for `path`. Returns true if it already existed.
bool testAndSetMarker(const std::string &path) {
  int descriptor = -1;
  if (std::error_code error = fs::openFileForWrite(path + ".seen", descriptor, fs::CD_CreateNew))
    return error == std::errc::file_exists;
  std::ignore = fs::closeFile(descriptor);
  return false;
}

/// Returns the paths of the hoisted layers that were built on `preamble`.
std::vector<std::string> readChildLayers(const Preamble &preamble) {
  std::vector<std::string> paths;
  if (auto listFile = llvm::MemoryBuffer::getFile(preamble.getPath() + ".branches"))
    for (StringRef fileName : llvm::split((*listFile)->getBuffer(), '\n'))
      paths.push_back(
          fmt::format("{}/{}", llvm::sys::path::parent_path(preamble.getPath()), fileName));
  return paths;
}

/// Lists `path` as a child of `preamble`. A concurrent update may drop the entry, which is then
/// added again on the layer's next request.
void addChildLayer(const Preamble &preamble, const std::string &path) {
  std::vector<std::string> paths = readChildLayers(preamble);
  if (llvm::is_contained(paths, path))
    return;
  paths.push_back(path);
  auto names =
      llvm::map_range(llvm::ArrayRef(paths).take_back(maxChildLayers),
                      [](StringRef layerPath) { return llvm::sys::path::filename(layerPath); });
  llvm::consumeError(replaceFile(preamble.getPath() + ".branches", llvm::join(names, "\n")));
}

StringRef getMacroName(StringRef definition) {
  return definition.take_while(isIdentifierCharacter);
}

bool containsAnyMacroName(const Preamble &preamble, llvm::ArrayRef<std::string> macros) {
  return llvm::any_of(
      macros, [&](StringRef macro) { return preamble.containsIdentifier(getMacroName(macro)); });
}

/// Removes and returns the -D operands that only project code uses. They differ between build
/// targets and would prevent `unit` from sharing toolchain layers.
std::vector<std::string> extractProjectMacros(Unit &unit, const PreprocessorEventLog &eventLog) {
  llvm::StringSet<> retainedNames = eventLog.macrosReadByToolchain;
  for (const std::string &text : unit.flags)
    if (const Flag flag(text); flag.kind == Flag::Kind::Undefine)
      retainedNames.insert(flag.value);
  std::vector<std::string> extracted;
  std::erase_if(unit.flags, [&](StringRef text) {
    const Flag flag(text);
    if (flag.kind != Flag::Kind::Define || flag.value.starts_with("_") ||
        retainedNames.contains(flag.getMacroName()))
      return false;
    extracted.push_back(flag.value.str());
    return true;
  });
  return extracted;
}

class PreambleSelector {
public:
  /// `projectMacros` are the -D operands that were removed from `inputs.unit`.
  PreambleSelector(const ParseInputs &inputs, std::vector<std::string> projectMacros)
      : inputs_(inputs), eventLog_(*inputs.scan.eventLog), settingsKey_(computeSettingsKey(inputs)),
        projectMacros_(std::move(projectMacros)), prefixes_(findPrefixes(eventLog_, inputs.files)) {
  }

  std::optional<SelectedPreamble> selectLayers(IncludeOrder order) const {
    const std::optional<SelectedPreamble> base = getBaseLayer();
    if (!base)
      return std::nullopt;
    const SelectedPreamble &baseOnly = *base;
    // A missing header causes errors, which force a reparse in include order anyway.
    if (order == IncludeOrder::Preserved || !inputs_.scan.missingIncludes.empty())
      return selectLongestPrefix(baseOnly, IncludeOrder::Preserved);

    SelectedPreamble best = selectLongestPrefix(baseOnly, IncludeOrder::Any);
    hoistStoredLayers(best);
    if (std::size_t remainingBytes = best.hoisting.getRemainingBytes();
        remainingBytes >= minLayerBytes) {
      // Layers hoisted without a prefix below them can be shared by more units.
      SelectedPreamble withoutPrefix = baseOnly;
      hoistStoredLayers(withoutPrefix);
      std::size_t remainingWithoutPrefix = withoutPrefix.hoisting.getRemainingBytes();
      // In both preambles, covered plus remaining bytes include all toolchain headers; the
      // difference is the size of the project files in the prefix.
      std::size_t projectBytes = best.hoisting.getCoveredBytes() + remainingBytes -
                                 withoutPrefix.hoisting.getCoveredBytes() - remainingWithoutPrefix;
      if (2 * (remainingWithoutPrefix + projectBytes * projectByteCost) < 3 * remainingBytes)
        best = std::move(withoutPrefix);
    }
    hoistRemainingHeaders(best);
    bool coversMostHeaders =
        best.hoisting.getRemainingBytes() < best.hoisting.getCoveredBytes() / 8;
    return coversMostHeaders
               ? best
               : selectLarger(best, selectLongestPrefix(baseOnly, IncludeOrder::Preserved));
  }

  /// Builds the toolchain layers unless another worker has claimed them. Returns false if the base
  /// layer is unusable.
  bool prebuildLayers() const {
    if (testAndSetMarker(getLayerPath(prefixes_.front().key) + ".warm"))
      return true;
    std::optional<SelectedPreamble> selected = getBaseLayer();
    if (selected && inputs_.scan.missingIncludes.empty())
      hoistRemainingHeaders(*selected);
    return selected.has_value();
  }

private:
  std::optional<SelectedPreamble> getBaseLayer() const {
    const Prefix &first = prefixes_.front();
    std::optional<Preamble> base =
        openOrBuildLayer({}, inputs_, first.text, getLayerPath(first.key));
    if (!base || containsAnyMacroName(*base, projectMacros_))
      return std::nullopt;
    return SelectedPreamble{std::move(*base), makeHoistingState(first), projectMacros_};
  }

  static SelectedPreamble selectLarger(const SelectedPreamble &a, const SelectedPreamble &b) {
    return b.hoisting.getCoveredBytes() > a.hoisting.getCoveredBytes() ? b : a;
  }

  std::string getLayerPath(std::uint64_t key) const {
    return fmt::format("{}/llvmcache-{:016x}{:016x}", inputs_.options.preambleDirectory,
                       settingsKey_, key);
  }

  HoistingState makeHoistingState(
      const Prefix &prefix,
      PreprocessorEventLog::Timestamp endTime = PreprocessorEventLog::maxTimestamp) const {
    return {eventLog_, inputs_.files, prefix.endTime, endTime};
  }

  /// Returns `base` extended by the layer `path`, built from `text` if needed; nullopt on failure.
  static std::optional<Preamble> openOrBuildLayer(const Preamble &base, const ParseInputs &inputs,
                                                  const std::string &text,
                                                  const std::string &path) {
    if (std::optional<Preamble> stored = base.openLayer(path))
      return stored;
    // A second process blocks on the lock and reuses the result instead of building it again.
    int lock = -1;
    if (fs::openFileForWrite(path + ".seen", lock, fs::CD_OpenAlways))
      return std::nullopt;
    llvm::scope_exit unlock([&] { std::ignore = fs::closeFile(lock); });
    std::ignore = fs::lockFile(lock);
    if (std::optional<Preamble> stored = Preamble::open(path))
      return stored;
    std::string unusableMarkerPath =
        path + (inputs.lastHoistedTime ? ".unusable-hoisted" : ".unusable");
    if (fs::exists(unusableMarkerPath))
      return std::nullopt;
    if (!base.buildLayer(inputs, text, path))
      llvm::consumeError(replaceFile(unusableMarkerPath, ""));
    return base.openLayer(path);
  }

  /// Returns the preamble for the longest prefix that is either stored, or marked by another parse
  /// and large enough to build.
  SelectedPreamble selectLongestPrefix(const SelectedPreamble &baseOnly, IncludeOrder order) const {
    std::uint64_t variant =
        hashContents(fmt::format("{} {}", order == IncludeOrder::Any, projectMacros_));
    auto getPrefixPath = [&](const Prefix &prefix) {
      return getLayerPath(llvm::stable_hash_combine(prefix.key, variant));
    };
    SelectedPreamble best = baseOnly;
    const Prefix *covered = &prefixes_.front();
    std::vector<const Prefix *> sharedPrefixes; // Longest first.
    for (const Prefix &prefix : llvm::reverse(llvm::drop_begin(prefixes_))) {
      if (std::optional<Preamble> stored = Preamble::open(getPrefixPath(prefix))) {
        best = {std::move(*stored), makeHoistingState(prefix)};
        covered = &prefix;
        break;
      }
      if (testAndSetMarker(getPrefixPath(prefix)))
        sharedPrefixes.push_back(&prefix);
    }
    for (const Prefix *prefix : sharedPrefixes) {
      auto buildPrefixLayer = [&](const SelectedPreamble &base) {
        return openOrBuildLayer(base.preamble, base.adjustInputs(inputs_), prefix->text,
                                getPrefixPath(*prefix));
      };
      SelectedPreamble hoisted = best;
      hoisted.hoisting = makeHoistingState(*covered, prefix->endTime);
      std::size_t toolchainBytes = hoisted.hoisting.getRemainingBytes();
      std::size_t projectBytes = makeHoistingState(*prefix).getCoveredBytes() -
                                 best.hoisting.getCoveredBytes() - toolchainBytes;
      std::size_t savedCost =
          projectBytes * projectByteCost + (order == IncludeOrder::Preserved ? toolchainBytes : 0);
      if (savedCost < minLayerBytes || best.preamble.getLayerCount() >= maxLayers)
        break;
      bool isKnownToFail = fs::exists(getPrefixPath(*prefix) + ".unusable");
      if (order == IncludeOrder::Any)
        hoistStoredLayers(hoisted);
      std::optional<Preamble> built = buildPrefixLayer(hoisted);
      if (built || (built = buildPrefixLayer(best)))
        return {std::move(*built), makeHoistingState(*prefix)};
      // Each parse attempts at most one new failing prefix; the next parse tries a shorter one.
      if (!isKnownToFail)
        break;
    }
    return best;
  }

  static bool tryHoistLayer(SelectedPreamble &selected, std::optional<Preamble> extended) {
    auto containsIdentifier = [&](StringRef name) { return extended->containsIdentifier(name); };
    if (!extended || containsAnyMacroName(*extended, selected.deferredMacros) ||
        !selected.hoisting.tryHoistFiles(extended->getFiles(), containsIdentifier))
      return false;
    selected.preamble = std::move(*extended);
    return true;
  }

  /// Repeatedly adds the largest compatible layer that another unit built. Skips layers that add
  /// few bytes; otherwise Thrust would be rebuilt on top of each of many small layers.
  static void hoistStoredLayers(SelectedPreamble &selected) {
    for (bool addedLayer = true;
         addedLayer && selected.hoisting.getRemainingBytes() >= minLayerBytes;) {
      std::size_t remainingBytes = selected.hoisting.getRemainingBytes();
      std::multimap<std::size_t, std::string, std::greater<>> compatibleLayers;
      for (std::string &path : readChildLayers(selected.preamble))
        if (std::size_t addedBytes =
                selected.hoisting.computeAddedBytes(Preamble::readLayerFiles(path));
            addedBytes > remainingBytes / HoistingState::largeHeaderDivisor)
          compatibleLayers.emplace(addedBytes, std::move(path));
      addedLayer = llvm::any_of(compatibleLayers, [&](const auto &childLayer) {
        return tryHoistLayer(selected, selected.preamble.openLayer(childLayer.second));
      });
    }
  }

  bool hoistNewLayer(SelectedPreamble &selected,
                     const std::optional<HoistingState::IncludeBlock> &includes) const {
    if (!includes || selected.preamble.getLayerCount() >= maxLayers)
      return false;
    std::string path = getLayerPath(llvm::stable_hash_combine(
        hashContents(selected.preamble.getPath() + includes->text), includes->key));
    std::optional<Preamble> extended =
        openOrBuildLayer(selected.preamble, inputs_, includes->text, path);
    if (extended)
      addChildLayer(selected.preamble, path);
    return tryHoistLayer(selected, std::move(extended));
  }

  /// Builds layers for the remaining hoistable headers.
  void hoistRemainingHeaders(SelectedPreamble &selected) const {
    // Each large header gets a separate layer that other units can share.
    while (
        selected.preamble.getLayerCount() < maxLayers / 2 &&
        hoistNewLayer(selected, selected.hoisting.findCandidates(minLayerBytes).firstLargeHeader))
      hoistStoredLayers(selected);
    hoistNewLayer(selected, selected.hoisting.findCandidates(minLayerBytes).allHeaders);
  }

  const ParseInputs &inputs_;
  const PreprocessorEventLog &eventLog_;
  std::uint64_t settingsKey_;
  std::vector<std::string> projectMacros_;
  std::vector<Prefix> prefixes_;
};

/// Calls `callback` with a selector that defers the project's -D flags. If it returns false, calls
/// it again with a selector that includes those flags in the preamble.
void runWithSelector(const ParseInputs &inputs,
                     llvm::function_ref<bool(const PreambleSelector &)> callback) {
  if (!inputs.options.isEnabled(Optimization::Preambles) ||
      inputs.options.preambleDirectory.empty() || !inputs.scan.eventLog || inputs.pass.mainText ||
      inputs.pass.nvccRewrites != NvccCompatibilityRewrites())
    return;
  Unit unit = inputs.unit;
  std::vector<std::string> projectMacros = extractProjectMacros(unit, *inputs.scan.eventLog);
  ParseInputs sharedInputs{unit, inputs.pass, inputs.scan, inputs.options, inputs.files};
  if (!callback(PreambleSelector(sharedInputs, projectMacros)) && !projectMacros.empty())
    callback(PreambleSelector(inputs, {}));
}

} // namespace

std::optional<SelectedPreamble> selectPreamble(const ParseInputs &inputs, IncludeOrder order) {
  std::optional<SelectedPreamble> selected;
  runWithSelector(inputs, [&](const PreambleSelector &selector) {
    return (selected = selector.selectLayers(order)).has_value();
  });
  return selected;
}

void prebuildPreambles(const Unit &unit, llvm::ArrayRef<PlannedPass> passes,
                       const FrontendOptions &options, SourceFiles &files) {
  if (passes.size() > 1)
    for (const PlannedPass &planned : passes)
      runWithSelector({unit, planned.pass, planned.scan, options, files},
                      [](const PreambleSelector &selector) { return selector.prebuildLayers(); });
}

} // namespace gpulint
