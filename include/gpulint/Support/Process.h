// Runs another program and captures its output.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>

namespace gpulint {

enum class Stream : std::uint8_t { Output, Error };

/// Runs the executable `arguments[0]` with an empty standard input. Returns the text of `stream`,
/// or an error with the first line of its standard error. A `timeoutSeconds` of 0 means no timeout.
llvm::Expected<std::string> runProgram(llvm::ArrayRef<llvm::StringRef> arguments,
                                       unsigned timeoutSeconds = 0, Stream stream = Stream::Output);

} // namespace gpulint
