#include "gpulint/Core/Finding.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace gpulint {
namespace {

/// Returns the merge priority. A merged finding takes the message and notes of the lowest rank.
auto getMergeRank(const Finding &finding) {
  auto stepCount = llvm::count_if(finding.notes,
                                  [](const Note &note) { return note.kind == Note::Kind::Chain; });
  return std::tuple<bool, bool, decltype(stepCount), const std::string &, const std::vector<Note> &,
                    const Location &>(finding.severity != Severity::Error, stepCount == 0,
                                      stepCount, finding.message, finding.notes, finding.location);
}

std::optional<Fix> mergeFixes(const std::optional<Fix> &a, const std::optional<Fix> &b) {
  if (!a || !b || a->isAdditive != b->isAdditive || (!a->isAdditive && a->edits != b->edits))
    return std::nullopt;
  Fix fix = *a;
  fix.isSafe = a->isSafe && b->isSafe;
  fix.description = std::min(a->description, b->description);
  if (fix.isAdditive) {
    llvm::append_range(fix.edits, b->edits);
    llvm::sort(fix.edits);
    // Passes may spell the same annotation differently; either spelling is valid.
    auto hasSamePosition = [](const Edit &x, const Edit &y) {
      return x.getSortKey() == y.getSortKey();
    };
    fix.edits.erase(llvm::unique(fix.edits, hasSamePosition), fix.edits.end());
  }
  return fix;
}

void mergeInto(Finding &kept, Finding other) {
  if (getMergeRank(other) < getMergeRank(kept))
    std::swap(kept, other);
  for (auto [toolchain, verdict] : other.verdicts)
    kept.verdicts[toolchain] = std::max(kept.verdicts[toolchain], verdict);
  if (kept.defersFix)
    kept.fix = std::move(other.fix);
  else if (!other.defersFix)
    kept.fix = mergeFixes(kept.fix, other.fix);
  kept.defersFix &= other.defersFix;
  kept.masksUncheckedCode |= other.masksUncheckedCode;
  kept.advice = std::max(kept.advice, other.advice);
}

} // namespace

llvm::StringRef toString(Severity severity) {
  return severity == Severity::Error ? "error" : "warning";
}

ToolchainSet Finding::getAffectedToolchains() const {
  ToolchainSet toolchains;
  for (auto [toolchain, verdict] : verdicts)
    if (verdict != Verdict::Accepts)
      toolchains.insert(toolchain);
  return toolchains;
}

void mergeFindings(std::vector<Finding> &findings) {
  llvm::sort(findings,
             [](const Finding &a, const Finding &b) { return a.getIdentity() < b.getIdentity(); });
  std::vector<Finding> merged;
  for (Finding &finding : findings) {
    if (!merged.empty() && merged.back().getIdentity() == finding.getIdentity())
      mergeInto(merged.back(), std::move(finding));
    else
      merged.push_back(std::move(finding));
  }
  findings = std::move(merged);
}

} // namespace gpulint
