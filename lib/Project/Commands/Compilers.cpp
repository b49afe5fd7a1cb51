#include "Commands/Compilers.h"

#include "Files.h"
#include "gpulint/Project/Discovery/SourceKind.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

/// Returns "g++" for "/usr/bin/x86_64-linux-gnu-g++-12", and "nvcc" for "C:\bin\NVCC.EXE".
std::string normalizeProgramName(llvm::StringRef argument) {
  // Cray's wrapper selects any compiler, and differs from cc only in its letter case.
  if (llvm::sys::path::filename(argument) == "CC")
    return "CC";
  std::string lowercaseName =
      llvm::sys::path::filename(argument, llvm::sys::path::Style::windows).lower();
  llvm::StringRef name = lowercaseName;
  for (llvm::StringRef suffix : {".exe", ".bat", ".bin", ".pl", ".sh"})
    name.consume_back(suffix);
  name = name.rtrim("0123456789.-");
  return name.substr(name.rfind('-') + 1).str();
}

Compiler lookUpCompiler(llvm::StringRef name) {
  static const llvm::StringMap<Compiler> compilers{
      {"nvcc", Compiler::Nvcc},        {"nvcc_wrapper", Compiler::NvccWrapper},
      {"hipcc", Compiler::Hipcc},      {"clang", Compiler::Clang},
      {"clang++", Compiler::Clang},    {"amdclang", Compiler::Clang},
      {"amdclang++", Compiler::Clang}, {"gcc", Compiler::Gcc},
      {"g++", Compiler::Gcc},          {"cc", Compiler::Gcc},
      {"c++", Compiler::Gcc},          {"cl", Compiler::Msvc}};
  return compilers.lookup(name);
}

/// Returns true for launchers that have their own options. Others, such as ccache, need no entry.
bool launcherTakesOptions(llvm::StringRef name) {
  return llvm::is_contained<llvm::StringRef>(
      {"env", "cmake", "ctest", "nice", "ionice", "time", "timeout", "xcrun", "conda", "rewrapper"},
      name);
}

/// Kokkos redirects such a g++ command to nvcc with a launcher that the database omits.
bool hasNvccOption(llvm::ArrayRef<std::string> arguments) {
  return llvm::any_of(arguments,
                      [](llvm::StringRef argument) { return argument.starts_with("-arch=sm_"); });
}

} // namespace

Invocation findInvocation(llvm::ArrayRef<std::string> arguments) {
  bool inLauncherOptions = false;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    llvm::StringRef argument = arguments[i];
    if (argument.starts_with("-") && !inLauncherOptions)
      break;
    if (argument.starts_with("-") || argument.contains('='))
      continue;
    std::string name = normalizeProgramName(argument);
    if (Compiler compiler = lookUpCompiler(name); compiler != Compiler::Unknown)
      return {compiler == Compiler::Gcc && hasNvccOption(arguments) ? Compiler::NvccWrapper
                                                                    : compiler,
              argument, arguments.drop_front(i + 1)};
    inLauncherOptions |= launcherTakesOptions(name);
  }
  return {Compiler::Unknown, "", arguments.drop_front(arguments.empty() ? 0 : 1)};
}

OptionSyntax Invocation::getSyntax() const {
  switch (compiler) {
  case Compiler::Gcc:
  case Compiler::Clang:
    return OptionSyntax::Gnu;
  case Compiler::Msvc:
    return OptionSyntax::Msvc;
  case Compiler::Nvcc:
    return OptionSyntax::Nvcc;
  default:
    return OptionSyntax::Mixed;
  }
}

std::optional<Language> Invocation::getDefaultLanguage(llvm::StringRef file) const {
  std::optional<SourceKind> kind = getSourceKind(file);
  if (!kind)
    return std::nullopt;
  Language language = kind->language;
  if (language == Language::C)
    return llvm::sys::path::filename(compilerPath).contains("++") ? Language::Cxx : language;
  if (language == Language::OpenCL)
    return language;
  if (compiler == Compiler::Hipcc)
    return Language::Hip;
  if (compiler == Compiler::NvccWrapper)
    return Language::Cuda;
  return language;
}

std::string getHostCompilerName(llvm::StringRef compilerPath) {
  Compiler compiler = lookUpCompiler(normalizeProgramName(compilerPath));
  return compiler == Compiler::Gcc || compiler == Compiler::Clang
             ? llvm::sys::path::filename(compilerPath, llvm::sys::path::Style::windows).str()
             : "";
}

std::string getInstallationRoot(llvm::StringRef compilerPath) {
  llvm::StringRef directory = llvm::sys::path::parent_path(compilerPath);
  if (!directory.consume_back("/bin"))
    return "";
  // ROCm installs Clang under llvm/ or lib/llvm/; older releases install hipcc under hip/.
  if (directory.consume_back("/llvm"))
    directory.consume_back("/lib");
  directory.consume_back("/hip");
  return directory.str();
}

bool hipccDefaultsToCxx11(llvm::StringRef compilerPath) {
  return llvm::any_of(
      std::array{compilerPath.str() + ".pl", compilerPath.str()}, [](const auto &script) {
        auto text = readRegularFile(script);
        return text && (*text)->getBuffer().contains("$HIPCXXFLAGS .= \" -std=c++11\"");
      });
}

} // namespace gpulint
