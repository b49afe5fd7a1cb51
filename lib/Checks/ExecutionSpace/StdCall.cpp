#include "ExecutionSpace/HostUseFindings.h"
#include "FixIts/StdRewrites.h"
#include "gpulint/Analysis/Cuda/HostUses.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {
namespace {

class StdCall : public Check {
  void run(CheckContext &context) override {
    StdRewriter rewriter(context);
    for (const HostUse &hostUse : context.getAnalysis<HostUseAnalysis>().uses) {
      if (hostUse.isLatent || !hostUse.isInStandardLibrary)
        continue;
      const CallEdge &edge = *hostUse.entryEdge;
      std::optional<Fix> fix = makeGuardExtensionFix(context, edge);
      if (!fix)
        fix = rewriter.rewriteCall(edge);
      bool needsRelaxedConstexpr = hostUse.verdicts.contains(Toolchain::Nvcc) &&
                                   edge.callee->decl->isConstexpr() &&
                                   !context.unit.relaxedConstexpr;
      reportHostUse(context, hostUse)
          .setFix(std::move(fix))
          .setAdvice(needsRelaxedConstexpr
                         ? "pass --expt-relaxed-constexpr to nvcc, or use a device-compatible "
                           "implementation"
                         : "");
    }
  }
};

const RegisterCheck<StdCall> stdCallEntry({
    .name = "std-call",
    .summary = "Device code uses a standard library function that a toolchain does not provide on "
               "the device.",
    .rationale =
        "Which `std::` functions are available on the device depends on the compiler, the "
        "language standard, `--expt-relaxed-constexpr` and the include order. Functions from "
        "the C library are looked up by argument types in a table probed from the compilers. "
        "Other functions are callable if they are `constexpr`, and their bodies are also "
        "analyzed: `std::array::at` throws. `std::memcpy` and `std::memset` have HIP's device "
        "overloads only if `<cstring>` is included after the runtime header, so in a header "
        "they are reported regardless of include order.",
    .toolchains = "hipcc and Clang reject functions that are neither `constexpr` nor provided by "
                  "their wrapper headers; HIP 5 also rejects `std::malloc` and `std::free`. "
                  "Without the flag, nvcc also rejects `constexpr` functions; in a host-device "
                  "function it only warns and generates incorrect code.",
    .fix = "Writes the built-in operator for a functor such as `std::equal_to`; a conditional or "
           "the global function for `min`, `max` and `clamp`; a temporary for `swap`; the C macro "
           "for a member of `numeric_limits`; a cast to `double` for math functions on integers; "
           "`::` for `malloc`, `free`, `memcpy` and `memset`. Safe unless it would be incorrect "
           "for another template argument or another definition of a typedef. Nested calls and "
           "long operands are rewritten to `fminf` and related functions, which is unsafe because "
           "they treat NaN differently.",
    .badExample = R"(#include <algorithm>
__global__ void relu(float *v) { v[0] = std::max(v[0], 0.0f); }
)",
    .goodExample = R"(__global__ void relu(float *v) { v[0] = v[0] < 0.0f ? 0.0f : v[0]; }
)",
});

} // namespace
} // namespace gpulint
