#include "gpulint/Toolchain/LibraryCalls.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

#include <algorithm>

namespace gpulint {
namespace {

/// The header comment of LibraryCalls.inc defines the notation.
struct Row {
  llvm::StringRef cells;
  llvm::StringRef patterns;
};

const llvm::StringMap<std::vector<Row>> &getRowsByName() {
  static const auto table = [] {
    const std::pair<llvm::StringRef, std::vector<Row>> groups[] = {
#include "LibraryCalls.inc"
    };
    llvm::StringMap<std::vector<Row>> result;
    for (const auto &[names, rows] : groups)
      for (llvm::StringRef name : llvm::split(names, ' '))
        result[name] = rows;
    return result;
  }();
  return table;
}

bool matchesArguments(llvm::StringRef pattern, llvm::StringRef arguments) {
  if (pattern == "0")
    return arguments.empty();
  return pattern == "*" || std::ranges::equal(pattern, arguments, [](char expected, char kind) {
           return expected == '?' || expected == kind;
         });
}

std::optional<unsigned> getColumnIndex(Toolchain toolchain, bool hasRelaxedConstexpr) {
  switch (toolchain) {
  case Toolchain::Nvcc:
    return hasRelaxedConstexpr ? 1 : 0;
  case Toolchain::Hipcc:
    return 2;
  case Toolchain::Clang:
    return 3;
  default:
    return std::nullopt;
  }
}

/// Returns the index of `standard` within a cell. A standard outside the probed range maps to the
/// nearest probed one; 98 precedes 11.
unsigned getStandardIndex(unsigned standard) {
  return standard < 14 || standard == 98 ? 0 : standard < 17 ? 1 : standard < 20 ? 2 : 3;
}

} // namespace

std::optional<Verdict> getDeviceVerdict(Toolchain toolchain, const LibraryCall &call) {
  constexpr unsigned cellWidth = 5;
  auto rows = getRowsByName().find(call.name);
  std::optional<unsigned> column = getColumnIndex(toolchain, call.hasRelaxedConstexpr);
  if (rows == getRowsByName().end() || !column)
    return std::nullopt;
  auto matchesCall = [&](llvm::StringRef pattern) {
    return matchesArguments(pattern, call.arguments);
  };
  for (const Row &row : rows->second) {
    char verdict = row.cells[*column * cellWidth + getStandardIndex(call.standard)];
    if (verdict != '-' && llvm::any_of(llvm::split(row.patterns, ' '), matchesCall))
      return verdict == 'y'   ? Verdict::Accepts
             : verdict == 'w' ? Verdict::Miscompiles
                              : Verdict::Rejects;
  }
  return std::nullopt;
}

std::optional<bool> isAllowedOnDevice(Toolchain toolchain, const LibraryCall &call) {
  if (std::optional<Verdict> verdict = getDeviceVerdict(toolchain, call))
    return *verdict == Verdict::Accepts;
  return std::nullopt;
}

} // namespace gpulint
