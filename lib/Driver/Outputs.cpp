#include "gpulint/Driver/Outputs.h"

#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

bool isStandardOutput(llvm::StringRef path) {
  return path.empty() || path == "-";
}

const Format *inferFormatFromPath(llvm::StringRef path) {
  const Format *bestFormat = findFormat("text");
  std::size_t maxSuffixLength = 0;
  for (const Format &format : getAllFormats())
    if (format.extension.size() > maxSuffixLength && path.ends_with_insensitive(format.extension)) {
      bestFormat = &format;
      maxSuffixLength = format.extension.size();
    }
  return bestFormat;
}

} // namespace

void printMessage(llvm::StringRef level, llvm::StringRef message) {
  std::string text = fmt::format("gpulint: {}{}", level, level.empty() ? "" : ": ");
  for (const llvm::StringRef line : llvm::split(message.rtrim('\n'), '\n'))
    text += escapeNonPrintable(line) + '\n';
  llvm::errs() << text;
}

llvm::Error writeOutput(llvm::StringRef path, llvm::function_ref<void(llvm::raw_ostream &)> write) {
  const bool isFile = !isStandardOutput(path);
  if (isFile)
    std::ignore = llvm::sys::fs::create_directories(llvm::sys::path::parent_path(path));
  std::error_code error;
  llvm::raw_fd_ostream out(isFile ? path : "-", error);
  if (!error) {
    write(out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  if (error)
    return makeError("cannot write {}: {}", isFile ? path : "to standard output", error.message());
  return llvm::Error::success();
}

llvm::Error writeOutput(llvm::StringRef path, llvm::StringRef text) {
  return writeOutput(path, [&](llvm::raw_ostream &out) { out << text; });
}

llvm::Expected<std::vector<Destination>> resolveDestinations(const Options &options) {
  std::set<std::string> usedPaths;
  auto reservePath = [&](llvm::StringRef path) -> llvm::Error {
    if (usedPaths.insert(isStandardOutput(path) ? "" : canonicalizePath(path)).second)
      return llvm::Error::success();
    if (isStandardOutput(path))
      return makeError("multiple outputs use standard output; redirect the others with --output");
    return makeError("multiple outputs would be written to {}", path);
  };
  for (const std::string &path :
       {std::string(options.diff ? "-" : ""), options.exportFixesPath,
        options.writeBaselinePath.empty() ? options.baselinePath : options.writeBaselinePath})
    if (!path.empty())
      if (llvm::Error error = reservePath(path))
        return error;

  std::vector<OutputSpec> outputs = options.outputs;
  if (outputs.empty() && !usedPaths.contains("") && options.writeBaselinePath.empty())
    outputs.emplace_back();
  std::vector<Destination> destinations;
  for (const auto &[name, path] : outputs) {
    const Format *format = name.empty() ? inferFormatFromPath(path) : findFormat(name);
    if (!format)
      return makeError(
          "unknown format '{}'; choose from {}", name,
          llvm::join(llvm::map_range(getAllFormats(), std::mem_fn(&Format::name)), ", "));
    if (llvm::Error error = reservePath(path))
      return error;
    destinations.push_back({format, isStandardOutput(path) ? "" : path});
  }
  return destinations;
}

llvm::Error validateOutputPaths(const Options &options, llvm::ArrayRef<std::string> inputs) {
  std::vector<std::string> paths{options.exportFixesPath, options.writeBaselinePath};
  for (const OutputSpec &output : options.outputs)
    paths.push_back(output.path);
  for (const std::string &path : paths)
    if (!isStandardOutput(path) && llvm::sys::fs::is_regular_file(path) &&
        (getSourceKind(path) || getSourceKind(canonicalizePath(path)) ||
         llvm::any_of(inputs, [&](const std::string &input) {
           return llvm::sys::fs::equivalent(input, path);
         })))
      return makeError("{} is a source file, and will not be overwritten", path);
  return llvm::Error::success();
}

llvm::Error writeReports(const Report &report, SourceCache &sources,
                         llvm::ArrayRef<Destination> destinations, std::optional<bool> color) {
  llvm::Error errors = llvm::Error::success();
  bool listedOnTerminal = false;
  // Standard output is written last, since a closed pipe terminates the process with SIGPIPE.
  std::vector<Destination> orderedDestinations = destinations;
  std::partition(orderedDestinations.begin(), orderedDestinations.end(),
                 [](auto &candidate) { return !candidate.path.empty(); });
  for (const Destination &destination : orderedDestinations)
    errors = llvm::joinErrors(
        std::move(errors), writeOutput(destination.path, [&](auto &out) {
          out.enable_colors(destination.path.empty() && color.value_or(shouldUseColor(out)));
          destination.format->render(report, sources, out);
          listedOnTerminal |= destination.format->name == "text" && out.is_displayed();
        }));
  llvm::errs().enable_colors(color.value_or(shouldUseColor(llvm::errs())));
  renderSummary(report, llvm::errs(), !(listedOnTerminal && llvm::errs().is_displayed()));
  return errors;
}

} // namespace gpulint
