// nvcc replaces an extended lambda with a placeholder type that names the enclosing function and
// the types of the captures. This file checks the resulting restrictions.
#include "Kernel/LambdaRules.h"
#include "FixIts/Effects.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Lambdas.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"

#include <clang/AST/ASTLambda.h>

using namespace clang;

namespace gpulint {
namespace {

constexpr llvm::StringLiteral moveAdvice = "move the launch into a public or free function";

bool isNonPublic(const Decl &member) {
  return member.getAccess() == AS_private || member.getAccess() == AS_protected;
}

class RuleChecker {
public:
  RuleChecker(const CheckContext &context, const HostLambda &lambda)
      : context_(context), lambda_(lambda), expr_(*lambda.expr) {}

  std::vector<RuleViolation> run() && {
    if (const FunctionDecl *function = checkNesting()) {
      checkFunction(*function);
      checkTemplates(*function);
    }
    checkForm();
    for (const LambdaCapture &capture : expr_.captures())
      if (capture.capturesVariable() && capture.getCaptureKind() == LCK_ByCopy)
        checkCapture(capture);
    checkDiscardedUses();
    return std::move(violations_);
  }

private:
  RuleViolation &addViolation(std::string message, llvm::StringRef advice, SourceRange range = {}) {
    return violations_.emplace_back(RuleViolation{
        range.isValid() ? range : expr_.getIntroducerRange(), std::move(message), advice.str()});
  }

  /// Checks the enclosing lambdas. Returns the innermost enclosing named function; null if none.
  const FunctionDecl *checkNesting() {
    const FunctionDecl *enclosingFunction = getEnclosingFunction(lambda_.getClosure());
    for (; enclosingFunction && isLambdaCallOperator(enclosingFunction);
         enclosingFunction = getEnclosingFunction(*enclosingFunction)) {
      if (getDeclaredExecutionSpace(*enclosingFunction) != ExecutionSpace::Host)
        addViolation("cannot be defined in another extended lambda",
                     "remove the inner lambda's qualifiers");
      else if (cast<CXXMethodDecl>(enclosingFunction)->getParent()->isGenericLambda())
        addViolation("cannot be defined in a generic lambda",
                     "make the outer lambda a function template");
    }
    if (!enclosingFunction)
      addViolation("must be defined inside a function", moveAdvice);
    return enclosingFunction;
  }

  void checkFunction(const FunctionDecl &function) {
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
      addViolation("cannot be defined in a constructor or a destructor", moveAdvice);
    else if (isNonPublic(function))
      addViolation("cannot be defined in a private or protected member function", moveAdvice);
    else if (getEnclosingFunction(function))
      addViolation("cannot be defined in a local class", moveAdvice);
    else
      for (const auto *record = dyn_cast<CXXRecordDecl>(function.getParent()); record;
           record = dyn_cast<CXXRecordDecl>(record->getParent()))
        if (isNonPublic(*record))
          addViolation("cannot be defined in a private or protected class", moveAdvice);
    if (function.getDeclaredReturnType()->getContainedAutoType())
      addViolation("cannot be defined in a function with a deduced return type",
                   "write the return type")
          .fix = makeReturnTypeFix(function);
  }

  std::optional<Fix> makeReturnTypeFix(const FunctionDecl &function) const {
    SourceRange returnTypeRange = function.getReturnTypeSourceRange();
    QualType type = function.getReturnType().getCanonicalType();
    if (function.isTemplated() || function.isTemplateInstantiation() || !function.isFirstDecl() ||
        context_.parsed.getText(returnTypeRange) != "auto" || !type->isBuiltinType())
      return std::nullopt;
    FixBuilder edits(context_.parsed);
    dependOnDeducedReturnType(function, edits);
    return edits.replaceText(returnTypeRange, getTypeDisplayName(context_, type))
        .buildSafeFix("write the return type");
  }

  void checkTemplates(const FunctionDecl &function) {
    if (!function.isTemplateInstantiation())
      return;
    if (const TemplateArgumentList *arguments = function.getTemplateSpecializationArgs())
      checkTemplate(getTemplatePattern(function).getDescribedTemplateParams(), *arguments, true);
    for (const DeclContext *scope = function.getParent(); scope; scope = scope->getParent())
      if (const auto *specialization = dyn_cast<ClassTemplateSpecializationDecl>(scope))
        checkTemplate(nullptr, specialization->getTemplateArgs(), false);
  }

