#include "Discovery/IncludeGraph.h"

#include "Files.h"
#include "gpulint/Project/Discovery/SourceSummary.h"
#include "gpulint/Project/Flag.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

namespace path = llvm::sys::path;

constexpr llvm::StringLiteral systemDirectories[] = {"/usr/local/include", "/usr/include"};

/// Directories in which Linux distributions install libraries that require an include flag.
constexpr llvm::StringLiteral libraryDirectories[] = {
    "/usr/local/include/eigen3",         "/usr/include/eigen3",
    "/usr/local/include/opencv4",        "/usr/include/opencv4",
    "/usr/include/hdf5/serial",          "/usr/include/suitesparse",
    "/usr/include/x86_64-linux-gnu/mpi", "/usr/include/aarch64-linux-gnu/mpi"};

bool isStandardHeader(llvm::StringRef spelling) {
  static const llvm::StringSet<> cHeaders{
      "assert.h", "complex.h", "ctype.h",  "errno.h",  "fenv.h",   "float.h",   "inttypes.h",
      "limits.h", "locale.h",  "math.h",   "signal.h", "stdarg.h", "stdbool.h", "stddef.h",
      "stdint.h", "stdio.h",   "stdlib.h", "string.h", "time.h",   "unistd.h",  "wchar.h"};
  bool isCxxHeader = llvm::all_of(spelling, [](char c) { return llvm::isLower(c) || c == '_'; });
  return isCxxHeader || cHeaders.contains(spelling) || spelling.starts_with("sys/") ||
         getHeaderRuntime(spelling);
}

/// Returns the candidate nearest to `includer`. Ties are broken by proximity to `mainFile`, then by
/// an include/ directory, then by the shallower path.
const IncludeGraph::Candidate &
findNearestCandidate(llvm::ArrayRef<IncludeGraph::Candidate> candidates, llvm::StringRef includer,
                     llvm::StringRef mainFile) {
  auto getRank = [&](const IncludeGraph::Candidate &candidate) {
    llvm::StringRef file = candidate.file->path;
    return std::tuple(getCommonPrefixDepth(file, includer), getCommonPrefixDepth(file, mainFile),
                      candidate.directory.ends_with("/include"),
                      -static_cast<int>(file.count('/')));
  };
  return *llvm::max_element(candidates, [&](auto &a, auto &b) { return getRank(a) < getRank(b); });
}

} // namespace

IncludeGraph::IncludeGraph(const ProjectScope &scope, SourceTree &tree,
                           llvm::StringRef buildDirectory)
    : scope_(scope), tree_(tree), buildDirectory_(buildDirectory) {}
IncludeGraph::~IncludeGraph() = default;

IncludeGraph::File &IncludeGraph::getOrCreateFile(llvm::StringRef filePath) {
  auto [entry, isNew] = files_.try_emplace(filePath);
  if (isNew) {
    entry->second.path = entry->first();
    entry->second.isInProject = scope_.contains(filePath) || isWithin(filePath, buildDirectory_);
  }
  return entry->second;
}

IncludeGraph::File &IncludeGraph::ensureScanned(File &file) {
  if (std::exchange(file.isScanned_, true))
    return file;
  if (auto text = readRegularFile(file.path))
    file.summary = scanSource((*text)->getBuffer());
  else
    file.readError = text.getError().message();
  return file;
}

IncludeGraph::File *IncludeGraph::probeFile(llvm::StringRef directory, llvm::StringRef name) {
  auto [entry, isNew] =
      probeCache_.try_emplace(name.starts_with("/") ? name.str() : joinPath(directory, name));
  if (isNew && llvm::sys::fs::is_regular_file(entry->first()))
    entry->second = &getOrCreateFile(canonicalizePath(entry->first()));
  return entry->second;
}

IncludeGraph::HeaderName &IncludeGraph::internHeaderName(llvm::StringRef text) {
  auto [entry, isNew] = headerNames_.try_emplace(text);
  if (isNew)
    entry->second = {.text = entry->first(), .isStandard = isStandardHeader(text)};
  return entry->second;
}

