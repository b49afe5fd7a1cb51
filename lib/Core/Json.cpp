#include "gpulint/Core/Json.h"

#include <llvm/Support/Base64.h>

namespace gpulint {

using llvm::StringRef;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Path;
using llvm::json::Value;

static StringRef toString(Note::Kind kind) {
  static constexpr std::array names{"related", "chain", "macro"};
  return names[static_cast<std::size_t>(kind)];
}

namespace {

bool reportInvalid(Path path, llvm::StringLiteral message) {
  path.report(message);
  return false;
}

bool decodeBytes(const Value *encoded, std::string &bytes, Path path) {
  std::vector<char> decoded;
  if (!encoded || !encoded->getAsString() ||
      llvm::errorToBool(llvm::decodeBase64(*encoded->getAsString(), decoded)))
    return reportInvalid(path, "expected base64");
  bytes.assign(decoded.begin(), decoded.end());
  return true;
}

/// Parses `value` as an enumerator name into `out`. `last` is the highest enumerator.
template <class Enum> bool readEnumerator(const Value &value, Enum &out, Enum last, Path path) {
  for (int i = 0; i <= static_cast<int>(last); ++i)
    if (out = static_cast<Enum>(i); value.getAsString() == toString(out))
      return true;
  return reportInvalid(path, "unknown name");
}

/// Reads the members of one JSON object. Converts to false if any is missing or invalid.
class ObjectReader {
public:
  ObjectReader(const Value &value, Path path) : value_(value), path_(path) {}
  explicit operator bool() const { return isValid_; }

