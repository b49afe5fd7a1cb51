// Computes the units to check from the command line:
//
//   scope = findScope(paths);  config = Config::load(scope, ...);  plan = planRun(request, config);
//
// Planning does not modify the project. The only program that it executes is git.
#pragma once

#include "gpulint/Core/Outcome.h"
#include "gpulint/Project/Config/Config.h"
#include "gpulint/Project/Unit.h"
#include "gpulint/Support/Paths.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace gpulint {

/// Resolves the input paths ("." if `paths` is empty) and finds the project root: the git top
/// level, or else the working directory. Returns an error if a path does not exist.
llvm::Expected<ProjectScope> findScope(llvm::ArrayRef<std::string> paths);

/// Shard `index` of `count`. `index` is 1-based.
struct Shard {
  unsigned index = 1;
  unsigned count = 1;
};

/// Parses "K/N", where 1 <= K <= N.
llvm::Expected<Shard> parseShard(llvm::StringRef text);

struct PlanRequest {
  ProjectScope scope;
  std::string database;           ///< -p: a directory or a file; empty to search the defaults.
  std::vector<std::string> flags; ///< The arguments after `--`.
  std::string changedSince;       ///< --changed
  std::optional<Shard> shard;
  /// --skip-unrelated, for hooks that pass every staged file: an explicit input file is checked
  /// only if directory traversal would select it, and an empty plan is not an error.
  bool skipUnrelated = false;
};

/// A header that is checked through the units that include it.
struct PlannedHeader {
  std::string path;
  /// True if the header is an explicit input, or if no unit includes it in a header-only project.
  /// If no unit reads a required header, check `Plan::makeHeaderUnit(path)`. Any other unread
  /// header is reported as skipped.
  bool isRequired = false;
};

struct Plan {
  ProjectScope scope;
  /// Sorted by file. Empty only if --changed or --shard selects no unit, which is not an error, or
  /// if the only files to check are required headers.
  std::vector<Unit> units;
  /// The source files that are not checked, with reasons, sorted by path. A file whose planning
  /// failed (missing response file, unreadable directory) is `Incomplete`. Each entry belongs to
  /// exactly one shard.
  std::vector<FileStatus> skipped;
  /// Sorted by path. Every shard lists the same headers, so merging keeps each file's best state. A
  /// header has `isRequired` set in only one shard, which contains all of its includers.
  std::vector<PlannedHeader> headers;
  /// Returns a unit that parses the header at `path` standalone.
  std::function<Unit(llvm::StringRef path)> makeHeaderUnit;
  /// Returns the units against which a fix in `paths` is validated, including unselected units.
  std::function<llvm::Expected<std::vector<Unit>>(const std::vector<std::string> &paths)>
      findDependentUnits;
  /// Returns the project's files with any extension, including excluded files.
  std::function<std::set<std::string>()> listFiles;

  /// With --shard, a hash of the units of all shards. Independent of the checkout's location.
  std::string digest;
  std::string database;              ///< The path of the loaded compile database, or empty.
  std::vector<std::string> warnings; ///< To be printed to stderr.
};

/// Returns an error for a malformed database, invalid flags, an unknown git revision, or if there
/// is nothing to check.
llvm::Expected<Plan> planRun(const PlanRequest &request, const Config &config);

} // namespace gpulint
