// In libstdc++ 5 only <cstdlib> contains `using ::abs;`, so every global `abs` declared before that
// header becomes an overload of `std::abs` and a candidate for calls within the library.
#include "Overloads/Overloads.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/Overloads.h"
#include "gpulint/Checks/Check.h"
#include "gpulint/Frontend/InactiveCode.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>

using namespace clang;

namespace gpulint {
namespace {

using Constructors = std::vector<const CXXConstructorDecl *>;

/// Whether `function` is an unconstrained template that accepts any type as its first argument.
bool acceptsAnyType(const FunctionDecl &function) {
  const FunctionTemplateDecl *pattern = function.getDescribedFunctionTemplate();
  const auto *parameter =
      function.getParamDecl(0)->getType().getNonReferenceType()->getAs<TemplateTypeParmType>();
  if (!pattern || !parameter || pattern->hasAssociatedConstraints() ||
      pattern->getTemplateParameters()->size() != 1 ||
      parameter->getDepth() != pattern->getTemplateParameters()->getDepth())
    return false;
  auto isAlwaysSubstitutable = [](QualType type) {
    type = type.getNonReferenceType();
    return !type->isInstantiationDependentType() || type->getContainedAutoType() ||
           isa<TemplateTypeParmType>(type);
  };
  return isAlwaysSubstitutable(function.getDeclaredReturnType()) &&
         llvm::all_of(function.parameters(), [&](const ParmVarDecl *other) {
           return isAlwaysSubstitutable(other->getType());
         });
}

bool acceptsOneArgument(const FunctionDecl &function) {
  return function.getNumParams() > 0 && function.getMinRequiredArguments() <= 1;
}

/// Returns the first parameter's type without its reference; null if no temporary can bind to it.
QualType getParameterValueType(const FunctionDecl &function) {
  QualType type = function.getParamDecl(0)->getType();
  if (type->isLValueReferenceType() && !type.getNonReferenceType().isConstQualified())
    return {};
  return type.getNonReferenceType();
}

/// Returns the constructors that implicitly convert a scalar, or a class convertible to one, to the
/// parameter type of `abs`.
Constructors findConvertingConstructors(const CheckContext &context, const FunctionDecl &abs) {
  Constructors constructors;
  QualType type = getParameterValueType(abs);
  if (type.isNull() || type->isDependentType() || !type->isRecordType() ||
      !context.parsed.sema.isCompleteType(abs.getLocation(), type))
    return constructors;
  for (const Decl *member : type->getAsCXXRecordDecl()->getDefinition()->decls()) {
    const auto *constructor = dyn_cast_or_null<CXXConstructorDecl>(member->getAsFunction());
    if (!constructor || constructor->isExplicit() || constructor->isDeleted() ||
        constructor->isCopyOrMoveConstructor() || !acceptsOneArgument(*constructor))
      continue;
    QualType from = getParameterValueType(*constructor);
    if (acceptsAnyType(*constructor) ||
        (!from.isNull() && ((from->isArithmeticType() && !from->isEnumeralType()) ||
                            !getArithmeticConversions(from).empty())))
      constructors.push_back(constructor);
  }
  return constructors;
}

/// Whether <cstdlib> is included before `offset` in `file`. A header must include it directly,
/// because the other includes depend on the including file.
bool isCstdlibIncludedBefore(const CheckContext &context, StringRef file, unsigned offset,
                             bool isInHeader) {
  const PreprocessorScan &scan = context.scan;
  if (isInHeader)
    return llvm::any_of(scan.includes, [&](const PreprocessorScan::Include &include) {
      return include.range.file == file && include.range.begin < offset &&
             include.spelling == "cstdlib";
    });
  unsigned eventIndex = scan.getEventIndex(file, offset);
  return llvm::any_of(scan.firstIncludeIndices, [&](const auto &include) {
    return include.getValue() < eventIndex && includesCstdlibInLibstdcxx5(include.getKey());
  });
}

/// Stops traversal at the first use of `constructors` that `explicit` would make ill-formed.
class ImplicitUseFinder : public DynamicRecursiveASTVisitor {
public:
  explicit ImplicitUseFinder(const Constructors &constructors) : constructors_(constructors) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }
  bool VisitExplicitCastExpr(ExplicitCastExpr *cast) override {
    directInitializers_.insert(cast->getSubExpr()->IgnoreImplicit());
    return true;
  }
  bool VisitVarDecl(VarDecl *variable) override {
    if (variable->hasInit() && variable->isDirectInit())
      directInitializers_.insert(variable->getInit()->IgnoreImplicit());
    return true;
  }
  bool TraverseConstructorInitializer(CXXCtorInitializer *initializer) override {
    directInitializers_.insert(initializer->getInit()->IgnoreImplicit());
    return DynamicRecursiveASTVisitor::TraverseConstructorInitializer(initializer);
  }
  bool VisitCXXConstructExpr(CXXConstructExpr *construction) override {
    return isa<CXXTemporaryObjectExpr>(construction) ||
           directInitializers_.contains(construction) ||
           llvm::none_of(constructors_, [&](const CXXConstructorDecl *constructor) {
             return constructor->getLocation() ==
                    construction->getConstructor()->getFirstDecl()->getLocation();
           });
  }

private:
  const Constructors &constructors_;
  llvm::DenseSet<const Expr *> directInitializers_;
};

std::optional<Fix> makeExplicitConstructorFix(const CheckContext &context,
                                              const Constructors &constructors) {
  // An inactive branch can convert implicitly without naming the class, and a trait such as
  // `std::is_convertible` would change its value without an error.
  if (llvm::any_of(context.scan.projectFiles, [&](StringRef file) {
        return !context.parsed.getInactiveCode().getBlocks(file).empty() ||
               context.parsed.files.getText(file).value_or("").contains("convertible");
      }))
    return std::nullopt;
  FixBuilder fix(context.parsed);
  for (const CXXConstructorDecl *constructor : constructors) {
    // An explicit default constructor would reject `= {}`.
    if (constructor->isDefaultConstructor() ||
        context.parsed.getPath(constructor->getLocation()) != context.unit.file)
      return std::nullopt;
    fix.insertBefore(constructor->getLocation(), "explicit ");
  }
  ImplicitUseFinder finder(constructors);
  if (!llvm::all_of(context.parsed.projectDecls,
                    [&](Decl *decl) { return finder.TraverseDecl(decl); }))
    return std::nullopt;
  return fix.buildSafeFix("make the converting constructors explicit");
}

/// Whether a call of `abs` passes a scalar, for which an overload in <cstdlib> may be a better
/// match.
bool isCalledWithScalar(const CheckContext &context, const FunctionDecl &abs) {
  return llvm::any_of(
      context.callGraph.getOccurrences<CallExpr>(), [&](const StmtOccurrence<CallExpr> &site) {
        const FunctionDecl *callee = site.node->getDirectCallee();
        return callee && site.node->getNumArgs() == 1 &&
               declaresSameEntity(&getTemplatePattern(*callee), &abs) &&
               ignoreImplicitNodes(*site.node->getArg(0)).getType()->isArithmeticType();
      });
}

/// Whether <cmath> or <cstdlib> declares an `abs` with the same parameter type.
bool duplicatesStandardOverload(const CheckContext &context, const FunctionDecl &abs) {
  const ASTContext &ast = context.ast;
  QualType type = abs.getParamDecl(0)->getType().getCanonicalType().getUnqualifiedType();
  return abs.getNumParams() == 1 && !abs.isTemplated() &&
         llvm::is_contained(
             {ast.FloatTy, ast.DoubleTy, ast.LongDoubleTy, ast.LongTy, ast.LongLongTy}, type);
}

} // namespace

