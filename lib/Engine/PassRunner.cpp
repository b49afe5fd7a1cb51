#include "PassRunner.h"
#include "gpulint/OpenCL/Profile.h"

namespace gpulint {

CheckSet::CheckSet(const CheckOptions &options) : options_(options) {
  // A disabled check still runs: a compiler accepts a line only if no check has a finding there.
  for (const CheckEntry &entry : getCheckRegistry())
    if (!entry.info.isOptIn || options.checks.contains(entry.info.name))
      checks_.emplace(entry.info.name, entry.create());
}

bool CheckSet::runChecks(ParsedAST &parsed, CallGraph &callGraph, std::vector<Finding> &findings) {
  bool needsHostPass = false;
  CheckContext context(parsed, callGraph, options_);
  auto runPhase = [&](CheckContext::Phase phase) {
    for (auto &[name, check] : checks_)
      if (check->supportsPass(parsed.pass))
        needsHostPass |= context.runCheck(name, *check, phase, findings);
  };
  const std::size_t diagnosticCount = parsed.diagnostics.size();
  runPhase(CheckContext::Phase::ClassifyErrors);
  runPhase(CheckContext::Phase::AnalyzeAST);
  // A check may instantiate a template, and so trigger further errors.
  if (parsed.diagnostics.size() > diagnosticCount)
    runPhase(CheckContext::Phase::ClassifyErrors);
  return needsHostPass;
}

PassRunner::PassRunner(const Unit &unit, const CheckOptions &options, SourceFiles &files)
    : unit(unit), options(options), files(files),
      outcome{.toolchains = unit.toolchains,
              .projectFiles = {unit.file},
              .log = {fmt::format("flags: {}", fmt::join(unit.flags, " "))}},
      checks_(options) {}

bool PassRunner::isReadable(const std::string &path) {
  std::optional<llvm::StringRef> text = files.getText(path);
  std::optional<std::string> error = text ? findEncodingError(*text) : "cannot be read";
  if (error)
    addIncompleteReason(
        {fmt::format("{} {}", getRelativePath(path, options.frontend.scope.root), *error)});
  return !error;
}

void PassRunner::parsePass(const Unit &passUnit, const CompilerPass &pass,
                           const PreprocessorScan &scan,
                           llvm::function_ref<void(ParsedAST &)> callback) {
  if (llvm::Error error = parseAST(passUnit, pass, scan, options.frontend, files, callback))
    addIncompleteReason({llvm::toString(std::move(error))});
}

bool PassRunner::checkPass(ParsedAST &parsed, CallGraph &callGraph) {
  const bool needsHostPass = unit.purpose == Unit::Purpose::Check &&
                             checks_.runChecks(parsed, callGraph, outcome.findings);
  // Under a secondary profile, a valid kernel may have errors.
  if (!parsed.pass.openCLProfile || parsed.pass.openCLProfile->isPrimary)
    outcome.parseErrors.append_range(listParseErrors(parsed));
  return needsHostPass;
}

void PassRunner::addIncompleteReason(const IncompleteReason &reason) {
  // Most parse errors occur in every pass.
  if (incompleteCauses_.insert(reason.cause).second)
    outcome.incompleteReasons.push_back(reason.toString());
}

/// If all code of the unit was checked, marks each finding as accepted by the compilers that have
/// no finding on its line. Another compiler's finding for the same code may be at another column,
/// or name the line only in a note.
void PassRunner::addAcceptingCompilers() {
  if (!outcome.incompleteReasons.empty() ||
      llvm::any_of(outcome.findings, std::mem_fn(&Finding::masksUncheckedCode)))
    return;
  auto getLineKey = [](const Location &location) {
    return std::pair(llvm::StringRef(location.file), location.line);
  };
  std::map<std::pair<llvm::StringRef, unsigned>, ToolchainSet> affectedToolchains;
  for (const Finding &finding : outcome.findings) {
    affectedToolchains[getLineKey(finding.location)] |= finding.getAffectedToolchains();
    for (const Note &note : finding.notes)
      if (note.kind != Note::Kind::Related)
        affectedToolchains[getLineKey(note.location)] |= finding.getAffectedToolchains();
  }
  for (Finding &finding : outcome.findings)
    if (!(finding.getAffectedToolchains() & gpuCompilers).empty())
      for (Toolchain toolchain :
           ((outcome.toolchains & gpuCompilers) - affectedToolchains[getLineKey(finding.location)])
               .getMembers())
        finding.verdicts.try_emplace(toolchain, Verdict::Accepts);
}

UnitOutcome PassRunner::takeOutcome() {
  mergeFindings(outcome.findings);
  addAcceptingCompilers();
  std::erase_if(outcome.findings,
                [&](const Finding &finding) { return !options.checks.contains(finding.check); });
  for (std::vector<std::string> *list : {&outcome.projectFiles, &outcome.parseErrors}) {
    llvm::sort(*list);
    list->erase(llvm::unique(*list), list->end());
  }
  outcome.log.append_range(takeOptimizationCounts());
  outcome.inputs = files.takeInputs();
  return std::move(outcome);
}

} // namespace gpulint
