#include "gpulint/Project/Commands/Command.h"

#include "Commands/Architectures.h"
#include "Commands/Compilers.h"
#include "Commands/HostCompiler.h"
#include "Commands/Options.h"
#include "Files.h"
#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <clang/Basic/LangStandard.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace gpulint {

struct CommandParser::Cache {
  Relocation relocation;
  OptionParser optionParser;
  llvm::StringMap<std::string> canonicalPaths;
  llvm::StringMap<std::vector<std::string>> responseFiles;
  llvm::StringMap<std::vector<std::string>> architectures;
  llvm::StringMap<bool> defaultsToCxx11ByHipcc;
};

namespace {

/// The maximum number of response files per command. They may include each other recursively.
constexpr unsigned maxResponseFiles = 256;

std::optional<Language> parseLanguage(llvm::StringRef name) {
  static const llvm::StringMap<Language> languages{
      {"cu", Language::Cuda},  {"cuda", Language::Cuda}, {"hip", Language::Hip},
      {"rocm", Language::Hip}, {"c++", Language::Cxx},   {"c", Language::C},
      {"cl", Language::OpenCL}};
  auto it = languages.find(name);
  return it == languages.end() ? std::nullopt : std::optional(it->second);
}

/// Returns the flag that selects the language standard `name`; empty if Clang does not support it.
std::string getStandardFlag(llvm::StringRef name) {
  if (name == "c++latest")
    name = "c++23";
  clang::LangStandard::Kind kind = clang::LangStandard::getLangKind(name);
  if (kind == clang::LangStandard::lang_unspecified)
    return "";
  return clang::LangStandard::getLangStandardForKind(kind).isOpenCL() ? "-cl-std=" + name.upper()
                                                                      : "-std=" + name.str();
}

bool isSupportedCpu(llvm::StringRef name) {
  static const bool isX86Host = llvm::Triple(llvm::sys::getProcessTriple()).isX86();
  return isX86Host &&
         (name == "native" || llvm::X86::parseArchX86(name, true) != llvm::X86::CK_None);
}

/// Converts the options of one command line into a `Command`.
class CommandBuilder {
public:
  CommandBuilder(CommandParser::Cache &cache, llvm::StringRef directory, bool isWindows)
      : cache_(cache), directory_(directory), isWindows_(isWindows) {}

  Command command;
  bool fastMath = false;

  llvm::Error parseArguments(llvm::ArrayRef<std::string> arguments, OptionSyntax syntax) {
    auto options = cache_.optionParser.parseOptions(arguments, syntax);
    if (!options)
      return options.takeError();
    std::vector<std::string> forwardedArguments;
    for (const Option &option : *options) {
      if (option.kind == OptionKind::Forwarded)
        forwardedArguments.push_back(option.value);
      else if (llvm::Error error = handleOption(option, syntax))
        return error;
    }
    parseForwardedArguments(forwardedArguments, OptionSyntax::Gnu);
    return llvm::Error::success();
  }

  /// Applies the options whose effect depends on others.
  void finishCommand() {
    // Without -code, `-arch=sm_90a` also compiles the device code for compute_90.
    for (const std::string &architecture : parseArchitectures(nvccArchitecture_))
      if (std::string base = architecture.substr(0, architecture.find_first_of("af"));
          !hasGpuCodeOption_ && base.starts_with("sm_") &&
          !llvm::is_contained(command.architectures, base)) {
        command.architectures.push_back(base);
        addFlag("-arch=", architecture);
      }
    if (suppressesCrossExecutionSpace_)
      std::erase(command.flags, crossExecutionSpaceErrorFlag);
  }

  void setHostCompiler(llvm::StringRef program) {
    command.hostCompiler = getHostCompilerName(program);
    command.hostCompilerPath = program.contains('/') ? resolveProgramPath(program) : "";
  }

  const std::string &resolvePath(llvm::StringRef spelling) {
    std::string text = spelling.trim("\" ").str();
    if (isWindows_)
      llvm::replace(text, '\\', '/');
    if (!text.starts_with("/") && !isWindowsPath(text))
      text = joinPath(directory_, text);
    auto [entry, isNew] = cache_.canonicalPaths.try_emplace(text);
    if (isNew)
      entry->second = canonicalizePath(cache_.relocation.remapPath(text), "/");
    return entry->second;
  }

private:
  /// Keeps the file name, since a symbolic link such as ccache's selects the compiler by its name.
  std::string resolveProgramPath(llvm::StringRef program) {
    return joinPath(resolvePath(llvm::sys::path::parent_path(program)),
                    llvm::sys::path::filename(program));
  }

