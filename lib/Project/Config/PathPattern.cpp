#include "Config/PathPattern.h"

#include "Files.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <llvm/ADT/SmallBitVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace gpulint {

llvm::Error PathPatterns::addPattern(llvm::StringRef spelling, llvm::StringRef directory) {
  constexpr std::size_t maxBraceExpansions = 256;
  auto pattern = std::make_shared<Pattern>();
  llvm::StringRef text = spelling.trim();
  pattern->isNegated = text.consume_front("!");
  pattern->text = text.str();
  llvm::replace(pattern->text, '\\', '/');
  text = llvm::StringRef(pattern->text).rtrim('/');
  if (text.empty())
    return makeError("'{}' is not a path pattern", spelling);
  pattern->isAnchored = text.contains('/') || text == ".";
  if (!pattern->isAnchored)
    pattern->components.emplace_back();
  for (; text.consume_front("../"); directory = llvm::sys::path::parent_path(directory))
    ;
  pattern->directory = directory.str();
  for (llvm::StringRef component : llvm::split(text, '/')) {
    if (component == "**") {
      pattern->components.emplace_back();
    } else if (!component.empty() && component != ".") {
      llvm::Expected<llvm::GlobPattern> glob =
          llvm::GlobPattern::create(component, maxBraceExpansions);
      if (!glob)
        return makeError("'{}' is not a path pattern: {}", spelling,
                         llvm::toString(glob.takeError()));
      pattern->components.emplace_back(std::move(*glob));
    }
  }
  patterns_.push_back(std::move(pattern));
  return llvm::Error::success();
}

bool PathPatterns::Pattern::matchesPathPrefix(llvm::StringRef path) const {
  // Bit i is set if the first i pattern components can match the path components consumed so far.
  llvm::SmallBitVector states(components.size() + 1);
  states.set(0);
  for (path = path.ltrim('/');;) {
    for (std::size_t i = 0; i < components.size(); ++i)
      if (states[i] && !components[i])
        states.set(i + 1);
    if (states.back() || path.empty())
      return states.back();
    llvm::StringRef component;
    std::tie(component, path) = path.split('/');
    llvm::SmallBitVector nextStates(states.size());
    for (unsigned i : states.set_bits())
      if (!components[i] || components[i]->match(component))
        nextStates.set(components[i] ? i + 1 : i);
    states = std::move(nextStates);
  }
}

bool PathPatterns::matches(llvm::StringRef path) const {
  for (const auto &pattern : llvm::reverse(patterns_)) {
    // A leading slash anchors the pattern to its base directory. The pattern is absolute instead if
    // it starts with that directory, or if `path` is outside that directory.
    bool isAbsolute =
        pattern->text.starts_with("/") &&
        (isWithin(pattern->text, pattern->directory) || !isWithin(path, pattern->directory));
    if (isAbsolute ? pattern->matchesPathPrefix(path)
                   : isWithin(path, pattern->directory) &&
                         pattern->matchesPathPrefix(path.substr(pattern->directory.size())))
      return !pattern->isNegated;
  }
  return false;
}

std::vector<std::string> PathPatterns::getPatternStrings(llvm::StringRef directory) const {
  std::vector<std::string> result;
  for (const auto &pattern : patterns_) {
    llvm::StringRef text = pattern->text;
    while (text.consume_front("../"))
      ;
    std::string rebased = text.str();
    if (pattern->directory != directory && !isWithin(text, pattern->directory))
      rebased = joinPath(getRelativePath(pattern->directory, directory),
                         (pattern->isAnchored ? "" : "**/") + text.ltrim('/').str());
    else if (text.size() < pattern->text.size())
      rebased.insert(0, "./");
    result.push_back((pattern->isNegated ? "!" : "") + rebased);
  }
  return result;
}

} // namespace gpulint
