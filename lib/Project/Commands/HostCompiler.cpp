#include "Commands/HostCompiler.h"

#include "Commands/Compilers.h"
#include "Files.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Process.h"
#include "gpulint/Support/Text.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr unsigned queryTimeoutSeconds = 10;

struct DefaultStandards {
  unsigned firstMajorVersion;
  StringRef cxx;
  StringRef c;
};

/// From GCC's release notes, newest first.
constexpr DefaultStandards defaultStandards[] = {{16, "gnu++20", "gnu23"},
                                                 {15, "gnu++17", "gnu23"},
                                                 {11, "gnu++17", "gnu17"},
                                                 {8, "gnu++14", "gnu17"},
                                                 {6, "gnu++14", "gnu11"}};

/// Returns 12 for "/usr/lib/gcc/x86_64-linux-gnu/12" and for "g++-12"; 0 if there is no version.
unsigned parseMajorVersion(StringRef name) {
  name = path::filename(name);
  name = name.substr(name.rfind('-') + 1);
  unsigned version = 0;
  return name.consumeInteger(10, version) ? 0 : version;
}

std::vector<std::string> listInstallDirectories(StringRef prefix) {
  std::vector<std::string> directories;
  std::error_code error;
  for (fs::recursive_directory_iterator it(prefix + "/lib/gcc", error), end; it != end && !error;
       it.increment(error)) {
    if (it.level() == 0)
      continue;
    it.no_push();
    if (isNativeInstallDirectory(it->path()))
      directories.push_back(it->path());
  }
  return directories;
}

/// Returns the install directory under the prefix of `program`: that of the version in its name, or
/// else the only one. Returns an empty string if the layout does not determine it.
std::string findInstallDirectoryByLayout(StringRef program) {
  const std::string resolvedProgram = canonicalizePath(program);
  std::vector<std::string> directories =
      listInstallDirectories(canonicalizePath("../..", resolvedProgram));
  if (const unsigned version = parseMajorVersion(resolvedProgram))
    std::erase_if(directories,
                  [&](StringRef directory) { return parseMajorVersion(directory) != version; });
  return directories.size() == 1 ? directories.front() : "";
}

} // namespace

bool isNativeInstallDirectory(StringRef directory) {
  return llvm::Triple(path::filename(path::parent_path(directory))).getArch() ==
             llvm::Triple(llvm::sys::getProcessTriple()).getArch() &&
         directory.contains("linux") && fs::exists(directory + "/crtbegin.o");
}

std::string findNewestGcc(StringRef prefix) {
  const std::vector<std::string> directories = listInstallDirectories(prefix);
  return directories.empty() ? "" : std::ranges::max(directories, {}, parseMajorVersion);
}

/// Returns the program that `name` resolves to on PATH; empty if it is inside the project, or if
/// `path` is given and is another program. A database is data, so no other program is run.
std::string HostCompilerResolver::findTrustedProgram(StringRef name, StringRef path) const {
  const llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(name);
  return program && (path.empty() || fs::equivalent(*program, path)) &&
                 !isWithin(canonicalizePath(*program), scope_.root)
             ? *program
             : "";
}

/// Returns the name or path of the compiler that nvcc uses without -ccbin; empty if nvcc is not
/// installed.
std::string HostCompilerResolver::findNvccHostCompiler(const std::string &nvccPath) const {
  const std::string program = findTrustedProgram("nvcc", nvccPath.contains('/') ? nvccPath : "");
  if (program.empty())
    return nvccPath.contains('/') && fs::can_execute(nvccPath) ? "gcc" : "";
  // A wrapper script may select any compiler. The last step of --dryrun runs it.
  const std::string steps =
      llvm::expectedToOptional(runProgram({program, "--dryrun", "-E", "-x", "c++", "/dev/null"},
                                          queryTimeoutSeconds, Stream::Error))
          .value_or("");
  const std::vector<std::string> lastStep = splitCommandLine(StringRef(steps).rsplit("#$ ").second);
  return lastStep.empty() ? "" : lastStep.front();
}

std::string HostCompilerResolver::findInstallDirectory(const Command &command) const {
  const std::string program = findTrustedProgram(command.hostCompiler, command.hostCompilerPath);
  if (program.empty())
    return command.hostCompilerPath.empty()
               ? ""
               : findInstallDirectoryByLayout(command.hostCompilerPath);
  const std::optional<std::string> library = llvm::expectedToOptional(
      runProgram({program, "-print-libgcc-file-name"}, queryTimeoutSeconds));
  if (!library)
    return "";
  std::string directory = canonicalizePath(path::parent_path(StringRef(*library).trim()));
  return isNativeInstallDirectory(directory) ? directory : "";
}

void HostCompilerResolver::addImplicitFlags(Command &command) {
  if (command.hostCompiler.empty() && !command.nvccPath.empty()) {
    auto [entry, isNew] = hostCompilersByNvcc_.try_emplace(command.nvccPath);
    if (isNew)
      entry->second = findNvccHostCompiler(command.nvccPath);
    command.hostCompiler = getHostCompilerName(entry->second);
    command.hostCompilerPath = entry->second.contains('/') ? entry->second : "";
  }
  if (command.hostCompiler.empty() || command.hostCompiler.contains("clang") ||
      !getLastFlagValue(command.flags, Flag::Kind::GccInstallation).empty())
    return;
  auto [entry, isNew] =
      installDirectories_.try_emplace({command.hostCompiler, command.hostCompilerPath});
  if (isNew)
    entry->second = findInstallDirectory(command);
  const std::string &directory = entry->second;
  const auto *standards = llvm::find_if(defaultStandards, [&](const DefaultStandards &row) {
    return row.firstMajorVersion <= parseMajorVersion(directory);
  });
  if (standards == std::end(defaultStandards))
    return;
  command.flags.insert(command.flags.begin(),
                       {"--gcc-install-dir=" + directory, fmt::format("-std={}", standards->cxx),
                        fmt::format("-std={}", standards->c)});
}

} // namespace gpulint
