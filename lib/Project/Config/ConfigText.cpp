// Parses and serializes `.gpulint.yaml`.
#include "Config/ConfigLayers.h"

#include "gpulint/Project/Commands/Command.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

namespace gpulint {
namespace {

namespace yaml = llvm::yaml;

constexpr llvm::StringLiteral formatVersion = "1";

/// Traverses the YAML document in a single streaming pass and stops at the first error.
class ConfigParser {
public:
  ConfigParser(llvm::StringRef text, llvm::ArrayRef<CheckInfo> checks, Config::Layers &layers)
      : checks_(checks), layers_(layers), stream_(text, sources_) {
    sources_.setDiagHandler(
        [](const llvm::SMDiagnostic &diagnostic, void *self) {
          static_cast<ConfigParser *>(self)->recordSyntaxError(diagnostic);
        },
        this);
  }

  llvm::Error parseDocuments() {
    for (yaml::Document &document : stream_) {
      llvm::Error error = parseMapping(
          document.getRoot(), [&](yaml::Node *key, llvm::StringRef name, yaml::Node *value) {
            return parseTopLevelEntry(key, name, value);
          });
      // A syntax error takes precedence over any semantic error that it causes.
      if (error && syntaxError_.empty())
        return error;
      llvm::consumeError(std::move(error));
      if (!syntaxError_.empty())
        break;
    }
    return syntaxError_.empty() ? llvm::Error::success() : makeError("{}", syntaxError_);
  }

private:
  using ScalarHandler = llvm::function_ref<llvm::Error(llvm::StringRef)>;
  using EntryHandler = llvm::function_ref<llvm::Error(yaml::Node *, llvm::StringRef, yaml::Node *)>;

  void recordSyntaxError(const llvm::SMDiagnostic &diagnostic) {
    if (syntaxError_.empty())
      syntaxError_ =
          fmt::format("{}:{}:{}: not valid YAML: {}{}", layers_.file, diagnostic.getLineNo(),
                      diagnostic.getColumnNo() + 1, diagnostic.getMessage(),
                      diagnostic.getLineContents().contains('*') ? quotingHint : "");
  }

  llvm::Error addLocation(const yaml::Node *node, llvm::Error error) {
    if (!error || !node || !node->getSourceRange().isValid())
      return error;
    auto [line, column] = sources_.getLineAndColumn(node->getSourceRange().Start);
    return makeError("{}:{}:{}: {}", layers_.file, line, column, llvm::toString(std::move(error)));
  }

  static bool isEmpty(const yaml::Node *node) {
    const auto *scalar = llvm::dyn_cast_or_null<yaml::ScalarNode>(node);
    return !node || llvm::isa<yaml::NullNode>(node) ||
           (scalar && (scalar->getRawValue() == "null" || scalar->getRawValue() == "~"));
  }

  llvm::Error parseScalar(yaml::Node *node, ScalarHandler handle) {
    if (isEmpty(node))
      return llvm::Error::success();
    llvm::SmallString<64> storage;
    if (auto *scalar = llvm::dyn_cast<yaml::ScalarNode>(node))
      return addLocation(node, handle(scalar->getValue(storage)));
    if (auto *block = llvm::dyn_cast<yaml::BlockScalarNode>(node))
      return addLocation(node, handle(block->getValue().trim()));
    bool isAlias = llvm::isa<yaml::AliasNode>(node);
    return addLocation(node, makeError("expected a scalar value{}", isAlias ? quotingHint : ""));
  }