const std::vector<IncludeGraph::File::Edge> &IncludeGraph::getEdges(File &file) {
  if (!file.edges_) {
    file.edges_.emplace();
    for (const IncludeDirective &directive : ensureScanned(file).summary.includes) {
      File *localFile = directive.isAngled
                            ? nullptr
                            : probeFile(path::parent_path(file.path), directive.spelling);
      // A header found relative to a project file is a project file, even outside the root.
      if (localFile && file.isInProject)
        localFile->isInProject = true;
      file.edges_->push_back({&directive, &internHeaderName(directive.spelling), localFile});
    }
  }
  return *file.edges_;
}

IncludeGraph::File *IncludeGraph::resolveInclude(SearchPath &searchPath,
                                                 const HeaderName &headerName) {
  auto [entry, isNew] = searchPath.resolvedFiles.try_emplace(&headerName);
  if (isNew)
    for (const std::string &directory : searchPath.directories)
      if ((entry->second = probeFile(directory, headerName.text)))
        break;
  return entry->second;
}

llvm::ArrayRef<IncludeGraph::Candidate> IncludeGraph::findCandidates(const File &includer,
                                                                     const File::Edge &edge) {
  HeaderName &headerName = *edge.headerName;
  if (!headerName.isOnSystemPath)
    headerName.isOnSystemPath = llvm::any_of(systemDirectories, [&](llvm::StringRef directory) {
      return probeFile(directory, headerName.text);
    });
  // <error.h> is a system header, but <rocprim/rocprim.hpp> within rocPRIM is a project header.
  if (headerName.isStandard ||
      (*headerName.isOnSystemPath && edge.directive->isAngled && !headerName.text.contains('/')))
    return {};
  if (!headerName.treeCandidates) {
    headerName.treeCandidates.emplace();
    llvm::StringRef suffix = path::remove_leading_dotslash(headerName.text);
    bool hasParentComponent = suffix.contains("../");
    if (hasParentComponent)
      suffix = suffix.rsplit("../").second;
    for (llvm::StringRef file : tree_.findFilesByName(path::filename(suffix)))
      if (llvm::StringRef directory = file;
          directory.consume_back(suffix) && directory.consume_back("/"))
        headerName.treeCandidates->push_back(
            {&getOrCreateFile(file), hasParentComponent ? "" : directory.str()});
  }
  if (headerName.treeCandidates->empty())
    return findAncestorCandidates(includer, headerName);
  return *headerName.treeCandidates;
}

/// Searches the ancestor directories of `includer` for a header that the tree listing omits: one
/// reached through a symlink, or just outside the input paths.
llvm::ArrayRef<IncludeGraph::Candidate>
IncludeGraph::findAncestorCandidates(const File &includer, const HeaderName &headerName) {
  llvm::StringRef directory = path::parent_path(includer.path);
  auto [entry, isNew] = ancestorCandidates_.try_emplace({directory, &headerName});
  for (unsigned levelsOutsideRoot = 0; isNew && levelsOutsideRoot < 3 && directory.count('/') > 1;
       directory = path::parent_path(directory)) {
    levelsOutsideRoot += !isWithin(path::parent_path(directory), scope_.root);
    for (const std::string &searchDirectory : {directory.str(), joinPath(directory, "include")})
      if (File *file = probeFile(searchDirectory, headerName.text))
        return entry->second = {{file, searchDirectory}};
  }
  return entry->second;
}

const std::string &IncludeGraph::findLibraryDirectory(HeaderName &headerName) {
  if (!headerName.libraryDirectory) {
    const auto *it = llvm::find_if(libraryDirectories, [&](llvm::StringRef directory) {
      return !headerName.isStandard && !headerName.isOnSystemPath.value_or(false) &&
             probeFile(directory, headerName.text);
    });
    headerName.libraryDirectory = it == std::end(libraryDirectories) ? "" : it->str();
  }
  return *headerName.libraryDirectory;
}

