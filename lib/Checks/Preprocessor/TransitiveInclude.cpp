#include "FixIts/HipRuntime.h"
#include "gpulint/Analysis/Cuda/Tokens.h"
#include "gpulint/Analysis/Cuda/UndeclaredNames.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Frontend/Scan/DirectiveIndex.h"
#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Project/Flag.h"

#include <clang/Tooling/Inclusions/StandardLibrary.h>
#include <llvm/Support/Path.h>

using namespace clang;

namespace gpulint {
namespace {

/// The header that declares a name or defines a macro.
struct ProvidingHeader {
  std::string spelling;                ///< Including the quotes or angle brackets.
  std::optional<FileRange> definition; ///< Set only for a project header.
};

/// Returns the SDK or C library header that defines the macro `name`; nullopt if it is unknown.
std::optional<ProvidingHeader> findLibraryMacroProvider(const CheckContext &context,
                                                        StringRef name) {
  if (context.pass.dialect == Dialect::Cuda && name.starts_with("CUBLAS_VER_"))
    return ProvidingHeader{"<cublas_v2.h>"};
  if (auto symbol = tooling::stdlib::Symbol::named("", name); symbol && symbol->header())
    if (StringRef header = symbol->header()->name();
        llvm::is_contained({"<climits>", "<cfloat>", "<cstdint>"}, header))
      return ProvidingHeader{header.str()};
  return std::nullopt;
}

/// Whether `token` is outside every conditional of the header, other than its include guard.
bool isUnconditional(ArrayRef<RawToken> tokens, const RawToken &token) {
  bool hasIncludeGuard = matchesTokens(tokens, 0, {"#", "ifndef"}) && tokens.size() > 5 &&
                         matchesTokens(tokens, 3, {"#", "define", tokens[2].text});
  int depth = 0;
  for (std::size_t i = 1; i < tokens.size() && tokens[i].begin < token.begin; ++i)
    if (tokens[i].inDirective && tokens[i - 1].text == "#")
      depth += tokens[i].text.starts_with("if") ? 1 : tokens[i].text == "endif" ? -1 : 0;
  return depth == (hasIncludeGuard ? 1 : 0) && !(hasIncludeGuard && token.text == tokens[2].text);
}

/// Returns the only header that defines `name` in the directory of `file` or in a project include
/// directory; nullopt if there is not exactly one.
std::optional<ProvidingHeader> findProjectProvider(const CheckContext &context, StringRef file,
                                                   StringRef name) {
  SourceFiles &files = context.parsed.files;
  llvm::SetVector<StringRef> directories;
  directories.insert(llvm::sys::path::parent_path(file));
  for (const std::string &text : context.unit.flags)
    if (const Flag flag(text);
        flag.kind == Flag::Kind::Include &&
        context.parsed.options.scope.contains(files.getCanonicalPath(flag.value)))
      directories.insert(files.getCanonicalPath(flag.value));

  std::optional<ProvidingHeader> provider;
  for (StringRef directory : directories)
    for (const std::string &entry : files.listDirectory(directory)) {
      if (!getSourceKind(entry).value_or(SourceKind{}).isHeader)
        continue;
      StringRef path = files.getCanonicalPath(fmt::format("{}/{}", directory, entry));
      if (!files.getText(path).value_or("").contains(name))
        continue;
      std::vector<RawToken> tokens = lexFileRange(context.parsed, {path.str(), 0, ~0U});
      std::optional<RawToken> token = findDeclaration(tokens, name);
      if (!token)
        continue;
      // With several providers or a conditional definition, the omission may be intentional.
      if (provider || path == file || !isUnconditional(tokens, *token))
        return std::nullopt;
      provider = ProvidingHeader{fmt::format("\"{}\"", entry), getTokenRange(path, *token)};
    }
  return provider;
}

/// Whether `provider` is included before the event `eventIndex`. A later include does not count.
bool isIncludedBefore(const CheckContext &context, const ProvidingHeader &provider,
                      unsigned eventIndex) {
  return llvm::any_of(context.scan.includes, [&](const PreprocessorScan::Include &include) {
    return include.eventIndex < eventIndex &&
           (provider.definition ? include.resolvedPath == provider.definition->file
                                : "<" + include.spelling + ">" == provider.spelling);
  });
}

FindingBuilder &reportMissingInclude(CheckContext &context, Location location, std::string message,
                                     StringRef name, const ProvidingHeader &provider, bool isSafe) {
  FixBuilder fix(context.parsed);
  fix.addToIncludes(location.file, fmt::format("#include {}\n", provider.spelling));
  std::string description = "include " + provider.spelling;
  FindingBuilder &builder = context.reportFinding(std::move(location), std::move(message));
  if (provider.definition)
    builder.addNote(context.parsed.getLocation(*provider.definition),
                    fmt::format("'{}' is defined here", name));
  return builder.setCause(name.str())
      .setFix(isSafe ? fix.buildSafeFix(description) : fix.buildUnsafeFix(description))
      .setAdvice(description);
}

/// Whether the file handles `name` being undefined: it tests `defined` or defines a default.
bool handlesUndefinedMacro(const CheckContext &context,
                           const PreprocessorScan::Condition &condition, StringRef name) {
  return llvm::any_of(context.scan.conditions,
                      [&](const PreprocessorScan::Condition &other) {
                        if (other.range.file != condition.range.file ||
                            !llvm::is_contained(other.names, name))
                          return false;
                        std::vector<RawToken> tokens = lexFileRange(context.parsed, other.range);
                        return StringRef(other.directive).ends_with("def") ||
                               llvm::any_of(llvm::seq(tokens.size()), [&](std::size_t i) {
                                 return matchesTokens(tokens, i, {"defined", name}) ||
                                        matchesTokens(tokens, i, {"defined", "(", name});
                               });
                      }) ||
         llvm::any_of(context.scan.macros, [&](const PreprocessorScan::Macro &macro) {
           return macro.name == name && macro.range.file == condition.range.file;
         });
}

/// Whether including `provider` unconditionally in `file`, for the use of `name` at `offset`,
/// leaves every other configuration of the file unchanged.
bool isSafeToInclude(const CheckContext &context, StringRef file, unsigned offset, StringRef name,
                     const ProvidingHeader &provider) {
  const PreprocessorScan &scan = context.scan;
  // The header may not compile in a configuration that skips the use.
  if (!scan.getEnclosingConditions(file, offset).empty())
    return false;
  if (!provider.definition)
    return true;
  // An inactive branch may declare the name or include another project header that does.
  if (findDeclaration(lexFileRange(context.parsed, {file.str(), 0, ~0U}), name))
    return false;
  for (const DirectiveIndex::Entry &entry : context.parsed.files.getDirectiveIndex(file).entries)
    if (entry.kind == DirectiveIndex::Kind::Include &&
        context.parsed.getText(FileRange{file.str(), entry.begin, entry.end}).contains('"') &&
        llvm::none_of(scan.includes, [&](const PreprocessorScan::Include &include) {
          return include.range.contains(file, entry.begin);
        }))
      return false;
  // The header may define a macro that the project tests, or test one that `file` defines.
  for (const DirectiveIndex::Entry &entry :
       context.parsed.files.getDirectiveIndex(provider.definition->file).entries) {
    bool isCondition =
        entry.kind == DirectiveIndex::Kind::If || entry.kind == DirectiveIndex::Kind::Elif;
    for (StringRef macroName : entry.names)
      if ((entry.kind == DirectiveIndex::Kind::Define && scan.testedNames.contains(macroName)) ||
          (isCondition && llvm::any_of(scan.macros, [&](const PreprocessorScan::Macro &macro) {
             return macro.name == macroName && macro.range.file == file;
           })))
        return false;
  }
  return true;
}

class TransitiveInclude : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    // A header's includer, or a header that was not found, may provide the missing names.
    if (context.unit.isHeader || hasMissingHeaders(context))
      return;
    if (context.pass.side == Side::Device)
      for (const PreprocessorScan::Include &include : context.scan.includes)
        deviceIncludes_.insert(include.resolvedPath);
    reportUndefinedMacros(context);
    reportHipFeatureMacros(context);
    // In a cross-vendor pass, names can be undeclared for reasons other than a missing include.
    if (!context.pass.isCrossVendor && !context.pass.isDefaultArchitecture)
      reportUndeclaredNames(context);
    reportMissingFunctionalInclude(context);
  }

private:
  /// Excludes headers that only the device pass includes; side-macro-mismatch reports those.
  bool isIncludeMissing(const CheckContext &context, const ProvidingHeader &provider,
                        unsigned eventIndex) const {
    return !isIncludedBefore(context, provider, eventIndex) &&
           !(context.pass.side == Side::Host && provider.definition &&
             deviceIncludes_.contains(provider.definition->file) &&
             !llvm::is_contained(context.scan.projectFiles, provider.definition->file));
  }

