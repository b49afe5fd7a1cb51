#pragma once

#include <llvm/Support/Error.h>
#include <llvm/Support/GlobPattern.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace gpulint {

/// Patterns with .gitignore semantics. A pattern without a slash matches a path component at any
/// depth; any other is relative to its base directory. `*` matches within one component and `**`
/// across components. Matching a directory matches its contents, and a later `!pattern` negates
/// earlier matches.
class PathPatterns {
public:
  llvm::Error addPattern(llvm::StringRef text, llvm::StringRef directory);
  bool matches(llvm::StringRef path) const;
  bool empty() const { return patterns_.empty(); }
  /// Returns the pattern strings, rewritten relative to `directory`.
  std::vector<std::string> getPatternStrings(llvm::StringRef directory) const;

private:
  struct Pattern {
    std::string text; ///< Without the leading "!". The globs reference this string.
    std::string directory;
    bool isNegated = false;
    bool isAnchored = false;
    std::vector<std::optional<llvm::GlobPattern>> components; ///< nullopt for `**`.

    bool matchesPathPrefix(llvm::StringRef path) const;
  };
  std::vector<std::shared_ptr<const Pattern>> patterns_;
};

} // namespace gpulint
