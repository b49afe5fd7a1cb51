#include "gpulint/Report/Report.h"

#include "Filters/Coverage.h"
#include "Filters/Fingerprint.h"
#include "Filters/Suppression.h"
#include "Serialization.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <llvm/Support/FileSystem.h>

namespace gpulint {

using llvm::StringRef;

namespace {

/// Returns the entries of `baseline` keyed by fingerprint. Duplicates, which a version-control
/// merge can introduce, are ignored.
std::map<std::string, BaselineEntry> indexByFingerprint(const Baseline &baseline) {
  std::map<std::string, BaselineEntry> entries;
  for (const BaselineEntry &entry : baseline)
    entries.emplace(entry.fingerprint, entry);
  return entries;
}

/// Removes the `root` prefix from the paths in `text`, so that it is identical in every checkout.
void stripRootPrefix(std::string &text, StringRef root) {
  std::string prefix = root.str() + '/';
  for (std::size_t offset = 0;
       !root.empty() && (offset = text.find(prefix, offset)) != std::string::npos;) {
    if (offset == 0 || StringRef(" '\"(").contains(text[offset - 1]))
      text.erase(offset, prefix.size());
    else
      ++offset;
  }
}

/// Marks a file incomplete if it has findings that mask unchecked code, and none of them is
/// reported as an error.
void markMaskedFilesIncomplete(Report &report) {
  llvm::StringMap<const Finding *> suppressedByFile;
  for (const Finding &finding : report.outcome.findings)
    if (finding.masksUncheckedCode)
      suppressedByFile.try_emplace(finding.location.file, &finding);
  for (const Finding &finding : report.findings)
    if (finding.masksUncheckedCode && finding.severity == Severity::Error)
      suppressedByFile.erase(finding.location.file);
  for (FileStatus &file : report.outcome.files)
    if (const Finding *finding = suppressedByFile.lookup(file.path);
        finding && file.state == FileStatus::State::Checked) {
      file = {file.path, FileStatus::State::Incomplete, describeMaskingFinding(*finding)};
      stripRootPrefix(file.reason, report.options.root);
    }
}

} // namespace

unsigned Report::getCount(Severity severity) const {
  return llvm::count_if(findings, [&](const Finding &f) { return f.severity == severity; });
}

unsigned Report::getCount(FileStatus::State state) const {
  return llvm::count_if(outcome.files, [&](const FileStatus &file) { return file.state == state; });
}

Report makeReport(RunOutcome outcome, ReportOptions options, SourceCache &sources) {
  Report report{std::move(options), std::move(outcome)};
  for (FileStatus &file : report.outcome.files)
    stripRootPrefix(file.reason, report.options.root);
  llvm::sort(report.outcome.files);
  std::vector<Finding> findings =
      collectUnsuppressedFindings(report, sources, report.nolintSuppressedCount);

  std::map<std::string, BaselineEntry> baselineEntries =
      indexByFingerprint(report.options.baseline);
  llvm::StringMap<unsigned> occurrenceCounts;
  for (auto [finding, fingerprint] :
       llvm::zip_equal(findings, computeFingerprints(findings, report.options.root, sources))) {
    unsigned occurrence = ++occurrenceCounts[fingerprint];
    if (auto entry = baselineEntries.find(fingerprint);
        entry != baselineEntries.end() && entry->second.count > 0 &&
        (entry->second.hidesErrors || finding.severity != Severity::Error)) {
      --entry->second.count;
      ++report.baselineSuppressedCount;
    } else {
      report.findings.push_back(std::move(finding));
      report.fingerprints.push_back(fmt::format("{}:{}", fingerprint, occurrence));
    }
  }
  markMaskedFilesIncomplete(report);
  Coverage coverage(report);
  for (const BaselineEntry &entry : llvm::make_second_range(baselineEntries))
    if (entry.count > 0 && coverage.covers(entry))
      report.staleEntries.push_back(entry);
  llvm::sort(report.staleEntries);
  return report;
}

llvm::Expected<BaselineUpdate> updateBaseline(StringRef path, const Report &report,
                                              SourceCache &sources) {
  if (report.options.shard)
    return makeError(
        "a baseline cannot be written from one shard; write it when merging the shards");
  Baseline previousBaseline;
  if (std::uint64_t size = 0;
      llvm::sys::fs::is_regular_file(path) && !llvm::sys::fs::file_size(path, size) && size != 0)
    if (llvm::Error error = readBaseline(path).moveInto(previousBaseline))
      return makeError("{}; the file was not modified", llvm::toString(std::move(error)));

  StringRef root = report.options.root;
  unsigned suppressedCount = 0;
  std::vector<Finding> findings = collectUnsuppressedFindings(report, sources, suppressedCount);
  BaselineUpdate update{.recordedCount = unsigned(findings.size())};
  std::map<std::string, BaselineEntry> entries;
  for (auto [finding, fingerprint] :
       llvm::zip_equal(findings, computeFingerprints(findings, root, sources))) {
    BaselineEntry newEntry{getRelativePath(finding.location.file, root),
                           finding.check,
                           fingerprint,
                           0,
                           finding.message,
                           {},
                           /*hidesErrors=*/false};
    BaselineEntry &entry = entries.emplace(fingerprint, std::move(newEntry)).first->second;
    ++entry.count;
    entry.hidesErrors |= finding.severity == Severity::Error;
    entry.toolchains |= finding.getAffectedToolchains();
  }

  Coverage coverage(report);
  for (const auto &[fingerprint, previousEntry] : indexByFingerprint(previousBaseline)) {
    auto currentEntry = entries.find(fingerprint);
    unsigned unmatchedCount =
        previousEntry.count - std::min(previousEntry.count, currentEntry == entries.end()
                                                                ? 0
                                                                : currentEntry->second.count);
    if (coverage.covers(previousEntry)) {
      update.removedCount += unmatchedCount;
      continue;
    }
    update.keptCount += unmatchedCount;
    BaselineEntry &entry = entries.emplace(fingerprint, previousEntry).first->second;
    entry.count = std::max(entry.count, previousEntry.count);
    entry.toolchains |= previousEntry.toolchains;
    entry.hidesErrors |= previousEntry.hidesErrors;
  }
  auto values = llvm::make_second_range(entries);
  if (llvm::Error error = writeBaseline(path, Baseline(values.begin(), values.end())))
    return error;
  return update;
}

} // namespace gpulint
