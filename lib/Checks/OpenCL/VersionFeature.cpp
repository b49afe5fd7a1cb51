#include "OpenCL/KernelCheck.h"

#include <set>

namespace gpulint {
namespace {

class VersionFeature : public KernelErrorCheck {
public:
  void classifyErrors(CheckContext &context) override {
    const OpenCLProfile &profile = *context.pass.openCLProfile;
    const std::vector<ParseDiagnostic *> errors =
        markKernelErrorsHandled(context, KernelError::OpenCL2Feature);
    std::set<std::pair<std::string, unsigned>> reportedLines; // One call may name several features.
    for (const ParseDiagnostic *error : errors) {
      const Location location = context.parsed.getLocation(error->location);
      if (!reportedLines.emplace(location.file, location.line).second ||
          !reportedLocations_.insert(location).second)
        continue;
      const OpenCL2Feature feature = *getOpenCL2Feature(*error);
      const bool isOptional = profile.isMinimal && !feature.macro.empty();
      FindingBuilder &builder = context.reportFinding(
          location, isOptional ? fmt::format("{} is optional in OpenCL C 3.0, and {} is not tested",
                                             feature.description, feature.macro)
                               : fmt::format("{} is not part of {}", feature.description,
                                             profile.getDescription()));
      markRejectedByProfile(context, builder)
          .setAdvice(feature.macro.empty()
                         ? "use it only under #if __OPENCL_C_VERSION__ >= 200, or build with "
                           "-cl-std=CL2.0"
                         : fmt::format("use it only under #ifdef {}, or build with -cl-std=CL2.0",
                                       feature.macro));
    }
    if (!profile.isValidWithAllFeatures)
      return;
    // The remaining errors cascade from those above. If there are none above, each remaining error
    // indicates another missing feature.
    std::set<std::string> reportedMessages;
    for (const ParseDiagnostic *error : markKernelErrorsHandled(context, KernelError::Other)) {
      if (!errors.empty() || !reportedMessages.insert(error->message).second)
        continue;
      // The feature may belong to an extension, which a device can support in any version.
      context
          .reportFinding(error->location, fmt::format("{} lacks a feature used here: {}",
                                                      profile.getDescription(), error->message))
          .markAtRiskOn({Toolchain::OpenCL})
          .setAdvice("use it only where the version or the feature's macro is tested");
    }
  }

private:
  std::set<Location>
      reportedLocations_; ///< Includes the locations reported under earlier profiles.
};

const RegisterCheck<VersionFeature> versionFeatureEntry({
    .name = "cl-version-feature",
    .summary = "A kernel uses a feature of OpenCL C 2.0 that the device may lack.",
    .rationale =
        "Without `-cl-std` a kernel is built as OpenCL C 1.2, which has no work-group "
        "functions, C11 atomics, pipes or program-scope variables. OpenCL C 3.0 makes most of "
        "them optional, so testing the version is not enough: each has an `__opencl_c_` macro. "
        "A kernel built with `-cl-std=CL2.0` is not reported.",
    .toolchains = "OpenCL C 1.2 and minimal 3.0 reject it.",
    .fix = "None: a fallback implementation is required.",
    .badExample = R"(__kernel void total(__global int *v) { v[0] = work_group_reduce_add(v[1]); }
)",
    .goodExample = R"(__kernel void total(__global int *v) {
#ifdef __opencl_c_work_group_collective_functions
  v[0] = work_group_reduce_add(v[1]);
#else
  atomic_add(v, v[1]);
#endif
}
)",
    .exampleSuffix = ".cl",
});

} // namespace
} // namespace gpulint
