#include "FixIts/AnnotationStyle.h"

#include "gpulint/Analysis/Cuda/QualifierMacros.h"
#include "gpulint/Analysis/Cuda/Tokens.h"
#include "gpulint/Frontend/Scan/DirectiveIndex.h"

#include <clang/Lex/Preprocessor.h>

namespace gpulint {
namespace {

using clang::FunctionDecl;
using clang::SourceLocation;
using llvm::StringRef;

/// The macro that the fix defines if a header has no annotation macro that is valid in plain C++.
constexpr StringRef fallbackMacro = "GPU_HOST_DEVICE";
constexpr StringRef fallbackDefinition = R"(#ifndef GPU_HOST_DEVICE
#if defined(__CUDACC__) || defined(__HIP__)
#define GPU_HOST_DEVICE __host__ __device__
#else
#define GPU_HOST_DEVICE
#endif
#endif
)";

/// Returns the location of the first specifier of `declaration`, in a file or in the macro that
/// declares it; invalid if that macro cannot be edited safely.
SourceLocation findInsertionPoint(const clang::FunctionDecl &declaration,
                                  const clang::SourceManager &sources) {
  SourceLocation start = declaration.getInnerLocStart();
  SourceLocation nameLocation = declaration.getLocation();
  auto getExpansionBegin = [&](SourceLocation location) {
    return sources.getImmediateExpansionRange(location).getBegin();
  };
  // The whole declaration may be a macro's argument.
  while (start.isMacroID() && nameLocation.isMacroID() && sources.isMacroArgExpansion(start) &&
         sources.isMacroArgExpansion(nameLocation) &&
         getExpansionBegin(start) == getExpansionBegin(nameLocation)) {
    start = sources.getImmediateSpellingLoc(start);
    nameLocation = sources.getImmediateSpellingLoc(nameLocation);
  }
  llvm::SmallDenseSet<clang::FileID> nameExpansions;
  for (; nameLocation.isMacroID(); nameLocation = getExpansionBegin(nameLocation))
    nameExpansions.insert(sources.getFileID(nameLocation));
  for (; start.isMacroID(); start = getExpansionBegin(start))
    if (nameExpansions.contains(sources.getFileID(start)))
      // Other expansions get the annotation too, which is harmless only if they are not emitted.
      return declaration.isInlined() || declaration.isTemplated() ? sources.getSpellingLoc(start)
                                                                  : SourceLocation();
  return start;
}

bool isSpecifierKeyword(StringRef token) {
  return llvm::is_contained({"static", "inline", "constexpr", "explicit", "friend", "virtual"},
                            token);
}

/// Drops each leading `[[...]]`, which must precede an annotation.
llvm::ArrayRef<RawToken> dropLeadingAttributes(llvm::ArrayRef<RawToken> tokens) {
  std::size_t begin = 0;
  for (std::size_t index = 0; matchesTokens(tokens, begin, {"[", "["}) && index + 2 < tokens.size();
       ++index)
    if (matchesTokens(tokens, index, {"]", "]"}) && !tokens[index + 2].inDirective)
      begin = index + 2;
  return tokens.drop_front(begin);
}

/// Returns the library prefix of the macro `name`, e.g. "LIB_" for "LIB_FUNCTION".
StringRef getMacroPrefix(StringRef name) {
  std::size_t end = name.find('_', 2);
  return end == StringRef::npos ? name : name.take_front(end + 1);
}

/// Whether `file` or its includes define `macro` whichever #if branches are taken.
bool isDefinedOnEveryPath(const ParsedAST &parsed, StringRef macro, StringRef file,
                          llvm::StringMap<bool> &resultsByFile) {
  if (auto [entry, isNew] = resultsByFile.try_emplace(file, false);
      !isNew || !llvm::is_contained(parsed.scan.projectFiles, file))
    return entry->second;
  struct Group {
    bool isDefinedBefore;
    bool isDefinedInEveryBranch = true;
    bool isExhaustive; ///< No path skips all branches with `macro` undefined.
  };
  using Kind = DirectiveIndex::Kind;
  std::vector<Group> groups;
  bool isDefined = false;
  for (const DirectiveIndex::Entry &entry : parsed.files.getDirectiveIndex(file).entries) {
    if (entry.kind == Kind::If) {
      groups.push_back(
          {.isDefinedBefore = isDefined, .isExhaustive = llvm::is_contained(entry.names, macro)});
    } else if (llvm::is_contained({Kind::Elif, Kind::Else, Kind::Endif}, entry.kind) &&
               !groups.empty()) {
      Group &group = groups.back();
      group.isDefinedInEveryBranch &= isDefined;
      group.isExhaustive |= entry.kind == Kind::Else;
      isDefined = group.isDefinedBefore;
      if (entry.kind == Kind::Endif) {
        isDefined |= group.isDefinedInEveryBranch && group.isExhaustive;
        groups.pop_back();
      }
    } else if (entry.kind == Kind::Include && !isDefined) {
      isDefined = llvm::any_of(parsed.scan.includes, [&](const PreprocessorScan::Include &include) {
        return include.range.contains(file, entry.begin) &&
               isDefinedOnEveryPath(parsed, macro, include.resolvedPath, resultsByFile);
      });
    } else {
      isDefined |= entry.kind == Kind::Error ||
                   (entry.kind == Kind::Define && llvm::is_contained(entry.names, macro));
    }
  }
  return resultsByFile[file] = isDefined;
}

/// The declaration to annotate.
struct InsertionSite {
  const FunctionDecl &declaration;
  StringRef file;
  unsigned offset;
  unsigned eventIndex;              ///< Of the declaration; see `PreprocessorScan::getEventIndex`.
  std::vector<RawToken> specifiers; ///< Its leading specifier keywords.

