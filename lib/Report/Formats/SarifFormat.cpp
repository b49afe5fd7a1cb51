// SARIF 2.1.0, with every property that GitHub code scanning requires. Clang's SARIF writer
// requires a SourceManager, which merged and cached findings do not have.
#include "Formats/Formatting.h"
#include "Formats/Renderers.h"
#include "gpulint/Fix/Edits.h"
#include "gpulint/Support/Paths.h"

#include <llvm/Support/JSON.h>

#include <set>

namespace gpulint {
namespace {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;

constexpr std::size_t maxDescriptionLength = 1024;

/// Escapes printable `text` for a SARIF message, in which braces denote placeholders and "[a](b)"
/// denotes a link.
std::string escapeMessageText(StringRef text) {
  bool hasLinkSyntax = text.contains("](");
  std::string escaped;
  for (char c : text) {
    if (c == '{' || c == '}')
      escaped += c;
    else if (hasLinkSyntax && (c == '[' || c == ']' || c == '\\'))
      escaped += '\\';
    escaped += c;
  }
  return escaped;
}

Object makeMessage(StringRef text) {
  return Object{{"text", escapeMessageText(escapeNonPrintable(text))}};
}

Object makeRule(const CheckInfo &check) {
  std::string help = check.rationale.trim().str();
  for (auto [title, text] : {std::pair("Toolchains", check.toolchains), {"Fix", check.fix}})
    if (!text.empty())
      help += fmt::format("\n\n{}: {}", title, text.trim());
  StringRef description = check.rationale.trim().split("\n\n").first;
  if (description.empty() || description.size() > maxDescriptionLength)
    description = check.summary;
  return Object{{"id", check.name},
                {"shortDescription", Object{{"text", check.summary}}},
                {"fullDescription", Object{{"text", description}}},
                {"help", Object{{"text", help}, {"markdown", help}}}};
}

class SarifWriter {
public:
  SarifWriter(const Report &report, SourceCache &sources) : report_(report), sources_(sources) {}

  /// Returns a SARIF rule for each check that occurs in `results`.
  Array makeRules(const std::vector<Annotation> &results) const {
    std::set<StringRef> usedChecks;
    for (const Annotation &result : results)
      usedChecks.insert(result.finding.check);
    Array rules;
    for (const CheckInfo &check : llvm::concat<const CheckInfo>(
             report_.options.checks, getNolintChecks(), llvm::ArrayRef(incompleteFileCheck)))
      if (usedChecks.erase(check.name) != 0)
        rules.push_back(makeRule(check));
    return rules;
  }

  Object makeInvocation() {
    Array notifications;
    for (const auto &[finding, fingerprint] : collectIncompleteFiles(report_))
      notifications.push_back(Object{{"level", "error"},
                                     {"message", makeMessage(finding.message)},
                                     {"locations", Array{makeLocation(finding.location)}}});
    bool isComplete = notifications.empty();
    return Object{{"executionSuccessful", isComplete},
                  {"toolExecutionNotifications", std::move(notifications)}};
  }

