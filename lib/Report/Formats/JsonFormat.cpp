// The JSON report. Findings and files are serialized as in Core/Json.h, with relative paths.
#include "Formats/Renderers.h"
#include "Serialization.h"
#include "gpulint/Support/Paths.h"

namespace gpulint {

using llvm::StringRef;
using llvm::json::Object;
using llvm::json::Value;

void renderJson(const Report &report, SourceCache &sources, llvm::raw_ostream &out) {
  StringRef root = report.options.root;
  llvm::json::OStream json(out, 2);
  json.object([&] {
    json.attribute("version", reportVersion);
    json.attribute("gpulint", report.options.version);
    json.attribute("targets", report.outcome.toolchains);
    json.attribute("complete", report.getCount(FileStatus::State::Incomplete) == 0);
    json.attributeArray("findings", [&] {
      for (auto [finding, fingerprint] : llvm::zip_equal(report.findings, report.fingerprints)) {
        Value value = toRelativeJSON(finding, root);
        (*value.getAsObject())["fingerprint"] = fingerprint;
        json.value(value);
      }
    });
    json.attributeArray("files", [&] {
      for (FileStatus file : report.outcome.files) {
        file.path = getRelativePath(file.path, root);
        json.value(file);
      }
    });
    json.attribute("hidden", Object{{"nolint", report.nolintSuppressedCount},
                                    {"baseline", report.baselineSuppressedCount}});
    json.attribute("staleBaseline", report.staleEntries);
    if (report.options.shard)
      json.attribute("shard", shardToJSON(report, sources));
  });
  out << '\n';
}

} // namespace gpulint
