#include "Commands/Options.h"

#include "gpulint/Support/Text.h"

#include <clang/Options/Options.h>
#include <llvm/Option/Arg.h>
#include <llvm/Option/ArgList.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

namespace gpulint {
namespace {

using namespace clang::options;

struct OptionMapping {
  ID id;
  OptionKind kind;
  const char *impliedValue = nullptr;
};

/// An allowlist: unlisted options are dropped, so no flag can load a plugin or write a file.
constexpr OptionMapping optionMappings[] = {
    {OPT_D, OptionKind::Define},
    {OPT_U, OptionKind::Undefine},
    {OPT_I, OptionKind::Include},
    {OPT_iquote, OptionKind::QuoteInclude},
    {OPT_isystem, OptionKind::SystemInclude},
    {OPT_cxx_isystem, OptionKind::SystemInclude},
    {OPT__SLASH_imsvc, OptionKind::SystemInclude},
    {OPT_idirafter, OptionKind::AfterInclude},
    {OPT_isystem_after, OptionKind::AfterInclude},
    {OPT_include, OptionKind::ForcedInclude},
    {OPT_imacros, OptionKind::ForcedMacros},
    {OPT__sysroot_EQ, OptionKind::Sysroot},
    {OPT_std_EQ, OptionKind::Standard},
    {OPT__SLASH_std, OptionKind::Standard},
    {OPT_cl_std_EQ, OptionKind::Standard},
    {OPT_ansi, OptionKind::PassThrough, "-ansi"},
    {OPT_x, OptionKind::Language},
    {OPT_O0, OptionKind::Optimize, "0"},
    {OPT_O4, OptionKind::Optimize, "3"},
    {OPT_Ofast, OptionKind::Optimize, "3"},
    {OPT_O, OptionKind::Optimize},
    {OPT_march_EQ, OptionKind::Cpu},
    {OPT_fopenmp, OptionKind::OpenMp, ""},
    {OPT_fopenmp_EQ, OptionKind::OpenMp},
    {OPT_pthread, OptionKind::Define, "_REENTRANT"},
    {OPT_offload_arch_EQ, OptionKind::Architecture},
    {OPT_no_offload_arch_EQ, OptionKind::NoArchitecture},
    {OPT_fgpu_rdc, OptionKind::Relocatable, "true"},
    {OPT_fno_gpu_rdc, OptionKind::Relocatable, "false"},
    {OPT_fgpu_default_stream_EQ, OptionKind::DefaultStream},
    {OPT_cuda_path_EQ, OptionKind::CudaPath},
    {OPT_rocm_path_EQ, OptionKind::RocmPath},
    {OPT_hip_path_EQ, OptionKind::RocmPath},
    {OPT_Xclang, OptionKind::Forwarded},
    {OPT_Xpreprocessor, OptionKind::Forwarded},
    {OPT_Wp_COMMA, OptionKind::Forwarded},
    {OPT_Xarch_host, OptionKind::HostSide},
    {OPT_Xarch_device, OptionKind::DeviceSide},
    {OPT_stdlib_EQ, OptionKind::StandardLibrary},
    {OPT_Xarch__, OptionKind::Unsupported, "-Xarch_ARCHITECTURE"},
    {OPT_W_Joined, OptionKind::Warning},
    {OPT_gcc_install_dir_EQ, OptionKind::GccInstallDirectory},
    {OPT_gcc_toolchain, OptionKind::GccToolchain},
    {OPT_UNKNOWN, OptionKind::Unknown},
};

/// Flags passed to Clang unchanged, since they affect the language or its predefined macros.
constexpr ID passThroughFlags[] = {
    // clang-format off
    OPT_fexceptions, OPT_fno_exceptions, OPT_frtti, OPT_fno_rtti, OPT_fsigned_char,
    OPT_fno_signed_char, OPT_funsigned_char, OPT_fshort_enums, OPT_fshort_wchar, OPT_fchar8__t,
    OPT_fno_char8__t, OPT_fms_extensions, OPT_fdeclspec, OPT_fno_operator_names,
    OPT_fno_access_control, OPT_fgnu89_inline, OPT_fsized_deallocation, OPT_faligned_allocation,
    OPT_ffast_math, OPT_fno_fast_math, OPT_ftemplate_depth_EQ, OPT_fconstexpr_depth_EQ,
    OPT_fconstexpr_steps_EQ, OPT_fbracket_depth_EQ, OPT_fgpu_allow_device_init, OPT_opencl_Group,
    // clang-format on
};

/// Flags that can change whether code compiles, and that gpulint does not emulate.
constexpr ID unsupportedFlags[] = {
    // clang-format off
    OPT_m32, OPT_nostdinc, OPT_nostdincxx, OPT_nostdlibinc, OPT_nobuiltininc, OPT_ffreestanding,
    OPT_fpack_struct, OPT_fpack_struct_EQ, OPT_fms_compatibility, OPT_fdelayed_template_parsing,
    OPT_fgpu_defer_diag, OPT_fgpu_exclude_wrong_side_overloads, OPT_hipstdpar,
    OPT_foffload_implicit_host_device_templates, OPT_mwavefrontsize64, OPT_pedantic_errors,
    // clang-format on
};

bool isPassThrough(const llvm::opt::Option &option) {
  static const bool isX86Host = llvm::Triple(llvm::sys::getProcessTriple()).isX86();
  return llvm::any_of(passThroughFlags, [&](ID id) { return option.matches(id); }) ||
         (isX86Host && option.matches(OPT_m_x86_Features_Group));
}

bool takesValueList(OptionKind kind) {
  return llvm::is_contained({OptionKind::Define, OptionKind::Undefine, OptionKind::Include,
                             OptionKind::SystemInclude, OptionKind::ForcedInclude,
                             OptionKind::ResponseFile},
                            kind);
}

} // namespace

OptionMatch matchClangOption(llvm::StringRef argument, bool isMsvc) {
  // Append empty placeholder arguments to determine how many the option consumes.
  std::string text = argument.str();
  const char *arguments[] = {text.c_str(), "", "", "", ""};
  llvm::opt::InputArgList list(std::begin(arguments), std::end(arguments));
  unsigned nextIndex = 0;
  std::unique_ptr<llvm::opt::Arg> parsedArg = clang::getDriverOptTable().ParseOneArg(
      list, nextIndex, llvm::opt::Visibility(isMsvc ? CLOption : ClangOption));
  if (!parsedArg)
    return {OptionKind::Unknown, 0, {text}};

  OptionMatch match{OptionKind::Ignored, nextIndex - 1, {}};
  const llvm::opt::Option &option = parsedArg->getOption();
  const OptionMapping *mapping =
      llvm::find_if(optionMappings, [&](const OptionMapping &r) { return option.matches(r.id); });
  if (mapping != std::end(optionMappings)) {
    match.kind = mapping->kind;
    if (mapping->impliedValue)
      match.values = {mapping->impliedValue};
    else if (match.separateValueCount == 0)
      match.values.assign(parsedArg->getValues().begin(), parsedArg->getValues().end());
  } else if (match.separateValueCount == 0 && !isMsvc && isPassThrough(option)) {
    match = {OptionKind::PassThrough, 0, {text}};
  } else if (llvm::any_of(unsupportedFlags, [&](ID id) { return option.matches(id); })) {
    match = {OptionKind::Unsupported, 0, {text}};
  }
  return match;
}

const OptionParser::Lookup &OptionParser::lookUpOption(llvm::StringRef argument, bool isMsvc) {
  auto [entry, isNew] = (isMsvc ? msvcCache_ : gnuCache_).try_emplace(argument);
  if (isNew)
    entry->second = {matchNvccOption(argument), matchClangOption(argument, isMsvc)};
  return entry->second;
}

llvm::Expected<std::vector<Option>>
OptionParser::parseOptions(llvm::ArrayRef<std::string> arguments, OptionSyntax syntax) {
  bool isMsvc = syntax == OptionSyntax::Msvc;
  bool splitsOnCommas = syntax == OptionSyntax::Nvcc;
  std::vector<Option> options;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    llvm::StringRef argument = arguments[i];
    if (argument.starts_with("@")) {
      options.push_back({OptionKind::ResponseFile, argument.drop_front().str()});
      continue;
    }
    if (argument == "--" || !(argument.starts_with("-") || (isMsvc && argument.starts_with("/")))) {
      options.push_back({OptionKind::Input, argument.str()});
      continue;
    }

    const Lookup &lookup = lookUpOption(argument, isMsvc);
    bool useNvccMatch =
        lookup.nvcc && (syntax == OptionSyntax::Nvcc || syntax == OptionSyntax::Mixed);
    // -Werror and -O take a separate value in nvcc, but not in other compilers.
    if (useNvccMatch && syntax == OptionSyntax::Mixed &&
        (argument == "-Werror" || argument == "-O"))
      useNvccMatch = i + 1 < arguments.size() && !arguments[i + 1].starts_with("-");
    const OptionMatch &match = useNvccMatch ? *lookup.nvcc : lookup.clang;
    if (i + match.separateValueCount >= arguments.size())
      return makeError("'{}' needs a value", argument);

    bool isNvccOnly = useNvccMatch && lookup.clang.kind == OptionKind::Unknown;
    llvm::ArrayRef<std::string> values = match.values;
    i += match.separateValueCount;
    if (match.separateValueCount > 0 && match.kind != OptionKind::Unsupported)
      values = arguments[i];
    for (const std::string &value : values) {
      if (takesValueList(match.kind) && (splitsOnCommas || isNvccOnly))
        for (std::string &item : splitNvccList(value))
          options.push_back({match.kind, std::move(item)});
      else
        options.push_back({match.kind, value});
    }
  }
  return options;
}

} // namespace gpulint
