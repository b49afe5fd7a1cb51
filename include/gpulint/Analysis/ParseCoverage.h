// Determines whether a compiler pass was parsed completely enough for the absence of findings to be
// conclusive.
#pragma once

#include "gpulint/Analysis/CallGraph.h"

namespace gpulint {

/// Why a unit was not checked completely.
struct IncompleteReason {
  std::string cause;           ///< Reasons with the same cause are reported once.
  std::string passDescription; ///< The pass in which it occurred, if that matters.
  std::string suggestion;      ///< How to resolve it, if that is known.

  std::string toString() const;
};

/// Describes the first of `errors`, which must not be empty, and counts the others.
IncompleteReason describeParseErrors(const ParsedAST &parsed,
                                     llvm::ArrayRef<const ParseDiagnostic *> errors,
                                     std::string passDescription, std::string suggestion);
/// Describes `includes`, which were not found and must not be empty.
IncompleteReason describeMissingHeaders(const ParsedAST &parsed,
                                        llvm::ArrayRef<const PreprocessorScan::Include *> includes);

/// Returns "FILE:LINE" relative to the project root; "the command line" if there is no file.
std::string formatLocation(const Location &location, const ProjectScope &scope);

struct PassCoverage {
  std::vector<IncompleteReason> incompleteReasons;
  std::string logMessage;           ///< Printed with --verbose.
  unsigned deviceFunctionCount = 0; ///< Defined in the unit's main file.
  unsigned analyzedDeviceFunctionCount = 0;
  /// True if the pass counts as complete only because the unit already has an error finding.
  bool reliesOnErrorFinding = false;
};

/// Call after the checks, which mark some of Clang's errors as handled. If `hasErrorFinding` is
/// true, the unit already fails, so a handled error that prevents an instantiation is not an
/// incomplete reason.
PassCoverage computeCoverage(const ParsedAST &parsed, const CallGraph &callGraph,
                             bool hasErrorFinding);

/// Returns the entries of `UnitOutcome::parseErrors` for one pass.
std::vector<std::string> listParseErrors(const ParsedAST &parsed);

/// Returns why `text` cannot be read as source code, such as its encoding; nullopt if it can.
std::optional<std::string> findEncodingError(llvm::StringRef text);

} // namespace gpulint
