// The check interface. A check is one source file under lib/Checks with a subclass of `Check` and a
// `RegisterCheck` object that contains its manual entry.
#pragma once

#include "gpulint/Analysis/AnalysisManager.h"
#include "gpulint/Checks/CheckOptions.h"

#include <deque>
#include <memory>

namespace gpulint {

class Check;

/// Builds one finding. The finding is kept if it is located in project code and affects a toolchain
/// of the pass; its severity is error if a toolchain rejects or miscompiles the code.
class FindingBuilder {
public:
  FindingBuilder(const ParsedAST &parsed, Finding finding)
      : parsed_(parsed), finding_(std::move(finding)) {}

  /// Ignores `toolchains` that the pass does not cover. Gcc5 is the exception: it is recorded in
  /// every C++ pass, but as at most AtRisk unless it is a selected toolchain.
  FindingBuilder &setVerdict(ToolchainSet toolchains, Verdict verdict);
  FindingBuilder &markRejectedBy(ToolchainSet toolchains) {
    return setVerdict(toolchains, Verdict::Rejects);
  }
  FindingBuilder &markMiscompiledBy(ToolchainSet toolchains) {
    return setVerdict(toolchains, Verdict::Miscompiles);
  }
  FindingBuilder &markAtRiskOn(ToolchainSet toolchains) {
    return setVerdict(toolchains, Verdict::AtRisk);
  }

  /// Adds the call chain from a kernel to `function`, which contains the defect. A finding in a
  /// library moves to the chain's last call in project code, or else to its first note there.
  FindingBuilder &addCallChain(const CallGraphNode &function);
  FindingBuilder &addNote(clang::SourceRange tokens, std::string message);
  FindingBuilder &addNote(Location location, std::string message);
  /// See `Finding::cause`.
  FindingBuilder &setCause(std::string cause);
  /// Attaches `fix`, unless it is empty or edits a file outside the project.
  FindingBuilder &setFix(std::optional<Fix> fix);
  /// See `Finding::defersFix`.
  FindingBuilder &deferFix();
  FindingBuilder &setAdvice(std::string advice);
  /// Marks the finding as specific to the host pass. If it is found in a device pass that covers
  /// the host pass, it is reported only after the actual host pass confirms it.
  FindingBuilder &markHostPassOnly();

private:
  friend class CheckContext;
  bool isProjectFile(llvm::StringRef path) const;
  bool relocateToProjectCode();

  const ParsedAST &parsed_;
  Finding finding_;
  bool isHostSide_ = false;
};

/// Gives a check access to one compiler pass, and collects its findings.
class CheckContext : public AnalysisManager {
public:
  CheckContext(ParsedAST &parsed, CallGraph &callGraph, const CheckOptions &options)
      : AnalysisManager(parsed, callGraph), options(options) {}

  const CheckOptions &options;

  FindingBuilder &reportFinding(clang::SourceRange tokens, std::string message);
  FindingBuilder &reportFinding(Location location, std::string message);

  /// Records that the current check accounts for `error`, if `condition` is true. Only
  /// `Check::classifyErrors` may call this.
  void markHandled(ParseDiagnostic &error, bool condition = true) const;
  /// Marks `error` and all later errors in its file as handled: after an undeclared name, the
  /// parser's error recovery produces cascading errors.
  void markCascadingErrorsHandled(const ParseDiagnostic &error) const;

  /// Parses the project header `path` on its own, as plain C++ with the unit's flags.
  void parseAsPlainHeader(llvm::StringRef path,
                          llvm::function_ref<void(ParsedAST &)> callback) const;

  enum class Phase : std::uint8_t { ClassifyErrors, AnalyzeAST };
  /// Runs one phase of `check`, and appends its findings to `findings`. Returns true if one was
  /// deferred because the actual host pass must confirm it.
  bool runCheck(llvm::StringRef checkName, Check &check, Phase phase,
                std::vector<Finding> &findings);

private:
  llvm::StringRef checkName_;
  Phase phase_ = Phase::ClassifyErrors;
  std::deque<FindingBuilder> builders_;
};

/// One instance runs on all passes of a unit in sequence, each dialect's device passes before its
/// host pass, so it can compare them. State kept between passes must not reference the AST.
class Check {
public:
  virtual ~Check() = default;
  /// Returns true if the check applies to `pass`. The default accepts CUDA and HIP passes.
  virtual bool supportsPass(const CompilerPass &pass) const { return pass.isGpu(); }
  /// The first phase: accounts for Clang's errors with `CheckContext::markHandled`, and reports the
  /// findings that they show. It is repeated if the second phase instantiates invalid code.
  virtual void classifyErrors(CheckContext &) {}
  /// The second phase: reports findings from the AST. Every error has been classified by then.
  virtual void run(CheckContext &) {}
};

struct CheckEntry {
  CheckInfo info;
  std::unique_ptr<Check> (*create)();
};

std::vector<CheckEntry> &getCheckRegistry();

template <class CheckType> struct RegisterCheck {
  explicit RegisterCheck(const CheckInfo &info) {
    getCheckRegistry().push_back(
        {info, []() -> std::unique_ptr<Check> { return std::make_unique<CheckType>(); }});
  }
};

} // namespace gpulint
