#include "gpulint/Support/Process.h"

#include "gpulint/Support/Text.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>

namespace gpulint {

llvm::Expected<std::string> runProgram(llvm::ArrayRef<llvm::StringRef> arguments,
                                       unsigned timeoutSeconds, Stream stream) {
  llvm::SmallString<128> stdoutPath;
  llvm::SmallString<128> stderrPath;
  std::error_code error = llvm::sys::fs::createTemporaryFile("gpulint", "out", stdoutPath);
  llvm::FileRemover stdoutRemover(stdoutPath);
  if (!error)
    error = llvm::sys::fs::createTemporaryFile("gpulint", "err", stderrPath);
  llvm::FileRemover stderrRemover(stderrPath);
  if (error)
    return makeError("cannot create a temporary file: {}", error.message());

  int exitCode = llvm::sys::ExecuteAndWait(arguments.front(), arguments, std::nullopt,
                                           {llvm::StringRef(), stdoutPath.str(), stderrPath.str()},
                                           timeoutSeconds);
  auto output = llvm::MemoryBuffer::getFile(exitCode == 0 && stream == Stream::Output ? stdoutPath
                                                                                      : stderrPath);
  if (!output)
    return makeError("cannot read the output of {}: {}", arguments.front(),
                     output.getError().message());
  if (exitCode != 0)
    return makeError("{}", (*output)->getBuffer().split('\n').first);
  return (*output)->getBuffer().str();
}

} // namespace gpulint
