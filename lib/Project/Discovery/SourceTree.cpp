#include "Discovery/SourceTree.h"

#include "Discovery/Git.h"
#include "Files.h"
#include "gpulint/Project/Discovery/SourceKind.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <deque>
#include <set>

namespace gpulint {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

/// Outside a git repository the root is the working directory, which may be an entire file system.
/// The breadth-first header search stops there after this many directory entries.
constexpr std::size_t maxSearchEntries = 100'000;

bool isToolDirectory(llvm::StringRef name) {
  return name.starts_with(".") || name.starts_with("temp.linux-") ||
         name.starts_with("lib.linux-") ||
         llvm::is_contained<llvm::StringRef>(
             {"CMakeFiles", "node_modules", "site-packages", "__pycache__"}, name);
}

/// Returns true if `entries` identify the directory `name` as build output or an installed
/// environment.
bool isGeneratedDirectory(llvm::StringRef name, const std::vector<fs::directory_entry> &entries) {
  auto containsAnyEntry = [&](std::initializer_list<llvm::StringRef> names) {
    return llvm::any_of(entries, [&](const fs::directory_entry &entry) {
      return llvm::is_contained(names, path::filename(entry.path()));
    });
  };
  // A build script identifies a source directory, even after an in-source build.
  return (containsAnyEntry({"CMakeCache.txt", "CMakeFiles", "meson-private", "pyvenv.cfg",
                            "conda-meta", "CACHEDIR.TAG"}) ||
          (name.contains_insensitive("build") &&
           containsAnyEntry({"compile_commands.json", "build.ninja", "config.status"}))) &&
         !containsAnyEntry({"CMakeLists.txt", "meson.build"});
}

} // namespace

/// Traverses breadth-first in sorted order, so the result does not depend on the file system.
class SourceTree::Walker {
public:
  Walker(SourceTree &tree, const std::string &rootDirectory, Listing &listing)
      : tree_(tree), rootDirectory_(rootDirectory), listing_(listing),
        workTree_(findGitTopLevel(rootDirectory)) {}

  void walkTree() {
    bool isBounded =
        workTree_.empty() && !llvm::is_contained(tree_.scope_.explicitPaths, rootDirectory_);
    if (!workTree_.empty())
      tree_.loadIgnoredPaths(workTree_);
    enqueueDirectory(rootDirectory_, /*inSubmodule=*/false);
    for (; !queue_.empty() && !(isBounded && entryCount_ > maxSearchEntries); queue_.pop_front())
      visitDirectory(queue_.front().first, queue_.front().second);
    addTrackedHiddenFiles();
  }

private:
  void enqueueDirectory(const std::string &directory, bool inSubmodule) {
    if (visitedDirectories_.insert(directory).second)
      queue_.emplace_back(directory, inSubmodule);
  }

  /// Tools keep copies of sources in hidden directories, so only tracked files there count.
  void addTrackedHiddenFiles() {
    if (llvm::none_of(hiddenFiles_, [](const std::string &file) { return getSourceKind(file); }))
      return;
    if (auto trackedPaths = listGitTrackedPaths(workTree_))
      llvm::copy_if(*trackedPaths, std::back_inserter(listing_.files),
                    [&](const std::string &file) { return hiddenFiles_.contains(file); });
    else
      recordSkippedPath(rootDirectory_, FileStatus::State::Incomplete,
                        "cannot list tracked files: " + llvm::toString(trackedPaths.takeError()));
  }

  void collectHiddenFiles(const std::string &directory) {
    std::error_code error;
    for (fs::recursive_directory_iterator it(directory, error, /*follow_symlinks=*/false), end;
         it != end && !error; it.increment(error))
      if (tree_.ignoredPaths_.contains(it->path()) || it->path().ends_with("/.git"))
        it.no_push();
      else if (it->type() == fs::file_type::regular_file)
        hiddenFiles_.insert(it->path());
  }

  void recordSkippedPath(const std::string &path, FileStatus::State state, std::string reason) {
    listing_.skipped.push_back({path, state, std::move(reason)});
  }

  void visitDirectory(const std::string &directory, bool inSubmodule) {
    std::vector<fs::directory_entry> entries;
    std::error_code error;
    for (fs::directory_iterator it(directory, error, /*follow_symlinks=*/false), end;
         it != end && !error; it.increment(error))
      entries.push_back(*it);
    if (error && !inSubmodule)
      recordSkippedPath(directory, FileStatus::State::Incomplete,
                        "cannot be listed: " + error.message());
    entryCount_ += entries.size();
    llvm::sort(entries, [](const auto &a, const auto &b) { return a.path() < b.path(); });

    if (directory != rootDirectory_) {
      if (isGeneratedDirectory(path::filename(directory), entries))
        return;
      if (!inSubmodule && llvm::any_of(entries, [](const fs::directory_entry &entry) {
            return entry.path().ends_with("/.git");
          })) {
        inSubmodule = !workTree_.empty();
        if (inSubmodule)
          recordSkippedPath(directory, FileStatus::State::Skipped,
                            "a separate git repository; pass its path to check all of it");
        else
          tree_.loadIgnoredPaths(directory);
      }
    }
    for (const fs::directory_entry &entry : entries)
      if (!tree_.ignoredPaths_.contains(entry.path()))
        visitEntry(entry, inSubmodule);
  }