  /// A macro that also expands to `inline` must neither repeat the keyword nor change the linkage.
  bool acceptsInline() const {
    return declaration.isInlineSpecified() ? llvm::is_contained(specifiers, "inline")
                                           : declaration.isInlined() && !declaration.isConstexpr();
  }
};

} // namespace

class AnnotationStyle::Index {
  /// An annotation as one of the project's declarations spells it.
  struct AnnotationSample {
    unsigned offset = 0;
    std::string spelling; ///< "LIB_FUNCTION", "__host__ __device__".
    /// For each specifier keyword of the declaration, whether it precedes the annotation.
    llvm::SmallVector<std::pair<StringRef, bool>, 2> keywords;
  };

public:
  explicit Index(const CheckContext &context) : context(context), parsed_(context.parsed) {
    for (const PreprocessorScan::Macro &macro : context.scan.macros)
      firstDefinitionIndices_.try_emplace(macro.name, macro.eventIndex);
    llvm::DenseSet<SourceLocation> visited;
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      if (function->isProjectCode)
        for (const FunctionDecl *declaration : getTemplatePattern(*function->decl).redecls())
          if (declaration->hasAttr<clang::CUDADeviceAttr>() &&
              visited.insert(declaration->getLocation()).second)
            addSample(*declaration);
    for (auto &entry : samplesByFile_)
      std::ranges::sort(entry.second, {}, &AnnotationSample::offset);
  }

  const CheckContext &context;

  const QualifierExpansion &getExpansion(StringRef spelling) {
    auto [entry, isNew] = expansions_.try_emplace(spelling);
    if (isNew)
      entry->second = expandQualifiers(parsed_, spelling);
    return entry->second;
  }

  /// Returns the project's spelling of `space` that is valid at `site`; empty if there is none.
  std::string chooseSpelling(const InsertionSite &site, ExecutionSpace space) {
    auto isSuitable = [&](StringRef spelling, bool hasInline) {
      const QualifierExpansion &expansion = getExpansion(spelling);
      return expansion.getSpace() == space && !expansion.hasOther &&
             expansion.hasInline == hasInline && (!hasInline || site.acceptsInline());
    };
    for (bool hasInline : {false, true})
      if (const AnnotationSample *sample =
              findNearestSample(site, [&](const AnnotationSample &sample) {
                return isSuitable(sample.spelling, hasInline) && isCompiledWith(sample, site) &&
                       isDefinedBefore(sample.spelling, site);
              }))
        return sample->spelling;
    // An out-of-line member definition follows its class, and thus the includes of that file.
    const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&site.declaration);
    const StringRef classFile =
        method ? parsed_.getPath(method->getParent()->getLocation()) : site.file;
    for (bool hasInline : {false, true})
      for (const std::string &macro : getProjectMacros())
        if (isSuitable(macro, hasInline) && isDefinedBefore(macro, site) &&
            (isDefinedForEveryIncluder(macro, site.file) ||
             isDefinedForEveryIncluder(macro, classFile)))
          return macro;
    return "";
  }

  /// Whether `keyword` precedes the annotation in the nearest declaration that has both.
  bool precedesAnnotation(StringRef keyword, const InsertionSite &site) {
    auto findKeyword = [&](const AnnotationSample &sample) {
      return std::ranges::find(sample.keywords, keyword, &std::pair<StringRef, bool>::first);
    };
    const AnnotationSample *nearest = findNearestSample(site, [&](const AnnotationSample &sample) {
      return findKeyword(sample) != sample.keywords.end();
    });
    return nearest ? findKeyword(*nearest)->second : keywordOrderScores_.lookup(keyword) > 0;
  }

  /// Whether only a GPU compiler can compile `file`, so that it may use `__device__` directly.
  bool isGpuOnly(StringRef file) {
    auto [entry, isNew] = gpuOnlyFiles_.try_emplace(file);
    if (!isNew)
      return entry->second;
    int depth = 0;
    for (const DirectiveIndex::Entry &indexEntry : parsed_.files.getDirectiveIndex(file).entries) {
      depth += static_cast<int>(indexEntry.kind == DirectiveIndex::Kind::If) -
               static_cast<int>(indexEntry.kind == DirectiveIndex::Kind::Endif);
      if (depth == 0 && indexEntry.kind == DirectiveIndex::Kind::Code && indexEntry.hasGpuKeyword)
        return entry->second = true;
    }
    // A .cu or .hip file is GPU-only if no condition in the unit tests a GPU compiler macro.
    return entry->second =
               llvm::is_contained({".cu", ".hip"}, llvm::sys::path::extension(file).lower()) &&
               llvm::none_of(
                   context.scan.conditions, [](const PreprocessorScan::Condition &condition) {
                     return llvm::any_of(condition.names, [](StringRef name) {
                       return containsAny(name, {"__CUDACC__", "__NVCC__", "__HIPCC__", "__HIP__"});
                     });
                   });
  }

