#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostCode.h"
#include "gpulint/Checks/Check.h"

#include <llvm/Support/Regex.h>

using namespace clang;

namespace gpulint {
namespace {

enum class InstructionSet : std::uint8_t { Unknown, Ptx, Amd, Host };

/// Whether an operand of `statement` has a single-letter constraint that is in `letters`.
bool hasConstraint(const GCCAsmStmt &statement, llvm::StringRef letters) {
  auto matches = [&](llvm::StringRef constraint) {
    constraint = constraint.ltrim("=+&");
    return constraint.size() == 1 && letters.contains(constraint.front());
  };
  for (unsigned i = 0; i < statement.getNumOutputs(); ++i)
    if (matches(statement.getOutputConstraint(i)))
      return true;
  for (unsigned i = 0; i < statement.getNumInputs(); ++i)
    if (matches(statement.getInputConstraint(i)))
      return true;
  return false;
}

/// Infers the instruction set from the mnemonics. Returns `Unknown` for an empty statement, such as
/// a compiler barrier, which is valid on every processor.
InstructionSet inferInstructionSet(const GCCAsmStmt &statement) {
  static const llvm::Regex amdPattern(
      "(^|[\n;])[ \t]*(v|s|ds|buffer|global|flat|scratch|image)_[a-z]");
  static const llvm::Regex ptxPattern(
      "(^|[\n;{])[ \t]*(@!?[%a-z0-9]+[ \t]+)?"
      "([a-z][a-z0-9]+\\.[a-zA-Z0-9]|\\.reg|\\.pragma|(trap|exit|brkpt) *;)");
  static const llvm::Regex hostPattern(
      "(^|[\n;])[ \t]*(rdtscp?|cpuid|pause|[lms]fence|lock|rep|yield|mrs|"
      "(mov|add|sub|xor|bs[fr]|bswap|popcnt|[lt]zcnt|ro[lr])[lq]?)([ \t\n;]|$)");
  std::string text = statement.getAsmString();
  if (amdPattern.match(text))
    return InstructionSet::Amd;
  if (ptxPattern.match(text))
    return InstructionSet::Ptx;
  return hostPattern.match(text) ? InstructionSet::Host : InstructionSet::Unknown;
}

llvm::StringRef getInstructionSetName(InstructionSet instructionSet) {
  return instructionSet == InstructionSet::Ptx   ? "PTX"
         : instructionSet == InstructionSet::Amd ? "AMD GPU"
                                                 : "CPU";
}

class InlineAsm : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (const StmtOccurrence<GCCAsmStmt> &occurrence :
         context.callGraph.getOccurrences<GCCAsmStmt>()) {
      if (!occurrence.function->isProjectCode)
        continue;
      InstructionSet instructionSet = inferInstructionSet(*occurrence.node);
      if (instructionSet == InstructionSet::Unknown)
        continue;
      bool isReported = context.isDevicePass() && checkDevice(context, occurrence, instructionSet);
      if (context.includesHostPass() && instructionSet != InstructionSet::Host &&
          !occurrence.function->isDeviceOnlyContext()) {
        isReported |=
            checkHost(context, occurrence, instructionSet, context.getAnalysis<HostReachability>());
      }
      for (ParseDiagnostic &error : context.parsed.diagnostics)
        context.markHandled(error, isReported &&
                                       containsLocation(context, occurrence.node->getSourceRange(),
                                                        error.location));
    }
  }

private:
  static bool checkDevice(CheckContext &context, const StmtOccurrence<GCCAsmStmt> &occurrence,
                          InstructionSet instructionSet) {
    const CallGraphNode &function = *occurrence.function;
    bool isHip = context.pass.dialect == Dialect::Hip;
    if (instructionSet == (isHip ? InstructionSet::Amd : InstructionSet::Ptx) ||
        !runsOnDevice(function))
      return false;
    // The front end always checks constraints; the assembler parses the text only in emitted code.
    bool hasInvalidConstraint = hasConstraint(*occurrence.node, isHip ? "fdlh" : "vsa");
    bool isAssembled = function.isReachableFromKernel &&
                       occurrence.evaluation == EvaluationContext::Runtime &&
                       !isInDeadBranch(context, function, *occurrence.node);
    if (!hasInvalidConstraint && !function.isEmitted)
      return false;
    if (!hasInvalidConstraint && !isAssembled && function.isReachableFromKernel)
      return false;
    reportAssembly(context, occurrence, instructionSet,
                   instructionSet == InstructionSet::Host ? "the device"
                                                          : "the other vendor's GPUs")
        .setVerdict(gpuCompilers,
                    hasInvalidConstraint || isAssembled ? Verdict::Rejects : Verdict::AtRisk)
        .addCallChain(function);
    return true;
  }

  static bool checkHost(CheckContext &context, const StmtOccurrence<GCCAsmStmt> &occurrence,
                        InstructionSet instructionSet, const HostReachability &reachability) {
    // Other instruction sets also have dotted mnemonics, so host-only functions are not reported.
    if (occurrence.function->space == ExecutionSpace::Host ||
        !reachability.isEmitted(*occurrence.function) ||
        occurrence.evaluation != EvaluationContext::Runtime ||
        isInDeadBranch(context, *occurrence.function, *occurrence.node))
      return false;
    reportAssembly(context, occurrence, instructionSet, "the host")
        .markRejectedBy(gpuCompilers)
        .setCause("host");
    return true;
  }

  static FindingBuilder &reportAssembly(CheckContext &context,
                                        const StmtOccurrence<GCCAsmStmt> &occurrence,
                                        InstructionSet instructionSet,
                                        llvm::StringRef processorName) {
    llvm::StringRef guard = instructionSet == InstructionSet::Ptx   ? "#if defined(__CUDA_ARCH__)"
                            : instructionSet == InstructionSet::Amd ? "#if defined(__AMDGCN__)"
                                                                    : "a host-pass guard";
    return context
        .reportFinding(occurrence.node->getAsmLoc(),
                       fmt::format("{} assembly is also compiled for {}",
                                   getInstructionSetName(instructionSet), processorName))
        .setAdvice(fmt::format("put it under {}, with a portable fallback", guard));
  }
};

const RegisterCheck<InlineAsm> inlineAsmEntry({
    .name = "inline-asm",
    .summary = "Inline assembly is compiled for a processor that it was not written for.",
    .rationale =
        "PTX, AMD GPU assembly and CPU assembly each need a guard that excludes them from the "
        "other passes. The instruction set is inferred from the mnemonics; an empty statement "
        "is valid everywhere. It is a warning if no kernel reaches the statement and its "
        "constraints are valid.",
    .toolchains = "hipcc rejects PTX; nvcc and clang reject AMD's; all reject CPU assembly on the "
                  "device, and GPU assembly in a `__host__ __device__` function that the host "
                  "uses.",
    .fix = "None: the other targets need a separate implementation.",
    .badExample = R"(__global__ void reverse(unsigned* x) { asm("brev.b32 %0, %0;" : "+r"(*x)); }
)",
    .goodExample = R"(__global__ void reverse(unsigned* x) {
#if defined(__CUDA_ARCH__)
  asm("brev.b32 %0, %0;" : "+r"(*x));
#else
  *x = __brev(*x);
#endif
}
)",
});

} // namespace
} // namespace gpulint
