#include "gpulint/Frontend/PlanCompilerPasses.h"

#include "gpulint/Project/Discovery/VendoredHeaders.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Text.h"

#include <algorithm>
#include <set>

namespace gpulint {
namespace {

using llvm::StringRef;
using StringList = std::initializer_list<StringRef>;

// Substrings of the names of macros that differ between passes: those that the compiler predefines,
// and those that an SDK derives from them.
const StringList passMacros{
    "__CUDA_ARCH", "__HIP_DEVICE_COMPILE", "__AMDGCN", "__AMDGPU", "__NVPTX", "__gfx", "__GFX"};
const StringList derivedMacros{
    "__HIP_ARCH", "_PTX_ARCH",           "_CG_",   "_CCCL_", "THRUST_IS_",
    "CUB_IS_",    "__CUDA_MINIMUM_ARCH", "NV_IS_", "_SM_"};
const StringList cudaArchitectureMacros{"__CUDA_ARCH", "_PTX_ARCH", "_CG_", "__CUDA_MINIMUM_ARCH",
                                        "_SM_"};
const StringList hipArchitectureMacros{"__gfx", "__GFX", "WAVEFRONT", "__HIP_ARCH",
                                       "__builtin_amdgcn_"};
const StringList nvccMacros{"__NVCC", "__CUDA__", "__CUDACC_", "__clang", "__llvm", "__GNUC__"};
const StringList hipMacros{"__HIP__", "__HIPCC__", "__HIP_PLATFORM_", "__HIP_DEVICE_COMPILE__"};
const StringList cudaMacros{"__CUDACC__", "__NVCC__", "__CUDA__", "__CUDA_ARCH__"};

// Used when a unit specifies no architecture of that vendor. The first is always parsed.
const StringList defaultCudaArchitectures{"sm_80",  "sm_90", "sm_75", "sm_86", "sm_89", "sm_100",
                                          "sm_120", "sm_70", "sm_61", "sm_60", "sm_50"};
const StringList defaultHipArchitectures{"gfx90a", "gfx1030", "gfx942", "gfx1100", "gfx906"};

bool isThrustHeader(StringRef spelling) {
  return spelling.starts_with("thrust/");
}

/// The ranges of project files that a pass compiles and that can affect findings: code, and macros
/// that have a body or parameters.
using Regions = std::set<FileRange>;

/// Evaluates `name`, one of `PreprocessorScan::passDependentNames`, for `pass`. Returns nullopt if
/// the name alone does not justify parsing that pass.
std::optional<std::string> evaluatePassDependentName(StringRef name, const CompilerPass &pass) {
  if (name == "__CUDA_ARCH__") {
    if (pass.isDefaultArchitecture)
      return std::nullopt;
    return fmt::to_string(pass.side == Side::Device ? pass.getComputeCapability() : 0);
  }
  if (name.starts_with("__builtin_amdgcn_")) {
    // Each architecture has its own target features.
    if (pass.dialect != Dialect::Hip || pass.isDefaultArchitecture)
      return std::nullopt;
    return pass.architecture;
  }
  if (!name.starts_with("NV_")) // Whether the global function is declared without <math.h>.
    return fmt::to_string(pass.emulatesNvcc() || pass.side == Side::Device);
  unsigned capability = 0;
  if (name.drop_until(llvm::isDigit).consumeInteger(10, capability))
    return fmt::to_string((name == "NV_IS_DEVICE") == (pass.side == Side::Device));
  return fmt::to_string(pass.side == Side::Device &&
                        (name.contains("PROVIDES") ? pass.getComputeCapability() >= capability
                                                   : pass.getComputeCapability() == capability));
}

Regions collectRegions(const PlannedPass &planned) {
  const PreprocessorScan &scan = planned.scan;
  Regions regions;
  // Each value of a pass-dependent name is a pseudo-region for the code that it selects.
  for (StringRef name : scan.passDependentNames.keys())
    if (std::optional<std::string> value = evaluatePassDependentName(name, planned.pass))
      regions.insert({fmt::format("{}={}", name, *value)});
  for (const PreprocessorScan::CodeRange &code : scan.codeRanges)
    regions.insert(code.range);
  for (const PreprocessorScan::Macro &macro : scan.macros)
    if (!macro.body.empty() || macro.isFunctionLike)
      regions.insert(macro.range);
  return regions;
}

struct Candidate {
  explicit Candidate(PlannedPass pass)
      : planned(std::move(pass)), regions(collectRegions(planned)) {}
  PlannedPass planned;
  Regions regions;
};

/// Returns true if `other` includes a header that `candidate` does not, so `candidate` may lack a
/// declaration.
bool isMissingInclude(const Candidate &candidate, const Candidate &other) {
  return llvm::any_of(other.planned.scan.includes, [&](const PreprocessorScan::Include &include) {
    return !candidate.planned.scan.firstIncludeIndices.contains(include.spelling);
  });
}

CompilerPass makeHostPass(CompilerPass pass) {
  pass.side = Side::Host;
  pass.coversHostPass = false;
  return pass;
}

class PassPlanner {
public:
  PassPlanner(const Unit &unit, const FrontendOptions &options, SourceFiles &files)
      : unit_(unit), options_(options), files_(files) {}

