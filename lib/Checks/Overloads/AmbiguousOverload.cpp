#include "Overloads/Overloads.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {
namespace {

class AmbiguousOverload : public Check {
public:
  bool supportsPass(const CompilerPass &pass) const override { return mayUseOverloads(pass); }

  void classifyErrors(CheckContext &context) override {
    if (!context.ast.getLangOpts().CPlusPlus)
      return;
    reportAmbiguousCalls(context);
    reportLibraryConflicts(context);
  }

  void run(CheckContext &context) override {
    if (context.ast.getLangOpts().CPlusPlus &&
        (context.includesHostPass() || !context.pass.isGpu())) {
      reportAbsImportedIntoStd(context);
      reportLibstdcxx5Ambiguities(context);
    }
  }
};

const RegisterCheck<AmbiguousOverload> ambiguousOverloadEntry({
    .name = "ambiguous-overload",
    .summary = "A call or operator has no best overload on some toolchain, or a declaration "
               "collides with the library's.",
    .rationale =
        R"(Each toolchain has its own overload sets, so a call that one resolves is ambiguous on
another.

- **GPU overloads.** CUDA has no `min` or `max` for `int` with `long`, `size_t`, `float` or
  `double`, and no `rsqrt(int)`. A `__half` mixed with another type (`h * 0.5f`, `sqrt(h)`) converts
  in both directions. HIP defines operators for `float2` and the other vector types, which are
  ambiguous with a project's own.
- **Conflicts.** A function such as `atomicAdd(double*, double)` or a global `abs(float)` is
  already declared by the runtime or the standard library.
- **A global `abs`.** In libstdc++ 5, `<cstdlib>` imports every global `abs` declared before it into
  `std`. If one takes scalars, through a constructor that is not `explicit` or as an unconstrained
  template, it is a candidate in the library's own calls, and including `<random>` alone causes an
  error. A header is reported unless it includes `<cstdlib>` first itself.
- **Calls under libstdc++ 5.** `std::abs(double)` needs `<cmath>`. An unqualified `isnan(double)` or
  `isinf(double)` under `using namespace std`, and a global `using std::isnan;`, collide with the C
  library. `std::abs(unsigned)` compiled there, and is ambiguous in all later versions.)",
    .toolchains = "nvcc and clang reject mixed `min` and `max`, which hipcc computes in `double`. "
                  "All reject mixed half arithmetic, and only hipcc the vector operators. The "
                  "libstdc++ 5 rules are built in and require no installed GCC 5; they are "
                  "warnings unless `gcc5` is a target.",
    .fix =
        "Converts a half to `float`, or an argument to the common type; that is unsafe if the "
        "sign or precision could be lost, or if HIP's `double` result is used or rounded, or if "
        "an operand's type or the call depends on a macro. Adds the missing include or `std::`. "
        "For a global `abs`, makes the constructors `explicit` where all their uses allow it and "
        "no `#if` branch is skipped, and otherwise includes `<cstdlib>` first, which is unsafe if "
        "that `abs` is called with a scalar. Moves a global `using std::isnan;` into its callers, "
        "which is unsafe in a header or if a skipped branch uses the name. Renaming a function is "
        "unsafe. An expression that differs between instantiations is not converted, and "
        "`abs(unsigned)` has no fix.",
    .badExample = R"(__global__ void rectify(float *v) {
  v[threadIdx.x] = max(v[threadIdx.x], 0);
}
)",
    .goodExample = R"(__global__ void rectify(float *v) {
  v[threadIdx.x] = max(v[threadIdx.x], 0.0f);
}
)",
});

} // namespace
} // namespace gpulint
