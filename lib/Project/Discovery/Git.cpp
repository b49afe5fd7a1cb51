#include "Discovery/Git.h"

#include "Files.h"
#include "gpulint/Support/Process.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace gpulint {
namespace {

/// Runs git in `topLevel`. Returns its stdout, or an error with the first line of its stderr.
llvm::Expected<std::string> runGit(llvm::StringRef topLevel,
                                   std::vector<llvm::StringRef> arguments) {
  llvm::ErrorOr<std::string> git = llvm::sys::findProgramByName("git");
  if (!git)
    return makeError("git is not installed");
  // Disable core.fsmonitor, through which a repository's configuration could execute a program.
  arguments.insert(arguments.begin(),
                   {*git, "-C", topLevel, "-c", "core.fsmonitor=false", "--no-optional-locks"});
  llvm::Expected<std::string> output = runProgram(arguments);
  if (output)
    return output;
  const std::string message = llvm::toString(output.takeError());
  llvm::StringRef reason = message;
  reason.consume_front("fatal: ");
  return makeError("{}", reason);
}

llvm::Error listPaths(llvm::StringRef topLevel, std::vector<llvm::StringRef> arguments,
                      std::vector<std::string> &paths) {
  llvm::Expected<std::string> output = runGit(topLevel, std::move(arguments));
  if (!output)
    return output.takeError();
  for (llvm::StringRef name : llvm::split(*output, '\0'))
    if (!name.empty())
      paths.push_back(joinPath(topLevel, name.rtrim('/')));
  return llvm::Error::success();
}

} // namespace

std::string findGitTopLevel(llvm::StringRef directory) {
  for (; !directory.empty(); directory = llvm::sys::path::parent_path(directory))
    if (std::string git = joinPath(directory, ".git");
        llvm::sys::fs::is_regular_file(git) || llvm::sys::fs::exists(git + "/HEAD"))
      return directory.str();
  return "";
}

llvm::Expected<std::vector<std::string>> listGitIgnoredPaths(llvm::StringRef topLevel) {
  std::vector<std::string> paths;
  if (llvm::Error error = listPaths(
          topLevel,
          {"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"}, paths))
    return error;
  return paths;
}

llvm::Expected<std::vector<std::string>> listGitTrackedPaths(llvm::StringRef topLevel) {
  std::vector<std::string> paths;
  if (llvm::Error error = listPaths(topLevel, {"ls-files", "-z"}, paths))
    return error;
  return paths;
}

llvm::Expected<std::vector<std::string>> listGitChangedPaths(llvm::StringRef topLevel,
                                                             llvm::StringRef revision) {
  llvm::Expected<std::string> mergeBase =
      runGit(topLevel, {"merge-base", "--end-of-options", revision, "HEAD"});
  if (!mergeBase) {
    std::string reason = llvm::toString(mergeBase.takeError());
    return makeError("cannot compare with '{}': {}; a shallow clone needs that revision and its "
                     "history fetched first",
                     revision, reason.empty() ? "it shares no commit with HEAD" : reason);
  }
  std::vector<std::string> paths;
  if (llvm::Error error = listPaths(topLevel,
                                    {"diff", "--name-only", "-z", "--no-renames", "--no-ext-diff",
                                     "--no-textconv", llvm::StringRef(*mergeBase).trim(), "--"},
                                    paths))
    return error;
  if (llvm::Error error =
          listPaths(topLevel, {"ls-files", "-z", "--others", "--exclude-standard"}, paths))
    return error;
  return paths;
}

} // namespace gpulint
