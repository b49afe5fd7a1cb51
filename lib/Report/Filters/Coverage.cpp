#include "Filters/Coverage.h"

#include "Serialization.h"
#include "gpulint/Project/Discovery/SourceKind.h"

#include <llvm/Support/FileSystem.h>

namespace gpulint {
namespace {

/// Returns true if `path` is a non-header source file. The findings in any other file depend on
/// which of its includers were checked.
bool isMainFile(llvm::StringRef path) {
  std::optional<SourceKind> kind = getSourceKind(path);
  return kind && !kind->isHeader;
}

} // namespace

Coverage::Coverage(const Report &report) : report_(report) {
  if (report.options.shard)
    return;
  isCompleteRun_ =
      report.options.isWholeProject && report.getCount(FileStatus::State::Incomplete) == 0;
  for (const FileStatus &file : report.outcome.files)
    if (file.state == FileStatus::State::Checked && (isCompleteRun_ || isMainFile(file.path)))
      files_.insert(file.path);
}

bool Coverage::covers(llvm::StringRef check, llvm::StringRef file) const {
  return files_.contains(file) && report_.options.isEnabled(check, file);
}

bool Coverage::covers(const BaselineEntry &entry) const {
  std::string file = getAbsolutePath(entry.file, report_.options.root);
  if (isCompleteRun_ && !files_.contains(file) && !llvm::sys::fs::exists(file))
    return true;
  // gcc5 is checked even when it is not in --targets.
  ToolchainSet checkedToolchains = report_.outcome.toolchains | ToolchainSet{Toolchain::Gcc5};
  return covers(entry.check, file) && (entry.toolchains - checkedToolchains).empty();
}

} // namespace gpulint
