// nvcc's options, from `nvcc --help` of CUDA 13.0. Implied macros are from `nvcc --dryrun`.
#include "Commands/Options.h"
#include "gpulint/Project/Flag.h"

namespace gpulint {
namespace {

constexpr bool noValue = false;
constexpr bool withValue = true;

struct NvccOption {
  llvm::StringRef longName;  ///< After "--".
  llvm::StringRef shortName; ///< After "-".
  bool takesValue = noValue;
  OptionKind kind = OptionKind::Ignored;
  llvm::StringRef impliedValue;
};

constexpr NvccOption nvccOptions[] = {
    {"define-macro", "D", withValue, OptionKind::Define},
    {"undefine-macro", "U", withValue, OptionKind::Undefine},
    {"include-path", "I", withValue, OptionKind::Include},
    {"system-include", "isystem", withValue, OptionKind::SystemInclude},
    {"pre-include", "include", withValue, OptionKind::ForcedInclude},
    {"std", "std", withValue, OptionKind::Standard},
    {"x", "x", withValue, OptionKind::Language},
    {"optimize", "O", withValue, OptionKind::Optimize},
    {"gpu-architecture", "arch", withValue, OptionKind::NvccArchitecture},
    {"gpu-code", "code", withValue, OptionKind::GpuCode},
    {"ftemplate-depth", "ftemplate-depth", withValue, OptionKind::TemplateDepth},
    {"Werror", "Werror", withValue, OptionKind::WarningError},
    {"generate-code", "gencode", withValue, OptionKind::GenerateCode},
    {"relocatable-device-code", "rdc", withValue, OptionKind::Relocatable},
    {"device-c", "dc", noValue, OptionKind::Relocatable, "true"},
    {"device-w", "dw", noValue, OptionKind::Relocatable, "false"},
    {"dlink-time-opt", "dlto", noValue, OptionKind::Relocatable, "true"},
    {"lto", "lto", noValue, OptionKind::Relocatable, "true"},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", noValue, OptionKind::RelaxedConstexpr},
    {"extended-lambda", "extended-lambda", noValue, OptionKind::ExtendedLambda},
    {"expt-extended-lambda", "expt-extended-lambda", noValue, OptionKind::ExtendedLambda},
    {"device-debug", "G", noValue, OptionKind::Define, "__CUDACC_DEBUG__"},
    {"extensible-whole-program", "ewp", noValue, OptionKind::Define, "__CUDACC_EWP__"},
    {"default-stream", "default-stream", withValue, OptionKind::DefaultStream},
    {"use_fast_math", "use_fast_math", noValue, OptionKind::FastMath},
    {"no-exceptions", "noeh", noValue, OptionKind::PassThrough, "-fno-exceptions"},
    {"no-host-device-initializer-list", "nohdinitlist", noValue, OptionKind::PassThrough,
     hostInitializerListFlag},
    {"no-host-device-move-forward", "nohdmoveforward", noValue, OptionKind::PassThrough,
     hostMoveForwardFlag},
    {"diag-suppress", "diag-suppress", withValue, OptionKind::SuppressedDiagnostics},
    {"options-file", "optf", withValue, OptionKind::ResponseFile},
    {"compiler-options", "Xcompiler", withValue, OptionKind::HostOptions},
    {"compiler-bindir", "ccbin", withValue, OptionKind::HostCompiler},

    // Accepted by the Bazel and hipcc wrappers.
    {"nvcc_options", "nvcc_options", withValue, OptionKind::WrappedOption},
    {"amdgpu-target", "amdgpu-target", withValue, OptionKind::Architecture},

    // Takes a value, although `nvcc --help` shows none.
    {"dependency-output", "MF", withValue},

    // Not listed by `nvcc --help`, but common in builds.
    {"cudafe-options", "Xcudafe", withValue, OptionKind::SuppressedDiagnostics},
    {"fatbin-options", "Xfatbin", withValue},
    {"cicc-options", "Xcicc", withValue},

    // The rest do not affect parsing.
    // clang-format off
    {"output-file", "o", withValue}, {"library", "l", withValue}, {"library-path", "L", withValue},
    {"output-directory", "odir", withValue},
    {"archiver-binary", "arbin", withValue}, {"cudart", "cudart", withValue},
    {"cudadevrt", "cudadevrt", withValue}, {"libdevice-directory", "ldir", withValue},
    {"target-directory", "target-dir", withValue}, {"optimization-info", "opt-info", withValue},
    {"Ofast-compile", "Ofc", withValue}, {"dopt", "dopt", withValue},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", withValue},
    {"machine", "m", withValue},
    {"linker-options", "Xlinker", withValue}, {"archive-options", "Xarchive", withValue},
    {"ptxas-options", "Xptxas", withValue}, {"nvlink-options", "Xnvlink", withValue},
    {"static-global-template-stub", "static-global-template-stub", withValue},
    {"device-entity-has-hidden-visibility", "device-entity-has-hidden-visibility", withValue},
    {"threads", "t", withValue}, {"split-compile", "split-compile", withValue},
    {"split-compile-extended", "split-compile-extended", withValue},
    {"fdevice-time-trace", "fdevice-time-trace", withValue}, {"keep-dir", "keep-dir", withValue},
    {"time", "time", withValue}, {"run-args", "run-args", withValue},
    {"input-drive-prefix", "idp", withValue}, {"dependency-drive-prefix", "ddp", withValue},
    {"drive-prefix", "dp", withValue}, {"dependency-target-name", "MT", withValue},
    {"entries", "e", withValue},
    {"maxrregcount", "maxrregcount", withValue}, {"ftz", "ftz", withValue},
    {"prec-div", "prec-div", withValue}, {"prec-sqrt", "prec-sqrt", withValue}, {"fmad", "fmad", withValue},
    {"diag-error", "diag-error", withValue},
    {"diag-warn", "diag-warn", withValue},
    {"host-linker-script", "hls", withValue}, {"brief-diagnostics", "brief-diag", withValue},
    {"jump-table-density", "jtd", withValue},
    {"device-stack-protector", "device-stack-protector", withValue},
    {"compress-mode", "compress-mode", withValue}, {"frandom-seed", "frandom-seed", withValue},
    {"sanitize", "sanitize", withValue},

    {"cuda", "cuda"}, {"cubin", "cubin"}, {"fatbin", "fatbin"}, {"ptx", "ptx"},
    {"optix-ir", "optix-ir"}, {"ltoir", "ltoir"}, {"preprocess", "E"},
    {"generate-dependencies", "M"}, {"generate-nonsystem-dependencies", "MM"},
    {"generate-dependencies-with-compile", "MD"},
    {"generate-nonsystem-dependencies-with-compile", "MMD"},
    {"generate-dependency-targets", "MP"}, {"compile", "c"}, {"device-link", "dlink"},
    {"link", "link"}, {"lib", "lib"}, {"run", "run"}, {"objdir-as-tempdir", "objtemp"},
    {"allow-unsupported-compiler", "allow-unsupported-compiler"},
    {"use-local-env", "use-local-env"}, {"force-cl-env-setup", "force-cl-env-setup"},
    {"profile", "pg"}, {"debug", "g"}, {"generate-line-info", "lineinfo"},
    {"gen-opt-lto", "gen-opt-lto"}, {"shared", "shared"},
    {"m64", "m64"},
    {"forward-unknown-to-host-compiler", "forward-unknown-to-host-compiler"},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker"},
    {"forward-unknown-opts", "forward-unknown-opts"}, {"dont-use-profile", "noprof"},
    {"dryrun", "dryrun"}, {"verbose", "v"}, {"fdevice-syntax-only", "fdevice-syntax-only"},
    {"keep", "keep"}, {"save-temps", "save-temps"}, {"clean-targets", "clean"},
    {"no-device-link", "nodlink"}, {"extra-device-vectorization", "extra-device-vectorization"},
    {"disable-warnings", "w"}, {"keep-device-functions", "keep-device-functions"},
    {"source-in-ptx", "src-in-ptx"}, {"restrict", "restrict"}, {"Wreorder", "Wreorder"},
    {"Wdefault-stream-launch", "Wdefault-stream-launch"},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds"},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this"},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations"},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"}, {"resource-usage", "res-usage"},
    {"no-compress", "no-compress"}, {"qpp-config", "qpp-config"},
    {"compile-as-tools-patch", "astoolspatch"}, {"list-gpu-code", "code-ls"},
    {"list-gpu-arch", "arch-ls"}, {"display-error-number", "err-no"},
    {"no-display-error-number", "no-err-no"}, {"augment-host-linker-script", "aug-hls"},
    {"relocatable-link", "r"}, {"relocatable-ptx", "reloc-ptx"}, {"jobserver", "jobserver"},
    {"help", "h"}, {"version", "V"}, {"no-align-double", "no-align-double"},
    // clang-format on
};

