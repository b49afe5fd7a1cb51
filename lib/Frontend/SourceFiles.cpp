#include "gpulint/Frontend/SourceFiles.h"

#include "gpulint/Frontend/Scan/DirectiveIndex.h"
#include "gpulint/Project/Discovery/SourceSummary.h"
#include "gpulint/Support/CanonicalPathCache.h"
#include "gpulint/Support/LineTable.h"
#include "gpulint/Support/Paths.h"

#include <clang/Lex/DependencyDirectivesScanner.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace gpulint {

using llvm::StringRef;
namespace scan = clang::dependency_directives_scan;
namespace vfs = llvm::vfs;

struct CachedContents {
  std::string text;
  std::uint64_t hash = 0;
  std::vector<SourceRewrite> rewrites;
  std::optional<DirectiveIndex> directiveIndex;
  std::optional<LineTable> lines;
  std::optional<bool> scanSucceeded;
  llvm::SmallVector<scan::Token, 0> tokens;
  llvm::SmallVector<scan::Directive, 0> directives;
};

struct CachedPath {
  llvm::ErrorOr<vfs::Status> status = std::error_code();
  std::string canonical;
  CachedContents *contents = nullptr;
  std::optional<std::vector<std::string>> listing;
};

namespace {

/// Runs Clang's dependency scanner; returns false on failure. The scanner drops an #ifdef or
/// #ifndef that contains no directive, but `PreprocessorScan` needs its result. Each is therefore
/// scanned as an #if, which the scanner keeps, and restored afterwards.
bool scanDirectives(CachedContents &contents) {
  StringRef text = contents.text;
  std::string scannerInput = contents.text;
  auto getKeywordAt = [&](std::size_t offset) -> StringRef {
    StringRef spelling = text.substr(offset).take_while(llvm::isAlpha);
    return spelling == "ifdef" || spelling == "ifndef" ? spelling : "";
  };
  for (std::size_t offset = text.find('#'); offset != StringRef::npos;
       offset = text.find('#', offset + 1)) {
    std::size_t keyword = text.find_first_not_of(" \t", offset + 1);
    if (std::size_t length = getKeywordAt(keyword).size())
      scannerInput.replace(keyword + 2, length - 2, length - 2, ' ');
  }
  if (clang::scanSourceForDependencyDirectives(scannerInput, contents.tokens, contents.directives))
    return false;
  for (scan::Directive &directive : contents.directives) {
    if (directive.Kind != scan::pp_if)
      continue;
    scan::Token &keyword = contents.tokens[&directive.Tokens[1] - contents.tokens.data()];
    if (StringRef spelling = getKeywordAt(keyword.Offset); !spelling.empty()) {
      keyword.Length = spelling.size();
      directive.Kind = spelling == "ifdef" ? scan::pp_ifdef : scan::pp_ifndef;
    }
  }
  return true;
}

class OpenFile : public vfs::File {
public:
  OpenFile(vfs::Status status, StringRef text) : status_(std::move(status)), text_(text) {}
  llvm::ErrorOr<vfs::Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine &, std::int64_t,
                                                               bool, bool) override {
    return llvm::MemoryBuffer::getMemBuffer(text_, status_.getName());
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status status_;
  StringRef text_;
};

} // namespace

class SourceFiles::Cache : public vfs::ProxyFileSystem {
public:
  explicit Cache(Overlay overlay)
      : ProxyFileSystem(vfs::getRealFileSystem()), overlay_(std::move(overlay)) {}

  llvm::ErrorOr<vfs::Status> status(const llvm::Twine &path) override {
    std::string name = path.str();
    return isPreamble(name) ? ProxyFileSystem::status(name) : getEntry(name).status;
  }

  bool exists(const llvm::Twine &path) override { return static_cast<bool>(status(path)); }

  llvm::ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const llvm::Twine &path) override {
    std::string name = path.str();
    if (isPreamble(name))
      return ProxyFileSystem::openFileForRead(name);
    const CachedPath &fileEntry = getEntry(name);
    if (!fileEntry.contents)
      return fileEntry.status ? std::make_error_code(std::errc::is_a_directory)
                              : fileEntry.status.getError();
    return std::make_unique<OpenFile>(*fileEntry.status, fileEntry.contents->text);
  }

  CachedPath &getEntry(StringRef path) {
    auto [iterator, isNew] = entries_.try_emplace(path);
    if (isNew)
      loadEntry(path, iterator->second);
    accessedEntries.insert(&*iterator);
    return iterator->second;
  }

  llvm::SetVector<llvm::StringMapEntry<CachedPath> *> accessedEntries;