  Object makeResult(const Finding &finding, const std::string &fingerprint) {
    std::vector lines{escapeMessageText(escapeNonPrintable(finding.message)),
                      formatVerdicts(finding)};
    Array steps;
    Array related;
    for (const Note &note : finding.notes) {
      Object noteLocation = makeLocation(note.location);
      noteLocation["message"] = makeMessage(note.message.empty() ? note.function : note.message);
      if (note.kind == Note::Kind::Chain) {
        steps.push_back(Object{{"location", std::move(noteLocation)}});
        continue;
      }
      // GitHub shows a related location only if the message links to it.
      noteLocation["id"] = related.size() + 1;
      related.push_back(std::move(noteLocation));
      lines.push_back(fmt::format("[note]({}): {}", related.size(),
                                  escapeMessageText(escapeNonPrintable(note.message))));
    }
    lines.push_back(escapeMessageText(formatFixOrAdvice(finding)));
    std::erase(lines, "");

    Object result{
        {"ruleId", finding.check},
        {"level", toString(finding.severity)},
        {"message", Object{{"text", llvm::join(lines, "\n")}}},
        {"locations", Array{makeLocation(finding.location)}},
        {"partialFingerprints", Object{{"gpulint/v1", fingerprint}}},
        {"properties", Object{{"toolchains", finding.getAffectedToolchains().getNames()}}}};
    if (!related.empty())
      result["relatedLocations"] = std::move(related);
    if (!steps.empty()) {
      Object lastStep = makeLocation(finding.location);
      lastStep["message"] = makeMessage(finding.message);
      steps.push_back(Object{{"location", std::move(lastStep)}});
      result["codeFlows"] =
          Array{Object{{"threadFlows", Array{Object{{"locations", std::move(steps)}}}}}};
    }
    if (std::optional<Object> sarifFix = finding.fix ? makeFix(*finding.fix) : std::nullopt)
      result["fixes"] = Array{std::move(*sarifFix)};
    return result;
  }

private:
  Object makeArtifactLocation(StringRef path) const {
    std::string relative = getRelativePath(path, report_.options.root);
    std::string uri = relative.starts_with('/') ? "file://" : "";
    for (char c : relative) {
      if (llvm::isAlnum(c) || StringRef("/-._~").contains(c))
        uri += c;
      else
        uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
    }
    return Object{{"uri", uri}};
  }

  Object makeRegion(const Location &byteLocation) {
    Location range = toCodePointColumns(byteLocation, sources_);
    return Object{{"startLine", range.line},
                  {"startColumn", range.column},
                  {"endLine", range.endLine},
                  {"endColumn", range.endColumn}};
  }

  Object makeLocation(const Location &range) {
    return Object{
        {"physicalLocation", Object{{"artifactLocation", makeArtifactLocation(range.file)},
                                    {"region", makeRegion(range)}}}};
  }

  /// Returns the SARIF fix; nullopt if an edit cannot be expressed as Unicode text at a line and
  /// column.
  std::optional<Object> makeFix(const Fix &fix) {
    std::map<StringRef, Array> replacements;
    for (const Edit &edit : fix.edits) {
      const SourceText *source = sources_.getSource(edit.file);
      if (!source || edit.offset > source->getBytes().size() || !llvm::json::isUTF8(edit.text))
        return std::nullopt;
      Location deleted{edit.file};
      std::tie(deleted.line, deleted.column) = source->getLineAndColumn(edit.offset);
      std::tie(deleted.endLine, deleted.endColumn) =
          source->getLineAndColumn(edit.offset + edit.length);
      std::string text = convertLineEndings(edit.text, source->getBytes(), edit.offset);
      replacements[edit.file].push_back(Object{{"deletedRegion", makeRegion(deleted)},
                                               {"insertedContent", Object{{"text", text}}}});
    }
    Array changes;
    for (auto &[file, fileReplacements] : replacements)
      changes.push_back(Object{{"artifactLocation", makeArtifactLocation(file)},
                               {"replacements", std::move(fileReplacements)}});
    return Object{{"description", makeMessage(fix.description)},
                  {"artifactChanges", std::move(changes)},
                  {"properties", Object{{"safe", fix.isSafe}}}};
  }

  const Report &report_;
  SourceCache &sources_;
};

} // namespace

void renderSarif(const Report &report, SourceCache &sources, llvm::raw_ostream &out) {
  SarifWriter writer(report, sources);
  std::vector<Annotation> results = collectAnnotations(report);
  llvm::json::OStream json(out, 1);
  json.object([&] {
    json.attribute("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                              "sarif-schema-2.1.0.json");
    json.attribute("version", "2.1.0");
    json.attributeArray("runs", [&] {
      json.object([&] {
        json.attribute("tool", Object{{"driver", Object{{"name", "gpulint"},
                                                        {"version", report.options.version},
                                                        {"rules", writer.makeRules(results)}}}});
        json.attribute("columnKind", "unicodeCodePoints");
        json.attribute("invocations", Array{writer.makeInvocation()});
        json.attributeArray("results", [&] {
          for (const auto &[finding, fingerprint] : results)
            json.value(writer.makeResult(finding, fingerprint));
        });
      });
    });
  });
  out << '\n';
}

} // namespace gpulint
