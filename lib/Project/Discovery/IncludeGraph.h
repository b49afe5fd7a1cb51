// An approximate include graph built by lexical scanning. Conditionals are not evaluated, so every
// branch contributes edges. Each file is scanned lazily and at most once.
#pragma once

#include "Discovery/SourceTree.h"
#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Project/Discovery/SourceSummary.h"

#include <llvm/ADT/DenseMap.h>

#include <map>

namespace gpulint {

class IncludeGraph {
public:
  struct HeaderName;
  struct File {
    llvm::StringRef path;
    bool isInProject = false;
    std::string readError;
    SourceSummary summary;

  private:
    friend IncludeGraph;
    struct Edge {
      const IncludeDirective *directive;
      HeaderName *headerName;
      File *localFile; ///< The match for a quoted include in the includer's directory.
    };
    bool isScanned_ = false;
    std::optional<std::vector<Edge>> edges_;
    unsigned lastVisitId_ = 0;
  };

  enum class TraversalMode : std::uint8_t {
    Unconditional,  ///< Project files only; skips includes inside an #if.
    NearestMatch,   ///< Project files; an unresolved include uses the nearest file of that name.
    AllMatches,     ///< Project files; an unresolved include uses every file of that name.
    SearchPathOnly, ///< Only files that the flags resolve, including those outside the project.
  };

  struct IncludeClosure {
    std::vector<const File *> files; ///< The starting file is first.
    /// Additional flags that resolve the includes that the given flags do not.
    std::vector<std::string> missingFlags;
  };

  /// Files under `buildDirectory`, such as generated headers, count as project files.
  IncludeGraph(const ProjectScope &scope, SourceTree &tree, llvm::StringRef buildDirectory);
  ~IncludeGraph();

  const File &getFile(llvm::StringRef path) { return ensureScanned(getOrCreateFile(path)); }
  IncludeClosure computeClosure(llvm::StringRef path, llvm::ArrayRef<std::string> flags,
                                TraversalMode mode);

  /// A header that an include would resolve to if `directory` were on the search path.
  struct Candidate {
    File *file;
    std::string directory; ///< Empty if the spelling contains "../", which implies none.
  };
  struct HeaderName {
    llvm::StringRef text;
    bool isStandard = false; ///< A standard library or GPU runtime header; never a project file.
    std::optional<std::vector<Candidate>> treeCandidates;
    std::optional<bool> isOnSystemPath;
    std::optional<std::string> libraryDirectory;
  };

private:
  struct SearchPath {
    std::vector<std::string> directories;
    llvm::DenseMap<const HeaderName *, File *> resolvedFiles;
  };

  File &getOrCreateFile(llvm::StringRef filePath);
  File &ensureScanned(File &file);
  File *probeFile(llvm::StringRef directory, llvm::StringRef name);
  HeaderName &internHeaderName(llvm::StringRef text);
  const std::vector<File::Edge> &getEdges(File &file);
  File *resolveInclude(SearchPath &searchPath, const HeaderName &headerName);
  llvm::ArrayRef<Candidate> findCandidates(const File &includer, const File::Edge &edge);
  llvm::ArrayRef<Candidate> findAncestorCandidates(const File &includer,
                                                   const HeaderName &headerName);
  const std::string &findLibraryDirectory(HeaderName &headerName);
  bool includesHeaderName(File &file, const HeaderName &name);
  /// Returns true if -I for `directory` would shadow a standard or runtime header such as "cuda.h".
  bool shadowsStandardHeader(llvm::StringRef directory);

  const ProjectScope &scope_;
  SourceTree &tree_;
  std::string buildDirectory_;
  llvm::StringMap<File> files_;
  llvm::StringMap<File *> probeCache_;
  llvm::StringMap<HeaderName> headerNames_;
  llvm::StringMap<bool> shadowingCache_;
  std::map<std::vector<std::string>, SearchPath> searchPaths_;
  std::map<std::pair<llvm::StringRef, const HeaderName *>, std::vector<Candidate>>
      ancestorCandidates_;
  unsigned visitId_ = 0;
};

} // namespace gpulint