  std::vector<PlannedPass> planPasses() {
    if (unit_.language == Language::Cuda || unit_.language == Language::Hip)
      planGpuPasses();
    else if (unit_.language != Language::OpenCL)
      passes_.push_back(planPlainPass());
    return std::move(passes_);
  }

private:
  PlannedPass scanPass(CompilerPass pass) const {
    PreprocessorScan passScan = scanPreprocessor(unit_, pass, options_, files_);
    return {std::move(pass), std::move(passScan)};
  }

  /// Scans `pass` with cached macros if possible, which suffices to decide whether to parse it.
  PlannedPass rescanPass(CompilerPass pass, const PreprocessorScan &baseScan) const {
    auto mayDiffer = [](StringRef macro, bool isDefined) {
      return containsAny(macro, derivedMacros) ||
             (isDefined && (containsAny(macro, passMacros) || macro.contains("WAVEFRONT")));
    };
    if (options_.isEnabled(Optimization::MacroReplay))
      if (std::optional<PreprocessorScan> passScan =
              rescanWithCachedMacros(unit_, pass, options_, files_, baseScan, mayDiffer)) {
        countOptimization(Optimization::MacroReplay);
        return {std::move(pass), std::move(*passScan)};
      }
    return scanPass(std::move(pass));
  }

  void addPass(PlannedPass planned) {
    if (!planned.scan.eventLog)
      planned.scan = scanPreprocessor(unit_, planned.pass, options_, files_);
    passes_.push_back(std::move(planned));
  }

  /// Returns the pass for a C or C++ unit. Adds the SDK's flags if the unit includes GPU runtime
  /// headers, which nvcc and hipcc find implicitly.
  PlannedPass planPlainPass() const {
    CompilerPass pass{.dialect = Dialect::Plain,
                      .side = Side::Host,
                      .toolchains =
                          unit_.toolchains & ToolchainSet{Toolchain::Gcc5, Toolchain::OpenCL}};
    PlannedPass first = scanPass(pass);
    for (Vendor vendor : {Vendor::Cuda, Vendor::Hip})
      if (includesVendorHeader(first.scan, vendor) ||
          (vendor == Vendor::Cuda &&
           llvm::any_of(first.scan.firstIncludeIndices.keys(), isThrustHeader)))
        llvm::append_range(pass.extraFlags,
                           findSdk(vendor, options_.sdk, unit_.sdkHint).getHostFlags());
    return pass.extraFlags.empty() ? std::move(first) : scanPass(pass);
  }

  static ToolchainSet getVendorToolchains(Vendor vendor) {
    return vendor == Vendor::Cuda ? cudaCompilers : ToolchainSet{Toolchain::Hipcc};
  }

  void planGpuPasses() {
    Vendor nativeVendor = unit_.language == Language::Cuda ? Vendor::Cuda : Vendor::Hip;
    Vendor otherVendor = nativeVendor == Vendor::Cuda ? Vendor::Hip : Vendor::Cuda;
    ToolchainSet nativeToolchains = unit_.toolchains & getVendorToolchains(nativeVendor);
    ToolchainSet otherToolchains = unit_.toolchains & getVendorToolchains(otherVendor);
    // If no GPU toolchain is selected, the unit is still parsed for gcc5 and OpenCL.
    if (!nativeToolchains.empty() || otherToolchains.empty())
      addVendorPasses(planFirstPass(nativeVendor, nativeToolchains));
    if (!otherToolchains.empty()) {
      addVendorPasses(planFirstPass(otherVendor, otherToolchains));
    } else if (unit_.inferToolchains && testsVendorMacro(passes_.front().scan, otherVendor)) {
      PlannedPass first = planFirstPass(
          otherVendor, {otherVendor == Vendor::Cuda ? Toolchain::Nvcc : Toolchain::Hipcc});
      if (!first.pass.isCrossVendor && !first.scan.hasActiveErrorDirective &&
          first.scan.missingIncludes.empty())
        addVendorPasses(std::move(first));
    }
  }

