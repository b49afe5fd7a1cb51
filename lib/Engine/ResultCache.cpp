// Each cache file starts with a checksum of its remaining bytes and is replaced by atomic rename.
//
//   entry:  FILE-HASH DURATION-MS \n GROUP,GROUP,... \n PAYLOAD
//   group:  a record for each input, ending in NUL:  STATE HASH CANONICAL-PATH-HASH PATH
#include "ResultCache.h"

#include "gpulint/Support/ReplaceFile.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;

/// A group ends after a path whose hash is a multiple of this value. Boundaries then depend only on
/// the paths, so an input that is unique to one unit does not change the other groups.
constexpr std::uint64_t averageGroupSize = 128;

/// The environment variables from which Clang's driver reads include directories.
constexpr std::array includeVariables{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};

std::string computeDigest(llvm::StringRef text) {
  return llvm::toHex(llvm::BLAKE3::hash<16>(llvm::arrayRefFromStringRef(text)), true);
}

std::string computeChecksum(llvm::StringRef text) {
  return fmt::format("{:016x}", hashContents(text));
}

std::string computeEnvironmentKey(const SdkOptions &options, llvm::StringRef sdkHint) {
  std::vector<std::string> parts{getBuildIdentity()};
  for (const Vendor vendor : {Vendor::Cuda, Vendor::Hip})
    parts.push_back(findSdk(vendor, options, sdkHint).getDescription());
  for (const char *variable : includeVariables)
    parts.push_back(llvm::sys::Process::GetEnv(variable).value_or(""));
  return fmt::format("{}", parts);
}

/// Returns the `UnitInput` that `SourceFiles` would record for `path` now. A directory's listing is
/// hashed only if `wasListed`.
UnitInput readInputState(llvm::StringRef path, bool wasListed) {
  const fs::file_type type = fs::get_file_type(path);
  if (type == fs::file_type::directory_file)
    return {path.str(), UnitInput::State::Directory,
            wasListed ? hashListing(listFileNames(path)) : 0};
  if (type == fs::file_type::regular_file)
    if (auto contents = llvm::MemoryBuffer::getFile(path, false, false, /*IsVolatile=*/true))
      return {path.str(), UnitInput::State::File, hashContents((*contents)->getBuffer())};
  return {path.str()};
}

} // namespace

std::string ResultCache::computeKey(const Unit &unit, const CheckOptions &options) {
  // The bindings name every member, so adding one fails to compile until this function is updated.
  const auto &[file, language, isHeader, flags, architectures, relaxedConstexpr, extendedLambda,
               relocatableDeviceCode, hasCommand, sdkHint, toolchains, inferToolchains,
               hostCompiler, purpose] = unit;
  const auto &[frontend, checks, annotationMacro] = options;
  const auto &[scope, sdk, preambleDirectory, disabledOptimizations] = frontend;

  auto [environmentKey, isNew] = environmentKeys_.try_emplace(sdkHint);
  if (isNew)
    environmentKey->second = computeEnvironmentKey(sdk, sdkHint);
  return computeDigest(fmt::format(
      "{}",
      std::make_tuple(environmentKey->second, file, static_cast<int>(language), hostCompiler,
                      static_cast<int>(purpose), isHeader, flags, architectures, relaxedConstexpr,
                      extendedLambda, relocatableDeviceCode, hasCommand, sdkHint,
                      toolchains.getNames(), inferToolchains, checks, annotationMacro, scope.root,
                      scope.explicitPaths, disabledOptimizations.to_ulong())));
}

std::optional<ResultCache::Entry> ResultCache::findEntry(llvm::StringRef key) {
  const std::optional<std::string> text = readCacheFile(key);
  if (!text)
    return std::nullopt;
  auto [header, rest] = llvm::StringRef(*text).split('\n');
  auto [groups, payload] = rest.split('\n');
  unsigned durationMilliseconds = 0;
  if (header.split(' ').second.getAsInteger(10, durationMilliseconds))
    return std::nullopt;
  Entry entry{.checkDuration = std::chrono::milliseconds(durationMilliseconds)};
  if (llvm::all_of(llvm::split(groups, ','), [&](auto name) { return isGroupValid(name); }))
    entry.payload = payload.str();
  return entry;
}

bool ResultCache::isLikelyStale(llvm::StringRef key, llvm::StringRef file) const {
  return !readCacheFile(key).value_or("").starts_with(
      fmt::format("{:x} ", readInputState(file, false).hash));
}

void ResultCache::storeEntry(llvm::StringRef key, std::uint64_t fileHash, llvm::StringRef payload,
                             std::vector<UnitInput> inputs,
                             std::chrono::milliseconds checkDuration) {
  llvm::sort(inputs);
  std::vector<std::string> groupNames;
  std::string group;
  for (const UnitInput &input : inputs) {
    group += serializeInput(input);
    group += '\0';
    if (hashContents(input.path) % averageGroupSize != 0 && &input != &inputs.back())
      continue;
    groupNames.push_back(computeDigest(group));
    if (storedGroups_.insert(groupNames.back()).second && !readCacheFile(groupNames.back()))
      writeCacheFile(groupNames.back(), group);
    group.clear();
  }
  writeCacheFile(key, fmt::format("{:x} {}\n{}\n{}", fileHash, checkDuration.count(),
                                  fmt::join(groupNames, ","), payload));
}

std::string ResultCache::serializeInput(const UnitInput &input) {
  // Findings use canonical paths, so the record includes a hash of the symlink target.
  llvm::StringRef resolvedPath;
  if (input.state == UnitInput::State::File)
    resolvedPath = canonicalPaths_.getPath(input.path);
  return fmt::format("{} {:x} {:x} {}", static_cast<int>(input.state), input.hash,
                     resolvedPath.empty() ? 0 : hashContents(resolvedPath), input.path);
}

bool ResultCache::isGroupValid(llvm::StringRef name) {
  auto [validity, isNew] = groupValidity_.try_emplace(name);
  if (isNew) {
    const std::optional<std::string> group = readCacheFile(name);
    validity->second = group && llvm::all_of(llvm::split(*group, '\0'), [&](llvm::StringRef line) {
                         return line.empty() || isRecordValid(line);
                       });
  }
  return validity->second;
}

bool ResultCache::isRecordValid(llvm::StringRef line) {
  auto [validity, isNew] = recordValidity_.try_emplace(line);
  if (isNew) {
    llvm::SmallVector<llvm::StringRef, 4> fields;
    line.split(fields, ' ', 3);
    validity->second =
        fields.size() == 4 && serializeInput(readInputState(fields[3], fields[1] != "0")) == line;
  }
  return validity->second;
}

std::optional<std::string> ResultCache::readCacheFile(llvm::StringRef name) const {
  auto file = llvm::MemoryBuffer::getFile(directory_ + "/llvmcache-" + name, false, false,
                                          /*IsVolatile=*/true);
  if (!file)
    return std::nullopt;
  auto [storedChecksum, contents] = (*file)->getBuffer().split('\n');
  return storedChecksum == computeChecksum(contents) ? std::optional(contents.str()) : std::nullopt;
}

void ResultCache::writeCacheFile(llvm::StringRef name, llvm::StringRef contents) const {
  llvm::consumeError(replaceFile(fmt::format("{}/llvmcache-{}", directory_, name),
                                 fmt::format("{}\n{}", computeChecksum(contents), contents)));
}

} // namespace gpulint
