#include "Invocation.h"

#include "Nvcc/NvccMacroEmulator.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Text.h"

#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>

namespace gpulint {
namespace {

using llvm::StringRef;
using Flags = std::vector<std::string>;

void appendFlags(Flags &flags, std::initializer_list<std::string> newFlags) {
  llvm::append_range(flags, newFlags);
}

std::string makeShimIncludeFlag(StringRef name) {
  return fmt::format("-include{}/headers/shims/{}", getResourceDirectory(), name);
}

void addNvccMacros(Flags &flags, const Unit &unit, const CompilerPass &pass) {
  appendFlags(flags,
              {fmt::format("-D__CUDACC_VER_MAJOR__={}", pass.sdk.major),
               fmt::format("-D__CUDACC_VER_MINOR__={}", pass.sdk.minor), "-D__CUDACC_VER_BUILD__=0",
               fmt::format("-D__CUDA_API_VER_MAJOR__={}", pass.sdk.major),
               fmt::format("-D__CUDA_API_VER_MINOR__={}", pass.sdk.minor),
               "-D__NVCC_DIAG_PRAGMA_SUPPORT__=1", "-fgnu-keywords"});
  if (pass.side == Side::Device) {
    const unsigned value = 10 * pass.getComputeCapability();
    flags.emplace_back("-DCUDA_DOUBLE_MATH_FUNCTIONS");
    if (pass.architecture.ends_with('a'))
      flags.push_back(fmt::format("-D__CUDA_ARCH_SPECIFIC__={}", value));
    if (pass.architecture.ends_with('a') || pass.architecture.ends_with('f'))
      flags.push_back(fmt::format("-D__CUDA_ARCH_FAMILY_SPECIFIC__={}", value));
  }
  if (unit.hostCompiler.contains("clang"))
    flags.push_back(fmt::format("-D{}", clangHostMacro));
  if (unit.relaxedConstexpr)
    flags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
  if (unit.extendedLambda)
    flags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (unit.relocatableDeviceCode)
    flags.emplace_back("-D__CUDACC_RDC__");
  flags.push_back(makeShimIncludeFlag("nvcc.h"));
}

void addCudaFlags(Flags &flags, const Unit &unit, const CompilerPass &pass) {
  bool isSupported = isSupportedByClang(pass.architecture);
  // The SDK version only selects the runtime function that a kernel launch calls; the current
  // launch API requires CUDA 9.2 or later.
  appendFlags(flags, {"-xcuda", "-fdollars-in-identifiers",
                      "--offload-arch=" + (isSupported ? pass.architecture : "sm_90"),
                      "--no-cuda-version-check", "-Xclang", "-target-sdk-version=12.9"});
  if (!isSupported && pass.side == Side::Device)
    appendFlags(flags, {"-U__CUDA_ARCH__",
                        fmt::format("-D__CUDA_ARCH__={}", 10 * pass.getComputeCapability())});
  std::set<unsigned> architectureValues;
  for (StringRef architecture : unit.architectures)
    if (architecture.starts_with("sm_"))
      architectureValues.insert(10 * parseComputeCapability(architecture));
  architectureValues.insert(10 * pass.getComputeCapability());
  appendFlags(flags, {"-U__CUDA_ARCH_LIST__",
                      fmt::format("-D__CUDA_ARCH_LIST__={}", fmt::join(architectureValues, ","))});
  if (pass.isNvccOnly())
    flags.push_back(makeShimIncludeFlag("indices.h"));
  llvm::append_range(flags, pass.sdk.getFlags());
  appendFlags(flags, {makeShimIncludeFlag("managed.h"), makeShimIncludeFlag("intrinsics.h")});
  if (pass.emulatesNvcc())
    addNvccMacros(flags, unit, pass);
}

void addHipFlags(Flags &flags, const CompilerPass &pass) {
  std::string architecture = isSupportedByClang(pass.architecture) ? pass.architecture : "gfx90a";
  // HIP headers read the wavefront size macros, which Clang does not define.
  int wavefrontSize = StringRef(architecture).split(':').first.size() > 6 ? 32 : 64;
  appendFlags(flags, {"-xhip", "--offload-arch=" + architecture, "-fhip-new-launch-api",
                      "-U__HIPSTDPAR__", fmt::format("-D__AMDGCN_WAVEFRONT_SIZE={}", wavefrontSize),
                      fmt::format("-D__AMDGCN_WAVEFRONT_SIZE__={}", wavefrontSize)});
  llvm::append_range(flags, pass.sdk.getFlags());
  if (pass.sdk.isBuiltin() && !pass.isCrossVendor)
    flags.emplace_back("-D__GPULINT_NATIVE_NAMES_ONLY");
}

/// Returns the invocation for `flags`. Cached, because the driver searches the disk for toolchains.
llvm::Expected<const clang::CompilerInvocation &> getCachedInvocation(const Flags &flags) {
  static std::map<Flags, std::unique_ptr<clang::CompilerInvocation>> cache;
  auto &invocation = cache[flags];
  if (invocation)
    return *invocation;
  // The driver searches for GCC relative to argv[0].
  std::vector<const char *> arguments{"/usr/bin/clang"};
  for (const std::string &flag : flags)
    arguments.push_back(flag.c_str());
  arguments.push_back("-");

  clang::DiagnosticOptions diagnosticOptions;
  clang::TextDiagnosticBuffer messages;
  clang::CreateInvocationOptions options;
  options.Diags = clang::CompilerInstance::createDiagnostics(
      *llvm::vfs::getRealFileSystem(), diagnosticOptions, &messages, /*ShouldOwnClient=*/false);
  auto created = clang::createInvocation(arguments, options);
  if (messages.err_begin() != messages.err_end())
    return makeError("the compiler flags are not usable: {}", messages.err_begin()->second);
  if (!created)
    return makeError("the compiler flags do not describe one compilation");
  invocation = std::move(created);
  return *invocation;
}

void applyNvccRewrites(const NvccCompatibilityRewrites &rewrites, SourceFiles &files,
                       clang::PreprocessorOptions &options) {
  for (const auto &[file, macrosByOffset] : rewrites.substitutions) {
    std::string text = files.getText(file).value_or("").str();
    for (const auto &[offset, macro] : macrosByOffset)
      text.replace(offset, macro.size(), macro);
    options.addRemappedFile(file, llvm::MemoryBuffer::getMemBufferCopy(text, file).release());
  }
  for (const auto &[macro, expansion] : rewrites.macros)
    options.addMacroDef(fmt::format("{}={}", StringRef(macro).rtrim(), expansion));
}

bool appliesToPass(const Flag &flag, const Unit &unit, const CompilerPass &pass) {
  if (flag.kind == Flag::Kind::NvccOption)
    return false;
  if (flag.isSideSpecific())
    return pass.dialect != Dialect::OpenCL &&
           (flag.kind == Flag::Kind::HostSide) == (pass.side == Side::Host);
  if (pass.dialect != Dialect::OpenCL)
    return flag.appliesTo(unit.language == Language::OpenCL ? Language::Cxx : unit.language);
  // A kernel in a host file's string literal does not get the host's system or forced includes.
  bool isHostOnly =
      flag.isForcedInclude() || (flag.isIncludeDirectory() && flag.kind != Flag::Kind::Include);
  return flag.appliesTo(Language::OpenCL) && (unit.language == Language::OpenCL || !isHostOnly);
}

} // namespace

Flags buildDriverFlags(const Unit &unit, const CompilerPass &pass) {
  Flags flags{"-fsyntax-only", "-resource-dir=" + getResourceDirectory() + "/clang",
              "-ferror-limit=0", "-fno-spell-checking"};
  // Far above Clang's default, so results do not depend on which calls `ConstexprCallCache` skips.
  flags.emplace_back("-fconstexpr-steps=30000000");
  bool isC = pass.dialect == Dialect::Plain && unit.language == Language::C;
  switch (pass.dialect) {
  case Dialect::Cuda:
    addCudaFlags(flags, unit, pass);
    break;
  case Dialect::Hip:
    addHipFlags(flags, pass);
    break;
  case Dialect::Plain:
    appendFlags(flags, {isC ? "-xc" : "-xc++",
                        "-idirafter" + getResourceDirectory() + "/headers/fallback"});
    break;
  case Dialect::OpenCL:
    appendFlags(flags, {"-xcl", "--target=spir64"});
    break;
  }
  if (pass.isGpu()) {
    flags.emplace_back(pass.side == Side::Device ? "--cuda-device-only" : "--cuda-host-only");
    flags.emplace_back("-fuse-cuid=none");
    // nvcc's -ewp also permits a launch from device code.
    if (unit.relocatableDeviceCode || llvm::is_contained(unit.flags, "-D__CUDACC_EWP__"))
      flags.emplace_back("-fgpu-rdc");
  }
  if (pass.dialect != Dialect::OpenCL && !isC)
    flags.emplace_back("-std=gnu++17");
  // The runtime header is force-included after the unit's macros but before its -include headers.
  auto isForcedInclude = [](StringRef text) { return Flag(text).isForcedInclude(); };
  std::ranges::copy_if(pass.extraFlags, std::back_inserter(flags), isForcedInclude);
  for (const std::string &text : unit.flags) {
    const Flag flag(text);
    if (!appliesToPass(flag, unit, pass))
      continue;
    // The SDK headers require at least C++11.
    flags.push_back(pass.isGpu() && flag.isCxx98() ? "-std=gnu++11"
                    : flag.isSideSpecific()        ? flag.value.str()
                                                   : text);
  }
  std::ranges::remove_copy_if(pass.extraFlags, std::back_inserter(flags), isForcedInclude);
  return flags;
}

llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
makeCompiler(const Unit &unit, const CompilerPass &pass, SourceFiles &files,
             clang::DiagnosticConsumer &diagnostics) {
  auto cachedInvocation = getCachedInvocation(buildDriverFlags(unit, pass));
  if (!cachedInvocation)
    return cachedInvocation.takeError();
  auto invocation = std::make_shared<clang::CompilerInvocation>(*cachedInvocation);
  clang::FrontendOptions &frontend = invocation->getFrontendOpts();
  frontend.Inputs = {clang::FrontendInputFile(unit.file, frontend.Inputs.front().getKind())};
  frontend.DisableFree = false;
  // Keeps a call to a host function in the AST, where Clang would otherwise drop it.
  invocation->getLangOpts().HIPStdPar = pass.isGpu();
  invocation->getDiagnosticOpts().ShowCarets = false; // Suppresses Clang's error count.
  if (pass.mainText)
    invocation->getPreprocessorOpts().addRemappedFile(
        unit.file, llvm::MemoryBuffer::getMemBuffer(*pass.mainText, unit.file).release());

  applyNvccRewrites(pass.nvccRewrites, files, invocation->getPreprocessorOpts());

  auto compiler = std::make_unique<clang::CompilerInstance>(std::move(invocation));
  compiler->setVirtualFileSystem(&files.getFileSystem());
  compiler->createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
  compiler->getDiagnostics().setFatalsAsError(true);
  return compiler;
}

void emulateToolchain(clang::Preprocessor &preprocessor, const CompilerPass &pass,
                      const ProjectScope &scope, SourceFiles &files) {
  // The scan records missing headers, and parsing continues without them.
  preprocessor.SetSuppressIncludeNotFoundError(true);
  // Set after initialization, so that `__cplusplus` and the keywords are unaffected.
  if (pass.nvccRewrites.allowNonLiteralConstexprLocals)
    const_cast<clang::LangOptions &>(preprocessor.getLangOpts()).CPlusPlus23 = true;
  if (pass.emulatesNvcc())
    preprocessor.addPPCallbacks(makeNvccMacroEmulator(preprocessor, pass.sdk, scope, files));
}

} // namespace gpulint