  void addWarningErrors(llvm::StringRef kinds) {
    for (const std::string &kind : splitNvccList(kinds)) {
      const std::string flag = "-Werror=" + kind;
      if (kind == "all-warnings")
        addFlag(crossExecutionSpaceErrorFlag);
      const bool isEmulated = flag == crossExecutionSpaceErrorFlag || flag == thisCaptureErrorFlag;
      (isEmulated ? command.flags : command.unsupportedFlags).push_back(flag);
    }
  }

  llvm::Error handleOption(const Option &option, OptionSyntax syntax) {
    switch (option.kind) {
    case OptionKind::ResponseFile:
      return parseResponseFile(resolvePath(option.value), syntax);
    case OptionKind::HostOptions:
      parseHostOptions(option.value);
      break;
    case OptionKind::WrappedOption:
      command.relaxedConstexpr |= option.value == "relaxed-constexpr";
      parseForwardedArguments({"--" + option.value}, OptionSyntax::Nvcc);
      break;
    case OptionKind::HostSide:
    case OptionKind::DeviceSide: {
      // Only macros are restricted to one side; other flags apply to both.
      const std::size_t flagCount = command.flags.size();
      parseForwardedArguments({option.value}, OptionSyntax::Gnu);
      for (std::string &flag : llvm::drop_begin(command.flags, flagCount))
        if (Flag(flag).isMacro())
          flag.insert(0, option.kind == OptionKind::HostSide ? "-Xarch_host=" : "-Xarch_device=");
      break;
    }
    default:
      applyOption(option.kind, option.value);
    }
    return llvm::Error::success();
  }

  llvm::Error parseResponseFile(const std::string &file, OptionSyntax syntax) {
    if (++responseFileCount_ > maxResponseFiles)
      return makeError("response file {} includes itself or more than {} others", file,
                       maxResponseFiles);
    if (!cache_.responseFiles.contains(file)) {
      llvm::Expected<std::string> text = readTextFile(file);
      if (!text)
        return text.takeError();
      cache_.responseFiles[file] = splitCommandLine(*text, isWindows_);
    }
    // Discard unknown arguments: they are printed in warnings, and `file` could be any file.
    llvm::SaveAndRestore restoreUnknownArguments(command.unknownArguments);
    return parseArguments(cache_.responseFiles[file], syntax);
  }

  /// nvcc concatenates the items of `list` into a shell command, so `-Xcompiler -I -Xcompiler dir`
  /// is one option. An option that lacks its value is buffered until the next call.
  void parseHostOptions(llvm::StringRef list) {
    for (const std::string &item : splitNvccList(list))
      llvm::append_range(pendingHostArguments_, splitCommandLine(item, isWindows_));
    std::vector<std::string> arguments = std::exchange(pendingHostArguments_, {});
    if (!parseForwardedArguments(arguments, isWindows_ ? OptionSyntax::Msvc : OptionSyntax::Gnu) &&
        !arguments.empty()) {
      parseForwardedArguments(llvm::ArrayRef(arguments).drop_back(),
                              isWindows_ ? OptionSyntax::Msvc : OptionSyntax::Gnu);
      pendingHostArguments_ = {arguments.back()};
    }
  }

  /// Parses arguments forwarded to another program, ignoring unknown options. Returns false if the
  /// last option is missing its value.
  bool parseForwardedArguments(llvm::ArrayRef<std::string> arguments, OptionSyntax syntax) {
    auto options = cache_.optionParser.parseOptions(arguments, syntax);
    if (!options)
      return !llvm::errorToBool(options.takeError());
    for (const Option &option : *options)
      if (!llvm::is_contained({OptionKind::Unknown, OptionKind::Input, OptionKind::Language},
                              option.kind))
        applyOption(option.kind, option.value);
    return true;
  }

  void addFlag(llvm::StringRef flag, llvm::StringRef value = "") {
    command.flags.push_back((flag + value).str());
  }

  /// A forced include is searched for in the working directory first, then on the include path.
  void addForcedInclude(llvm::StringRef flag, llvm::StringRef name) {
    const std::string &file = resolvePath(name);
    if (!name.empty() && !name.starts_with("-"))
      addFlag(flag, llvm::sys::fs::exists(file) ? llvm::StringRef(file) : name);
  }

