// --verify: compiles fixed code with the real compilers before it is written.
#pragma once

#include "gpulint/Fix/Revision.h"
#include "gpulint/Fix/SourceMirror.h"

namespace gpulint {

class Verifier {
public:
  /// Fails if neither hipcc nor nvcc is on PATH.
  static llvm::Expected<Verifier> create(const WorkerLimits &limits, const ProjectScope &scope);

  /// Returns the units that a compiler accepted in `before` and rejects in `after`.
  llvm::Expected<std::vector<Regression>> findCompileRegressions(const Revision &before,
                                                                 const Revision &after);

  /// Returns the source files of `revision` that a fix affects, but that no compiler accepted.
  std::set<std::string> getUnverifiedFiles(const Revision &revision) const;

private:
  /// A unit result, which identifies the unit and its source text, and a compiler path.
  using Job = std::pair<const UnitResult *, std::string>;

  std::string findHostCompiler(const Unit &unit) const;
  std::vector<std::string> findCompilers(const UnitResult &result) const;
  llvm::Error compileJobs(const std::vector<Job> &jobs, const Revision &revision);

  WorkerLimits limits_;
  ProjectScope scope_;
  std::unique_ptr<SourceMirror> mirror_; ///< Created for the first job.
  std::map<Job, std::string> errors_;    ///< The first error per job; empty if it compiled.
  std::set<const UnitResult *> affectedResults_;
};

} // namespace gpulint
