#include "gpulint/Fix/Revision.h"

#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

/// Returns the offset of `location` in the original text of its file, before any fix.
std::size_t getOriginalOffset(const Location &location, const EditedFiles &files,
                              SourceCache &sources) {
  const SourceText *text = sources.getSource(location.file);
  const std::size_t offset = text ? text->getOffset(location.line, location.column) : 0;
  auto file = files.find(location.file);
  return file == files.end() ? offset : file->second.getOriginalOffset(offset);
}

/// Returns an entry of `after` that `before` lacks; null if there is none. Digits are ignored,
/// since messages quote line numbers, which edits move.
const std::string *findNewMessage(llvm::ArrayRef<std::string> before,
                                  llvm::ArrayRef<std::string> after) {
  auto removeDigits = [](std::string text) {
    llvm::erase_if(text, llvm::isDigit);
    return text;
  };
  std::multiset<std::string> previousReasons;
  for (const std::string &message : before)
    previousReasons.insert(removeDigits(message));
  for (const std::string &message : after)
    if (!previousReasons.extract(removeDigits(message)))
      return &message;
  return nullptr;
}

std::string describeParseRegression(const Unit &unitIndex, llvm::StringRef error) {
  if (unitIndex.purpose == Unit::Purpose::Check)
    return fmt::format("the code no longer parses with it ({})", error);
  return fmt::format("{} no longer compiles as plain {} with it ({})",
                     llvm::sys::path::filename(unitIndex.file),
                     unitIndex.language == Language::C ? "C" : "C++", error);
}

} // namespace

Overlay Revision::makeOverlay() const {
  Overlay overlay;
  for (const auto &[path, file] : files)
    if (file.isChanged())
      overlay[path] = file.getText();
  return overlay;
}

SourceCache Revision::makeSourceCache() const {
  SourceCache sources;
  for (const auto &[path, file] : files)
    sources.setContents(path, file.getText());
  return sources;
}

bool Revision::isResultCurrent(const UnitResult &result) const {
  return llvm::all_of(result.inputs, [&](const UnitInput *input) {
    auto file = files.find(input->path);
    return file == files.end() || file->second.getHash() == input->hash;
  });
}

void Revision::applyFixes(llvm::ArrayRef<Finding> findings) {
  SourceCache sourceCache = makeSourceCache();
  EditSet edits;
  for (const Finding &finding : findings) {
    if (!edits.tryAdd(finding.fix->edits))
      continue;
    AppliedFix fix{
        finding.check,
        finding.severity,
        finding.message,
        {finding.location.file, getOriginalOffset(finding.location, files, sourceCache)}};
    for (const Edit &edit : finding.fix->edits)
      fix.editLocations.push_back({edit.file, files.at(edit.file).getOriginalOffset(edit.offset)});
    fixes.push_back(std::move(fix));
  }
  for (const auto &[path, fileEdits] : edits.groupByFile())
    files.at(path).addEdits(fileEdits);
}

StableFindingId FindingIdMapper::getStableId(const Finding &finding) {
  const Location &location = finding.location;
  auto file = laterRevision_.files.find(location.file);
  if (file == laterRevision_.files.end())
    return {finding.check, location.file, {location.line, location.column}};
  const std::size_t offset = getOriginalOffset(location, revision_.files, sources_);
  const Edit *edit = file->second.findEditAt(offset);
  return {finding.check, location.file, {edit ? edit->offset : offset, 0}};
}

std::vector<Regression> findRegressions(const Revision &before, const Revision &after,
                                        llvm::ArrayRef<Finding> fixedFindings) {
  FindingIdMapper beforeMapper(before, after);
  FindingIdMapper afterMapper(after, after);
  using FindingCountKey = std::tuple<StableFindingId, std::string, Severity>;
  std::set<std::pair<StableFindingId, std::string>> fixedIds;
  for (const Finding &finding : fixedFindings)
    fixedIds.emplace(beforeMapper.getStableId(finding), finding.cause);

  std::vector<Regression> regressions;
  for (const auto &[unitIndex, oldResult, newResult] :
       llvm::enumerate(before.results, after.results)) {
    if (!newResult)
      continue;
    const std::string *parseError = findNewMessage(oldResult->parseErrors, newResult->parseErrors);
    if (!parseError)
      parseError = findNewMessage(oldResult->incompleteReasons, newResult->incompleteReasons);
    if (parseError)
      regressions.push_back({unitIndex, describeParseRegression(*newResult->unit, *parseError)});

    // IDs are counted, since one replaced range can contain several, as in max(max(a, b), c).
    std::multiset<StableFindingId> previousErrors;
    std::map<FindingCountKey, int> fixedFindingCounts;
    for (const Finding *finding : oldResult->findings) {
      StableFindingId findingId = beforeMapper.getStableId(*finding);
      if (fixedIds.contains({findingId, finding->cause}))
        ++fixedFindingCounts[{findingId, finding->cause, finding->severity}];
      if (finding->severity == Severity::Error)
        previousErrors.insert(std::move(findingId));
    }
    for (const Finding *finding : newResult->findings) {
      const StableFindingId findingId = afterMapper.getStableId(*finding);
      auto count = fixedFindingCounts.find({findingId, finding->cause, finding->severity});
      if (finding->severity == Severity::Error && !previousErrors.extract(findingId))
        regressions.push_back(
            {unitIndex, fmt::format("it adds an error: {} [{}]", finding->message, finding->check),
             findingId});
      else if (count != fixedFindingCounts.end() && --count->second == 0)
        regressions.push_back({unitIndex, "it does not remove the finding", findingId});
    }
  }
  return regressions;
}

} // namespace gpulint
