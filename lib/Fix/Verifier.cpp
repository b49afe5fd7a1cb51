#include "gpulint/Fix/Verifier.h"

#include "gpulint/Project/Commands/Command.h"
#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

#include <fstream>
#include <unistd.h>

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;
using llvm::StringRef;

bool isShellSafe(StringRef argument) {
  return llvm::all_of(argument,
                      [](char c) { return llvm::isAlnum(c) || StringRef("_=+./-:").contains(c); });
}

/// Returns the path of the program `name` on PATH; empty if there is none.
std::string findCompiler(StringRef name) {
  auto program = llvm::sys::findProgramByName(name);
  return program ? *program : "";
}

/// The command that compiles one unit from the mirror. nvcc and hipcc pass their arguments to a
/// shell, and flags come from an untrusted database. Macros and the file name are therefore written
/// to a generated source file, and a directory with special characters is passed as a symlink.
class CompileCommand {
public:
  CompileCommand(const Unit &unit, std::string program, const SourceMirror &mirror,
                 std::string directory)
      : program_(std::move(program)), mirror_(mirror), directory_(std::move(directory)),
        isNvcc_(program_.ends_with("/nvcc")) {
    if (isGpuLanguage(unit.language))
      addGpuArguments(unit);
    else
      arguments_ = {"-x", unit.language == Language::C ? "c" : "c++"};
    for (const std::string &flag : unit.flags)
      addFlag(flag);
    std::ofstream(directory_ + "/unit.cu")
        << macros_ << includes_ << fmt::format("#include \"{}\"\n", mirror.mapPath(unit.file));
    if (!standard_.empty())
      arguments_.push_back("-std=" + standard_);
    llvm::append_values(arguments_, "-MD", "-MF", directory_ + "/unit.d", "-c",
                        directory_ + "/unit.cu", "-o", directory_ + "/unit.o");
  }

  /// Returns the compiler's first error; empty if it succeeds.
  std::string run() const {
    std::vector<StringRef> argv{program_};
    llvm::append_range(argv, arguments_);
    const std::string logPath = directory_ + "/log";
    if (llvm::sys::ExecuteAndWait(program_, argv, std::nullopt, {"", logPath, logPath}) == 0)
      return "";
    if (auto output = llvm::MemoryBuffer::getFile(logPath))
      for (const StringRef line : llvm::split((*output)->getBuffer(), '\n'))
        if (const std::size_t start = line.find("error"); start != StringRef::npos)
          return line.substr(start).str();
    return "it failed without a message";
  }

  /// Returns true if `run` read `path` outside the mirror, as with an #include of an absolute path.
  bool readsOriginal(StringRef path) const {
    auto dependencies = llvm::MemoryBuffer::getFile(directory_ + "/unit.d");
    return dependencies && llvm::is_contained(splitCommandLine((*dependencies)->getBuffer()), path);
  }

  void addArgument(std::string argument) { arguments_.push_back(std::move(argument)); }

private:
  void addGpuArguments(const Unit &unit) {
    standard_ = "c++17";
    for (StringRef architecture : unit.architectures) {
      if (!isShellSafe(architecture) || isImpliedArchitecture(unit, architecture))
        continue;
      if (isNvcc_ && architecture.consume_front("sm_"))
        arguments_.push_back(fmt::format("-gencode=arch=compute_{0},code=sm_{0}", architecture));
      else if (!isNvcc_ && architecture.starts_with("gfx"))
        arguments_.push_back(fmt::format("--offload-arch={}", architecture));
    }
    if (arguments_.empty())
      arguments_.emplace_back(isNvcc_ ? "-arch=sm_80" : "--offload-arch=gfx90a");
    if (isNvcc_)
      arguments_.emplace_back("--extended-lambda");
    else
      llvm::append_values(arguments_, "-x", "hip");
    if (isNvcc_ && unit.relaxedConstexpr)
      arguments_.emplace_back("--expt-relaxed-constexpr");
    if (unit.relocatableDeviceCode)
      arguments_.emplace_back(isNvcc_ ? "-rdc=true" : "-fgpu-rdc");
  }

  void addFlag(StringRef text) {
    using enum Flag::Kind;
    auto [kind, value] = Flag(text);
    switch (kind) {
    case Define:
      macros_ += fmt::format("#define {} {}\n", value.split('=').first,
                             value.contains('=') ? value.split('=').second : "1");
      break;
    case Undefine:
      macros_ += fmt::format("#undef {}\n", value);
      break;
    case ForcedInclude:
    case ForcedMacros:
      includes_ += fmt::format("#include \"{}\"\n",
                               value.starts_with("/") ? mirror_.mapPath(value) : value.str());
      break;
    case SystemInclude:
    case AfterInclude:
      llvm::append_values(arguments_, "-isystem", mapIncludeDirectory(value));
      break;
    case Include:
    case QuoteInclude:
      arguments_.push_back("-I" + mapIncludeDirectory(value));
      break;
    case Standard:
      if (isShellSafe(value))
        standard_ = isNvcc_ && value.consume_front("gnu") ? "c" + value.str() : value.str();
      break;
    case HostSide:
    case DeviceSide:
      if (!isNvcc_ && isShellSafe(value))
        llvm::append_values(arguments_, text.split('=').first.str(), value.str());
      break;
    case NvccOption:
      if (isNvcc_)
        arguments_.push_back(text.str());
      break;
    case GccInstallation: // GCC has no such option, and a database must not choose the tools to
                          // run.
      break;
    default:
      if (!isNvcc_ && isShellSafe(text))
        arguments_.push_back(text.str());
    }
  }