  template <class Read> ObjectReader &readMember(StringRef key, Read read) {
    const Value *member = value_.getAsObject() ? value_.getAsObject()->get(key) : nullptr;
    isValid_ = isValid_ && (member ? read(*member, path_.field(key))
                                   : reportInvalid(path_.field(key), "missing value"));
    return *this;
  }
  ObjectReader &readText(StringRef key, std::string &out) {
    isValid_ = isValid_ && readTextMember(value_, key, out, path_);
    return *this;
  }
  template <class T> ObjectReader &readValue(StringRef key, T &out) {
    return readMember(key,
                      [&](const Value &member, Path path) { return fromJSON(member, out, path); });
  }
  template <class Enum> ObjectReader &readEnum(StringRef key, Enum &out, Enum last) {
    return readMember(
        key, [&](const Value &v, Path path) { return readEnumerator(v, out, last, path); });
  }
  ObjectReader &readTextArray(StringRef key, std::vector<std::string> &out) {
    return readMember(key, [&](const Value &member, Path path) {
      out.clear();
      if (!member.getAsArray())
        return reportInvalid(path, "expected array");
      return llvm::all_of(*member.getAsArray(), [&](const Value &item) {
        return bytesFromJSON(item, out.emplace_back(), path);
      });
    });
  }
  ObjectReader &readLocation(Location &out) {
    readText("file", out.file).readValue("line", out.line).readValue("column", out.column);
    return readValue("endLine", out.endLine).readValue("endColumn", out.endColumn);
  }

private:
  const Value &value_;
  Path path_;
  bool isValid_ = true;
};

Object locationToJSON(const Location &location) {
  Object object{{"line", location.line},
                {"column", location.column},
                {"endLine", location.endLine},
                {"endColumn", location.endColumn}};
  writeTextMember(object, "file", location.file);
  return object;
}

Array textsToJSON(const std::vector<std::string> &texts) {
  return Array(llvm::map_range(texts, bytesToJSON));
}

bool readVerdicts(const Value &value, std::map<Toolchain, Verdict> &verdicts, Path path) {
  verdicts.clear();
  if (!value.getAsObject())
    return reportInvalid(path, "expected object");
  return llvm::all_of(*value.getAsObject(), [&](const auto &member) {
    std::optional<Toolchain> toolchain = parseToolchain(member.first);
    return toolchain ? readEnumerator(member.second, verdicts[*toolchain], Verdict::Rejects, path)
                     : reportInvalid(path, "unknown toolchain");
  });
}

} // namespace

Value bytesToJSON(StringRef bytes) {
  if (llvm::json::isUTF8(bytes))
    return bytes.str();
  return Object{{"base64", llvm::encodeBase64(bytes)}};
}

bool bytesFromJSON(const Value &value, std::string &bytes, Path path) {
  if (const Object *object = value.getAsObject())
    return decodeBytes(object->get("base64"), bytes, path);
  return fromJSON(value, bytes, path);
}

void writeTextMember(Object &object, StringRef key, StringRef bytes) {
  bool isUtf8 = llvm::json::isUTF8(bytes);
  object[key.str()] = isUtf8 ? bytes.str() : llvm::json::fixUTF8(bytes);
  if (!isUtf8)
    object[key.str() + "Base64"] = llvm::encodeBase64(bytes);
}

bool readTextMember(const Value &object, StringRef key, std::string &bytes, Path path) {
  if (!ObjectReader(object, path).readValue(key, bytes))
    return false;
  const Value *encodedBytes = object.getAsObject()->get(key.str() + "Base64");
  return !encodedBytes || decodeBytes(encodedBytes, bytes, path.field(key));
}

Value toJSON(ToolchainSet toolchains) {
  return toolchains.getNames();
}

bool fromJSON(const Value &value, ToolchainSet &toolchains, Path path) {
  toolchains = {};
  if (!value.getAsArray())
    return reportInvalid(path, "expected array");
  for (const Value &item : *value.getAsArray()) {
    Toolchain toolchain{};
    if (!readEnumerator(item, toolchain, allToolchains.back(), path))
      return false;
    toolchains.insert(toolchain);
  }
  return true;
}

static Value toJSON(const Note &note) {
  Object object = locationToJSON(note.location);
  object["kind"] = toString(note.kind);
  writeTextMember(object, "message", note.message);
  writeTextMember(object, "function", note.function);
  return object;
}

static bool fromJSON(const Value &value, Note &note, Path path) {
  return bool(ObjectReader(value, path)
                  .readLocation(note.location)
                  .readEnum("kind", note.kind, Note::Kind::Macro)
                  .readText("message", note.message)
                  .readText("function", note.function));
}

static Value toJSON(const Edit &edit) {
  Object object{{"offset", edit.offset}, {"length", edit.length}};
  writeTextMember(object, "file", edit.file);
  writeTextMember(object, "text", edit.text);
  return object;
}

static bool fromJSON(const Value &value, Edit &edit, Path path) {
  return bool(ObjectReader(value, path)
                  .readText("file", edit.file)
                  .readValue("offset", edit.offset)
                  .readValue("length", edit.length)
                  .readText("text", edit.text));
}

static Value toJSON(const Fix &fix) {
  Object object{{"safe", fix.isSafe}, {"additive", fix.isAdditive}, {"edits", fix.edits}};
  writeTextMember(object, "description", fix.description);
  if (!fix.changedSignatures.empty())
    object["changedSignatures"] = textsToJSON(fix.changedSignatures);
  return object;
}

static bool fromJSON(const Value &value, Fix &fix, Path path) {
  if (const Object *object = value.getAsObject(); object && object->get("changedSignatures"))
    if (!ObjectReader(value, path).readTextArray("changedSignatures", fix.changedSignatures))
      return false;
  return bool(ObjectReader(value, path)
                  .readValue("safe", fix.isSafe)
                  .readValue("additive", fix.isAdditive)
                  .readText("description", fix.description)
                  .readValue("edits", fix.edits));
}

Value toJSON(const Finding &finding) {
  Object verdicts;
  for (auto [toolchain, verdict] : finding.verdicts)
    verdicts[toString(toolchain)] = toString(verdict);
  Object object = locationToJSON(finding.location);
  writeTextMember(object, "check", finding.check);
  writeTextMember(object, "message", finding.message);
  writeTextMember(object, "cause", finding.cause);
  writeTextMember(object, "advice", finding.advice);
  object["severity"] = toString(finding.severity);
  object["toolchains"] = finding.getAffectedToolchains();
  object["verdicts"] = std::move(verdicts);
  object["notes"] = finding.notes;
  object["fix"] = finding.fix ? toJSON(*finding.fix) : nullptr;
  if (finding.defersFix)
    object["defersFix"] = true;
  if (finding.masksUncheckedCode)
    object["masksUncheckedCode"] = true;
  return object;
}

bool fromJSON(const Value &value, Finding &finding, Path path) {
  if (const Object *object = value.getAsObject()) {
    finding.defersFix = object->getBoolean("defersFix").value_or(false);
    finding.masksUncheckedCode = object->getBoolean("masksUncheckedCode").value_or(false);
  }
  return bool(ObjectReader(value, path)
                  .readLocation(finding.location)
                  .readText("check", finding.check)
                  .readText("message", finding.message)
                  .readText("cause", finding.cause)
                  .readText("advice", finding.advice)
                  .readEnum("severity", finding.severity, Severity::Error)
                  .readMember("verdicts",
                              [&](const Value &member, Path memberPath) {
                                return readVerdicts(member, finding.verdicts, memberPath);
                              })
                  .readValue("notes", finding.notes)
                  .readValue("fix", finding.fix));
}

Value toJSON(const FileStatus &file) {
  Object object{{"status", toString(file.state)}};
  writeTextMember(object, "file", file.path);
  writeTextMember(object, "reason", file.reason);
  if (file.hasUncheckedKernel)
    object["hasUncheckedKernel"] = true;
  return object;
}

bool fromJSON(const Value &value, FileStatus &file, Path path) {
  if (const Object *object = value.getAsObject())
    file.hasUncheckedKernel = object->getBoolean("hasUncheckedKernel").value_or(false);
  return bool(ObjectReader(value, path)
                  .readText("file", file.path)
                  .readEnum("status", file.state, FileStatus::State::Skipped)
                  .readText("reason", file.reason));
}

Value toJSON(const UnitOutcome &outcome) {
  return Object{{"findings", outcome.findings},
                {"targets", outcome.toolchains},
                {"userFiles", textsToJSON(outcome.projectFiles)},
                {"problems", textsToJSON(outcome.incompleteReasons)},
                {"parseErrors", textsToJSON(outcome.parseErrors)},
                {"log", textsToJSON(outcome.log)},
                {"deviceFunctions", outcome.deviceFunctionCount},
                {"analysedDeviceFunctions", outcome.analyzedDeviceFunctionCount}};
}

bool fromJSON(const Value &value, UnitOutcome &outcome, Path path) {
  return bool(ObjectReader(value, path)
                  .readValue("findings", outcome.findings)
                  .readValue("targets", outcome.toolchains)
                  .readTextArray("userFiles", outcome.projectFiles)
                  .readTextArray("problems", outcome.incompleteReasons)
                  .readTextArray("parseErrors", outcome.parseErrors)
                  .readTextArray("log", outcome.log)
                  .readValue("deviceFunctions", outcome.deviceFunctionCount)
                  .readValue("analysedDeviceFunctions", outcome.analyzedDeviceFunctionCount));
}

} // namespace gpulint