  void reportUndefinedMacros(CheckContext &context) {
    for (const PreprocessorScan::Condition &condition : context.scan.conditions)
      for (StringRef name : condition.undefinedReads) {
        if (name.starts_with("_") || handlesUndefinedMacro(context, condition, name))
          continue;
        auto [entry, isNew] = macroProviderCache_.try_emplace({condition.range.file, name.str()});
        std::optional<ProvidingHeader> &provider = entry->second;
        if (isNew && !(provider = findLibraryMacroProvider(context, name)))
          provider = findProjectProvider(context, condition.range.file, name);
        if (!provider || !isIncludeMissing(context, *provider, condition.eventIndex) ||
            (provider->definition && !isNonzeroMacro(context, *provider->definition)))
          continue;
        reportMissingInclude(context, context.parsed.getLocation(condition.expression),
                             fmt::format("'{}' evaluates to 0 because {} is not included earlier",
                                         name, provider->spelling),
                             name, *provider, false)
            .markAtRiskOn(gpuCompilers);
      }
  }

  static bool isNonzeroMacro(const CheckContext &context, const FileRange &nameRange) {
    FileRange line = nameRange;
    StringRef text = context.parsed.files.getText(nameRange.file).value_or("");
    line.begin = text.take_front(nameRange.begin).rfind('\n') + 1;
    std::vector<RawToken> tokens =
        lexFileRange(context.parsed, expandToFullLines(context.parsed, line));
    return matchesTokens(tokens, 0, {"#", "define"}) && tokens.size() > 3 &&
           !(tokens.size() == 4 && tokens[3].text == "0");
  }