private:
  void addSample(const FunctionDecl &declaration) {
    std::map<unsigned, StringRef> qualifiers; // By offset.
    auto [file, nameOffset] = parsed_.getPathAndOffset(declaration.getLocation());
    for (const clang::Attr *attribute : declaration.attrs()) {
      if (!llvm::isa<clang::CUDAHostAttr, clang::CUDADeviceAttr>(attribute) ||
          attribute->isImplicit() || attribute->isInherited())
        continue;
      SourceLocation token = parsed_.sources.getExpansionLoc(attribute->getLocation());
      StringRef text = parsed_.getText(clang::SourceRange(token));
      if (parsed_.getPath(token) != file || !findObjectMacro(parsed_, text))
        return;
      qualifiers[parsed_.sources.getFileOffset(token)] = text;
    }
    if (qualifiers.empty())
      return;
    AnnotationSample sample{qualifiers.begin()->first,
                            llvm::join(llvm::make_second_range(qualifiers), " ")};
    unsigned begin = parsed_.getPathAndOffset(declaration.getInnerLocStart()).second;
    for (const RawToken &token : lexFileRange(parsed_, {file.str(), begin, nameOffset}))
      if (isSpecifierKeyword(token.text)) {
        sample.keywords.emplace_back(token.text, token.begin < sample.offset);
        keywordOrderScores_[token.text] += token.begin < sample.offset ? 1 : -1;
      }
    if (qualifiers.size() == 1 && sample.spelling != "__device__")
      ++macroUseCounts_[sample.spelling];
    samplesByFile_[file].push_back(std::move(sample));
  }

  const AnnotationSample *
  findNearestSample(const InsertionSite &site,
                    llvm::function_ref<bool(const AnnotationSample &)> predicate) {
    llvm::ArrayRef<AnnotationSample> samples = samplesByFile_[site.file];
    const AnnotationSample *after =
        std::ranges::lower_bound(samples, site.offset, {}, &AnnotationSample::offset);
    for (const AnnotationSample *before = after;
         before != samples.begin() || after != samples.end();) {
      bool takesBefore = after == samples.end() ||
                         (before != samples.begin() &&
                          site.offset - before[-1].offset <= after->offset - site.offset);
      if (const AnnotationSample *sample = takesBefore ? --before : after++; predicate(*sample))
        return sample;
    }
    return nullptr;
  }

  /// Whether every configuration that compiles `site` also compiles `sample`.
  bool isCompiledWith(const AnnotationSample &sample, const InsertionSite &site) const {
    return llvm::all_of(context.scan.getEnclosingConditions(site.file, sample.offset),
                        [&](const PreprocessorScan::Condition *condition) {
                          return condition->group.contains(site.file, site.offset);
                        });
  }

  bool isDefinedBefore(StringRef spelling, const InsertionSite &site) const {
    return llvm::all_of(llvm::split(spelling, ' '), [&](StringRef name) {
      if (auto entry = firstDefinitionIndices_.find(name); entry != firstDefinitionIndices_.end())
        return entry->second <= site.eventIndex;
      // The macro of a library. The SDK's qualifiers and -D macros precede all code.
      const clang::MacroInfo *macro = findObjectMacro(parsed_, name);
      return name.starts_with("__") || !macro ||
             parsed_.getPath(macro->getDefinitionLoc()).empty() ||
             parsed_.isBefore(macro->getDefinitionLoc(), site.declaration.getLocation());
    });
  }

  /// Returns the macros that annotate a function, best first: those that the project spells, by
  /// use count, then those that it only defines, by length.
  const std::vector<std::string> &getProjectMacros() {
    if (projectMacros_)
      return *projectMacros_;
    std::set<std::string> names(macroUseCounts_.keys().begin(), macroUseCounts_.keys().end());
    // Expand only the macros that can produce `__device__`, possibly by token pasting.
    llvm::StringSet<> relevantNames{"__device__", "##"};
    for (std::size_t count = 0; count != relevantNames.size();) {
      count = relevantNames.size();
      for (const PreprocessorScan::Macro &macro : context.scan.macros)
        if (!relevantNames.contains(macro.name) &&
            llvm::any_of(lexRawTokens(macro.body),
                         [&](const RawToken &token) { return relevantNames.contains(token.text); }))
          relevantNames.insert(macro.name);
    }
    for (StringRef name : relevantNames.keys())
      if (!name.starts_with("__") && findObjectMacro(parsed_, name) && getExpansion(name).hasDevice)
        names.emplace(name);

    // A macro that an equivalent macro expands to is specific to one back end.
    auto isImplementation = [&](const std::string &inner) {
      const QualifierExpansion &expansion = getExpansion(inner);
      return !macroUseCounts_.contains(inner) && llvm::any_of(names, [&](const std::string &outer) {
        const QualifierExpansion &other = getExpansion(outer);
        return outer != inner && other.nestedMacros.contains(inner) && !other.hasOther &&
               other.hasInline == expansion.hasInline && other.getSpace() == expansion.getSpace();
      });
    };
    projectMacros_.emplace();
    std::ranges::remove_copy_if(names, std::back_inserter(*projectMacros_), isImplementation);
    std::ranges::stable_sort(*projectMacros_, {}, [&](const std::string &name) {
      return std::pair(-macroUseCounts_.lookup(name), name.size());
    });
    return *projectMacros_;
  }

  /// Returns `file` and the files that it includes, transitively.
  llvm::SetVector<StringRef> getIncludeClosure(StringRef file) const {
    llvm::SetVector<StringRef> files;
    files.insert(file);
    for (std::size_t i = 0; i < files.size(); ++i)
      for (const PreprocessorScan::Include &include : context.scan.includes)
        if (include.range.file == files[i])
          files.insert(include.resolvedPath);
    return files;
  }

  /// Whether `macro` is usable in `file` for every unit that includes it, and for a plain C++
  /// compiler if `file` supports one.
  bool isDefinedForEveryIncluder(StringRef macro, StringRef file) {
    auto [entry, isNew] = availabilityCache_.try_emplace({macro.str(), file});
    if (!isNew)
      return entry->second;
    SourceLocation definition = findObjectMacro(parsed_, macro)->getDefinitionLoc();
    bool isMainFile = file == context.unit.file && !context.unit.isHeader;
    llvm::SetVector<StringRef> closure = getIncludeClosure(file);
    if (!isMainFile && !closure.contains(parsed_.getPath(definition)))
      return entry->second = reliesOnIncluder(file, closure, macro);
    return entry->second = isGpuOnly(file) || isValidInPlainCxx(macro, file);
  }

  /// Whether `file` already uses a macro of the same family as `macro` that only its includer
  /// defines.
  bool reliesOnIncluder(StringRef file, const llvm::SetVector<StringRef> &closure,
                        StringRef macro) const {
    return llvm::any_of(
        lexFileRange(parsed_, {file.str(), 0, std::numeric_limits<unsigned>::max()}),
        [&](const RawToken &token) {
          if (token.inDirective || !token.text.starts_with(getMacroPrefix(macro)))
            return false;
          clang::Preprocessor &preprocessor = parsed_.sema.getPreprocessor();
          const clang::MacroInfo *macroInfo =
              preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(token.text));
          return macroInfo && !closure.contains(parsed_.getPath(macroInfo->getDefinitionLoc()));
        });
  }

  /// Whether a plain C++ compiler that parses `file` defines `macro` without a GPU keyword.
  bool isValidInPlainCxx(StringRef macro, StringRef file) const {
    bool isValid = false;
    context.parseAsPlainHeader(file, [&](ParsedAST &hostAst) {
      const QualifierExpansion expansion = expandQualifiers(hostAst, macro);
      llvm::StringMap<bool> resultsByFile;
      // If `file` is already invalid as plain C++, the macro cannot break a plain C++ build.
      isValid = (!expansion.hasHost && !expansion.hasDevice && !expansion.hasOther &&
                 (!parsed_.isProjectCode(findObjectMacro(parsed_, macro)->getDefinitionLoc()) ||
                  isDefinedOnEveryPath(hostAst, macro, file, resultsByFile))) ||
                !hostAst.scan.missingIncludes.empty() ||
                llvm::any_of(hostAst.diagnostics, std::mem_fn(&ParseDiagnostic::isError));
    });
    return isValid;
  }

  const ParsedAST &parsed_;
  llvm::StringMap<std::vector<AnnotationSample>> samplesByFile_; ///< By file, sorted by offset.
  llvm::StringMap<int>
      keywordOrderScores_; ///< Positive if a keyword mostly precedes the annotation.
  llvm::StringMap<int> macroUseCounts_;
  llvm::StringMap<unsigned> firstDefinitionIndices_; ///< Keyed by project macro name.
  llvm::StringMap<QualifierExpansion> expansions_;
  llvm::StringMap<bool> gpuOnlyFiles_;
  std::map<std::pair<std::string, StringRef>, bool> availabilityCache_; ///< By macro and file.
  std::optional<std::vector<std::string>> projectMacros_;
};

