#include "Overloads/Overloads.h"

#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "FixIts/FixBuilder.h"

using namespace clang;

namespace gpulint {

bool includesCstdlibInLibstdcxx5(StringRef spelling) {
  // Most standard headers include it through <string> or <algorithm>; these are the exceptions.
  static const llvm::StringSet<> headersWithoutCstdlib{"atomic",    "cassert",
                                                       "cctype",    "cerrno",
                                                       "cfenv",     "cfloat",
                                                       "chrono",    "cinttypes",
                                                       "ciso646",   "climits",
                                                       "clocale",   "cmath",
                                                       "csetjmp",   "csignal",
                                                       "cstdarg",   "cstdbool",
                                                       "cstddef",   "cstdint",
                                                       "cstdio",    "cstring",
                                                       "ctime",     "cwchar",
                                                       "cwctype",   "deque",
                                                       "exception", "initializer_list",
                                                       "iosfwd",    "limits",
                                                       "list",      "new",
                                                       "numeric",   "ratio",
                                                       "set",       "type_traits",
                                                       "typeinfo",  "utility",
                                                       "vector"};
  return spelling.find_first_of("./") == StringRef::npos &&
         !headersWithoutCstdlib.contains(spelling);
}

std::vector<const FunctionDecl *> findGlobalFunctions(const CheckContext &context, StringRef name) {
  std::vector<const FunctionDecl *> functions;
  std::vector<Decl *> decls = context.parsed.projectDecls;
  for (std::size_t i = 0; i < decls.size(); ++i) {
    if (const auto *linkage = dyn_cast<LinkageSpecDecl>(decls[i]))
      llvm::append_range(decls, linkage->decls());
    const FunctionDecl *function = decls[i]->getAsFunction();
    if (function && getIdentifierName(function) == name &&
        function->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
        !function->isFunctionTemplateSpecialization())
      functions.push_back(function);
  }
  return functions;
}

std::vector<QualType> getArithmeticConversions(QualType type) {
  std::vector<QualType> resultTypes;
  const CXXRecordDecl *record = type.isNull() ? nullptr : type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition())
    return resultTypes;
  for (const NamedDecl *conversionDecl : record->getDefinition()->getVisibleConversionFunctions())
    if (const auto *conversion = dyn_cast<CXXConversionDecl>(conversionDecl->getUnderlyingDecl())) {
      QualType resultType =
          conversion->getConversionType().getNonReferenceType().getCanonicalType();
      if (!conversion->isExplicit() && resultType->isArithmeticType() &&
          !llvm::is_contained(resultTypes, resultType.getUnqualifiedType()))
        resultTypes.push_back(resultType.getUnqualifiedType());
    }
  return resultTypes;
}

bool isWider(const ASTContext &ast, QualType a, QualType b) {
  if (a->isRealFloatingType() != b->isRealFloatingType())
    return a->isRealFloatingType();
  return (a->isRealFloatingType() ? ast.getFloatingTypeOrder(a, b)
                                  : ast.getIntegerTypeOrder(a, b)) > 0;
}

std::optional<Fix> makeQualifyCallFix(const CheckContext &context, SourceLocation nameLocation,
                                      const FunctionDecl &intended, bool isSafe) {
  std::string qualifier;
  for (const DeclContext *scope = intended.getDeclContext()->getRedeclContext();
       !scope->isTranslationUnit(); scope = scope->getParent()->getRedeclContext()) {
    const auto *namespaceDecl = dyn_cast<NamespaceDecl>(scope);
    if (!namespaceDecl)
      return std::nullopt;
    if (!namespaceDecl->isAnonymousNamespace() && !namespaceDecl->isInline())
      qualifier = fmt::format("{}::{}", namespaceDecl->getName(), qualifier);
  }
  if (qualifier.empty() || intended.getFriendObjectKind() == Decl::FOK_Undeclared)
    return std::nullopt;
  FixBuilder fix(context.parsed);
  fix.insertBefore(nameLocation, qualifier);
  std::string description = fmt::format("write '{}{}'", qualifier, intended.getNameAsString());
  return isSafe ? fix.buildSafeFix(description) : fix.buildUnsafeFix(description);
}

} // namespace gpulint
