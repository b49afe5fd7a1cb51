#include "gpulint/Analysis/Cuda/Calls.h"

#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "gpulint/Analysis/Overloads.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Overload.h>

using namespace clang;

namespace gpulint {

const Expr &ExternalCall::getArgument(unsigned index) const {
  return ignoreImplicitNodes(*call->getArg(index));
}

QualType ExternalCall::getArgumentType(unsigned index) const {
  return getArgument(index).getType().getCanonicalType().getUnqualifiedType();
}

std::vector<ExternalCall> findExternalCalls(const AnalysisManager &analyses,
                                            llvm::function_ref<bool(StringRef)> predicate) {
  std::vector<ExternalCall> calls;
  llvm::DenseSet<SourceLocation> nonDependentCalls;
  for (auto [function, call, evaluation] : analyses.callGraph.getOccurrences<CallExpr>()) {
    if (!function || !function->isProjectCode || call->getStmtClass() != Stmt::CallExprClass ||
        evaluation == EvaluationContext::Unevaluated)
      continue;
    const auto *reference = dyn_cast<DeclRefExpr>(call->getCallee()->IgnoreParenImpCasts());
    const auto *callee = reference ? dyn_cast<FunctionDecl>(reference->getDecl()) : nullptr;
    if (!callee || !callee->getIdentifier() || isa<CXXMethodDecl>(callee) ||
        !predicate(callee->getName()) || call->isTypeDependent() ||
        analyses.parsed.isProjectCode(callee->getLocation()))
      continue;
    bool isInstantiation = function->decl->isTemplateInstantiation();
    if (!isInstantiation)
      nonDependentCalls.insert(reference->getLocation());
    calls.push_back({function, call, reference, callee, isInstantiation});
  }
  llvm::erase_if(calls, [&](const ExternalCall &call) {
    return call.isDependent && nonDependentCalls.contains(call.calleeReference->getLocation());
  });
  return calls;
}

bool isOverloadedMathFunction(StringRef name) {
  static const llvm::StringSet<> names{
      "acos",  "acosh", "asin",  "asinh",    "atan",      "atan2",     "atanh",     "cbrt",
      "ceil",  "cos",   "cosh",  "copysign", "erf",       "erfc",      "exp",       "exp2",
      "expm1", "fabs",  "fdim",  "floor",    "fma",       "fmax",      "fmin",      "fmod",
      "hypot", "log",   "log10", "log1p",    "log2",      "logb",      "lgamma",    "pow",
      "rint",  "round", "sin",   "sinh",     "sqrt",      "tan",       "tanh",      "tgamma",
      "trunc", "isinf", "isnan", "isfinite", "nearbyint", "nextafter", "remainder", "signbit"};
  return names.contains(name);
}

bool isMinOrMax(StringRef name) {
  return name == "min" || name == "max";
}

std::string getArithmeticTypeSpelling(const AnalysisManager &analyses, QualType type) {
  const auto *alias = type->getAs<TypedefType>();
  const TypedefNameDecl *decl = alias ? alias->getDecl() : nullptr;
  if (decl && !decl->getName().starts_with("_") &&
      decl->getDeclContext()->getRedeclContext()->isFileContext() &&
      !decl->isInAnonymousNamespace())
    return decl->getQualifiedNameAsString();
  return getTypeDisplayName(analyses, type.getCanonicalType());
}

std::vector<const NamespaceDecl *>
UnqualifiedLookup::getNominatedNamespaces(const ExternalCall &call) {
  if (!localDirectives_) {
    localDirectives_.emplace();
    for (const auto &occurrence : analyses_.callGraph.getOccurrences<DeclStmt>())
      if (const auto *directive = dyn_cast<UsingDirectiveDecl>(*occurrence.node->decl_begin()))
        localDirectives_->push_back(directive);
  }
  std::vector<const UsingDirectiveDecl *> directives;
  for (const DeclContext *scope = call.caller->decl; scope; scope = scope->getParent()) {
    if (scope->isFileContext())
      llvm::append_range(directives, scope->using_directives());
    for (const UsingDirectiveDecl *directive : *localDirectives_)
      if (directive->getDeclContext() == scope)
        directives.push_back(directive);
  }
  llvm::SetVector<const NamespaceDecl *> namespaces;
  for (std::size_t i = 0; i < directives.size(); ++i) {
    const NamespaceDecl *namespaceDecl = directives[i]->getNominatedNamespace();
    SourceLocation directiveLocation = directives[i]->getLocation();
    if ((directiveLocation.isInvalid() ||
         analyses_.parsed.isBefore(directiveLocation, call.calleeReference->getLocation())) &&
        namespaces.insert(namespaceDecl->getFirstDecl()))
      llvm::append_range(directives, namespaceDecl->using_directives());
  }
  return {namespaces.begin(), namespaces.end()};
}

std::vector<NamedDecl *> UnqualifiedLookup::findAdditionalOverloads(const ExternalCall &call) {
  const SourceManager &sources = analyses_.parsed.sources;
  std::vector<NamedDecl *> overloads;
  auto addOverload = [&](NamedDecl *candidate) {
    if (candidate->getUnderlyingDecl()->getAsFunction() &&
        analyses_.parsed.isBefore(candidate->getLocation(), call.calleeReference->getLocation()))
      overloads.push_back(candidate->getUnderlyingDecl());
  };
  auto isAdditionalOverload = [&](const NamedDecl *candidate) {
    return candidate->getLocation().isValid() && !candidate->isInvalidDecl() &&
           !analyses_.parsed.isSdkCode(candidate->getLocation()) &&
           (analyses_.parsed.isProjectCode(candidate->getLocation()) ||
            !sources.isInSystemHeader(candidate->getLocation()));
  };
  DeclarationName name = call.callee->getDeclName();
  for (NamedDecl *candidate : analyses_.ast.getTranslationUnitDecl()->lookup(name))
    if (isAdditionalOverload(candidate))
      addOverload(candidate);
  if (call.isUnqualified())
    for (const NamespaceDecl *namespaceDecl : getNominatedNamespaces(call))
      for (NamedDecl *candidate : namespaceDecl->lookup(name))
        addOverload(candidate);
  return overloads;
}

bool UnqualifiedLookup::isUnderUsingNamespaceStd(const ExternalCall &call) {
  return llvm::any_of(getNominatedNamespaces(call), [](const NamespaceDecl *namespaceDecl) {
    return namespaceDecl->isStdNamespace();
  });
}

const FunctionDecl *findBestOverload(const AnalysisManager &analyses,
                                     ArrayRef<NamedDecl *> overloads,
                                     ArrayRef<const Expr *> arguments,
                                     TemplateArgumentListInfo *templateArguments) {
  Sema &sema = analyses.parsed.sema;
  if (overloads.empty() ||
      llvm::any_of(arguments, [](const Expr *argument) { return argument->isTypeDependent(); }))
    return nullptr;
  std::vector<Expr *> values;
  for (const Expr *argument : arguments)
    values.push_back(const_cast<Expr *>(argument));
  UnresolvedSet<4> functions;
  for (NamedDecl *overload : overloads)
    functions.addDecl(overload);

  // With CUDA disabled, execution spaces neither remove nor rank candidates.
  auto &language = const_cast<LangOptions &>(sema.getLangOpts());
  bool wasCuda = language.CUDA;
  language.CUDA = false;
  Sema::SFINAETrap trap(sema);
  SourceLocation location = overloads.front()->getLocation();
  OverloadCandidateSet candidates(location, OverloadCandidateSet::CSK_Normal);
  sema.AddFunctionCandidates(functions, values, candidates, templateArguments);
  OverloadCandidateSet::iterator best;
  bool isResolved = candidates.BestViableFunction(sema, location, best) == OR_Success;
  language.CUDA = wasCuda;
  return isResolved ? best->Function : nullptr;
}

std::optional<DiagnosedCall> findCallAt(const AnalysisManager &analyses, SourceLocation location) {
  auto isNamedAtLocation = [&](const Expr *callee) {
    return callee->getBeginLoc() == location || callee->getExprLoc() == location;
  };
  for (auto [function, recovery, evaluation] : analyses.callGraph.getOccurrences<RecoveryExpr>())
    if (ArrayRef<const Expr *> operands = recovery->subExpressions();
        !operands.empty() && isNamedAtLocation(operands[0]) &&
        (isa<OverloadExpr>(operands[0]) || operands[0]->getType()->isFunctionType()))
      return DiagnosedCall{function, recovery, operands[0], operands.drop_front().vec()};
  for (auto [function, call, evaluation] : analyses.callGraph.getOccurrences<CallExpr>())
    if (const Expr *callee = call->getCallee()->IgnoreImpCasts();
        !call->isTypeDependent() && !isa<CXXOperatorCallExpr>(call) && isNamedAtLocation(callee))
      return DiagnosedCall{function, call, callee, {call->arg_begin(), call->arg_end()}};
  return std::nullopt;
}

SourceLocation findProjectOrigin(const AnalysisManager &analyses, const ParseDiagnostic &error) {
  if (analyses.parsed.isProjectCode(error.location))
    return error.location;
  for (const ParseDiagnostic &note : error.notes)
    if (note.id != diag::note_ovl_candidate && analyses.parsed.isProjectCode(note.location))
      return note.location;
  return {};
}

} // namespace gpulint