const llvm::StringMap<const NvccOption *> &getOptionsByName() {
  static const llvm::StringMap<const NvccOption *> byName = [] {
    llvm::StringMap<const NvccOption *> result;
    for (const NvccOption &option : nvccOptions) {
      result[("--" + option.longName).str()] = &option;
      result[("-" + option.shortName).str()] = &option;
    }
    return result;
  }();
  return byName;
}

} // namespace

std::optional<OptionMatch> matchNvccOption(llvm::StringRef argument) {
  auto [name, value] = argument.split('=');
  const NvccOption *option = getOptionsByName().lookup(name);
  bool hasValue = name.size() < argument.size();
  if (!option || (hasValue && !option->takesValue))
    return std::nullopt;
  if (option->takesValue && !hasValue)
    return OptionMatch{option->kind, 1, {}};
  return OptionMatch{option->kind, 0, {(hasValue ? value : option->impliedValue).str()}};
}

std::vector<std::string> splitNvccList(llvm::StringRef list) {
  std::vector<std::string> items(1);
  bool inQuotes = false;
  for (std::size_t i = 0; i < list.size(); ++i) {
    char c = list[i];
    if (list.substr(i).starts_with("\\,") || list.substr(i).starts_with("\\\"")) {
      items.back() += list[++i];
    } else if (c == ',' && !inQuotes) {
      items.emplace_back();
    } else {
      inQuotes ^= c == '"';
      items.back() += c;
    }
  }
  std::erase(items, "");
  return items;
}

} // namespace gpulint