  void checkTemplate(const TemplateParameterList *parameters, const TemplateArgumentList &arguments,
                     bool isFunction) {
    if (const TagDecl *tag = findTag(arguments.asArray(), isUnnameable))
      addViolation(
          fmt::format("cannot be defined in a {} template whose argument is the local or private "
                      "type '{}'",
                      isFunction ? "function" : "class", getDisplayName(*tag)),
          "declare the type at namespace scope, or make it public");
    if (!parameters)
      return;
    for (const NamedDecl *parameter : *parameters) {
      if (parameter->isImplicit())
        continue;
      if (!parameter->getIdentifier())
        addViolation("cannot be defined in a template with an unnamed parameter",
                     "name the parameter")
            .fix = makeParameterNamesFix(*parameters);
      // nvcc 13 accepts this if the last parameter is also a pack.
      if (parameter->isParameterPack() && parameter != parameters->asArray().back())
        addViolation("cannot be defined in a template whose parameter pack is not last",
                     "reorder the parameters")
            .isCertain = !parameters->asArray().back()->isParameterPack();
    }
  }

  std::optional<Fix> makeParameterNamesFix(const TemplateParameterList &parameters) const {
    const FunctionDecl *function = lambda_.enclosingFunction->decl;
    while (const FunctionDecl *enclosingFunction = getEnclosingFunction(*function))
      function = enclosingFunction;
    llvm::StringRef functionText = context_.parsed.getText(function->getSourceRange());
    FixBuilder edits(context_.parsed);
    for (auto [index, parameter] : llvm::enumerate(parameters.asArray())) {
      if (parameter->getIdentifier())
        continue;
      // The location of an unnamed parameter is that of the next token.
      llvm::StringRef nextToken = context_.parsed.getText(SourceRange(parameter->getLocation()));
      if (!llvm::is_contained({"=", ",", ">"}, nextToken))
        return std::nullopt;
      std::string name = fmt::format("Unnamed{}", index);
      auto [file, offset] = context_.parsed.getPathAndOffset(parameter->getLocation());
      llvm::StringRef precedingText = context_.parsed.getText(FileRange{file.str(), 0, offset});
      edits.insertBefore(parameter->getLocation(),
                         fmt::format("{}{}{}", precedingText.ends_with(" ") ? "" : " ", name,
                                     nextToken == "=" ? " " : ""));
      // The parameter would hide another declaration of `name` that the function uses.
      edits.markUnsafe(functionText.contains(name));
    }
    return edits.buildSafeFix("name the template parameter");
  }

  void checkForm() {
    if (lambda_.space == ExecutionSpace::HostDevice && expr_.isGenericLambda())
      addViolation("cannot be both __host__ __device__ and generic",
                   "write the parameter types, or make it __device__ only");
    // Clang marks lambdas constexpr implicitly, so search the source text for the keyword.
    llvm::StringRef declaratorText = context_.parsed.getText(
        SourceRange(expr_.getCallOperator()->getTypeSourceInfo()->getTypeLoc().getBeginLoc(),
                    expr_.getBody()->getBeginLoc()));
    if (declaratorText.contains(") constexpr") || declaratorText.contains("mutable constexpr"))
      addViolation("cannot be constexpr", "remove the keyword");
  }

