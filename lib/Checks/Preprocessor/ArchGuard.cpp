#include "gpulint/Analysis/Cuda/Tokens.h"
#include "gpulint/Analysis/Cuda/UndeclaredNames.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Project/Flag.h"

using namespace clang;

namespace gpulint {
namespace {

constexpr StringRef archMacro = "__CUDA_ARCH__";

/// Returns the innermost project function whose body contains `condition`; null if there is none.
const CallGraphNode *findFunctionContaining(const CheckContext &context,
                                            const PreprocessorScan::Condition &condition) {
  const CallGraphNode *innermost = nullptr;
  unsigned start = 0;
  for (const CallGraphNode *function : context.callGraph.getFunctions()) {
    const Stmt *body = function->isProjectCode ? function->decl->getBody() : nullptr;
    if (!body || function->decl->isTemplateInstantiation())
      continue;
    auto [file, begin] = context.parsed.getPathAndOffset(body->getBeginLoc());
    if (file == condition.range.file && start <= begin && begin < condition.range.begin &&
        condition.range.begin < context.parsed.getPathAndOffset(body->getEndLoc()).second) {
      innermost = function;
      start = begin;
    }
  }
  return innermost;
}

bool isNoOp(const Stmt *statement) {
  const auto *cast = dyn_cast<ExplicitCastExpr>(statement);
  return isa<NullStmt>(statement) || (cast && cast->getCastKind() == CK_ToVoid &&
                                      isa<DeclRefExpr>(cast->getSubExpr()->IgnoreParenImpCasts()));
}

std::vector<RawToken> getCodeTokens(const CheckContext &context, const FileRange &range) {
  std::vector<RawToken> tokens = lexFileRange(context.parsed, range);
  llvm::erase_if(tokens, [](const RawToken &token) { return token.inDirective; });
  return tokens;
}

bool containsAnyToken(ArrayRef<RawToken> tokens, std::initializer_list<StringRef> texts) {
  return llvm::any_of(tokens,
                      [&](const RawToken &token) { return llvm::is_contained(texts, token.text); });
}

/// Whether `tokens` contain a memory store, an atomic operation or a barrier, as opposed to only a
/// hint or an optimization.
bool hasSideEffect(ArrayRef<RawToken> tokens) {
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    bool isAssignment =
        llvm::is_contained({"=", "+=", "-=", "*=", "/=", "|=", "&="}, tokens[i].text);
    bool isDereference = i >= 2 && tokens[i - 2].text == "*" &&
                         (i == 2 || llvm::is_contained({";", "{", "}", ")"}, tokens[i - 3].text));
    if ((isAssignment && (tokens[i - 1].text == "]" || isDereference)) ||
        (tokens[i].text == "(" &&
         (tokens[i - 1].text.starts_with("atomic") || tokens[i - 1].text == "__syncthreads")))
      return true;
  }
  return false;
}

/// Returns the evaluated conditions of the #if ... #endif group that contains `condition`.
std::vector<const PreprocessorScan::Condition *>
getGroupConditions(const PreprocessorScan &scan, const PreprocessorScan::Condition &condition) {
  std::vector<const PreprocessorScan::Condition *> group;
  for (const PreprocessorScan::Condition &other : scan.conditions)
    if (other.group == condition.group)
      group.push_back(&other);
  return group;
}

/// Whether the group of `condition`, an adjacent group or an enclosing condition tests a HIP macro.
bool hasRelatedHipCondition(const CheckContext &context,
                            const PreprocessorScan::Condition &condition) {
  std::vector<const PreprocessorScan::Condition *> related =
      getGroupConditions(context.scan, condition);
  auto isAdjacent = [&](const FileRange &first, const FileRange &second) {
    return first.file == second.file && first.end <= second.begin &&
           context.parsed.getText(FileRange{first.file, first.end, second.begin}).trim().empty();
  };
  for (const PreprocessorScan::Condition &other : context.scan.conditions)
    if (isAdjacent(other.group, condition.group) || isAdjacent(condition.group, other.group))
      related.push_back(&other);
  llvm::append_range(
      related, context.scan.getEnclosingConditions(condition.range.file, condition.range.begin));
  return llvm::any_of(related, [](const PreprocessorScan::Condition *other) {
    return llvm::any_of(other->names, [](StringRef name) {
      return name.contains("HIP") || name.contains("AMD") || name.contains("ROCM");
    });
  });
}

FindingBuilder &reportCondition(CheckContext &context, const PreprocessorScan::Condition &condition,
                                std::string message) {
  return context.reportFinding(context.parsed.getLocation(condition.range), std::move(message));
}

/// HIP never defines `__CUDA_ARCH__`, so the code that `condition` guards is not compiled.
void checkHipCondition(CheckContext &context, const PreprocessorScan::Condition &condition) {
  const CallGraphNode *function = findFunctionContaining(context, condition);
  if (!function ||
      (!function->isDeviceOnlyContext() && function->space != ExecutionSpace::HostDevice) ||
      hasRelatedHipCondition(context, condition))
    return;
  std::string name = getDisplayName(*function->decl);
  std::vector<RawToken> branch = getCodeTokens(context, condition.branch);
  bool isKernel = function->space == ExecutionSpace::Kernel;
  StringRef advice = "add '|| defined(__HIP_DEVICE_COMPILE__)', or add a separate branch for HIP";
  if (condition.isTaken) {
    if (isKernel && branch.size() == 2 && matchesTokens(branch, 0, {"return", ";"}))
      reportCondition(
          context, condition,
          fmt::format("HIP does not define {}, so kernel '{}' returns here", archMacro, name))
          .markAtRiskOn({Toolchain::Hipcc})
          .setAdvice("add '&& !defined(__HIP__)'");
    return;
  }
  if (condition.range.begin != condition.group.begin || branch.empty())
    return;

  const auto *body = dyn_cast<CompoundStmt>(function->decl->getBody());
  bool isBodyEmpty = body && llvm::all_of(body->body(), isNoOp);
  bool hasAlternative =
      condition.groupHasElse ||
      llvm::any_of(getGroupConditions(context.scan, condition),
                   [](const PreprocessorScan::Condition *other) { return other->isTaken; });
  bool isBodyRequired = isKernel || !function->decl->getReturnType()->isVoidType();
  if (isBodyEmpty && (isBodyRequired || hasSideEffect(branch)))
    reportCondition(
        context, condition,
        fmt::format("HIP does not define {}, so '{}' does nothing there", archMacro, name))
        .setVerdict({Toolchain::Hipcc}, isKernel ? Verdict::Miscompiles : Verdict::AtRisk)
        .setAdvice(advice.str());
  else if (!hasAlternative && hasSideEffect(branch) &&
           !containsAnyToken(branch, {"return", "else"}))
    reportCondition(context, condition,
                    fmt::format("HIP does not define {}, so '{}' skips these statements there",
                                archMacro, name))
        .markAtRiskOn({Toolchain::Hipcc})
        .setAdvice(advice.str());
}

/// The host pass does not define `__CUDA_ARCH__`, so a version test in a host function is always
/// false.
void checkHostCondition(CheckContext &context, const PreprocessorScan::Condition &condition) {
  std::vector<RawToken> tokens = lexFileRange(context.parsed, condition.expression);
  bool comparesVersion = llvm::any_of(llvm::seq(tokens.size()), [&](std::size_t i) {
    unsigned version = 0;
    return tokens[i].text == archMacro && i + 2 < tokens.size() &&
           llvm::is_contained({">=", ">", "=="}, tokens[i + 1].text) &&
           !tokens[i + 2].text.getAsInteger(10, version) && version >= 100;
  });
  const CallGraphNode *function =
      comparesVersion && !condition.isTaken ? findFunctionContaining(context, condition) : nullptr;
  if (function && function->space == ExecutionSpace::Host &&
      !getCodeTokens(context, condition.branch).empty())
    reportCondition(context, condition,
                    fmt::format("{} is not defined for host code, so '{}' never runs this branch",
                                archMacro, getDisplayName(*function->decl)))
        .markAtRiskOn(cudaCompilers)
        .setAdvice("query the device's compute capability at run time");
}

/// Reports names that HIP code uses, but that are declared only in a branch that HIP skips.
void checkSkippedDeclarations(CheckContext &context,
                              ArrayRef<const PreprocessorScan::Condition *> conditions) {
  for (const UndeclaredName &missing : findUndeclaredNames(context))
    for (const PreprocessorScan::Condition *condition : conditions)
      if (!condition->isTaken && !hasRelatedHipCondition(context, *condition) &&
          !StringRef(missing.name).starts_with("__") && llvm::all_equal(condition->names) &&
          findDeclaration(lexFileRange(context.parsed, condition->branch), missing.name)) {
        context.markCascadingErrorsHandled(*missing.error);
        reportCondition(context, *condition,
                        fmt::format("HIP does not define {}, so '{}' is not declared there",
                                    archMacro, missing.name))
            .markRejectedBy({Toolchain::Hipcc})
            .addNote(missing.error->location, "used here")
            .setAdvice("add '|| defined(__HIP__)', or add a separate branch for HIP");
      }
}

class ArchGuard : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    // Some projects define `__CUDA_ARCH__` for HIP themselves, with an arbitrary value.
    if (llvm::any_of(
            context.scan.macros,
            [](const PreprocessorScan::Macro &macro) { return macro.name == archMacro; }) ||
        llvm::any_of(context.unit.flags, [](StringRef flag) {
          return Flag(flag).kind == Flag::Kind::Define && Flag(flag).getMacroName() == archMacro;
        }))
      return;
    std::vector<const PreprocessorScan::Condition *> conditions;
    for (const PreprocessorScan::Condition &condition : context.scan.conditions)
      if (llvm::is_contained(condition.names, archMacro))
        conditions.push_back(&condition);
    bool isHip = context.pass.dialect == Dialect::Hip;
    if (isHip && !conditions.empty())
      checkSkippedDeclarations(context, conditions);
    for (const PreprocessorScan::Condition *condition : conditions)
      if (isHip && context.isDevicePass())
        checkHipCondition(context, *condition);
      else if (!isHip && context.includesHostPass())
        checkHostCondition(context, *condition);
  }
};