  void visitEntry(const fs::directory_entry &entry, bool inSubmodule) {
    llvm::StringRef name = path::filename(entry.path());
    std::string resolvedPath = entry.path();
    fs::file_type type = entry.type();
    if (type == fs::file_type::symlink_file) {
      resolvedPath = canonicalizePath(resolvedPath);
      type = fs::get_file_type(resolvedPath);
      bool isOutsideScope = !tree_.scope_.contains(resolvedPath);
      bool isDirectory = type == fs::file_type::directory_file;
      // A symlink to an ancestor directory would add files outside the input paths.
      if (name.starts_with("bazel-") || (isDirectory && isWithin(rootDirectory_, resolvedPath)))
        return;
      if (isOutsideScope || (!isDirectory && type != fs::file_type::regular_file)) {
        if (!inSubmodule &&
            (isDirectory ? !isToolDirectory(name) : getSourceKind(name).has_value()))
          recordSkippedPath(entry.path(), FileStatus::State::Skipped,
                            isOutsideScope
                                ? "a symlink to outside the project; pass its path to check it"
                                : "a symlink that does not resolve to a regular file");
        return;
      }
    }
    // Without git's ignore rules, identify build output by its conventional name.
    bool isBuildDirectory =
        workTree_.empty() && name == "build" && path::parent_path(resolvedPath) == rootDirectory_;
    if (type == fs::file_type::directory_file && !isToolDirectory(name) && !isBuildDirectory)
      enqueueDirectory(resolvedPath, inSubmodule);
    else if (type == fs::file_type::directory_file && name.starts_with(".") && name != ".git" &&
             !workTree_.empty() && !inSubmodule)
      collectHiddenFiles(resolvedPath);
    // Files that start with "._" are resource forks that macOS adds to archives.
    else if (type == fs::file_type::regular_file && !name.starts_with("._"))
      (inSubmodule ? listing_.submoduleFiles : listing_.files).push_back(std::move(resolvedPath));
  }

  SourceTree &tree_;
  const std::string &rootDirectory_;
  Listing &listing_;
  std::string workTree_;
  std::deque<std::pair<std::string, bool>> queue_;
  llvm::StringSet<> visitedDirectories_;
  std::set<std::string> hiddenFiles_; ///< Files in hidden directories that git does not ignore.
  std::size_t entryCount_ = 0;
};

void SourceTree::loadIgnoredPaths(const std::string &topLevel) {
  if (!queriedWorkTrees_.insert(topLevel).second)
    return;
  if (llvm::Expected<std::vector<std::string>> paths = listGitIgnoredPaths(topLevel))
    ignoredPaths_.insert_range(*paths);
  else
    warnings_.push_back("files that git ignores are not skipped: " +
                        llvm::toString(paths.takeError()));
}

const SourceTree::Listing &SourceTree::listDirectory(const std::string &directory) {
  auto [entry, isNew] = listings_.try_emplace(directory);
  if (isNew)
    Walker(*this, directory, entry->second).walkTree();
  return entry->second;
}

std::vector<std::string> SourceTree::getSearchDirectories() const {
  std::set<std::string> directories;
  for (const std::string &inputPath : scope_.explicitPaths) {
    bool inRoot = isWithin(inputPath, scope_.root);
    if (inRoot)
      directories.insert(scope_.root);
    if (fs::is_directory(inputPath))
      directories.insert(inputPath);
    else if (!inRoot)
      directories.insert(path::parent_path(inputPath).str());
  }
  return {directories.begin(), directories.end()};
}

llvm::ArrayRef<llvm::StringRef> SourceTree::findFilesByName(llvm::StringRef name) {
  if (!filesByName_) {
    filesByName_.emplace();
    llvm::DenseSet<llvm::StringRef> seen;
    for (const std::string &directory : getSearchDirectories()) {
      const Listing &listing = listDirectory(directory);
      for (llvm::StringRef file :
           llvm::concat<const std::string>(listing.files, listing.submoduleFiles))
        if (seen.insert(file).second)
          (*filesByName_)[path::filename(file)].push_back(file);
    }
  }
  return (*filesByName_)[name];
}

} // namespace gpulint