private:
  static bool isPreamble(StringRef path) {
    return llvm::sys::path::filename(path).starts_with("llvmcache-");
  }

  void loadEntry(StringRef path, CachedPath &entry) {
    entry.status = ProxyFileSystem::status(path);
    if (!entry.status || !entry.status->isRegularFile())
      return;
    entry.canonical = canonicalPaths_.getPath(path);
    auto [iterator, isNew] = contents_.try_emplace(entry.canonical);
    CachedContents &contents = iterator->second;
    if (isNew) {
      if (auto unsaved = overlay_.find(entry.canonical); unsaved != overlay_.end()) {
        contents.text = unsaved->second;
      } else if (auto buffer = llvm::MemoryBuffer::getFile(path)) {
        contents.text = (*buffer)->getBuffer();
      } else {
        entry.status = buffer.getError();
        contents_.erase(iterator);
        return;
      }
      contents.hash = hashContents(contents.text);
      contents.rewrites = rewriteNvccSyntax(contents.text);
    }
    entry.contents = &contents;
    entry.status = vfs::Status::copyWithNewSize(*entry.status, contents.text.size());
  }

  Overlay overlay_;
  CanonicalPathCache canonicalPaths_;
  llvm::StringMap<CachedPath> entries_;
  llvm::StringMap<CachedContents> contents_;
};

SourceFiles::SourceFiles(Overlay overlay) : cache_(new Cache(std::move(overlay))) {}
SourceFiles::~SourceFiles() = default;

vfs::FileSystem &SourceFiles::getFileSystem() {
  return *cache_;
}

std::optional<StringRef> SourceFiles::getText(StringRef path) {
  const CachedContents *contents = cache_->getEntry(path).contents;
  return contents ? std::optional<StringRef>(contents->text) : std::nullopt;
}

llvm::ArrayRef<SourceRewrite> SourceFiles::getRewrites(StringRef path) {
  const CachedContents *contents = cache_->getEntry(path).contents;
  return contents ? llvm::ArrayRef(contents->rewrites) : llvm::ArrayRef<SourceRewrite>();
}

std::uint64_t SourceFiles::getContentHash(StringRef path) {
  const CachedContents *contents = cache_->getEntry(path).contents;
  return contents ? contents->hash : 0;
}

StringRef SourceFiles::getCanonicalPath(StringRef path) {
  CachedPath &entry = cache_->getEntry(path);
  if (entry.canonical.empty())
    entry.canonical = canonicalizePath(path);
  return entry.canonical;
}

std::vector<std::string> SourceFiles::listDirectory(StringRef directory) {
  CachedPath &entry = cache_->getEntry(directory);
  if (!entry.listing)
    entry.listing = listFileNames(directory);
  return *entry.listing;
}

std::optional<llvm::ArrayRef<scan::Directive>> SourceFiles::getDirectives(StringRef path) {
  CachedContents *contents = cache_->getEntry(path).contents;
  if (!contents)
    return std::nullopt;
  if (!contents->scanSucceeded)
    contents->scanSucceeded = scanDirectives(*contents);
  if (!*contents->scanSucceeded)
    return std::nullopt;
  return contents->directives;
}

const DirectiveIndex &SourceFiles::getDirectiveIndex(StringRef path) {
  static const DirectiveIndex empty;
  CachedContents *contents = cache_->getEntry(path).contents;
  if (!contents)
    return empty;
  if (!contents->directiveIndex)
    contents->directiveIndex = DirectiveIndex::buildFromText(contents->text);
  return *contents->directiveIndex;
}

Location SourceFiles::getLocation(StringRef path, unsigned begin, unsigned end) {
  CachedContents *contents = cache_->getEntry(path).contents;
  if (!contents)
    return {};
  if (!contents->lines)
    contents->lines.emplace(contents->text);
  auto [line, column] = contents->lines->getLineAndColumn(begin);
  auto [endLine, endColumn] = contents->lines->getLineAndColumn(end);
  return {getCanonicalPath(path).str(), line, column, endLine, endColumn};
}

std::vector<UnitInput> SourceFiles::takeInputs() {
  std::vector<UnitInput> inputs;
  for (const auto *accessed : cache_->accessedEntries.takeVector()) {
    const CachedPath &entry = accessed->second;
    UnitInput input{accessed->first().str()};
    if (entry.contents) {
      input.state = UnitInput::State::File;
      input.hash = entry.contents->hash;
    } else if (entry.status && entry.status->isDirectory()) {
      input.state = UnitInput::State::Directory;
      input.hash = entry.listing ? hashListing(*entry.listing) : 0;
    }
    inputs.push_back(std::move(input));
  }
  llvm::sort(inputs);
  return inputs;
}

} // namespace gpulint