const RegisterCheck<ArchGuard> archGuardEntry({
    .name = "arch-guard",
    .summary = "A test of `__CUDA_ARCH__` drops code where that macro is not defined.",
    .rationale =
        "Only CUDA's device pass defines `__CUDA_ARCH__`. Under HIP it evaluates to 0, so a "
        "kernel whose body it guards compiles to nothing. The same applies to a version test "
        "in a host function. A guard is not reported if it tests a HIP macro, has a fallback, "
        "or contains only hints such as a prefetch.",
    .toolchains = "hipcc builds an empty kernel without a diagnostic, which is an error. Stores, "
                  "atomics or barriers that are skipped, and dead host branches, are warnings.",
    .fix = "None: gpulint cannot determine whether the guarded code is valid on AMD GPUs.",
    .badExample = R"(__global__ void accumulate(double *total, const double *v) {
#if __CUDA_ARCH__ >= 600
  atomicAdd(total, v[threadIdx.x]);
#endif
}
)",
    .goodExample = R"(__global__ void accumulate(double *total, const double *v) {
#if __CUDA_ARCH__ >= 600 || defined(__HIP_DEVICE_COMPILE__)
  atomicAdd(total, v[threadIdx.x]);
#endif
}
)",
});

} // namespace
} // namespace gpulint
