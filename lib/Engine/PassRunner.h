// Parses and checks the compiler passes of one unit, and accumulates the outcome. Which passes
// run is decided by CompilerPasses.cpp for CUDA, HIP and host code, and by KernelPasses.cpp for
// OpenCL.
#pragma once

#include "gpulint/Analysis/ParseCoverage.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Core/Outcome.h"

namespace gpulint {

/// One instance of each check, to be run on a sequence of compiler passes.
class CheckSet {
public:
  explicit CheckSet(const CheckOptions &options);

  /// Classifies the errors of a pass, analyzes its AST, and appends the findings. Returns true if a
  /// finding must be confirmed in the actual host pass.
  bool runChecks(ParsedAST &parsed, CallGraph &callGraph, std::vector<Finding> &findings);

private:
  const CheckOptions &options_;
  std::map<llvm::StringRef, std::unique_ptr<Check>> checks_;
};

class PassRunner {
public:
  PassRunner(const Unit &unit, const CheckOptions &options, SourceFiles &files);

  const Unit &unit;
  const CheckOptions &options;
  SourceFiles &files;
  UnitOutcome outcome;

  /// Returns true if `path` can be read as source code; otherwise makes the unit incomplete.
  bool isReadable(const std::string &path);
  /// Parses `passUnit`, which is `unit` or a kernel within it, and calls `callback` with the AST.
  /// Makes the unit incomplete if no AST was built.
  void parsePass(const Unit &passUnit, const CompilerPass &pass, const PreprocessorScan &scan,
                 llvm::function_ref<void(ParsedAST &)> callback);
  /// Adds the findings and parse errors of a pass to `outcome`. See `CheckSet::runChecks`.
  bool checkPass(ParsedAST &parsed, CallGraph &callGraph);
  void addIncompleteReason(const IncompleteReason &reason);

  /// Merges the findings of all passes, and returns the outcome.
  UnitOutcome takeOutcome();

private:
  void addAcceptingCompilers();

  CheckSet checks_;
  std::set<std::string> incompleteCauses_;
};

} // namespace gpulint
