#include "gpulint/Checks/Check.h"

#include <clang/Lex/Lexer.h>

namespace gpulint {
namespace {

/// A long call chain is truncated to this many edges at each end.
constexpr std::size_t maxEdgesPerChainEnd = 16;

Note makeChainNote(const ParsedAST &parsed, const CallGraphNode &function, clang::SourceRange range,
                   const CallGraphNode *callee) {
  std::string name = getDisplayName(*function.decl);
  std::string subject =
      fmt::format("{}'{}'", function.space == ExecutionSpace::Kernel ? "kernel " : "", name);
  return {Note::Kind::Chain,
          parsed.getLocation(range.isValid() ? range : function.decl->getLocation()),
          callee ? fmt::format("{} uses '{}'", subject, getDisplayName(*callee->decl))
                 : "in " + subject,
          name};
}

/// Returns a note for each project macro whose expansion contains `location`, innermost first.
std::vector<Note> makeMacroNotes(const ParsedAST &parsed, clang::SourceLocation location) {
  const clang::SourceManager &sources = parsed.sources;
  std::vector<Note> notes;
  for (; location.isMacroID(); location = sources.getImmediateMacroCallerLoc(location)) {
    clang::SourceLocation spellingLocation = sources.getSpellingLoc(location);
    if (!sources.isMacroArgExpansion(location) && parsed.isProjectCode(spellingLocation))
      notes.push_back({Note::Kind::Macro, parsed.getLocation(spellingLocation),
                       fmt::format("expanded from macro '{}'",
                                   clang::Lexer::getImmediateMacroName(location, sources,
                                                                       parsed.ast.getLangOpts()))});
  }
  return notes;
}

} // namespace

FindingBuilder &FindingBuilder::setVerdict(ToolchainSet toolchains, Verdict verdict) {
  for (Toolchain toolchain : (toolchains & parsed_.pass.toolchains).getMembers())
    finding_.verdicts[toolchain] = std::max(finding_.verdicts[toolchain], verdict);
  if (toolchains.contains(Toolchain::Gcc5) && !parsed_.pass.toolchains.contains(Toolchain::Gcc5))
    finding_.verdicts[Toolchain::Gcc5] = std::min(verdict, Verdict::AtRisk);
  return *this;
}

FindingBuilder &FindingBuilder::addCallChain(const CallGraphNode &function) {
  if (!function.isDeviceCode())
    return *this;
  std::vector<const CallEdge *> chain = CallGraph::getCallChain(function);
  auto lastProjectEdge = llvm::find_if(
      llvm::reverse(chain), [](const CallEdge *edge) { return edge->caller->isProjectCode; });
  for (auto [i, edge] : llvm::enumerate(chain))
    if (i < maxEdgesPerChainEnd || i + maxEdgesPerChainEnd >= chain.size() ||
        (lastProjectEdge != chain.rend() && edge == *lastProjectEdge))
      finding_.notes.push_back(
          makeChainNote(parsed_, *edge->caller, edge->range, edge->deviceCallee));
  finding_.notes.push_back(makeChainNote(parsed_, function, function.decl->getLocation(), nullptr));
  return *this;
}

FindingBuilder &FindingBuilder::addNote(clang::SourceRange tokens, std::string message) {
  return addNote(parsed_.getLocation(tokens), std::move(message));
}

FindingBuilder &FindingBuilder::addNote(Location location, std::string message) {
  if (!location.file.empty())
    finding_.notes.push_back({Note::Kind::Related, std::move(location), std::move(message)});
  return *this;
}

FindingBuilder &FindingBuilder::setCause(std::string cause) {
  finding_.cause = std::move(cause);
  return *this;
}

FindingBuilder &FindingBuilder::setFix(std::optional<Fix> fix) {
  if (fix && !fix->edits.empty() &&
      llvm::all_of(fix->edits, [&](const Edit &edit) { return isProjectFile(edit.file); }))
    finding_.fix = std::move(fix);
  return *this;
}

FindingBuilder &FindingBuilder::deferFix() {
  finding_.defersFix = true;
  return *this;
}

FindingBuilder &FindingBuilder::setAdvice(std::string advice) {
  finding_.advice = std::move(advice);
  return *this;
}

FindingBuilder &FindingBuilder::markHostPassOnly() {
  isHostSide_ = true;
  return *this;
}

bool FindingBuilder::isProjectFile(llvm::StringRef path) const {
  return llvm::is_contained(parsed_.scan.projectFiles, path);
}

bool FindingBuilder::relocateToProjectCode() {
  if (isProjectFile(finding_.location.file))
    return true;
  auto makeProjectNotePredicate = [&](Note::Kind kind) {
    return [this, kind](const Note &note) {
      return note.kind == kind && isProjectFile(note.location.file);
    };
  };
  auto chainNote =
      llvm::find_if(llvm::reverse(finding_.notes), makeProjectNotePredicate(Note::Kind::Chain));
  auto relatedNote = llvm::find_if(finding_.notes, makeProjectNotePredicate(Note::Kind::Related));
  if (chainNote == finding_.notes.rend() && relatedNote == finding_.notes.end())
    return false;
  Location projectLocation =
      chainNote != finding_.notes.rend() ? chainNote->location : relatedNote->location;
  addNote(std::exchange(finding_.location, std::move(projectLocation)), "in library code here");
  return true;
}

FindingBuilder &CheckContext::reportFinding(clang::SourceRange tokens, std::string message) {
  FindingBuilder &builder = reportFinding(parsed.getLocation(tokens), std::move(message));
  builder.finding_.notes = makeMacroNotes(parsed, tokens.getBegin());
  return builder;
}

FindingBuilder &CheckContext::reportFinding(Location location, std::string message) {
  return builders_.emplace_back(
      parsed, Finding{.message = std::move(message), .location = std::move(location)});
}

void CheckContext::parseAsPlainHeader(llvm::StringRef path,
                                      llvm::function_ref<void(ParsedAST &)> callback) const {
  Unit header = unit;
  header.file = path.str();
  header.language = Language::Cxx;
  CompilerPass plainPass{.dialect = Dialect::Plain, .side = Side::Host};
  PreprocessorScan headerScan =
      gpulint::scanPreprocessor(header, plainPass, options.frontend, parsed.files);
  // Ignore errors: a header that a host compiler cannot parse has no host-compiled callers.
  llvm::consumeError(
      parseAST(header, plainPass, headerScan, options.frontend, parsed.files, callback));
}

void CheckContext::markHandled(ParseDiagnostic &error, bool condition) const {
  if (phase_ != Phase::ClassifyErrors)
    llvm::reportFatalInternalError(checkName_ + " handles an error outside classifyErrors");
  if (condition && !error.isHandled())
    error.handlingCheck = checkName_;
}

void CheckContext::markCascadingErrorsHandled(const ParseDiagnostic &error) const {
  auto [file, offset] = parsed.getPathAndOffset(error.location);
  for (ParseDiagnostic &other : parsed.diagnostics) {
    auto [otherFile, otherOffset] = parsed.getPathAndOffset(other.location);
    bool mayFollow = other.isError && otherFile == file && otherOffset >= offset;
    other.isCascading =
        otherOffset != offset && (other.isCascading || (mayFollow && !other.isHandled()));
    markHandled(other, mayFollow);
  }
}

bool CheckContext::runCheck(llvm::StringRef checkName, Check &check, Phase phase,
                            std::vector<Finding> &findings) {
  checkName_ = checkName;
  phase_ = phase;
  if (phase == Phase::ClassifyErrors)
    check.classifyErrors(*this);
  else
    check.run(*this);

  bool needsHostPass = false;
  for (FindingBuilder &builder : builders_) {
    Finding &finding = builder.finding_;
    if (finding.getAffectedToolchains().empty() || !builder.relocateToProjectCode())
      continue;
    if (builder.isHostSide_ && pass.side == Side::Device) {
      needsHostPass |= pass.coversHostPass;
      continue;
    }
    finding.check = checkName.str();
    if (llvm::any_of(finding.verdicts,
                     [](const auto &entry) { return entry.second >= Verdict::Miscompiles; }))
      finding.severity = Severity::Error;
    findings.push_back(std::move(finding));
  }
  builders_.clear();
  return needsHostPass;
}

std::vector<CheckEntry> &getCheckRegistry() {
  static std::vector<CheckEntry> registry;
  return registry;
}

const std::vector<CheckInfo> &getAllChecks() {
  static const std::vector<CheckInfo> sortedChecks = [] {
    std::vector<CheckInfo> infos;
    for (const CheckEntry &entry : getCheckRegistry())
      infos.push_back(entry.info);
    llvm::sort(infos, [](const CheckInfo &a, const CheckInfo &b) { return a.name < b.name; });
    return infos;
  }();
  return sortedChecks;
}

} // namespace gpulint