  /// Uses the scan: the parse includes the runtime first, so these macros are always defined there.
  static void reportHipFeatureMacros(CheckContext &context) {
    if (context.pass.dialect != Dialect::Hip || context.pass.isCrossVendor)
      return;
    unsigned runtimeEventIndex = HipRuntimeOrder(context.scan).fullRuntimeIndex;
    for (const PreprocessorScan::Condition &condition : context.scan.conditions) {
      auto name = llvm::find_if(condition.names, [](StringRef candidate) {
        return candidate.starts_with("__HIP_ARCH_HAS_");
      });
      if (condition.eventIndex < runtimeEventIndex && name != condition.names.end())
        context
            .reportFinding(
                context.parsed.getLocation(condition.expression),
                fmt::format("'{}' is not defined here, because <hip/hip_runtime.h> is not "
                            "included earlier",
                            *name))
            .markAtRiskOn({Toolchain::Hipcc})
            .setAdvice("include <hip/hip_runtime.h> before this condition");
    }
  }

  void reportUndeclaredNames(CheckContext &context) {
    std::set<std::pair<std::string, std::string>> reported;
    for (const UndeclaredName &missing : findUndeclaredNames(context)) {
      auto [file, offset] = context.parsed.getPathAndOffset(missing.error->location);
      std::optional<ProvidingHeader> provider;
      if (missing.scope != "std" && missing.scope != ".")
        provider = findProjectProvider(context, file, missing.name);
      if (provider && !missing.scope.empty() &&
          !context.parsed.files.getText(provider->definition->file)
               ->contains("namespace " + missing.scope))
        continue;
      if (!provider && (missing.scope.empty() || missing.scope == "std"))
        provider = findStandardProvider(context, missing);
      if (!provider ||
          !isIncludeMissing(context, *provider, context.scan.getEventIndex(file, offset)))
        continue;
      context.markCascadingErrorsHandled(*missing.error);
      if (reported.emplace(file.str(), provider->spelling).second)
        reportMissingInclude(context, context.parsed.getLocation(missing.error->location),
                             formatMissingInclude(missing.name, *provider), missing.name, *provider,
                             isSafeToInclude(context, file, offset, missing.name, *provider))
            .markRejectedBy(gpuCompilers);
    }
  }