  void applyOption(OptionKind kind, llvm::StringRef value) {
    switch (kind) {
    case OptionKind::Define:
    case OptionKind::Undefine:
      // _FORTIFY_SOURCE only replaces C library functions with checking wrappers.
      if (!value.empty() && !value.starts_with("_FORTIFY_SOURCE"))
        addFlag(kind == OptionKind::Define ? "-D" : "-U", value);
      return;
    case OptionKind::Include:
      return addFlag("-I", resolvePath(value));
    case OptionKind::QuoteInclude:
      return addFlag("-iquote", resolvePath(value));
    case OptionKind::SystemInclude:
      return addFlag("-isystem", resolvePath(value));
    case OptionKind::AfterInclude:
      return addFlag("-idirafter", resolvePath(value));
    case OptionKind::Sysroot:
      // The code is parsed for the local machine, so the sysroot's headers are only a fallback.
      return addFlag("-idirafter", joinPath(resolvePath(value), "usr/include"));
    case OptionKind::ForcedInclude:
      return addForcedInclude("-include", value);
    case OptionKind::ForcedMacros:
      return addForcedInclude("-imacros", value);
    case OptionKind::Standard:
      if (std::string flag = getStandardFlag(value); !flag.empty())
        return addFlag(flag);
      return command.unknownArguments.push_back(("-std=" + value).str());
    case OptionKind::Language:
      if (std::optional<Language> language = parseLanguage(value))
        command.language = language;
      return;
    case OptionKind::Optimize:
      // Normalize optimization levels that predefine the same macros.
      return addFlag(value == "0" ? "-O0" : value == "s" || value == "z" ? "-Os" : "-O2");
    case OptionKind::Cpu:
      if (isSupportedCpu(value))
        addFlag("-march=", value);
      return;
    case OptionKind::OpenMp:
      // Only the macro (GCC 12's value) is needed, to select #if branches. Pragmas are irrelevant.
      return addFlag("-D_OPENMP=201511");
    case OptionKind::PassThrough:
      return addFlag(value);
    case OptionKind::TemplateDepth:
      return addFlag("-ftemplate-depth=", value);
    case OptionKind::Warning:
      if (llvm::is_contained({"no-narrowing", "no-c++11-narrowing", "no-error=narrowing",
                              "no-error=c++11-narrowing"},
                             value))
        addFlag(allowNarrowingFlag);
      else if (value == "error" || value.starts_with("error="))
        command.unsupportedFlags.push_back(("-W" + value).str());
      return;
    case OptionKind::StandardLibrary:
      if (value == "libc++" || value == "libstdc++")
        addFlag("-stdlib=", value);
      return;
    case OptionKind::Unsupported:
      return command.unsupportedFlags.push_back(value.str());
    case OptionKind::WarningError:
      return addWarningErrors(value);
    case OptionKind::GccInstallDirectory:
    case OptionKind::GccToolchain: {
      // The installation may be for another architecture, or exist only on another machine.
      const std::string &path = resolvePath(value);
      const std::string directory = kind == OptionKind::GccToolchain ? findNewestGcc(path) : path;
      if (isNativeInstallDirectory(directory))
        addFlag("--gcc-install-dir=", directory);
      return;
    }
    case OptionKind::SuppressedDiagnostics:
      suppressesCrossExecutionSpace_ |= containsAny(value, {"20011", "20014"});
      return;
    case OptionKind::GpuCode:
      hasGpuCodeOption_ = true;
      return;
    case OptionKind::NvccArchitecture:
      if (value == "native")
        return command.architectures.push_back(value.str());
      nvccArchitecture_ = value;
      [[fallthrough]];
    case OptionKind::Architecture:
    case OptionKind::GenerateCode: {
      auto [entry, isNew] = cache_.architectures.try_emplace(value);
      if (isNew)
        entry->second =
            kind == OptionKind::GenerateCode ? parseGenerateCode(value) : parseArchitectures(value);
      return llvm::append_range(command.architectures, entry->second);
    }
    case OptionKind::NoArchitecture:
      if (value == "all")
        command.architectures.clear();
      for (const std::string &architecture : parseArchitectures(value))
        std::erase(command.architectures, architecture);
      return;
    case OptionKind::Relocatable:
      command.relocatableDeviceCode = value == "true";
      return;
    case OptionKind::RelaxedConstexpr:
      command.relaxedConstexpr = true;
      return;
    case OptionKind::ExtendedLambda:
      command.extendedLambda = true;
      return;
    case OptionKind::DefaultStream:
      if (value == "per-thread")
        addFlag("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
      return;
    case OptionKind::FastMath:
      fastMath = true;
      return;
    case OptionKind::CudaPath:
      command.cudaPath = resolvePath(value);
      return;
    case OptionKind::RocmPath:
      command.rocmPath = resolvePath(value);
      return;
    case OptionKind::HostCompiler:
      return setHostCompiler(value);
    case OptionKind::Unknown:
    case OptionKind::Input:
      return command.unknownArguments.push_back(value.str());
    default:
      return;
    }
  }

  CommandParser::Cache &cache_;
  llvm::StringRef directory_;
  bool isWindows_;
  bool hasGpuCodeOption_ = false;
  bool suppressesCrossExecutionSpace_ = false;
  std::string nvccArchitecture_;
  unsigned responseFileCount_ = 0;
  std::vector<std::string> pendingHostArguments_;
};

/// Returns the value of the environment variable `name` for a command: from an assignment among its
/// `arguments`, or else from gpulint's environment.
std::string getCommandVariable(llvm::StringRef name, llvm::ArrayRef<std::string> arguments) {
  for (llvm::StringRef argument : arguments)
    if (argument.consume_front(name) && argument.consume_front("="))
      return argument.str();
  return llvm::sys::Process::GetEnv(name).value_or("");
}

/// Removes -D__HIP_PLATFORM_NV* flags and returns true if there were any. Such a command compiles
/// HIP source with nvcc; the frontend defines the platform macros itself.
bool removeNvidiaPlatformMacros(Command &command) {
  return std::erase_if(command.flags, [](llvm::StringRef flag) {
           return Flag(flag).kind == Flag::Kind::Define &&
                  Flag(flag).value.starts_with("__HIP_PLATFORM_NV");
         }) > 0;
}

} // namespace

void Command::append(const Command &other) {
  llvm::append_range(flags, other.flags);
  llvm::append_range(unsupportedFlags, other.unsupportedFlags);
  llvm::append_range(architectures, other.architectures);
  relaxedConstexpr |= other.relaxedConstexpr;
  extendedLambda |= other.extendedLambda;
  if (other.relocatableDeviceCode)
    relocatableDeviceCode = other.relocatableDeviceCode;
  if (!other.cudaPath.empty())
    cudaPath = other.cudaPath;
  if (!other.rocmPath.empty())
    rocmPath = other.rocmPath;
  if (!other.hostCompiler.empty()) {
    hostCompiler = other.hostCompiler;
    hostCompilerPath = other.hostCompilerPath;
  }
}

std::string Relocation::remapPath(llvm::StringRef path) const {
  return isWithin(path, from) ? to + path.substr(from.size()).str() : path.str();
}

bool isWindowsPath(llvm::StringRef path) {
  return path.size() > 2 && llvm::isAlpha(path[0]) && path[1] == ':' &&
         (path[2] == '/' || path[2] == '\\');
}

std::vector<std::string> splitCommandLine(llvm::StringRef line, bool isWindows) {
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver saver(allocator);
  llvm::SmallVector<const char *, 64> arguments;
  (isWindows ? llvm::cl::TokenizeWindowsCommandLine
             : llvm::cl::TokenizeGNUCommandLine)(line, saver, arguments, /*MarkEOLs=*/false);
  return {arguments.begin(), arguments.end()};
}

CommandParser::CommandParser(Relocation relocation)
    : cache_(new Cache{.relocation = std::move(relocation)}) {}
CommandParser::~CommandParser() = default;

llvm::Expected<Command> CommandParser::parseFlags(llvm::ArrayRef<std::string> arguments,
                                                  llvm::StringRef directory) {
  CommandBuilder commandBuilder(*cache_, directory, /*isWindows=*/false);
  if (llvm::Error error = commandBuilder.parseArguments(arguments, OptionSyntax::Mixed))
    return error;
  commandBuilder.finishCommand();
  return std::move(commandBuilder.command);
}

bool CommandParser::hasReadResponseFile(llvm::StringRef path) const {
  return cache_->responseFiles.contains(path);
}

llvm::Expected<Command> CommandParser::parseCommand(llvm::ArrayRef<std::string> arguments,
                                                    llvm::StringRef directory, llvm::StringRef file,
                                                    bool isWindows) {
  if (arguments.size() > 2 && arguments[1] == "-c" &&
      llvm::is_contained({"sh", "bash", "dash", "zsh"}, llvm::sys::path::filename(arguments[0])))
    return parseCommand(splitCommandLine(arguments[2]), directory, file, isWindows);
  std::string workingDirectory = directory.str();
  if (arguments.size() > 3 && arguments[0] == "cd" && arguments[2] == "&&") {
    workingDirectory = CommandBuilder(*cache_, directory, isWindows).resolvePath(arguments[1]);
    arguments = arguments.drop_front(3);
  }
  Invocation invocation = findInvocation(arguments);
  invocation.arguments =
      invocation.arguments.take_until([](const std::string &argument) { return argument == "&&"; });
  CommandBuilder commandBuilder(*cache_, workingDirectory, isWindows);
  auto getNvccFlags = [&](llvm::StringRef variable) {
    return splitCommandLine(
        invocation.compiler == Compiler::Nvcc ? getCommandVariable(variable, arguments) : "");
  };
  const std::vector<std::string> prependedFlags = getNvccFlags("NVCC_PREPEND_FLAGS");
  const std::vector<std::string> appendedFlags = getNvccFlags("NVCC_APPEND_FLAGS");
  for (llvm::ArrayRef<std::string> part :
       {llvm::ArrayRef(prependedFlags), invocation.arguments, llvm::ArrayRef(appendedFlags)})
    if (llvm::Error error = commandBuilder.parseArguments(part, invocation.getSyntax()))
      return error;
  commandBuilder.finishCommand();

  Command &command = commandBuilder.command;
  // nvcc_wrapper compiles C++ as CUDA, even after `-x c++`.
  if (!command.language ||
      (invocation.compiler == Compiler::NvccWrapper && command.language == Language::Cxx))
    command.language = invocation.getDefaultLanguage(file);
  if (!command.language || !isGpuLanguage(*command.language)) {
    if (command.hostCompiler.empty())
      commandBuilder.setHostCompiler(invocation.compilerPath);
    return std::move(command);
  }

  Compiler compiler = invocation.compiler;
  std::string compilerPath;
  if (invocation.compilerPath.find_first_of("/\\") != llvm::StringRef::npos)
    compilerPath = commandBuilder.resolvePath(invocation.compilerPath);
  bool isNvidiaHipcc =
      compiler == Compiler::Hipcc &&
      (command.language == Language::Cuda ||
       llvm::any_of(command.architectures, [](auto &name) { return name.starts_with("sm_"); }));
  if (removeNvidiaPlatformMacros(command) || isNvidiaHipcc) {
    command.language = Language::Hip;
    command.toolchains = {Toolchain::Nvcc};
  } else if (command.language == Language::Hip) {
    command.toolchains = {Toolchain::Hipcc};
    if (command.rocmPath.empty())
      command.rocmPath = getInstallationRoot(compilerPath);
  } else {
    bool isClang = compiler == Compiler::Clang ||
                   (compiler == Compiler::Gcc && !command.architectures.empty());
    command.toolchains = {isClang ? Toolchain::Clang : Toolchain::Nvcc};
  }
  if (compiler == Compiler::Nvcc) {
    command.cudaPath = getInstallationRoot(compilerPath);
    command.nvccPath = compilerPath.empty() ? "nvcc" : compilerPath;
  }
  if (command.hostCompiler.empty() && compiler == Compiler::Nvcc)
    commandBuilder.setHostCompiler(getCommandVariable("NVCC_CCBIN", arguments));
  else if (command.hostCompiler.empty() && compiler == Compiler::NvccWrapper)
    commandBuilder.setHostCompiler(invocation.compilerPath);

  if (compiler == Compiler::Hipcc && command.toolchains.contains(Toolchain::Hipcc)) {
    // hipcc's implicit flags come first, so that the command's flags override them.
    std::vector<std::string> implicitFlags{"-O2"};
    auto [cxx11Entry, isNew] = cache_->defaultsToCxx11ByHipcc.try_emplace(compilerPath);
    if (isNew) {
      llvm::ErrorOr<std::string> program =
          compilerPath.empty() ? llvm::sys::findProgramByName("hipcc") : compilerPath;
      cxx11Entry->second = program && hipccDefaultsToCxx11(*program);
    }
    if (cxx11Entry->second)
      implicitFlags.emplace_back("-std=c++11");
    if (commandBuilder.fastMath)
      implicitFlags.emplace_back("-DHIP_FAST_MATH");
    command.flags.insert(command.flags.begin(), implicitFlags.begin(), implicitFlags.end());
  }
  return std::move(command);
}

} // namespace gpulint
