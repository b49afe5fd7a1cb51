#include "gpulint/Analysis/Cuda/QualifierMacros.h"

#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/ScopeExit.h>

namespace gpulint {

using llvm::StringRef;

QualifierExpansion expandQualifiers(const ParsedAST &parsed, StringRef text) {
  clang::Preprocessor &preprocessor = parsed.sema.getPreprocessor();
  const clang::SourceManager &sources = parsed.sources;
  std::vector<clang::Token> tokens;
  for (StringRef name : llvm::split(text, ' ')) {
    clang::Token &token = tokens.emplace_back();
    token.startToken();
    token.setKind(clang::tok::raw_identifier);
    preprocessor.CreateString(name, token);
    preprocessor.LookUpIdentifierInfo(token);
  }
  clang::Token &eofToken = tokens.emplace_back();
  eofToken.startToken();
  eofToken.setKind(clang::tok::eof);
  eofToken.setLocation(tokens.front().getLocation());

  // Expanding a macro outside its intended context may produce errors.
  clang::DiagnosticsEngine &diagnostics = preprocessor.getDiagnostics();
  const bool wasSuppressed = diagnostics.getSuppressAllDiagnostics();
  diagnostics.setSuppressAllDiagnostics(true);
  preprocessor.EnterTokenStream(tokens, /*DisableMacroExpansion=*/false, /*IsReinject=*/false);
  const llvm::scope_exit restore([&] {
    preprocessor.RemoveTopOfLexerStack();
    diagnostics.setSuppressAllDiagnostics(wasSuppressed);
  });

  QualifierExpansion expansion;
  clang::Token token;
  for (preprocessor.Lex(token); token.isNot(clang::tok::eof); preprocessor.Lex(token)) {
    if (token.isOneOf(clang::tok::l_paren, clang::tok::r_paren, clang::tok::comma))
      continue;
    StringRef name = !token.isAnnotation() && token.getIdentifierInfo()
                         ? token.getIdentifierInfo()->getName().trim('_')
                         : "";
    if (name == "device") {
      expansion.hasDevice = true;
      for (clang::SourceLocation location = token.getLocation(); location.isMacroID();
           location = sources.getImmediateMacroCallerLoc(location))
        expansion.nestedMacros.insert(preprocessor.getImmediateMacroName(location));
    } else if (name == "host") {
      expansion.hasHost = true;
    } else if (name == "inline") {
      expansion.hasInline = true;
    } else if (!llvm::is_contained({"attribute", "always_inline", "flatten"}, name)) {
      expansion.hasOther = true;
    }
  }
  return expansion;
}

const clang::MacroInfo *findObjectMacro(const ParsedAST &parsed, StringRef name) {
  clang::Preprocessor &preprocessor = parsed.sema.getPreprocessor();
  const clang::MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
  return macro && macro->isObjectLike() ? macro : nullptr;
}

} // namespace gpulint