bool IncludeGraph::shadowsStandardHeader(llvm::StringRef directory) {
  auto [entry, isNew] = shadowingCache_.try_emplace(directory);
  std::error_code error;
  if (isNew)
    for (llvm::sys::fs::directory_iterator it(directory, error), end; it != end && !error;
         it.increment(error))
      entry->second |= it->path().ends_with(".h") && isStandardHeader(path::filename(it->path()));
  return entry->second;
}

bool IncludeGraph::includesHeaderName(File &file, const HeaderName &name) {
  return llvm::any_of(getEdges(file),
                      [&](const File::Edge &edge) { return edge.headerName == &name; });
}

IncludeGraph::IncludeClosure IncludeGraph::computeClosure(llvm::StringRef mainFile,
                                                          llvm::ArrayRef<std::string> flags,
                                                          TraversalMode mode) {
  std::vector<std::string> directories;
  using enum Flag::Kind;
  for (Flag::Kind kind : {QuoteInclude, Include, SystemInclude, AfterInclude})
    for (const std::string &text : flags)
      if (const Flag flag(text); flag.kind == kind)
        directories.push_back(flag.value.str());
  if (mode == TraversalMode::SearchPathOnly)
    directories.insert(directories.end(), std::begin(systemDirectories),
                       std::end(systemDirectories));
  SearchPath &searchPath = searchPaths_[directories];
  searchPath.directories = std::move(directories);

  IncludeClosure closure;
  std::vector<File *> queue;
  ++visitId_;
  auto enqueueFile = [&](File *file) {
    if (file && std::exchange(file->lastVisitId_, visitId_) != visitId_)
      queue.push_back(file);
  };
  auto addMissingFlag = [&](llvm::StringRef flag, llvm::StringRef directory) {
    if (!directory.empty() &&
        llvm::none_of(closure.missingFlags, [&](llvm::StringRef existingFlag) {
          return existingFlag.consume_front(flag) && existingFlag == directory;
        }))
      closure.missingFlags.push_back((flag + directory).str());
  };

  enqueueFile(&getOrCreateFile(mainFile));
  for (llvm::StringRef flag : flags)
    if (llvm::StringRef name = Flag(flag).value; Flag(flag).isForcedInclude())
      enqueueFile(name.starts_with("/") ? probeFile("", name)
                                        : resolveInclude(searchPath, internHeaderName(name)));

  for (std::size_t index = 0; index < queue.size(); ++index) {
    File &includer = *queue[index];
    for (const File::Edge &edge : getEdges(includer)) {
      if ((edge.directive->isConditional && mode == TraversalMode::Unconditional) ||
          (edge.directive->isMacroValue && mode < TraversalMode::AllMatches))
        continue;
      File *resolvedFile = edge.localFile;
      if (!resolvedFile && (!edge.headerName->isStandard || mode >= TraversalMode::AllMatches))
        resolvedFile = resolveInclude(searchPath, *edge.headerName);
      if (resolvedFile || mode == TraversalMode::SearchPathOnly) {
        if (resolvedFile && (resolvedFile->isInProject || mode == TraversalMode::SearchPathOnly))
          enqueueFile(resolvedFile);
        continue;
      }
      llvm::ArrayRef<Candidate> candidates = findCandidates(includer, edge);
      if (candidates.empty()) {
        addMissingFlag("-isystem", findLibraryDirectory(*edge.headerName));
      } else if (mode == TraversalMode::AllMatches) {
        for (const Candidate &candidate : candidates)
          enqueueFile(candidate.file);
      } else {
        const Candidate &candidate = findNearestCandidate(candidates, includer.path, mainFile);
        // Skip a wrapper header that has the same name as the header that it includes.
        if (candidate.file == &includer || (edge.headerName->isOnSystemPath == true &&
                                            includesHeaderName(*candidate.file, *edge.headerName)))
          continue;
        enqueueFile(candidate.file);
        llvm::StringRef nonShadowingFlag = edge.directive->isAngled ? "-idirafter" : "-iquote";
        addMissingFlag(shadowsStandardHeader(candidate.directory) ? nonShadowingFlag : "-I",
                       candidate.directory);
      }
    }
  }
  closure.files.assign(queue.begin(), queue.end());
  return closure;
}

} // namespace gpulint