AnnotationStyle::AnnotationStyle(const CheckContext &context)
    : index_(std::make_unique<Index>(context)) {}
AnnotationStyle::~AnnotationStyle() = default;

std::optional<std::string> AnnotationStyle::addAnnotation(const FunctionDecl &declaration,
                                                          ExecutionSpace space, FixBuilder &edits) {
  const ParsedAST &parsed = index_->context.parsed;
  SourceLocation start = findInsertionPoint(declaration, parsed.sources);
  if (!parsed.isProjectCode(start) || !parsed.getFileRange(start))
    return std::nullopt;
  auto [file, offset] = parsed.getPathAndOffset(start);
  const std::vector<RawToken> leadingTokens = lexFileRange(
      parsed, {file.str(), offset, parsed.getPathAndOffset(declaration.getLocation()).second + 1});
  const llvm::ArrayRef<RawToken> tokens = dropLeadingAttributes(leadingTokens);
  if (!tokens.empty())
    offset = tokens.front().begin;
  const SourceLocation name = parsed.sources.getExpansionLoc(declaration.getLocation());
  const InsertionSite site{
      declaration, file, offset,
      parsed.scan.getEventIndex(parsed.getPath(name), parsed.sources.getFileOffset(name)),
      tokens.take_while([](const RawToken &token) { return isSpecifierKeyword(token.text); })};

  std::string spelling =
      space == ExecutionSpace::HostDevice ? index_->context.options.annotationMacro : "";
  const auto *hostAttribute = declaration.getAttr<clang::CUDAHostAttr>();
  if (hostAttribute && !hostAttribute->isImplicit() && !hostAttribute->isInherited() &&
      parsed.getText(parsed.sources.getExpansionLoc(hostAttribute->getLocation())) == "__host__") {
    edits.insertAfter(parsed.sources.getExpansionLoc(hostAttribute->getLocation()), " __device__");
    return "__device__";
  }
  if (spelling.empty())
    spelling = index_->chooseSpelling(site, space);
  if (spelling.empty() && (space == ExecutionSpace::Device || index_->isGpuOnly(file)))
    spelling = space == ExecutionSpace::Device ? "__device__" : "__host__ __device__";
  if (spelling.empty()) {
    spelling = fallbackMacro;
    edits.addToIncludes(file, fallbackDefinition.str());
  }

  auto inlineKeyword = llvm::find(site.specifiers, "inline");
  if (index_->getExpansion(spelling).hasInline && inlineKeyword != site.specifiers.end()) {
    edits.replaceText(getTokenRange(file, *inlineKeyword), spelling);
    return spelling;
  }
  // Insert the annotation after the specifiers that precede it in the nearest declarations.
  for (auto [index, keyword] : llvm::enumerate(site.specifiers)) {
    if (index + 1 == tokens.size() || tokens[index + 1].inDirective || tokens[index + 1] == "(" ||
        !index_->precedesAnnotation(keyword.text, site))
      break;
    offset = tokens[index + 1].begin;
  }
  edits.replaceText(FileRange{file.str(), offset, offset}, spelling + " ");
  return spelling;
}

} // namespace gpulint
