#include "gpulint/Analysis/Overloads.h"

#include "gpulint/Analysis/ExecutionSpace.h"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Overload.h>

namespace gpulint {
namespace {

using Candidates = llvm::SmallSetVector<clang::NamedDecl *, 8>;

void addCandidates(const clang::DeclContext &scope, clang::DeclarationName name, Side side,
                   Candidates &candidates) {
  for (clang::NamedDecl *foundDecl : scope.getRedeclContext()->lookup(name))
    if (const clang::FunctionDecl *function = foundDecl->getUnderlyingDecl()->getAsFunction())
      if (getExecutionSpace(*function) !=
          (side == Side::Device ? ExecutionSpace::Host : ExecutionSpace::Device))
        candidates.insert(foundDecl->getUnderlyingDecl());
}

/// Returns the written type of the object in a member call; a null type for other expressions.
clang::QualType getObjectType(const clang::Expr *useExpr) {
  const clang::Expr *object = nullptr;
  if (const auto *member = llvm::dyn_cast_or_null<clang::CXXMemberCallExpr>(useExpr))
    object = member->getImplicitObjectArgument();
  else if (const auto *operatorCall = llvm::dyn_cast_or_null<clang::CXXOperatorCallExpr>(useExpr))
    object = operatorCall->getArg(0);
  if (!object)
    return {};
  clang::QualType type = object->IgnoreParenImpCasts()->getType();
  return type->isPointerType() ? type->getPointeeType() : type;
}

/// Returns the class in which name lookup finds `callee`. With `using Base::name` it is the derived
/// class, whose own overloads are candidates too.
const clang::DeclContext &getMemberLookupContext(const clang::FunctionDecl &callee,
                                                 const clang::Expr *useExpr) {
  const auto *call = llvm::dyn_cast_or_null<clang::CXXMemberCallExpr>(useExpr);
  if (const auto *member = call ? llvm::dyn_cast<clang::MemberExpr>(call->getCallee()) : nullptr)
    return *member->getFoundDecl()->getDeclContext();
  clang::QualType object = getObjectType(useExpr);
  const clang::CXXRecordDecl *record = object.isNull() ? nullptr : object->getAsCXXRecordDecl();
  return callee.isCXXClassMember() && record && !record->lookup(callee.getDeclName()).empty()
             ? *record
             : *callee.getDeclContext();
}

Candidates collectCandidates(Side side, const clang::FunctionDecl &caller,
                             const clang::FunctionDecl &callee, const clang::Expr *useExpr) {
  const clang::DeclRefExpr *reference = getCalleeReference(useExpr);
  Candidates candidates;
  clang::DeclarationName name = callee.getDeclName();
  bool isQualified = reference && reference->hasQualifier();
  if (reference)
    addCandidates(*reference->getFoundDecl()->getDeclContext(), name, side, candidates);
  if (!isQualified)
    addCandidates(getMemberLookupContext(callee, useExpr), name, side, candidates);
  if (!isQualified && !callee.isCXXClassMember())
    for (const clang::DeclContext *scope = &caller; scope; scope = scope->getParent())
      if (scope->isFileContext())
        addCandidates(*scope, name, side, candidates);
  return candidates;
}

std::optional<llvm::SmallVector<clang::Expr *>>
getWrittenArguments(const clang::Expr *useExpr, const clang::FunctionDecl &callee) {
  llvm::ArrayRef<const clang::Expr *> allArguments;
  if (const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(useExpr))
    allArguments = llvm::ArrayRef(call->getArgs(), call->getNumArgs())
                       .drop_front(llvm::isa<clang::CXXOperatorCallExpr>(call) &&
                                   llvm::isa<clang::CXXMethodDecl>(callee));
  else if (const auto *construct = llvm::dyn_cast_or_null<clang::CXXConstructExpr>(useExpr))
    allArguments = {construct->getArgs(), construct->getNumArgs()};
  else
    return std::nullopt;
  llvm::SmallVector<clang::Expr *> arguments;
  for (const clang::Expr *argument : allArguments) {
    if (argument->isTypeDependent())
      return std::nullopt;
    if (!argument->isDefaultArgument())
      arguments.push_back(const_cast<clang::Expr *>(&ignoreImplicitNodes(*argument)));
  }
  return arguments;
}

/// Returns true if `candidate` is a non-const member function and the object of `useExpr` is const.
bool discardsConst(const clang::Expr *useExpr, const clang::FunctionDecl &candidate) {
  const auto *method = llvm::dyn_cast<clang::CXXMethodDecl>(&candidate);
  clang::QualType object = getObjectType(useExpr);
  return method && method->isImplicitObjectMemberFunction() && !method->isConst() &&
         !object.isNull() && object.isConstQualified();
}

bool isSingleSided(const clang::FunctionDecl &function) {
  return !function.hasAttr<clang::CUDAHostAttr>() || !function.hasAttr<clang::CUDADeviceAttr>();
}

} // namespace

const clang::DeclRefExpr *getCalleeReference(const clang::Expr *useExpr) {
  if (const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(useExpr))
    useExpr = call->getCallee()->IgnoreParenImpCasts();
  return llvm::dyn_cast_or_null<clang::DeclRefExpr>(useExpr);
}

const clang::Expr &ignoreImplicitNodes(const clang::Expr &argument) {
  return *argument.IgnoreUnlessSpelledInSource();
}

const clang::FunctionDecl *resolveOperatorAtInstantiation(const ParsedAST &parsed,
                                                          const clang::FunctionDecl &caller,
                                                          const clang::Expr *useExpr) {
  const auto *call = llvm::dyn_cast_or_null<clang::CXXOperatorCallExpr>(useExpr);
  if (!call || !call->getDirectCallee() || !caller.isTemplateInstantiation())
    return nullptr;
  clang::DeclarationName name = call->getDirectCallee()->getDeclName();
  clang::UnresolvedSet<8> visibleOperators;
  for (const clang::DeclContext *scope = &caller; scope && visibleOperators.empty();
       scope = scope->getParent())
    if (scope->isFileContext())
      for (clang::NamedDecl *foundDecl : scope->lookup(name))
        if (foundDecl->getUnderlyingDecl()->getAsFunction()) // Lookup also finds UsingDecls.
          visibleOperators.addDecl(foundDecl);
  if (visibleOperators.empty())
    return nullptr;

  llvm::SmallVector<clang::Expr *, 2> operands;
  for (const clang::Expr *operand : call->arguments())
    operands.push_back(const_cast<clang::Expr *>(&ignoreImplicitNodes(*operand)));
  clang::Sema &sema = parsed.sema;
  clang::Sema::ContextRAII callerContext(sema, const_cast<clang::FunctionDecl *>(&caller));
  clang::Sema::SFINAETrap sfinaeTrap(sema);
  clang::SourceLocation location = call->getOperatorLoc();
  clang::OverloadCandidateSet candidateSet(location, clang::OverloadCandidateSet::CSK_Operator);
  sema.AddNonMemberOperatorCandidates(visibleOperators, operands, candidateSet);
  sema.AddMemberOperatorCandidates(call->getOperator(), location, operands, candidateSet);
  sema.AddArgumentDependentLookupCandidates(name, location, operands, nullptr, candidateSet);
  clang::OverloadCandidateSet::iterator best = nullptr;
  return candidateSet.BestViableFunction(sema, location, best) == clang::OR_Success ? best->Function
                                                                                    : nullptr;
}

const clang::FunctionDecl *resolveOverloadForSide(Side side, const ParsedAST &parsed,
                                                  const clang::FunctionDecl &caller,
                                                  const clang::FunctionDecl &callee,
                                                  const clang::Expr *useExpr) {
  const clang::DeclRefExpr *reference = getCalleeReference(useExpr);
  Candidates candidates = collectCandidates(side, caller, callee, useExpr);
  bool hasExplicitArguments = reference && reference->hasExplicitTemplateArgs();
  // The C library declares `__assert_fail` as noreturn, and its device overload is not.
  auto getTypeWithoutNoReturn = [&](const clang::FunctionDecl &function) {
    const auto *type = function.getType()->castAs<clang::FunctionType>();
    return clang::QualType(
        parsed.ast.adjustFunctionType(type, type->getExtInfo().withNoReturn(false)), 0);
  };
  for (clang::NamedDecl *candidate : candidates)
    if (const auto *overload = llvm::dyn_cast<clang::FunctionDecl>(candidate);
        overload && !hasExplicitArguments)
      if (parsed.ast.hasSameFunctionTypeIgnoringExceptionSpec(getTypeWithoutNoReturn(*overload),
                                                              getTypeWithoutNoReturn(callee)))
        return overload;
  auto arguments = getWrittenArguments(useExpr, callee);
  if (candidates.empty() || !arguments)
    return nullptr;

  clang::Sema &sema = parsed.sema;
  clang::Sema::ContextRAII callerContext(sema, const_cast<clang::FunctionDecl *>(&caller));
  clang::Sema::SFINAETrap sfinaeTrap(sema);
  clang::TemplateArgumentListInfo explicitArguments;
  if (hasExplicitArguments)
    reference->copyTemplateArgumentsInto(explicitArguments);
  clang::OverloadCandidateSet candidateSet(useExpr->getExprLoc(),
                                           clang::OverloadCandidateSet::CSK_Normal);
  for (clang::NamedDecl *candidate : candidates) {
    if (discardsConst(useExpr, *candidate->getAsFunction()))
      continue;
    auto foundDecl = clang::DeclAccessPair::make(candidate, clang::AS_public);
    if (auto *pattern = llvm::dyn_cast<clang::FunctionTemplateDecl>(candidate))
      sema.AddTemplateOverloadCandidate(pattern, foundDecl,
                                        hasExplicitArguments ? &explicitArguments : nullptr,
                                        *arguments, candidateSet);
    else if (!hasExplicitArguments)
      sema.AddOverloadCandidate(llvm::cast<clang::FunctionDecl>(candidate), foundDecl, *arguments,
                                candidateSet);
  }
  clang::OverloadCandidateSet::iterator best = nullptr;
  if (candidateSet.BestViableFunction(sema, useExpr->getExprLoc(), best) != clang::OR_Success)
    return nullptr;
  // Reject a copy constructor whose argument conversion calls the original constructor.
  bool conversionNeedsCallee = llvm::any_of(best->Conversions, [&](const auto &conversion) {
    return conversion.isInitialized() && conversion.isUserDefined() &&
           conversion.UserDefined.ConversionFunction &&
           getExecutionSpace(*conversion.UserDefined.ConversionFunction) ==
               getExecutionSpace(callee);
  });
  // A host-device caller keeps the other side's overloads unless a viable one is `side`-only.
  ExecutionSpace sideSpace = side == Side::Device ? ExecutionSpace::Device : ExecutionSpace::Host;
  bool excludesOtherSide =
      isSingleSided(caller) ||
      llvm::any_of(candidateSet, [&](const clang::OverloadCandidate &candidate) {
        return candidate.Viable && getExecutionSpace(*candidate.Function) == sideSpace;
      });
  return excludesOtherSide && !conversionNeedsCallee ? best->Function : nullptr;
}

} // namespace gpulint
