// Writes reports, patches and messages to files and the standard streams.
#pragma once

#include "gpulint/Driver/Driver.h"
#include "gpulint/Report/Formats/Formats.h"

namespace gpulint {

/// Prints "gpulint: <level>: <message>" to standard error. An empty `level` is omitted.
void printMessage(llvm::StringRef level, llvm::StringRef message);

/// Writes to `path`, creating its parent directories, or to standard output if `path` is "" or "-".
llvm::Error writeOutput(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write);
llvm::Error writeOutput(llvm::StringRef path, llvm::StringRef text);

struct Destination {
  const Format *format = nullptr;
  std::string path; ///< Empty for standard output.
};

/// Returns the format and path of each report. Returns an error if a format is unknown or if two
/// outputs have the same path.
llvm::Expected<std::vector<Destination>> resolveDestinations(const Options &options);

/// Fails if an existing file that the options write has a source file's suffix, or is one of
/// `inputs` under any name.
llvm::Error validateOutputPaths(const Options &options, llvm::ArrayRef<std::string> inputs);

/// Renders `report` to each of `destinations`, and its summary to standard error.
llvm::Error writeReports(const Report &report, SourceCache &sources,
                         llvm::ArrayRef<Destination> destinations, std::optional<bool> color);

} // namespace gpulint
