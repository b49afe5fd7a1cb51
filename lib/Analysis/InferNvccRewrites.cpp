#include "gpulint/Analysis/InferNvccRewrites.h"

#include "gpulint/Analysis/ExecutionSpace.h"
#include "gpulint/Support/RawLexer.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticSema.h>

namespace gpulint {
namespace {

namespace diag = clang::diag;
using llvm::StringRef;

/// The maximum distance in bytes from an error's location, at a qualifier, to the qualified name.
constexpr unsigned maxQualifierLength = 400;

/// Does nothing if `macro` already has a different expansion; the parse error then remains.
void addSubstitution(StringRef file, unsigned offset, const std::string &macro,
                     const std::string &expansion, NvccCompatibilityRewrites &rewrites) {
  if (rewrites.macros.try_emplace(macro, expansion).first->second == expansion)
    rewrites.substitutions[file.str()][offset] = macro;
}

/// nvcc accepts `this->flag` as a constant expression if the member is static; Clang rejects it.
void rewriteConstantThis(const ParsedAST &parsed, clang::SourceLocation location,
                         NvccCompatibilityRewrites &rewrites) {
  auto [file, offset] = parsed.getPathAndOffset(location);
  if (parsed.files.getText(file).value_or("").substr(offset).starts_with("this->"))
    addSubstitution(file, offset, "$this ", "__gpulint_class<decltype(this)>::", rewrites);
}

/// All other functions are also parsed by the host compiler, which lacks nvcc's extensions.
bool isInDeviceCode(const ParseDiagnostic &error) {
  return error.function && isDeviceOnly(*error.function);
}

/// Without `template`, Clang parses `a->f<N>(x)` as two comparisons and reports an error at `f`.
/// Rewrites the token at `location` if `name` is empty, or else the next token spelled `name`.
void insertTemplateKeyword(const ParsedAST &parsed, clang::SourceLocation location, StringRef name,
                           NvccCompatibilityRewrites &rewrites) {
  auto [file, offset] = parsed.getPathAndOffset(location);
  std::optional<StringRef> text = parsed.files.getText(file);
  if (!text)
    return;
  for (const RawToken &token : lexRawTokensInRange(*text, offset, offset + maxQualifierLength)) {
    if (!token.isIdentifier() || (name.empty() ? token.begin != offset : token.text != name))
      continue;
    StringRef textBefore = text->take_front(token.begin).rtrim();
    StringRef textAfter = text->substr(token.end()).ltrim();
    if (token == "operator")
      textAfter.consume_front("()");
    if (textAfter.starts_with("<") &&
        (textBefore.ends_with(".") || textBefore.ends_with("->") || textBefore.ends_with("::")))
      addSubstitution(file, token.begin, "$" + token.text.drop_front().str(),
                      "template " + token.text.str(), rewrites);
    return;
  }
}

} // namespace

NvccCompatibilityRewrites inferNvccRewrites(const ParsedAST &parsed) {
  NvccCompatibilityRewrites rewrites = parsed.pass.nvccRewrites;
  if (!parsed.pass.isNvccOnly())
    return rewrites;
  unsigned nonLiteralLocalCount = 0;
  unsigned templateLocalCount = 0;
  for (const ParseDiagnostic &error : parsed.diagnostics) {
    for (const ParseDiagnostic &note : error.notes)
      if (note.id == diag::note_constexpr_this)
        rewriteConstantThis(parsed, note.location, rewrites);
    if (error.id == diag::err_constexpr_local_var_non_literal_type) {
      ++nonLiteralLocalCount;
      templateLocalCount += error.function && getTemplatePattern(*error.function).isTemplated();
    } else if (error.id == diag::err_template_kw_missing && isInDeviceCode(error)) {
      insertTemplateKeyword(parsed, error.location, error.arguments.front().text, rewrites);
    } else if ((error.id == diag::err_bound_member_function ||
                error.id == diag::err_ovl_unresolvable) &&
               isInDeviceCode(error)) {
      insertTemplateKeyword(parsed, error.location, "", rewrites);
      for (clang::SourceRange range : error.ranges)
        insertTemplateKeyword(parsed, range.getEnd(), "", rewrites);
    }
  }
  rewrites.allowNonLiteralConstexprLocals |=
      nonLiteralLocalCount > 0 && nonLiteralLocalCount == templateLocalCount;
  return rewrites;
}

} // namespace gpulint
