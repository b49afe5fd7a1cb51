#include "UnitDeduplicator.h"

#include "gpulint/Support/Text.h"

#include "Commands/Architectures.h"
#include "Files.h"
#include "gpulint/Project/Flag.h"

#include <llvm/ADT/StringExtras.h>

namespace gpulint {
namespace {

/// Returns true if the standard library or an SDK might test `macro`. Their headers are not
/// scanned, so this is decided by prefix.
bool mayBeTestedBySystem(llvm::StringRef macro) {
  for (llvm::StringRef prefix :
       {"_", "NDEBUG", "CUDA", "CUB_", "CCCL_", "THRUST_", "LIBCUDACXX_", "HIP", "ROC", "CL_"})
    if (macro.starts_with(prefix))
      return true;
  return false;
}

} // namespace

const llvm::StringSet<> &UnitDeduplicator::getIdentifiers(const IncludeGraph::File &file) {
  auto [entry, isNew] = identifiersByFile_.try_emplace(&file);
  if (!isNew)
    return entry->second;
  if (auto buffer = readRegularFile(file.path)) {
    llvm::StringRef text = (*buffer)->getBuffer();
    while (!(text = text.drop_until(isIdentifierCharacter)).empty()) {
      llvm::StringRef identifier = text.take_while(isIdentifierCharacter);
      entry->second.insert(identifier);
      text = text.drop_front(identifier.size());
    }
  }
  return entry->second;
}

bool UnitDeduplicator::mayAffectParse(llvm::StringRef macro, const Unit &unit,
                                      const IncludeGraph::IncludeClosure &closure) {
  if (mayBeTestedBySystem(macro) || llvm::any_of(unit.flags, [&](llvm::StringRef flag) {
        return !Flag(flag).getMacroName().empty() && flag.split('=').second.contains(macro);
      }))
    return true;
  // Token pasting can form PART_3 from PART_, and foo_EXPORTS from _EXPORTS.
  std::vector<llvm::StringRef> fragments{macro, macro.rtrim("0123456789")};
  for (std::size_t offset = 0; (offset = macro.find('_', offset + 1)) != llvm::StringRef::npos;)
    fragments.insert(fragments.end(), {macro.take_front(offset + 1), macro.drop_front(offset)});
  return llvm::any_of(closure.files, [&](const IncludeGraph::File *file) {
    const llvm::StringSet<> &identifiers = getIdentifiers(*file);
    return llvm::any_of(fragments,
                        [&](llvm::StringRef fragment) { return identifiers.contains(fragment); });
  });
}

std::vector<Unit> UnitDeduplicator::deduplicateUnits(std::vector<Unit> units) {
  if (units.size() < 2)
    return units;
  // Sort so that the representative of each equivalence class is independent of database order.
  llvm::sort(units);
  llvm::StringMap<std::size_t> unitCountByFlag;
  for (const Unit &unit : units)
    for (const auto &flag : llvm::StringSet<>(llvm::from_range, unit.flags))
      ++unitCountByFlag[flag.first()];

  std::vector<Unit> result;
  std::map<std::pair<Unit, std::vector<llvm::StringRef>>, std::size_t> indexByKey;
  for (Unit &unit : units) {
    IncludeGraph::IncludeClosure closure =
        graph_.computeClosure(unit.file, unit.flags, IncludeGraph::TraversalMode::SearchPathOnly);
    std::vector<llvm::StringRef> headers;
    bool isClosureComplete = true;
    for (const IncludeGraph::File *file : closure.files) {
      headers.push_back(file->path);
      isClosureComplete &= !file->summary.hasComputedInclude && file->readError.empty();
    }
    Unit key = unit;
    key.architectures.clear();
    std::erase_if(key.flags, [&](llvm::StringRef flag) {
      if (!isClosureComplete || unitCountByFlag[flag] == units.size())
        return false;
      llvm::StringRef macro = Flag(flag).getMacroName();
      return Flag(flag).isIncludeDirectory() ||
             (!macro.empty() && !mayAffectParse(macro, unit, closure));
    });
    auto [entry, isNew] = indexByKey.try_emplace({std::move(key), headers}, result.size());
    if (isNew) {
      result.push_back(std::move(unit));
    } else {
      llvm::append_range(result[entry->second].architectures, unit.architectures);
      sortArchitectures(result[entry->second].architectures);
    }
  }
  return result;
}

} // namespace gpulint