  /// Returns true if project code, excluding vendored libraries, tests a macro of `vendor`.
  bool testsVendorMacro(const PreprocessorScan &scan, Vendor vendor) const {
    return llvm::any_of(scan.conditions, [&](const PreprocessorScan::Condition &condition) {
      return options_.scope.contains(condition.range.file) &&
             !isVendoredHeader(condition.range.file, options_.scope.root) &&
             llvm::any_of(condition.names, [&](StringRef name) {
               return containsAny(name, vendor == Vendor::Cuda ? cudaMacros : hipMacros);
             });
    });
  }

  static bool includesVendorHeader(const PreprocessorScan &scan, Vendor vendor) {
    return llvm::any_of(scan.firstIncludeIndices.keys(), [&](StringRef spelling) {
      return getHeaderVendor(spelling) == vendor &&
             llvm::none_of(scan.includes, [&](const PreprocessorScan::Include &include) {
               return include.spelling == spelling &&
                      llvm::is_contained(scan.projectFiles, include.resolvedPath);
             });
    });
  }

  static bool needsCrossVendorPass(const PreprocessorScan &scan, Vendor vendor) {
    bool toCuda = vendor == Vendor::Cuda;
    return includesVendorHeader(scan, toCuda ? Vendor::Hip : Vendor::Cuda) ||
           (!toCuda && !includesVendorHeader(scan, Vendor::Hip)) ||
           llvm::any_of(scan.runtimeNames.keys(),
                        [&](StringRef name) { return name.starts_with(toCuda ? "hip" : "cuda"); });
  }

  /// Returns the architectures of `vendor` that the unit specifies.
  std::vector<std::string> getExplicitArchitectures(Vendor vendor) const {
    std::vector<std::string> architectures;
    for (const std::string &architecture : unit_.architectures)
      if (architecture.starts_with(vendor == Vendor::Cuda ? "sm_" : "gfx"))
        architectures.push_back(architecture);
    return architectures;
  }

  /// Returns the architectures for a unit that specifies none of `sdk`'s vendor. For an nvcc
  /// command, the first is nvcc's own default.
  std::vector<std::string> getDefaultArchitectures(const Sdk &sdk) const {
    StringList defaults =
        sdk.vendor == Vendor::Cuda ? defaultCudaArchitectures : defaultHipArchitectures;
    std::vector<std::string> architectures(defaults.begin(), defaults.end());
    if (sdk.vendor == Vendor::Cuda && unit_.language == Language::Cuda && unit_.hasCommand &&
        unit_.architectures.empty() && unit_.toolchains.contains(Toolchain::Nvcc)) {
      const std::string nvccDefault = sdk.major >= 13 ? "sm_75" : "sm_52";
      std::erase(architectures, nvccDefault);
      architectures.insert(architectures.begin(), nvccDefault);
    }
    return architectures;
  }

  PlannedPass planFirstPass(Vendor vendor, ToolchainSet toolchains) const {
    bool isNativeVendor = (vendor == Vendor::Cuda) == (unit_.language == Language::Cuda);
    std::vector<std::string> architectures = getExplicitArchitectures(vendor);
    const Sdk sdk = findSdk(vendor, options_.sdk, unit_.sdkHint);
    CompilerPass pass{.dialect = vendor == Vendor::Cuda ? Dialect::Cuda : Dialect::Hip,
                      .architecture = architectures.empty() ? getDefaultArchitectures(sdk).front()
                                                            : architectures[0],
                      .toolchains = toolchains | (unit_.toolchains &
                                                  ToolchainSet{Toolchain::Gcc5, Toolchain::OpenCL}),
                      .sdk = sdk};
    if (vendor == Vendor::Hip)
      pass.extraFlags = {"-includehip/hip_runtime.h"};
    PlannedPass first = scanPass(pass);
    if (!isNativeVendor && needsCrossVendorPass(first.scan, vendor)) {
      pass.isCrossVendor = true;
      pass.sdk = getBuiltinSdk(vendor);
      return scanPass(pass);
    }
    if (vendor == Vendor::Hip)
      if (auto flags = getHipRuntimeFlags(first.scan); flags != pass.extraFlags) {
        pass.extraFlags = std::move(flags);
        return scanPass(pass);
      }
    return first;
  }

