#include "gpulint/Engine/Scheduler.h"

#include "ResultCache.h"
#include "gpulint/Core/Json.h"
#include "gpulint/Support/Interrupts.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Process.h>

namespace gpulint {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

/// A one-line progress indicator on a terminal. The destructor erases it.
class ProgressIndicator {
public:
  ProgressIndicator(std::size_t totalCount, llvm::StringRef label)
      : totalCount_(totalCount), label_(label) {
    printProgress();
  }
  ~ProgressIndicator() {
    if (isShown_)
      llvm::errs() << "\r\033[K";
  }
  void advance() {
    ++completedCount_;
    printProgress();
  }

private:
  void printProgress() const {
    if (isShown_)
      llvm::errs() << fmt::format("\r\033[K{} {}/{}", label_, completedCount_, totalCount_);
  }

  std::size_t totalCount_;
  llvm::StringRef label_;
  std::size_t completedCount_ = 0;
  bool isShown_ = totalCount_ > 0 && llvm::sys::Process::StandardErrHasColors();
};

/// Serializes `outcome` for the parent process and the cache. The format is one JSON line without
/// the findings, one JSON line per finding, an empty line, then "HASH PATH\0" for each file that a
/// fix could edit. A single JSON tree of all findings would use twenty times their memory.
std::string serializeOutcome(UnitOutcome &outcome, const ProjectScope &scope, SourceFiles &files) {
  const llvm::DenseSet<llvm::StringRef> projectFiles(outcome.projectFiles.begin(),
                                                     outcome.projectFiles.end());
  std::string text;
  llvm::raw_string_ostream out(text);
  const std::vector<Finding> findings = std::exchange(outcome.findings, {});
  out << toJSON(outcome) << '\n';
  for (const Finding &finding : findings)
    out << toJSON(finding) << '\n';
  out << '\n';
  for (const UnitInput &input : outcome.inputs) {
    if (input.state != UnitInput::State::File || input.hash == 0)
      continue;
    const llvm::StringRef path = files.getCanonicalPath(input.path);
    if (projectFiles.contains(path) || scope.contains(path))
      text += fmt::format("{} {}{}", input.hash, path, '\0');
  }
  return text;
}

llvm::Expected<UnitOutcome> deserializeOutcome(llvm::StringRef text) {
  auto [lines, inputs] = text.split("\n\n");
  auto [header, findings] = lines.split('\n');
  llvm::Expected<UnitOutcome> outcome = llvm::json::parse<UnitOutcome>(header);
  if (!outcome)
    return outcome;
  for (const llvm::StringRef line : llvm::split(findings, '\n'))
    if (!line.empty())
      if (llvm::Error error =
              llvm::json::parse<Finding>(line).moveInto(outcome->findings.emplace_back()))
        return error;
  for (const llvm::StringRef line : llvm::split(inputs, '\0')) {
    auto [hash, path] = line.split(' ');
    UnitInput input{path.str(), UnitInput::State::File};
    if (!hash.getAsInteger(10, input.hash))
      outcome->inputs.push_back(std::move(input));
  }
  return outcome;
}

UnitOutcome makeUnitOutcome(const Unit &unit, llvm::Expected<std::string> response) {
  llvm::Expected<UnitOutcome> outcome =
      response ? deserializeOutcome(*response) : response.takeError();
  if (outcome)
    return std::move(*outcome);
  return {.toolchains = unit.toolchains,
          .incompleteReasons = {llvm::toString(outcome.takeError())}};
}

std::string formatUnitLog(const Unit &unit, const UnitOutcome &outcome, bool isCached) {
  std::string text =
      fmt::format("{}{}\n", escapeNonPrintable(unit.file), isCached ? " (cached)" : "");
  for (const std::string &line : outcome.log)
    text += fmt::format("  {}\n", escapeNonPrintable(line));
  if (outcome.deviceFunctionCount > 0)
    text += fmt::format("  {} of {} device functions analysed\n",
                        outcome.analyzedDeviceFunctionCount, outcome.deviceFunctionCount);
  return text;
}

std::uint64_t getFileSize(llvm::StringRef path) {
  std::uint64_t size = 0;
  std::ignore = llvm::sys::fs::file_size(path, size);
  return size;
}

} // namespace