  std::string mapIncludeDirectory(StringRef path) const {
    std::string mirrored = mirror_.mapPath(path);
    if (isShellSafe(mirrored))
      return mirrored;
    std::string link = fmt::format("{}/include{}", directory_, arguments_.size());
    std::ignore = fs::create_link(mirrored, link);
    return link;
  }

  std::string program_;
  const SourceMirror &mirror_;
  std::string directory_;
  bool isNvcc_;
  std::vector<std::string> arguments_;
  std::string standard_;
  std::string macros_;
  std::string includes_;
};

} // namespace

llvm::Expected<Verifier> Verifier::create(const WorkerLimits &limits, const ProjectScope &scope) {
  Verifier verifier;
  verifier.limits_ = limits;
  verifier.scope_ = scope;
  if (findCompiler("hipcc").empty() && findCompiler("nvcc").empty())
    return makeError("--verify needs hipcc or nvcc on PATH");
  return verifier;
}

std::vector<std::string> Verifier::findCompilers(const UnitResult &result) const {
  const Unit &unit = *result.unit;
  std::vector<std::string> programs;
  if (isGpuLanguage(unit.language)) {
    const Toolchain native = unit.language == Language::Cuda ? Toolchain::Nvcc : Toolchain::Hipcc;
    for (const Toolchain toolchain : {Toolchain::Hipcc, Toolchain::Nvcc})
      if (toolchain == native || result.toolchains.contains(toolchain))
        programs.push_back(findCompiler(toString(toolchain)));
  } else if (unit.language != Language::OpenCL) {
    programs.push_back(findHostCompiler(unit));
    if (programs.back().empty())
      programs.back() = findCompiler(unit.language == Language::C ? "cc" : "c++");
  }
  std::erase(programs, "");
  return programs;
}

/// `unit.hostCompiler` comes from an untrusted database, so a program in the project is rejected.
std::string Verifier::findHostCompiler(const Unit &unit) const {
  std::string program = unit.hostCompiler.empty() ? "" : findCompiler(unit.hostCompiler);
  return program.empty() || isWithin(canonicalizePath(program), scope_.root) ? "" : program;
}

llvm::Error Verifier::compileJobs(const std::vector<Job> &jobs, const Revision &revision) {
  std::vector<std::size_t> pendingIndices;
  for (auto [index, job] : llvm::enumerate(jobs))
    if (!errors_.contains(job))
      pendingIndices.push_back(index);
  if (pendingIndices.empty())
    return llvm::Error::success();
  if (!mirror_)
    if (llvm::Error error = SourceMirror::create(scope_).moveInto(mirror_))
      return error;
  if (llvm::Error error = mirror_->update(revision.files))
    return error;

  auto runTask = [&](std::size_t index) {
    setpgid(0, 0); // Killing the worker's process group then also kills the compiler.
    const std::string directory = fmt::format("{}/{}", mirror_->getTemporaryDirectory(), index);
    std::ignore = fs::create_directory(directory);
    const llvm::scope_exit removeDirectory(
        [&] { std::ignore = fs::remove_directories(directory); });
    setenv("TMPDIR", directory.c_str(), 1);
    const auto &[result, program] = jobs[index];
    CompileCommand command(*result->unit, program, *mirror_, directory);
    if (std::string host = findHostCompiler(*result->unit);
        program.ends_with("/nvcc") && !host.empty() && isShellSafe(host))
      command.addArgument("-ccbin=" + host);
    std::string error = command.run();
    for (const auto &[path, file] : revision.files)
      if (error.empty() && file.isChanged() && command.readsOriginal(path))
        error = fmt::format("it includes {} by an absolute path, so the fix cannot be verified",
                            getRelativePath(path, scope_.root));
    return error;
  };
  return runInWorkers(pendingIndices, limits_, runTask, [&](auto index, auto response) {
    errors_[jobs[index]] = response ? std::move(*response) : llvm::toString(response.takeError());
  });
}

llvm::Expected<std::vector<Regression>> Verifier::findCompileRegressions(const Revision &before,
                                                                         const Revision &after) {
  std::vector<std::size_t> unitIndices;
  std::vector<Job> jobs;
  for (const auto &[index, oldResult, newResult] : llvm::enumerate(before.results, after.results)) {
    if (!newResult || newResult == oldResult)
      continue;
    affectedResults_.insert(newResult);
    for (std::string &program : findCompilers(*newResult)) {
      unitIndices.push_back(index);
      jobs.emplace_back(newResult, std::move(program));
    }
  }
  if (llvm::Error error = compileJobs(jobs, after))
    return error;

  // Compile `before` only for the jobs that fail in `after`.
  std::vector<Job> baselineJobs;
  for (auto [index, job] : llvm::zip(unitIndices, jobs))
    if (!errors_.at(job).empty())
      baselineJobs.emplace_back(before.results[index], job.second);
  if (llvm::Error error = compileJobs(baselineJobs, before))
    return error;

  std::vector<Regression> regressions;
  for (auto [index, job] : llvm::zip(unitIndices, jobs))
    if (!errors_.at(job).empty() && errors_.at({before.results[index], job.second}).empty())
      regressions.push_back(
          {index, fmt::format("{} no longer compiles the code ({})",
                              llvm::sys::path::filename(job.second), errors_.at(job))});
  return regressions;
}

std::set<std::string> Verifier::getUnverifiedFiles(const Revision &revision) const {
  std::set<std::string> files;
  for (const UnitResult *result : revision.results)
    if (affectedResults_.contains(result) &&
        llvm::none_of(findCompilers(*result), [&](const std::string &program) {
          auto error = errors_.find({result, program});
          return error != errors_.end() && error->second.empty();
        }))
      files.insert(result->unit->file);
  return files;
}

} // namespace gpulint