  /// Returns flags that force-include HIP's runtime header, as nvcc does with CUDA's; empty if the
  /// unit does not use it. A late include is then a finding instead of a parse error, and more
  /// units share a preamble. Macros that configure the header are passed as -D flags.
  static std::vector<std::string> getHipRuntimeFlags(const PreprocessorScan &scan) {
    auto includeIndex = scan.findFirstIncludeIndex({"hip/hip_runtime.h"});
    // A project that contains the HIP headers themselves depends on their include order.
    bool containsHipRuntime = llvm::any_of(
        scan.projectFiles, [](StringRef path) { return path.ends_with("/hip/hip_runtime.h"); });
    if (containsHipRuntime || (!includeIndex && !scan.usesGpuKeywords &&
                               !scan.firstIncludeIndices.contains("hip/hip_cooperative_groups.h")))
      return {};
    std::vector<std::string> flags{"-includehip/hip_runtime.h"};
    for (const PreprocessorScan::Macro &macro : scan.macros) {
      StringRef name = StringRef(macro.name).ltrim('_');
      if (includeIndex && macro.eventIndex < *includeIndex && !macro.isFunctionLike &&
          (name.starts_with("HIP_") || name.starts_with("ROCM_") || name == "NDEBUG") &&
          !StringRef(macro.body).contains('\n'))
        flags.push_back(fmt::format("-D{}={}", macro.name, macro.body));
    }
    return flags;
  }

  /// Adds the passes for one vendor's compilers. nvcc and Clang share passes if they select the
  /// same branches.
  void addVendorPasses(PlannedPass first) {
    CompilerPass base = first.pass;
    bool mayDiffer =
        (base.toolchains & cudaCompilers) == cudaCompilers &&
        (testsAnyMacro(first.scan, nvccMacros) || !first.scan.passDependentNames.empty());
    std::vector<Candidate> candidates = collectCandidates(std::move(first));
    if (mayDiffer) {
      base.toolchains = base.toolchains - ToolchainSet{Toolchain::Nvcc};
      std::vector<Candidate> clangCandidates = collectCandidates(scanPass(base));
      if (!llvm::equal(candidates, clangCandidates, [](const Candidate &a, const Candidate &b) {
            return a.regions == b.regions;
          })) {
        for (Candidate &candidate : candidates)
          candidate.planned.pass.toolchains =
              candidate.planned.pass.toolchains - ToolchainSet{Toolchain::Clang};
        addCoveringPasses(std::exchange(candidates, std::move(clangCandidates)));
      }
    }
    addCoveringPasses(std::move(candidates));
  }

  /// Returns `first` and the passes that may select other branches: device passes, then the host.
  std::vector<Candidate> collectCandidates(PlannedPass first) const {
    const CompilerPass base = first.pass;
    Vendor vendor = base.sdk.vendor;
    bool dependsOnArchitecture = testsAnyMacro(
        first.scan, vendor == Vendor::Cuda ? cudaArchitectureMacros : hipArchitectureMacros);
    bool dependsOnSide = testsAnyMacro(first.scan, passMacros) ||
                         testsAnyMacro(first.scan, derivedMacros) ||
                         !first.scan.passDependentNames.empty() ||
                         !options_.isEnabled(Optimization::HostPassMerging);
    const bool hasSideFlags =
        llvm::any_of(unit_.flags, [](StringRef flag) { return Flag(flag).isSideSpecific(); });
    std::vector<Candidate> candidates;
    candidates.emplace_back(std::move(first));

    std::vector<std::string> architectures = getExplicitArchitectures(vendor);
    CompilerPass pass = base;
    pass.isDefaultArchitecture = architectures.empty();
    if (pass.isDefaultArchitecture)
      architectures = getDefaultArchitectures(base.sdk);
    // The SDK's declarations depend on the architecture too, and only ever grow with it.
    if (!dependsOnArchitecture && !pass.isDefaultArchitecture && architectures.size() > 2)
      architectures.erase(architectures.begin() + 1, architectures.end() - 1);
    if (dependsOnArchitecture || !pass.isDefaultArchitecture)
      for (const std::string &architecture : llvm::drop_begin(architectures)) {
        pass.architecture = architecture;
        if (PlannedPass next = rescanPass(pass, candidates.front().planned.scan);
            !pass.isDefaultArchitecture || !next.scan.hasActiveErrorDirective)
          candidates.emplace_back(std::move(next));
      }
    if (hasSideFlags) {
      // The macros may be used as values, so a pseudo-region distinguishes the host pass.
      candidates.emplace_back(scanPass(makeHostPass(base))).regions.insert({"-Xarch_host"});
    } else if (dependsOnSide) {
      candidates.emplace_back(rescanPass(makeHostPass(base), candidates.front().planned.scan));
    }
    return candidates;
  }