  /// Calls `handle` for each item of a sequence, or once for a scalar.
  llvm::Error parseScalarList(yaml::Node *node, ScalarHandler handle) {
    auto *list = llvm::dyn_cast_or_null<yaml::SequenceNode>(node);
    if (!list)
      return parseScalar(node, handle);
    for (yaml::Node &item : *list) {
      // YAML parses an unquoted !pattern as a tag on an empty node.
      if (isEmpty(&item))
        return addLocation(list, makeError("this list has an empty item{}", quotingHint));
      if (llvm::Error error = parseScalar(&item, handle))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error parseMapping(yaml::Node *node, EntryHandler handle) {
    if (isEmpty(node))
      return llvm::Error::success();
    auto *mapping = llvm::dyn_cast<yaml::MappingNode>(node);
    if (!mapping)
      return addLocation(node, makeError("expected lines of the form 'key: value'"));
    llvm::StringSet<> seenKeys;
    for (yaml::KeyValueNode &entry : *mapping) {
      std::string name;
      if (llvm::Error error = parseScalar(entry.getKey(), [&](llvm::StringRef key) {
            name = key.str();
            return seenKeys.insert(key).second ? llvm::Error::success()
                                               : makeError("'{}' is given twice", key);
          }))
        return error;
      if (llvm::Error error = handle(entry.getKey(), name, entry.getValue()))
        return error;
    }
    return llvm::Error::success();
  }

  llvm::Error parsePatterns(yaml::Node *node, PathPatterns &result) {
    return parseScalarList(node, [&](llvm::StringRef pattern) {
      return result.addPattern(pattern, layers_.directory);
    });
  }

  llvm::Error parseTopLevelEntry(yaml::Node *key, llvm::StringRef name, yaml::Node *value) {
    if (name == "version")
      return parseScalar(value, [](llvm::StringRef version) {
        return version == formatVersion
                   ? llvm::Error::success()
                   : makeError("version {} needs a newer gpulint; this one reads version {}",
                               version, llvm::StringRef(formatVersion));
      });
    if (name == "database")
      return parseScalar(value, [&](llvm::StringRef location) {
        layers_.database = canonicalizePath(location, layers_.directory);
        return llvm::Error::success();
      });
    if (name == "exclude")
      return parsePatterns(value, layers_.excludes);
    if (name == "overrides")
      return parseOverrides(value);
    return parseLayerEntry(key, name, value, layers_.topLevel,
                           {"version", "database", "exclude", "overrides"});
  }

  llvm::Error parseOverrides(yaml::Node *node) {
    if (isEmpty(node))
      return llvm::Error::success();
    auto *list = llvm::dyn_cast<yaml::SequenceNode>(node);
    if (!list)
      return addLocation(node, makeError("expected a list whose items start with '- paths:'"));
    for (yaml::Node &item : *list) {
      ConfigOverride &override = layers_.overrides.emplace_back();
      if (llvm::Error error =
              parseMapping(&item, [&](yaml::Node *key, llvm::StringRef name, yaml::Node *value) {
                return name == "paths"
                           ? parsePatterns(value, override.paths)
                           : parseLayerEntry(key, name, value, override.layer, {"paths"});
              }))
        return error;
      if (override.paths.empty())
        return addLocation(&item, makeError("this override needs 'paths'"));
    }
    return llvm::Error::success();
  }

  llvm::Error parseLayerEntry(yaml::Node *key, llvm::StringRef name, yaml::Node *value,
                              ConfigLayer &layer, std::vector<llvm::StringRef> otherKeys) {
    if (name == "checks")
      return parseScalarList(
          value, [&](llvm::StringRef globs) { return layer.addChecks(globs, checks_); });
    if (name == "targets")
      return parseScalarList(value,
                             [&](llvm::StringRef names) { return layer.addToolchains(names); });
    if (name == "annotation-macro")
      return parseScalar(value,
                         [&](llvm::StringRef macro) { return layer.setAnnotationMacro(macro); });
    if (name == "severity")
      return parseMapping(value, [&](yaml::Node *, llvm::StringRef glob, yaml::Node *level) {
        if (isEmpty(level))
          return addLocation(value, makeError("'{}' needs a severity: error or warning", glob));
        return parseScalar(level, [&](llvm::StringRef severityName) {
          return layer.setSeverity(glob, severityName, checks_);
        });
      });
    if (name == "flags") {
      bool isList = llvm::isa_and_nonnull<yaml::SequenceNode>(value);
      return parseScalarList(value, [&](llvm::StringRef flags) {
        // A list item is one argument, except that forms such as "-I dir" and "-x hip" are split.
        llvm::StringRef first = flags.split(' ').first;
        bool isOptionWithValue = first.starts_with("-") &&
                                 first.find_first_of("=/") == first.npos &&
                                 (first.size() == 2 || !first.starts_with("-I"));
        if (!isList)
          llvm::append_range(layer.flags, splitCommandLine(flags));
        else if (isOptionWithValue && first != flags)
          layer.flags.insert(layer.flags.end(),
                             {first.str(), flags.split(' ').second.trim().str()});
        else
          layer.flags.push_back(flags.str());
        return llvm::Error::success();
      });
    }
    otherKeys.insert(otherKeys.end(),
                     {"checks", "severity", "targets", "flags", "annotation-macro"});
    return addLocation(key, makeUnknownNameError("key", name, otherKeys));
  }

  static constexpr const char *quotingHint = " (put quotes around text that starts with * or !)";

  llvm::ArrayRef<CheckInfo> checks_;
  Config::Layers &layers_;
  llvm::SourceMgr sources_;
  yaml::Stream stream_;
  std::string syntaxError_;
};

std::string quoteScalar(llvm::StringRef text) {
  return '"' + yaml::escape(text, /*EscapePrintable=*/false) + '"';
}

class ConfigWriter {
public:
  std::string out;

  void writeList(llvm::StringRef indent, llvm::StringRef key,
                 const std::vector<std::string> &items) {
    if (items.empty())
      return;
    out += fmt::format("{}{}:\n", indent, key);
    for (const std::string &item : items)
      out += fmt::format("{:{}}  - {}\n", "", indent.size(), quoteScalar(item));
  }

  void writeLayer(llvm::StringRef indent, const ConfigLayer &layer) {
    std::vector<std::string> checks;
    for (const auto &[check, enabled] : layer.checks)
      checks.push_back(enabled ? check : "-" + check);
    writeList(indent, "checks", checks);
    if (!layer.severities.empty())
      out += fmt::format("{}severity:\n", indent);
    for (const auto &[check, severity] : layer.severities)
      out += fmt::format("{}  {}: {}\n", indent, check, toString(severity));
    writeList(indent, "targets", layer.toolchains.getNames());
    writeList(indent, "flags", layer.flags);
    if (!layer.annotationMacro.empty())
      out += fmt::format("{}annotation-macro: {}\n", indent, quoteScalar(layer.annotationMacro));
  }
};

} // namespace

llvm::Error parseConfigText(llvm::StringRef text, llvm::ArrayRef<CheckInfo> checks,
                            Config::Layers &layers) {
  // The YAML parser rejects invalid UTF-8, even in a comment.
  std::string validText = llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  return ConfigParser(validText, checks, layers).parseDocuments();
}

std::string serializeConfig(const Config::Layers &layers) {
  ConfigWriter writer{fmt::format("version: {}\n", llvm::StringRef(formatVersion))};
  if (!layers.database.empty())
    writer.out += fmt::format("database: {}\n",
                              quoteScalar(getRelativePath(layers.database, layers.directory)));
  writer.writeLayer("", layers.topLevel);
  writer.writeList("", "exclude", layers.excludes.getPatternStrings(layers.directory));
  if (!layers.overrides.empty())
    writer.out += "overrides:\n";
  for (const ConfigOverride &override : layers.overrides) {
    writer.writeList("  - ", "paths", override.paths.getPatternStrings(layers.directory));
    writer.writeLayer("    ", override.layer);
  }
  return writer.out;
}

} // namespace gpulint