  void checkCapture(const LambdaCapture &capture) {
    constexpr unsigned maxDimensions = 7;
    const ValueDecl &variable = *capture.getCapturedVar();
    QualType type = variable.getType().getNonReferenceType();
    auto reject = [&](llvm::StringRef reason, llvm::StringRef advice) -> RuleViolation & {
      return addViolation(fmt::format("cannot capture '{}' {}", variable.getName(), reason), advice,
                          capture.getLocation());
    };
    unsigned dimensionCount = 0;
    for (QualType element = type; element->isArrayType(); ++dimensionCount)
      element = element->getAsArrayTypeUnsafe()->getElementType();

    if (variable.isInitCapture() && lambda_.space == ExecutionSpace::HostDevice)
      reject("with an initialiser when it is __host__ __device__",
             "copy the value into a local variable first");
    else if (isPackElement(variable))
      reject("from a parameter pack", "pass the pack to a functor or to the kernel instead");
    else if (findTag(type, isUnnameable))
      reject("of a local or private type",
             "declare the type at namespace scope, or make it public");
    else if (dimensionCount > maxDimensions)
      reject("with more than seven dimensions", "flatten the array");
    else if (capture.isImplicit() && isInConstexprBranch(capture.getLocation()))
      rejectFirstCapture(variable, capture.getLocation());
  }

  void rejectFirstCapture(const ValueDecl &variable, SourceLocation location) {
    FixBuilder edits(context_.parsed);
    // In a configuration where the use is inactive, the variable may be undeclared. Where the use
    // is discarded, the fix makes Clang copy the variable.
    edits.markUnsafe(getEnclosingConditions(context_, location) !=
                         getEnclosingConditions(context_, expr_.getBody()->getBeginLoc()) ||
                     getCopyEffect(context_, variable.getType().getNonReferenceType()) !=
                         Effect::Reads);
    addViolation(fmt::format("cannot capture '{}' for the first time within 'if constexpr'",
                             variable.getName()),
                 "use it before the 'if constexpr'", location)
        .fix = edits
                   .insertAfter(expr_.getBody()->getBeginLoc(),
                                fmt::format(" (void){};", variable.getName()))
                   .buildSafeFix("use it at the start of the lambda");
  }

  /// Clang does not capture a variable that only a discarded branch uses; nvcc tries to.
  void checkDiscardedUses() {
    llvm::SmallPtrSet<const ValueDecl *, 8> reportedVariables;
    auto isCapturedBy = [&](const VarDecl *variable, SourceLocation useLocation) {
      return llvm::any_of(expr_.captures(), [&](const LambdaCapture &capture) {
        return capture.capturesVariable() && capture.getCapturedVar() == variable &&
               !context_.parsed.isBefore(useLocation, capture.getLocation());
      });
    };
    forEachNode(expr_.getBody(), [&](const Stmt &node) {
      const auto *reference = dyn_cast<DeclRefExpr>(&node);
      const auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
      if (variable && variable->hasLocalStorage() && !variable->getType().isConstQualified() &&
          !variable->getDeclContext()->isDependentContext() &&
          reference->isNonOdrUse() != NOUR_Unevaluated &&
          !containsLocation(context_, expr_.getSourceRange(), variable->getLocation()) &&
          isInConstexprBranch(reference->getLocation()) &&
          !isCapturedBy(variable, reference->getLocation()) &&
          reportedVariables.insert(variable).second)
        rejectFirstCapture(*variable, reference->getLocation());
    });
  }

  static bool isPackElement(const ValueDecl &variable) {
    const auto *function = dyn_cast<FunctionDecl>(variable.getDeclContext());
    return function && isa<ParmVarDecl>(variable) &&
           llvm::any_of(
               getTemplatePattern(*function).parameters(), [&](const ParmVarDecl *parameter) {
                 return parameter->isParameterPack() && parameter->getName() == variable.getName();
               });
  }

  bool isInConstexprBranch(SourceLocation location) const {
    bool isInside = false;
    forEachNode(expr_.getBody(), [&](const Stmt &node) {
      const auto *branch = dyn_cast<IfStmt>(&node);
      if (!branch || !branch->isConstexpr())
        return;
      for (const Stmt *branchBody : {branch->getThen(), branch->getElse()})
        forEachNode(branchBody, [&](const Stmt &inner) {
          isInside |= isa<DeclRefExpr>(inner) && inner.getBeginLoc() == location;
        });
    });
    return isInside;
  }

  const CheckContext &context_;
  const HostLambda &lambda_;
  const LambdaExpr &expr_;
  std::vector<RuleViolation> violations_;
};

} // namespace

std::vector<RuleViolation> findRuleViolations(const CheckContext &context,
                                              const HostLambda &lambda) {
  return RuleChecker(context, lambda).run();
}

} // namespace gpulint
