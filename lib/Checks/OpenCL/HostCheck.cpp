#include "OpenCL/HostCheck.h"

#include <llvm/ADT/StringExtras.h>

namespace gpulint {

using namespace clang;

std::optional<StatusStatement> findStatusStatement(const ParsedAST &parsed, const Body &body,
                                                   const Expr &call) {
  const Stmt *statement = body.getUser(&call);
  const auto *declaration = dyn_cast_or_null<DeclStmt>(statement);
  const auto *assignment = dyn_cast_or_null<BinaryOperator>(statement);
  std::string variable;
  if (declaration && declaration->isSingleDecl() && body.getDestination(&call) &&
      isa<CompoundStmt>(body.getParent(declaration))) {
    variable = body.getDestination(&call)->getName();
  } else if (assignment && assignment->getOpcode() == BO_Assign &&
             !isUnsafeToRepeat(*assignment->getLHS(), parsed.ast)) {
    variable = parsed.getText(assignment->getLHS()->getSourceRange());
    statement = body.getOutermostWrapper(assignment);
  }
  if (variable.empty() || !body.isStatement(statement) ||
      !getStatementFileRange(parsed, *statement))
    return std::nullopt;
  return StatusStatement{statement, variable};
}

std::optional<FileRange> getWrittenFileRange(const ParsedAST &parsed, SourceRange tokens) {
  const CharSourceRange charRange = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(tokens), parsed.sources, parsed.ast.getLangOpts());
  const auto [file, begin] = parsed.getPathAndOffset(charRange.getBegin());
  if (file.empty())
    return std::nullopt;
  return FileRange{file.str(), begin, parsed.sources.getFileOffset(charRange.getEnd())};
}

std::optional<FileRange> getStatementFileRange(const ParsedAST &parsed, const Stmt &statement) {
  const SourceManager &sources = parsed.sources;
  if (sources.isMacroArgExpansion(statement.getBeginLoc()))
    return std::nullopt;
  if (isa<DeclStmt>(statement))
    return statement.getEndLoc().isFileID() ? parsed.getFileRange(statement.getSourceRange())
                                            : std::nullopt;
  const std::optional<Token> semicolon =
      Lexer::findNextToken(statement.getEndLoc(), sources, parsed.ast.getLangOpts());
  if (!semicolon || semicolon->isNot(tok::semi))
    return std::nullopt;
  return parsed.getFileRange({statement.getBeginLoc(), semicolon->getLocation()});
}

StringRef getLineIndentation(const ParsedAST &parsed, const FileRange &range) {
  const StringRef fileText = parsed.files.getText(range.file).value_or("");
  return fileText.substr(fileText.rfind('\n', range.begin) + 1).take_while(isHorizontalWhitespace);
}

void insertStatementsAround(FixBuilder &fix, const ParsedAST &parsed, const Body &body,
                            const Stmt &statement, ArrayRef<std::string> before,
                            ArrayRef<std::string> after) {
  const FileRange range = *getStatementFileRange(parsed, statement);
  const StringRef fileText = parsed.files.getText(range.file).value_or("");
  const StringRef indent = getLineIndentation(parsed, range);
  const StringRef indentUnit = indent.contains('\t') ? "\t" : indent.size() % 4 ? "  " : "    ";
  const StringRef restOfLine = fileText.substr(range.end).take_until(isVerticalWhitespace);
  const StringRef precedingText = fileText.take_front(range.begin).rtrim(" \t");
  const bool isOnSeparateLines =
      precedingText.ends_with("\n") &&
      (restOfLine.trim().empty() ||
       (restOfLine.ltrim().starts_with("//") && !restOfLine.rtrim().ends_with("\\")));
  const std::string separator = isOnSeparateLines ? "\n" + indent.str() : " ";
  const auto indentLine = [&](StringRef line) {
    const StringRef text = line.ltrim('\t');
    std::string indentation;
    for (std::size_t depth = line.size() - text.size(); isOnSeparateLines && depth > 0; --depth)
      indentation += indentUnit;
    return indentation + text.str();
  };
  std::string prefix, suffix;
  for (const std::string &line : before)
    prefix += indentLine(line) + separator;
  for (const std::string &line : after)
    suffix += separator + indentLine(line);

  // C89 allows no statement between the declarations of a block.
  if (const auto *block = dyn_cast<CompoundStmt>(body.getParent(&statement));
      block && !after.empty() && !parsed.ast.getLangOpts().C99 &&
      !parsed.ast.getLangOpts().CPlusPlus) {
    const auto position = std::find(block->body_begin(), block->body_end(), &statement);
    fix.markUnsafe(std::any_of(std::next(position), block->body_end(),
                               [](const Stmt *laterStmt) { return isa<DeclStmt>(laterStmt); }));
  }

  if (const auto *branch = dyn_cast<IfStmt>(body.getParent(&statement))) {
    const bool isElse = branch->getElse() == &statement;
    const std::optional<FileRange> branchHeaderRange =
        parsed.getFileRange(isElse ? branch->getElseLoc() : branch->getRParenLoc());
    if (isOnSeparateLines && branchHeaderRange &&
        fileText.slice(branchHeaderRange->end, range.begin).trim().empty()) {
      fix.replaceText(FileRange{range.file, branchHeaderRange->end, branchHeaderRange->end}, " {");
      suffix += fmt::format(
          "\n{}}}",
          getLineIndentation(parsed,
                             parsed.getFileRange(branch->getIfLoc()).value_or(*branchHeaderRange)));
    } else {
      prefix = "{ " + prefix;
      suffix += separator + "}";
    }
  } else if (isa<LabelStmt>(body.getParent(&statement)) &&
             !isa_and_nonnull<CompoundStmt>(body.getParent(body.getParent(&statement)))) {
    prefix = "{ " + prefix;
    suffix += separator + "}";
  }
  const unsigned end = range.end + (isOnSeparateLines ? restOfLine.rtrim().size() : 0);
  if (!prefix.empty())
    fix.replaceText(FileRange{range.file, range.begin, range.begin}, prefix);
  if (!suffix.empty())
    fix.replaceText(FileRange{range.file, end, end}, suffix);
}

} // namespace gpulint
