// Serializes the "shard" member of a JSON report, and merges shard reports into one outcome.
#include "Serialization.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringSet.h>

namespace gpulint {

using llvm::StringRef;
using llvm::json::Object;
using llvm::json::ObjectMapper;
using llvm::json::Value;

namespace {

void forEachPath(Finding &finding, llvm::function_ref<void(std::string &)> visit) {
  visit(finding.location.file);
  for (Note &note : finding.notes)
    visit(note.location.file);
  if (finding.fix)
    for (Edit &edit : finding.fix->edits)
      visit(edit.file);
}

/// A file's content hash and disabled checks, as recorded by a shard.
struct FileRecord {
  std::string file;
  /// Merging reads NOLINT comments, fingerprints and excerpts from its own checkout, so the file
  /// contents must match this hash.
  std::string hash;
  std::vector<std::string> disabledChecks;
};

Value toJSON(const FileRecord &record) {
  Object object{{"hash", record.hash}, {"checksOff", record.disabledChecks}};
  writeTextMember(object, "file", record.file);
  return object;
}

bool fromJSON(const Value &value, FileRecord &record, llvm::json::Path path) {
  ObjectMapper object(value, path);
  return object && readTextMember(value, "file", record.file, path) &&
         object.map("hash", record.hash) && object.map("checksOff", record.disabledChecks);
}

/// Returns the hexadecimal content hash of `path`; empty if the file cannot be read.
std::string getContentHash(StringRef path, SourceCache &sources) {
  const SourceText *source = sources.getSource(path);
  return source ? fmt::format("{:016x}", hashContents(source->getBytes())) : "";
}

struct ShardReport {
  ShardId shard;
  std::string toolVersion;
  bool isWholeProject = false;
  std::vector<FileRecord> fileRecords;
  RunOutcome outcome;
};

bool fromJSON(const Value &value, ShardReport &report, llvm::json::Path path) {
  ObjectMapper rootMapper(value, path);
  const Value *member = value.getAsObject()->get("shard");
  if (!member) {
    path.report("it was written without --shard");
    return false;
  }
  ObjectMapper shard(*member, path.field("shard"));
  return rootMapper.map("gpulint", report.toolVersion) &&
         rootMapper.map("files", report.outcome.files) &&
         rootMapper.map("targets", report.outcome.toolchains) && shard &&
         shard.map("index", report.shard.index) && shard.map("count", report.shard.count) &&
         shard.map("plan", report.shard.planDigest) && shard.map("files", report.fileRecords) &&
         shard.map("wholeProject", report.isWholeProject) &&
         shard.map("findings", report.outcome.findings);
}

llvm::Expected<ShardReport> readShard(StringRef path, StringRef root, SourceCache &sources) {
  ShardReport report;
  if (llvm::Error error = readVersionedJSON(path, "shard report", reportVersion,
                                            [&](const Value &value, llvm::json::Path jsonPath) {
                                              return fromJSON(value, report, jsonPath);
                                            }))
    return error;
  if (report.shard.index == 0 || report.shard.index > report.shard.count)
    return makeError("'{}' has invalid shard index {}/{}", path, report.shard.index,
                     report.shard.count);

  auto makeAbsolute = [&](std::string &file) { file = getAbsolutePath(file, root); };
  llvm::StringSet<> filesWithFindings;
  for (Finding &finding : report.outcome.findings) {
    forEachPath(finding, makeAbsolute);
    filesWithFindings.insert(finding.location.file);
  }
  for (FileStatus &file : report.outcome.files)
    makeAbsolute(file.path);
  for (FileRecord &record : report.fileRecords) {
    makeAbsolute(record.file);
    // A merge-only CI job may lack the files that the build generates.
    std::string hash = getContentHash(record.file, sources);
    if (hash != record.hash && (!hash.empty() || filesWithFindings.contains(record.file)))
      return makeError("'{}' has changed since '{}' was written; merge in a checkout of the "
                       "same commit",
                       getRelativePath(record.file, root), path);
  }
  return report;
}

/// Keeps one status per file, preferring incomplete to checked, and checked to skipped.
void mergeStatuses(std::vector<FileStatus> &files) {
  auto getSortKey = [](const FileStatus &file) {
    return std::tuple<StringRef, bool, FileStatus::State, StringRef>(
        file.path, file.state != FileStatus::State::Incomplete, file.state, file.reason);
  };
  llvm::sort(files, [&](const auto &a, const auto &b) { return getSortKey(a) < getSortKey(b); });
  files.erase(llvm::unique(files, [](const auto &a, const auto &b) { return a.path == b.path; }),
              files.end());
}

} // namespace

Value toRelativeJSON(Finding finding, StringRef root) {
  forEachPath(finding, [&](std::string &path) { path = getRelativePath(path, root); });
  return toJSON(finding);
}

Value shardToJSON(const Report &report, SourceCache &sources) {
  const ReportOptions &options = report.options;
  // Serialize the unfiltered findings: NOLINT and baseline filtering require the entire run.
  llvm::json::Array findings;
  for (const Finding &finding : report.outcome.findings)
    findings.push_back(toRelativeJSON(finding, options.root));
  std::vector<FileRecord> fileRecords;
  for (const FileStatus &file : report.outcome.files) {
    if (file.state == FileStatus::State::Skipped)
      continue;
    fileRecords.push_back(
        {getRelativePath(file.path, options.root), getContentHash(file.path, sources)});
    for (const CheckInfo &check : options.checks)
      if (!options.isEnabled(check.name, file.path))
        fileRecords.back().disabledChecks.push_back(check.name.str());
  }
  return Object{{"index", options.shard->index},
                {"count", options.shard->count},
                {"plan", options.shard->planDigest},
                {"wholeProject", options.isWholeProject},
                {"files", fileRecords},
                {"findings", std::move(findings)}};
}

llvm::Expected<MergedShards> mergeShards(const std::vector<std::string> &paths, StringRef root,
                                         SourceCache &sources) {
  MergedShards merged;
  std::optional<std::tuple<unsigned, std::string, std::string, bool>> runIdentity;
  std::map<unsigned, StringRef> pathsByIndex;
  llvm::StringMap<std::vector<std::string>> disabledChecks;
  for (const std::string &path : paths) {
    llvm::Expected<ShardReport> report = readShard(path, root, sources);
    if (!report)
      return report.takeError();
    const ShardId &shard = report->shard;
    std::tuple identity(shard.count, shard.planDigest, report->toolVersion, report->isWholeProject);
    if (runIdentity && runIdentity != identity)
      return makeError("'{}' and '{}' are shards of different runs: their shard counts, files, "
                       "options or gpulint versions differ",
                       paths.front(), path);
    runIdentity = identity;
    if (auto [existing, isNew] = pathsByIndex.emplace(shard.index, path); !isNew)
      return makeError("shard {}/{} is given twice: '{}' and '{}'", shard.index, shard.count,
                       existing->second, path);
    llvm::append_range(merged.outcome.findings, report->outcome.findings);
    llvm::append_range(merged.outcome.files, report->outcome.files);
    merged.outcome.toolchains |= report->outcome.toolchains;
    merged.isWholeProject = report->isWholeProject;
    for (FileRecord &record : report->fileRecords)
      disabledChecks[record.file] = std::move(record.disabledChecks);
  }
  if (!runIdentity)
    return makeError("there are no shard reports to merge");
  for (unsigned index = 1, count = std::get<0>(*runIdentity); index <= count; ++index)
    if (!pathsByIndex.contains(index))
      return makeError("shard {}/{} is missing ({} of {} were given)", index, count,
                       pathsByIndex.size(), count);
  mergeFindings(merged.outcome.findings);
  mergeStatuses(merged.outcome.files);
  merged.isEnabled = [disabledChecks = std::move(disabledChecks)](StringRef check, StringRef file) {
    auto entry = disabledChecks.find(file);
    return entry != disabledChecks.end() && !llvm::is_contained(entry->second, check);
  };
  return merged;
}

} // namespace gpulint
