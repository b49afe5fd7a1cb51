#include "gpulint/Report/Filters/Baseline.h"

#include "Serialization.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Support/ReplaceFile.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace gpulint {

using llvm::json::Value;

constexpr int baselineVersion = 1;

Value toJSON(const BaselineEntry &entry) {
  llvm::json::Object object{{"check", entry.check},
                            {"fingerprint", entry.fingerprint},
                            {"count", entry.count},
                            {"toolchains", entry.toolchains}};
  if (!entry.hidesErrors)
    object["hidesErrors"] = false;
  writeTextMember(object, "file", entry.file);
  writeTextMember(object, "message", entry.message);
  return object;
}

static bool fromJSON(const Value &value, BaselineEntry &entry, llvm::json::Path path) {
  llvm::json::ObjectMapper object(value, path);
  return object && readTextMember(value, "file", entry.file, path) &&
         object.map("check", entry.check) && object.map("fingerprint", entry.fingerprint) &&
         object.map("count", entry.count) && object.map("toolchains", entry.toolchains) &&
         object.mapOptional("hidesErrors", entry.hidesErrors) &&
         readTextMember(value, "message", entry.message, path);
}

llvm::Expected<Baseline> readBaseline(llvm::StringRef path) {
  Baseline baseline;
  if (llvm::Error error = readVersionedJSON(
          path, "baseline", baselineVersion, [&](const Value &value, llvm::json::Path jsonPath) {
            return llvm::json::ObjectMapper(value, jsonPath).map("baseline", baseline);
          }))
    return error;
  return baseline;
}

llvm::Error writeBaseline(llvm::StringRef path, Baseline baseline) {
  if (llvm::sys::fs::exists(path) && !llvm::sys::fs::is_regular_file(path))
    return makeError("cannot write the baseline '{}': it is not a regular file", path);
  llvm::sort(baseline);
  std::string text;
  llvm::raw_string_ostream out(text);
  // One entry per line, so that a diff of the file lists the changed findings.
  out << "{\"version\": " << baselineVersion << ", \"baseline\": [";
  llvm::ListSeparator comma(",");
  for (const BaselineEntry &entry : baseline)
    out << comma << '\n' << toJSON(entry);
  out << "\n]}\n";
  if (llvm::Error error = replaceFile(canonicalizePath(path), text))
    return makeError("cannot write the baseline '{}': {}", path, llvm::toString(std::move(error)));
  return llvm::Error::success();
}

} // namespace gpulint