  /// Adds the first candidate, and one pass for each other combination of regions that the unit's
  /// own architectures compile. Among default architectures, it greedily adds the one that covers
  /// the most uncovered regions.
  void addCoveringPasses(std::vector<Candidate> candidates) {
    for (Candidate &candidate : llvm::drop_begin(candidates)) {
      candidate.planned.isSecondary = true;
      if (!isMissingInclude(candidate, candidates.front()) &&
          !isMissingInclude(candidates.front(), candidate))
        std::ranges::set_symmetric_difference(candidate.regions, candidates.front().regions,
                                              std::back_inserter(candidate.planned.changedRanges));
    }
    std::optional<Candidate> host;
    if (candidates.back().planned.pass.side == Side::Host) {
      host = std::move(candidates.back());
      candidates.pop_back();
    }
    if (!host || (options_.isEnabled(Optimization::HostPassMerging) &&
                  host->regions == candidates.front().regions &&
                  !isMissingInclude(*host, candidates.front()))) {
      candidates.front().planned.pass.coversHostPass = true;
      countOptimization(Optimization::HostPassMerging);
      host.reset();
    }
    if (candidates.size() > 1 && !candidates.back().planned.pass.isDefaultArchitecture)
      addDistinctPasses(std::move(candidates));
    else
      addGreedyCover(std::move(candidates));
    if (host)
      addPass(std::move(host->planned));
  }

  /// The last architecture is always added, since the SDK declares the most for it.
  void addDistinctPasses(std::vector<Candidate> candidates) {
    std::set<Regions> parsedRegions;
    for (Candidate &candidate : candidates)
      if (parsedRegions.insert(candidate.regions).second || &candidate == &candidates.back())
        addPass(std::move(candidate.planned));
  }

  void addGreedyCover(std::vector<Candidate> candidates) {
    Regions coveredRegions;
    auto countUncoveredRegions = [&](const Candidate &candidate) {
      return llvm::count_if(candidate.regions, [&](const FileRange &region) {
        return !coveredRegions.contains(region);
      });
    };
    for (auto next = candidates.begin();
         next != candidates.end() &&
         (coveredRegions.empty() || countUncoveredRegions(*next) > 0);) {
      coveredRegions.merge(next->regions);
      addPass(std::move(next->planned));
      candidates.erase(next);
      next = llvm::max_element(candidates, [&](const Candidate &a, const Candidate &b) {
        return countUncoveredRegions(a) < countUncoveredRegions(b);
      });
    }
  }

  const Unit &unit_;
  const FrontendOptions &options_;
  SourceFiles &files_;
  std::vector<PlannedPass> passes_;
};

} // namespace

bool testsAnyMacro(const PreprocessorScan &scan, StringList substrings) {
  return llvm::any_of(scan.testedNames.keys(),
                      [&](StringRef name) { return containsAny(name, substrings); });
}

std::vector<PlannedPass> planCompilerPasses(const Unit &unit, const FrontendOptions &options,
                                            SourceFiles &files) {
  return PassPlanner(unit, options, files).planPasses();
}

PlannedPass planHostPass(CompilerPass devicePass, const Unit &unit, const FrontendOptions &options,
                         SourceFiles &files) {
  CompilerPass host = makeHostPass(std::move(devicePass));
  PreprocessorScan passScan = scanPreprocessor(unit, host, options, files);
  return {std::move(host), std::move(passScan)};
}

} // namespace gpulint