llvm::Error UnitChecker::operator()(llvm::ArrayRef<const Unit *> units, const Overlay &overlay,
                                    OutcomeSink sink) const {
  std::vector<std::string> logs(verbose ? units.size() : 0);
  auto emitOutcome = [&](std::size_t index, llvm::Expected<std::string> response, bool isCached) {
    UnitOutcome outcome = makeUnitOutcome(*units[index], std::move(response));
    if (verbose)
      logs[index] = formatUnitLog(*units[index], outcome, isCached);
    sink(index, std::move(outcome));
  };

  const bool usesCache = !cacheDirectory.empty() && overlay.empty();
  ResultCache cache(cacheDirectory);
  std::vector<std::string> keys(units.size());
  // Validating the cache takes as long as checking a small unit, so edited units start first.
  std::vector<std::size_t> editedIndices;
  if (usesCache)
    for (auto [index, unit] : llvm::enumerate(units)) {
      keys[index] = cache.computeKey(*unit, getCheckOptions(*unit));
      if (editedIndices.size() < limits.jobs && cache.isLikelyStale(keys[index], unit->file))
        editedIndices.push_back(index);
    }
  if (editedIndices.size() == limits.jobs)
    editedIndices.clear();

  std::optional<ProgressIndicator> progress;
  auto findPendingUnits = [&] {
    std::vector<std::size_t> pendingIndices;
    // Schedule the slowest units first, so that no worker starts a slow unit last. Sort by the
    // cached duration, or by file size for units that have none.
    std::vector<std::pair<milliseconds, std::uint64_t>> sortKeys(units.size());
    for (auto [index, unit] : llvm::enumerate(units)) {
      if (llvm::is_contained(editedIndices, index) || llvm::errorToBool(checkInterrupt()))
        continue;
      std::optional<ResultCache::Entry> entry =
          usesCache ? cache.findEntry(keys[index]) : std::nullopt;
      if (entry && entry->payload) {
        emitOutcome(index, std::move(*entry->payload), true);
        continue;
      }
      pendingIndices.push_back(index);
      sortKeys[index] = {entry ? entry->checkDuration : milliseconds::max(),
                         getFileSize(unit->file)};
    }
    llvm::sort(pendingIndices,
               [&](auto a, auto b) { return std::tie(sortKeys[a], b) > std::tie(sortKeys[b], a); });
    progress.emplace(editedIndices.size() + pendingIndices.size(),
                     overlay.empty() ? "checking" : "checking fixes");
    return pendingIndices;
  };

  std::optional<SourceFiles> files; // Created once per worker and reused across its tasks.
  auto runTask = [&](std::size_t index) {
    if (!files)
      files.emplace(overlay);
    CheckOptions options = getCheckOptions(*units[index]);
    // Building a preamble takes a third longer than a parse; one uncached unit never reuses it.
    if (cacheDirectory.empty() && overlay.empty() && units.size() == 1)
      options.frontend.preambleDirectory.clear();
    const auto start = Clock::now();
    UnitOutcome outcome = checkUnit(*units[index], options, *files);
    std::string response = serializeOutcome(outcome, options.frontend.scope, *files);
    if (usesCache)
      cache.storeEntry(keys[index], files->getContentHash(units[index]->file), response,
                       std::move(outcome.inputs),
                       std::chrono::duration_cast<milliseconds>(Clock::now() - start));
    return response;
  };
  auto onTaskDone = [&](std::size_t index, llvm::Expected<std::string> response) {
    emitOutcome(index, std::move(response), false);
    progress->advance();
  };
  if (llvm::Error error =
          runInWorkers(editedIndices, limits, runTask, onTaskDone, findPendingUnits))
    return error;
  progress.reset();
  for (const std::string &log : logs)
    llvm::errs() << log;
  return llvm::Error::success();
}

} // namespace gpulint
