// Serialization helpers shared by baselines and shard reports.
#pragma once

#include "gpulint/Core/Json.h"
#include "gpulint/Report/Report.h"

namespace gpulint {

inline constexpr int reportVersion = 1;

/// Parses the JSON object at `path`, verifies that its "version" equals `version`, and passes it to
/// `read`. `kind` describes the file in error messages.
llvm::Error
readVersionedJSON(llvm::StringRef path, llvm::StringRef kind, int version,
                  llvm::function_ref<bool(const llvm::json::Value &, llvm::json::Path)> read);

/// The inverse of `getRelativePath`.
std::string getAbsolutePath(llvm::StringRef path, llvm::StringRef root);

llvm::json::Value toJSON(const BaselineEntry &entry);

/// Serializes `finding` with its paths made relative to `root`.
llvm::json::Value toRelativeJSON(Finding finding, llvm::StringRef root);

/// Returns the "shard" member of a shard's JSON report.
llvm::json::Value shardToJSON(const Report &report, SourceCache &sources);

} // namespace gpulint