  static std::string formatMissingInclude(StringRef name, const ProvidingHeader &provider) {
    return fmt::format("'{}' is used without including {}", name, provider.spelling);
  }

  static std::optional<ProvidingHeader> findStandardProvider(const CheckContext &context,
                                                             const UndeclaredName &missing) {
    auto symbol =
        tooling::stdlib::Symbol::named(missing.scope.empty() ? "" : "std::", missing.name);
    if (!symbol || !symbol->header())
      return std::nullopt;
    StringRef header = symbol->header()->name();
    // nvcc's runtime header includes these implicitly.
    if (context.pass.emulatesNvcc() &&
        llvm::is_contained({"<cmath>", "<cstdlib>", "<cstring>", "<ctime>", "<new>"}, header))
      return std::nullopt;
    if (missing.scope.empty() && header.consume_front("<c"))
      return ProvidingHeader{fmt::format("<{}.h>", header.drop_back())};
    return ProvidingHeader{header.str()};
  }

  /// Reports `std::function` used without <functional>. In libstdc++ 5, <memory> provides it; newer
  /// libraries do not guarantee that.
  static void reportMissingFunctionalInclude(CheckContext &context) {
    const PreprocessorScan &scan = context.scan;
    if (llvm::any_of(scan.firstIncludeIndices.keys(), [](StringRef spelling) {
          return spelling == "functional" || spelling.starts_with("bits/");
        }))
      return;
    for (const PreprocessorScan::CodeRange &code : scan.codeRanges) {
      if (!context.parsed.getText(code.range).contains("std::function"))
        continue;
      std::vector<RawToken> tokens = lexFileRange(context.parsed, code.range);
      for (std::size_t i = 0; i < tokens.size(); ++i)
        if (matchesTokens(tokens, i, {"std", "::", "function", "<"})) {
          ProvidingHeader provider{"<functional>"};
          reportMissingInclude(
              context, context.parsed.getLocation(getTokenRange(code.range.file, tokens[i + 2])),
              formatMissingInclude("function", provider), "function", provider, true)
              .markAtRiskOn(gpuCompilers);
          return;
        }
    }
  }

  llvm::StringSet<> deviceIncludes_;
  std::map<std::pair<std::string, std::string>, std::optional<ProvidingHeader>> macroProviderCache_;
};

const RegisterCheck<TransitiveInclude> transitiveIncludeEntry({
    .name = "transitive-include",
    .summary = "A file uses a name or tests a macro without including the header that provides it.",
    .rationale =
        R"(Such code compiles while another header includes the providing header transitively.
Without that include, using a name is an error, but `#if MACRO` silently evaluates to 0.

A macro is reported only if its header is known: `<climits>`, `<cfloat>`, `<cstdint>`, the HIP
runtime, or the only header in the file's directory or a project `-I` directory that defines it
unconditionally. A file that tests `defined(MACRO)` or defines a default is not reported. A name is
reported if it is undeclared and such a header or a standard header declares it. `std::function` is
reported whenever `<functional>` is missing, since `<memory>` in newer libraries omits it.)",
    .toolchains = "All toolchains reject the undeclared name and accept the undefined macro.",
    .fix = "Includes the header. For a macro this changes which branch is compiled, so it is "
           "unsafe. For a name it is unsafe if the use is under `#if`, if an inactive branch may "
           "provide the name, or if the header and the file test each other's macros.",
    .badExample = R"(__global__ void convert(float *v) {
#if CAN_USE_FAST_PATH
  *v = __expf(*v);
#else
  *v = expf(*v);
#endif
}
//--- capabilities.h
#define CAN_USE_FAST_PATH 1
)",
    .goodExample = R"(#include "capabilities.h"

__global__ void convert(float *v) {
#if CAN_USE_FAST_PATH
  *v = __expf(*v);
#else
  *v = expf(*v);
#endif
}
//--- capabilities.h
#define CAN_USE_FAST_PATH 1
)",
});

} // namespace
} // namespace gpulint
