#include "gpulint/Analysis/Cuda/Redeclarations.h"

#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"

#include <clang/AST/DeclFriend.h>

using namespace clang;

namespace gpulint {
namespace {

bool haveSameSignature(const AnalysisManager &analyses, const FunctionDecl &a,
                       const FunctionDecl &b) {
  return a.getNumParams() == b.getNumParams() &&
         !analyses.parsed.sema.IsOverload(const_cast<FunctionDecl *>(&a),
                                          const_cast<FunctionDecl *>(&b),
                                          /*UseMemberUsingDeclRules=*/false,
                                          /*ConsiderCudaAttrs=*/false);
}

/// Returns a function with the scope and signature of `function` whose execution space satisfies
/// `predicate`; null if there is none.
const FunctionDecl *findSameSignatureFunction(const AnalysisManager &analyses,
                                              const FunctionDecl &function,
                                              llvm::function_ref<bool(ExecutionSpace)> predicate) {
  const DeclContext *scope = function.getDeclContext()->getRedeclContext();
  if (scope->isFunctionOrMethod())
    return nullptr;
  for (const NamedDecl *candidate : scope->lookup(function.getDeclName()))
    if (const FunctionDecl *other = candidate->getAsFunction())
      if (!other->isInvalidDecl() && !other->isImplicit() &&
          predicate(getDeclaredExecutionSpace(*other)) &&
          haveSameSignature(analyses, function, *other))
        return other;
  return nullptr;
}

const FunctionDecl *findFunctionInDecl(const AnalysisManager &analyses, const Decl &decl,
                                       SourceLocation location) {
  const Decl *inner = &decl;
  if (const auto *friendDecl = dyn_cast<FriendDecl>(inner))
    inner = friendDecl->getFriendDecl();
  if (const auto *pattern = dyn_cast_or_null<TemplateDecl>(inner))
    inner = pattern->getTemplatedDecl();
  if (const auto *function = dyn_cast_or_null<FunctionDecl>(inner))
    return function->getLocation() == location ? function : nullptr;
  if (isa_and_nonnull<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(inner))
    for (const Decl *member : cast<DeclContext>(inner)->decls())
      if (const FunctionDecl *match = findFunctionInDecl(analyses, *member, location))
        return match;
  return nullptr;
}

bool isInClass(const AnalysisManager &analyses, const DeclContext &scope, SourceLocation location) {
  return llvm::any_of(scope.decls(), [&](const Decl *decl) {
    if (!isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl, ClassTemplateDecl>(decl) ||
        decl->isImplicit() || !containsLocation(analyses, decl->getSourceRange(), location))
      return false;
    return isa<CXXRecordDecl, ClassTemplateDecl>(decl) ||
           isInClass(analyses, *cast<DeclContext>(decl), location);
  });
}

bool isWrittenInClass(const FunctionDecl &function) {
  return isa<CXXMethodDecl>(function) && !function.isOutOfLine();
}

/// Returns the virtual method in a base of `record` that `method` overrides under nvcc's rules,
/// which ignore the execution space; null if there is none.
const CXXMethodDecl *findOverriddenMethod(const AnalysisManager &analyses,
                                          const CXXMethodDecl &method,
                                          const CXXRecordDecl &record) {
  for (const CXXBaseSpecifier &specifier : record.bases()) {
    const CXXRecordDecl *base = specifier.getType()->getAsCXXRecordDecl();
    if (!base || !(base = base->getDefinition()) || !base->isPolymorphic())
      continue;
    const CXXMethodDecl *overridden = nullptr;
    for (const CXXMethodDecl *candidate : base->methods()) {
      bool matches = isa<CXXDestructorDecl>(method)
                         ? isa<CXXDestructorDecl>(candidate) && !candidate->isImplicit()
                         : candidate->getDeclName() == method.getDeclName() &&
                               haveSameSignature(analyses, method, *candidate);
      // Clang allows separate host and device overloads of a virtual method.
      if (matches && candidate->isVirtual() &&
          (!overridden ||
           getDeclaredExecutionSpace(*candidate) == getDeclaredExecutionSpace(method)))
        overridden = candidate;
    }
    if (overridden || (overridden = findOverriddenMethod(analyses, method, *base)))
      return overridden;
  }
  return nullptr;
}

} // namespace

bool RedeclarationPair::areOverloads() const {
  return (earlier->isDefined() && later->isThisDeclarationADefinition()) ||
         (!error && earlier->isDefined() && later->isDefined()) ||
         (isWrittenInClass(*earlier->getFirstDecl()) && isWrittenInClass(*later->getFirstDecl()));
}

const FunctionDecl *findHostOverload(const AnalysisManager &analyses,
                                     const FunctionDecl &function) {
  return findSameSignatureFunction(
      analyses, function, [](ExecutionSpace space) { return space == ExecutionSpace::Host; });
}

const FunctionDecl *findFunctionAt(const AnalysisManager &analyses, SourceLocation location) {
  for (const Decl *decl : analyses.parsed.projectDecls)
    if (containsLocation(analyses, decl->getSourceRange(), location))
      if (const FunctionDecl *match = findFunctionInDecl(analyses, *decl, location))
        return match;
  return nullptr;
}

std::vector<RedeclarationPair> findRedeclarationPairs(const AnalysisManager &analyses) {
  std::vector<RedeclarationPair> pairs;
  auto isProjectFunction = [&](const FunctionDecl *function) {
    return function && analyses.parsed.isProjectCode(function->getLocation());
  };
  for (ParseDiagnostic *error :
       analyses.getDiagnostics({diag::err_cuda_ovl_target, diag::err_member_decl_does_not_match,
                                diag::err_cuda_unattributed_constexpr_cannot_overload_device})) {
    const FunctionDecl *later = findFunctionAt(analyses, error->location);
    if (!later)
      continue;
    const FunctionDecl *earlier =
        findSameSignatureFunction(analyses, *later, [&](ExecutionSpace space) {
          return space != getDeclaredExecutionSpace(*later);
        });
    if (isProjectFunction(earlier))
      pairs.push_back({earlier, later, error});
  }
  for (const CallGraphNode *function : analyses.callGraph.getFunctions()) {
    const FunctionDecl *device = function->decl;
    if (function->space != ExecutionSpace::Device || !function->isProjectCode ||
        device->isInvalidDecl() || device->isTemplateInstantiation() ||
        device->isFunctionTemplateSpecialization())
      continue;
    const FunctionDecl *host = findHostOverload(analyses, *device);
    // A lambda in device code has no written qualifier, so the host lookup finds the lambda itself.
    if (!isProjectFunction(host) || host->isConstexpr() || declaresSameEntity(host, device))
      continue;
    if (analyses.parsed.isBefore(host->getFirstDecl()->getLocation(),
                                 device->getFirstDecl()->getLocation()))
      pairs.push_back({host, device});
    else
      pairs.push_back({device, host});
  }
  return pairs;
}

std::vector<MismatchedFriend> findMismatchedFriends(const AnalysisManager &analyses) {
  std::vector<MismatchedFriend> mismatches;
  for (ParseDiagnostic *error : analyses.getDiagnostics({diag::err_cuda_ovl_target})) {
    const NamedDecl *namedDecl = error->arguments.back().decl;
    const FunctionDecl *function = namedDecl ? namedDecl->getAsFunction() : nullptr;
    // Within a class, only a friend declaration can declare a non-member function.
    if (function && !function->isCXXClassMember() &&
        error->arguments.front().number == static_cast<int>(CUDAFunctionTarget::Host) &&
        isInClass(analyses, *analyses.ast.getTranslationUnitDecl(), error->location))
      mismatches.push_back({error, function});
  }
  return mismatches;
}

std::vector<MismatchedSpecialization>
findMismatchedSpecializations(const AnalysisManager &analyses) {
  std::vector<MismatchedSpecialization> mismatches;
  for (ParseDiagnostic *error :
       analyses.getDiagnostics({diag::err_function_template_spec_no_match,
                                diag::err_explicit_instantiation_not_known})) {
    auto note = llvm::find_if(error->notes, [](const ParseDiagnostic &diagnostic) {
      return diagnostic.id == diag::note_cuda_ovl_candidate_target_mismatch;
    });
    if (note != error->notes.end())
      mismatches.push_back({error, note->location, findFunctionAt(analyses, note->location),
                            findFunctionAt(analyses, error->location)});
  }
  return mismatches;
}

bool MismatchedOverride::implementsDeviceInterface() const {
  return base->isPureVirtual() && getDeclaredExecutionSpace(*method) == ExecutionSpace::Host &&
         !isa<CXXDestructorDecl>(method);
}

std::vector<MismatchedOverride> findMismatchedOverrides(const AnalysisManager &analyses) {
  std::vector<MismatchedOverride> mismatches;
  for (const CXXRecordDecl *record : analyses.callGraph.getRecords()) {
    if (record->getNumBases() == 0 || !record->isPolymorphic())
      continue;
    for (const CXXMethodDecl *method : record->methods()) {
      if (method->isImplicit() || method->isStatic() || isa<CXXConstructorDecl>(method))
        continue;
      const CXXMethodDecl *base = findOverriddenMethod(analyses, *method, *record);
      if (base && getDeclaredExecutionSpace(*base) != getDeclaredExecutionSpace(*method))
        mismatches.push_back({base, method});
    }
  }
  return mismatches;
}

} // namespace gpulint
