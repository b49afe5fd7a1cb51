#include "FixIts/FixBuilder.h"

#include "gpulint/Frontend/Scan/DirectiveIndex.h"
#include "gpulint/Support/Text.h"

#include <clang/AST/ExprCXX.h>

namespace gpulint {
namespace {

using llvm::StringRef;
using Kind = DirectiveIndex::Kind;

/// Returns the offset of the line after a directive that ends at `offset`, skipping a trailing
/// multi-line comment.
unsigned getNextLineOffset(StringRef text, std::size_t offset) {
  StringRef line = text.substr(offset).split('\n').first;
  if (std::size_t commentOffset = line.rfind("/*");
      commentOffset != StringRef::npos && !line.substr(commentOffset).contains("*/"))
    offset = std::min(text.find("*/", offset + commentOffset), text.size());
  return std::min(text.find('\n', offset), text.size() - 1) + 1;
}

/// Returns an insertion offset among the file's leading directives, outside any conditional.
unsigned findIncludeInsertionOffset(StringRef text, const DirectiveIndex &directiveIndex,
                                    bool insertFirst) {
  std::optional<unsigned> insertionOffset;
  int depth = 0;
  bool hasPendingInclude = false;
  for (const DirectiveIndex::Entry &entry : directiveIndex.entries) {
    if (entry.kind == Kind::Code || (entry.directive == "endif" && depth == 0))
      break;
    hasPendingInclude |= entry.kind == Kind::Include;
    depth += static_cast<int>(entry.kind == Kind::If) - static_cast<int>(entry.kind == Kind::Endif);
    if (insertFirst && hasPendingInclude)
      break;
    if (depth == 0 && (entry.kind == Kind::IncludeGuard || hasPendingInclude)) {
      insertionOffset = getNextLineOffset(text, entry.end);
      hasPendingInclude = false;
    }
  }
  if (insertionOffset)
    return *insertionOffset;
  // Otherwise insert below any license comment, on the line before the first token.
  unsigned start = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  if (directiveIndex.entries.empty())
    return start;
  StringRef leadingText = text.slice(start, directiveIndex.entries.front().begin).rtrim(" \t");
  return leadingText.ends_with("\n") ? start + leadingText.size() : start;
}

} // namespace

FixBuilder &FixBuilder::replaceText(const FileRange &range, std::string text) {
  edits_.push_back({range.file, range.begin, range.end - range.begin, std::move(text)});
  return *this;
}

std::optional<FileRange> FixBuilder::requireFileRange(clang::SourceRange tokens) {
  std::optional<FileRange> range = parsed_.getFileRange(tokens);
  isValid_ = isValid_ && range;
  if (range)
    wrappedRanges_.push_back(*range);
  return range;
}

bool FixBuilder::beginsInMacro(clang::SourceRange tokens) const {
  clang::SourceLocation location = tokens.getBegin();
  while (parsed_.sources.isMacroArgExpansion(location))
    location = parsed_.sources.getImmediateSpellingLoc(location);
  clang::SourceLocation spelling = parsed_.sources.getSpellingLoc(location);
  return location.isMacroID() &&
         (parsed_.isProjectCode(spelling) || parsed_.sources.isWrittenInCommandLineFile(spelling) ||
          parsed_.sources.isWrittenInScratchSpace(spelling));
}

FixBuilder &FixBuilder::replaceText(clang::SourceRange tokens, std::string text) {
  std::optional<FileRange> range = requireFileRange(tokens);
  isValid_ =
      isValid_ && (!beginsInMacro(tokens) || StringRef(text).contains(parsed_.getText(*range)));
  return range ? replaceText(*range, std::move(text)) : *this;
}

FixBuilder &FixBuilder::insertBefore(clang::SourceRange tokens, std::string text) {
  std::optional<FileRange> range = requireFileRange(tokens);
  isValid_ = isValid_ && !(beginsInMacro(tokens) && StringRef(text).ends_with("::"));
  return range ? replaceText(FileRange{range->file, range->begin, range->begin}, std::move(text))
               : *this;
}

FixBuilder &FixBuilder::insertAfter(clang::SourceRange tokens, std::string text) {
  std::optional<FileRange> range = requireFileRange(tokens);
  return range ? replaceText(FileRange{range->file, range->end, range->end}, std::move(text))
               : *this;
}

FixBuilder &FixBuilder::wrapTokens(clang::SourceRange tokens, std::string prefix,
                                   std::string suffix) {
  return insertBefore(tokens, std::move(prefix)).insertAfter(tokens, std::move(suffix));
}

FixBuilder &FixBuilder::removeTokens(clang::SourceRange tokens) {
  std::optional<FileRange> range = requireFileRange(tokens);
  if (!range)
    return *this;
  StringRef trailingText = parsed_.files.getText(range->file).value_or("").substr(range->end);
  range->end += trailingText.size() - trailingText.ltrim(" \t").size();
  return replaceText(*range, "");
}

FixBuilder &FixBuilder::addToIncludes(StringRef file, std::string lines, bool insertFirst) {
  StringRef text = parsed_.files.getText(file).value_or("");
  unsigned insertionOffset =
      findIncludeInsertionOffset(text, parsed_.files.getDirectiveIndex(file), insertFirst);
  if (insertionOffset == text.size() && !text.empty() && !text.ends_with("\n"))
    lines.insert(0, "\n");
  if (!lines.ends_with("\n"))
    lines += "\n";
  return replaceText(FileRange{file.str(), insertionOffset, insertionOffset}, std::move(lines));
}

FixBuilder &FixBuilder::ensureIncluded(StringRef file, StringRef header,
                                       llvm::ArrayRef<StringRef> alternatives) {
  bool isIncluded =
      llvm::any_of(parsed_.scan.includes, [&](const PreprocessorScan::Include &include) {
        return include.range.file == file &&
               (include.spelling == header || llvm::is_contained(alternatives, include.spelling));
      });
  // <math.h> declares global functions such as `y0` and `y1`, which an includer may use as
  // variables.
  markUnsafe(!isIncluded && llvm::is_contained({"math.h", "cmath"}, header) &&
             (file != parsed_.unit.file || parsed_.unit.isHeader));
  return isIncluded ? *this : addToIncludes(file, fmt::format("#include <{}>\n", header));
}

std::string FixBuilder::getOperandText(const clang::Expr &expr) const {
  const clang::Expr &written = *expr.IgnoreImplicit();
  std::optional<FileRange> range = parsed_.getFileRange(written.getSourceRange());
  if (!range)
    return "";
  const auto *overloaded = llvm::dyn_cast<clang::CXXOperatorCallExpr>(&written);
  StringRef text = parsed_.getText(*range);
  bool needsParentheses = llvm::isa<clang::BinaryOperator, clang::AbstractConditionalOperator,
                                    clang::CXXRewrittenBinaryOperator>(written) ||
                          (overloaded && overloaded->isInfixBinaryOp()) ||
                          beginsInMacro(written.getBeginLoc()) ||
                          beginsInMacro(written.getEndLoc());
  return needsParentheses ? ("(" + text + ")").str() : text.str();
}

FixBuilder &FixBuilder::markUnsafe(bool condition) {
  isUnsafe_ |= condition;
  return *this;
}

FixBuilder &FixBuilder::ignoreInactiveBranches() {
  ignoresInactiveBranches_ = true;
  return *this;
}

std::optional<Fix> FixBuilder::buildSafeFix(std::string description) const {
  Safety safety = isValid_ && !edits_.empty() ? getSafety() : Safety::Invalid;
  if (safety == Safety::Invalid)
    return std::nullopt;
  Fix fix{.isSafe = safety == Safety::Safe,
          .description = std::move(description),
          .edits = edits_,
          .changedSignatures = {changedSignatures_.begin(), changedSignatures_.end()}};
  llvm::sort(fix.edits);
  fix.edits.erase(llvm::unique(fix.edits), fix.edits.end());
  return fix;
}

std::optional<Fix> FixBuilder::buildUnsafeFix(std::string description) const {
  std::optional<Fix> fix = buildSafeFix(std::move(description));
  if (fix)
    fix->isSafe = false;
  return fix;
}

} // namespace gpulint
