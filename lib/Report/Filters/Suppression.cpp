#include "Filters/Suppression.h"

#include "Filters/Coverage.h"
#include "Filters/Nolint.h"
#include "gpulint/Support/Text.h"

namespace gpulint {

using llvm::StringRef;

namespace {

constexpr llvm::StringLiteral unmatchedNolint = "unmatched-nolint";
constexpr llvm::StringLiteral unusedNolint = "unused-nolint";

class NolintFilter {
public:
  NolintFilter(const Report &report, SourceCache &sources) : report_(report), sources_(sources) {}

  bool trySuppress(const Finding &finding) {
    bool isSuppressed = trySuppressAt(finding.check, finding.location);
    for (const Note &note : finding.notes)
      if (note.kind == Note::Kind::Macro)
        isSuppressed |= trySuppressAt(finding.check, note.location);
    return isSuppressed;
  }

  /// Returns findings for unmatched and unused NOLINT comments. Call it only after `trySuppress`
  /// has processed every other finding.
  std::vector<Finding> collectNolintFindings() {
    Coverage coverage(report_);
    std::vector<Finding> findings;
    for (const FileStatus &file : report_.outcome.files) {
      NolintFile *nolintFile =
          file.state == FileStatus::State::Skipped ? nullptr : getNolintFile(file.path);
      if (!nolintFile)
        continue;
      for (const NolintComment &comment : nolintFile->getComments()) {
        if (comment.isUnmatched)
          reportUnmatched(file.path, comment, findings);
        else if (comment.kind != NolintComment::Kind::End)
          reportUnused(file.path, comment, coverage, findings);
      }
    }
    std::erase_if(findings, [&](const Finding &finding) {
      return !report_.options.isEnabled(finding.check, finding.location.file) ||
             trySuppress(finding);
    });
    return findings;
  }

private:
  NolintFile *getNolintFile(StringRef path) {
    const SourceText *source = sources_.getSource(path);
    return source ? &files_.try_emplace(path, *source).first->second : nullptr;
  }

  bool trySuppressAt(StringRef check, const Location &location) {
    NolintFile *file = getNolintFile(location.file);
    return file && file->trySuppress(check, location.line, location.column);
  }

  std::vector<StringRef> findMatchingChecks(const NolintComment::Glob &glob) const {
    std::vector<StringRef> names;
    for (const CheckInfo &check : report_.options.checks)
      if (check.name != unusedNolint && check.name != unmatchedNolint && glob.matches(check.name))
        names.push_back(check.name);
    return names;
  }

  Location getCommentLocation(StringRef path, const NolintComment &comment) {
    auto [line, column] = sources_.getSource(path)->getLineAndColumn(comment.begin);
    return {path.str(), line, column, line, column + unsigned(comment.end - comment.begin)};
  }

  void reportUnmatched(StringRef path, const NolintComment &comment,
                       std::vector<Finding> &findings) {
    if (llvm::all_of(comment.globs, [&](auto &glob) { return findMatchingChecks(glob).empty(); }))
      return;
    findings.push_back(
        {.check = unmatchedNolint.str(),
         .severity = Severity::Error,
         .message = comment.kind == NolintComment::Kind::Begin
                        ? "'NOLINTBEGIN' has no matching 'NOLINTEND'"
                        : "'NOLINTEND' has no matching 'NOLINTBEGIN'",
         .location = getCommentLocation(path, comment),
         .advice = "close blocks innermost first, each with its opening check list"});
  }

  void reportUnused(StringRef path, const NolintComment &comment, const Coverage &coverage,
                    std::vector<Finding> &findings) {
    for (const NolintComment::Glob &glob : comment.globs) {
      // A glob that starts with a wildcard may be intended for clang-tidy.
      if (glob.isUsed || glob.pattern.starts_with('*'))
        continue;
      std::vector<StringRef> names = findMatchingChecks(glob);
      if (!names.empty() &&
          llvm::all_of(names, [&](StringRef check) { return coverage.covers(check, path); }))
        findings.push_back(
            {.check = unusedNolint.str(),
             .message = fmt::format("this comment suppresses no '{}' finding", glob.pattern),
             .location = getCommentLocation(path, comment),
             .cause = glob.pattern,
             .advice =
                 fmt::format("remove the comment, or '{}' from a longer list", glob.pattern)});
    }
  }

  const Report &report_;
  SourceCache &sources_;
  llvm::StringMap<NolintFile> files_;
};

} // namespace

std::vector<Finding> collectUnsuppressedFindings(const Report &report, SourceCache &sources,
                                                 unsigned &suppressedCount) {
  NolintFilter filter(report, sources);
  std::vector<Finding> findings;
  for (const Finding &finding : report.outcome.findings)
    if (!filter.trySuppress(finding))
      findings.push_back(finding);
  suppressedCount = report.outcome.findings.size() - findings.size();
  llvm::append_range(findings, filter.collectNolintFindings());
  mergeFindings(findings);
  return findings;
}

const std::vector<CheckInfo> &getNolintChecks() {
  static const std::vector<CheckInfo> checks{
      {.name = unmatchedNolint,
       .summary = "A `NOLINTBEGIN` or `NOLINTEND` comment is unmatched.",
       .rationale =
           "`NOLINTBEGIN` and `NOLINTEND` must form nested pairs with the same check list. "
           "An unmatched comment suppresses nothing. A block that names only other tools' "
           "checks is ignored.",
       .toolchains = "None: compilers ignore the comment.",
       .fix = "None.",
       .badExample = "// NOLINTBEGIN(host-call)\nint one() { return 1; }\n"
                     "__global__ void fill(int *out) { *out = one(); }\n",
       .goodExample =
           "// NOLINTBEGIN(host-call)\nint one() { return 1; }\n"
           "__global__ void fill(int *out) { *out = one(); }\n// NOLINTEND(host-call)\n"},
      {.name = unusedNolint,
       .summary = "A suppression comment names a gpulint check but suppresses no finding.",
       .rationale =
           "It would suppress a future finding on that line. It is reported only if the check "
           "ran and the file was fully checked; for a header, that requires a complete run on "
           "the whole project.",
       .toolchains = "None: compilers ignore the comment.",
       .fix = "None, since the comment may be needed for other targets or flags.",
       .badExample = "__global__ void fill(int *out) { *out = 1; } // NOLINT(host-call)\n",
       .goodExample = "__global__ void fill(int *out) { *out = 1; }\n"}};
  return checks;
}

} // namespace gpulint