void reportAbsImportedIntoStd(CheckContext &context) {
  for (const FunctionDecl *abs : findGlobalFunctions(context, "abs")) {
    if (abs->isInvalidDecl() || !abs->isFirstDecl() || !acceptsOneArgument(*abs))
      continue;
    auto [file, offset] = context.parsed.getPathAndOffset(abs->getLocation());
    bool isInHeader = file != context.unit.file || context.unit.isHeader;
    Constructors constructors = findConvertingConstructors(context, *abs);
    StringRef consequence = !constructors.empty()  ? "takes scalars by an implicit conversion"
                            : acceptsAnyType(*abs) ? "takes arguments of any type"
                            : duplicatesStandardOverload(context, *abs)
                                ? "conflicts with a standard overload"
                                : "";
    if (consequence.empty() || isCstdlibIncludedBefore(context, file, offset, isInHeader))
      continue;

    FindingBuilder &builder =
        context
            .reportFinding(abs->getLocation(),
                           fmt::format("with libstdc++ 5 this global 'abs' becomes an overload of "
                                       "'std::abs', where it {}",
                                       consequence))
            .setCause("leaks into std")
            .markRejectedBy({Toolchain::Gcc5});
    for (const CXXConstructorDecl *constructor : constructors)
      builder.addNote(constructor->getLocation(), "this constructor is not explicit");
    if (duplicatesStandardOverload(context, *abs)) {
      builder.setFix(makeRenameAbsFix(context, *abs)).setAdvice("rename it");
      continue;
    }
    // Other translation units may depend on the implicit conversions that a header declares.
    std::optional<Fix> fix;
    if (!isInHeader && !constructors.empty())
      fix = makeExplicitConstructorFix(context, constructors);
    if (!fix)
      fix = FixBuilder(context.parsed)
                .addToIncludes(file, "#include <cstdlib>\n")
                .markUnsafe(isCalledWithScalar(context, *abs))
                .buildSafeFix("include <cstdlib> first");
    builder.setFix(fix).setAdvice("include <cstdlib> first, or move it into a namespace");
  }
}

} // namespace gpulint
