// Lossless JSON serialization of the Core types. Workers, the result cache and the JSON report all
// use this representation.
#pragma once

#include "gpulint/Core/Outcome.h"

#include <llvm/Support/JSON.h>

namespace gpulint {

/// Returns `bytes` as a JSON string if they are valid UTF-8, otherwise as {"base64": "..."}. Use it
/// for any text that comes from a file or a path.
llvm::json::Value bytesToJSON(llvm::StringRef bytes);
bool bytesFromJSON(const llvm::json::Value &value, std::string &bytes, llvm::json::Path path);

/// Sets `object[key]` to a valid UTF-8 string. If `bytes` is not valid UTF-8, also stores the exact
/// bytes under `key` + "Base64".
void writeTextMember(llvm::json::Object &object, llvm::StringRef key, llvm::StringRef bytes);
bool readTextMember(const llvm::json::Value &object, llvm::StringRef key, std::string &bytes,
                    llvm::json::Path path);

llvm::json::Value toJSON(ToolchainSet toolchains);
llvm::json::Value toJSON(const Finding &finding);
llvm::json::Value toJSON(const FileStatus &file);
/// Serializes every member except `inputs`.
llvm::json::Value toJSON(const UnitOutcome &outcome);

bool fromJSON(const llvm::json::Value &value, ToolchainSet &toolchains, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, Finding &finding, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, FileStatus &file, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, UnitOutcome &outcome, llvm::json::Path path);

} // namespace gpulint
