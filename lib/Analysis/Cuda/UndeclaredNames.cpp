#include "gpulint/Analysis/Cuda/UndeclaredNames.h"

#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Lexer.h>

using namespace clang;

namespace gpulint {

bool hasMissingHeaders(const AnalysisManager &analyses) {
  return llvm::any_of(analyses.scan.missingIncludes, [&](const PreprocessorScan::Include &include) {
    return !analyses.pass.sdk.containsHeader(include.range.file);
  });
}

std::vector<UndeclaredName> findUndeclaredNames(const AnalysisManager &analyses) {
  std::vector<UndeclaredName> names;
  if (hasMissingHeaders(analyses))
    return names;
  const ParsedAST &parsed = analyses.parsed;
  for (ParseDiagnostic *error : analyses.getDiagnostics(
           {diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
            diag::err_unknown_typename, diag::err_unknown_typename_suggest, diag::err_no_template,
            diag::err_no_template_suggest, diag::err_no_member, diag::err_no_member_suggest,
            diag::err_no_member_template, diag::err_no_member_template_suggest,
            diag::err_typename_nested_not_found, diag::err_unknown_nested_typename_suggest})) {
    if (!parsed.isProjectCode(error->location))
      continue;
    llvm::SmallString<32> buffer;
    UndeclaredName undeclared{error,
                              Lexer::getSpelling(parsed.sources.getSpellingLoc(error->location),
                                                 buffer, parsed.sources, analyses.ast.getLangOpts())
                                  .str()};
    auto findPrecedingToken = [&](SourceLocation location) {
      return Lexer::findPreviousToken(location, parsed.sources, analyses.ast.getLangOpts(), false);
    };
    auto separator = findPrecedingToken(parsed.sources.getSpellingLoc(error->location));
    if (separator && separator->isOneOf(tok::period, tok::arrow))
      undeclared.scope = ".";
    else if (separator && separator->is(tok::coloncolon))
      if (auto scope = findPrecedingToken(separator->getLocation());
          scope && scope->is(tok::raw_identifier))
        undeclared.scope = scope->getRawIdentifier();
    names.push_back(std::move(undeclared));
  }
  return names;
}

} // namespace gpulint
