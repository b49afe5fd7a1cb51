#include "FixIts/Annotate.h"

#include "FixIts/AnnotationStyle.h"
#include "FixIts/StdRewrites.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostCode.h"
#include "gpulint/Analysis/Cuda/HostUses.h"
#include "gpulint/Analysis/Cuda/InactiveBranches.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"
#include "gpulint/Analysis/Cuda/Redeclarations.h"
#include "gpulint/Analysis/Overloads.h"
#include "gpulint/Checks/Check.h"

namespace gpulint {
namespace {

using clang::FunctionDecl;
using llvm::dyn_cast;

/// Returns a key that is the same for all declarations and instantiations of `function`.
const FunctionDecl *getFunctionKey(const FunctionDecl &function) {
  return getTemplatePattern(function).getCanonicalDecl();
}

/// Computes the transitive set of functions that must be annotated together with one callee.
class AnnotationClosure {
public:
  explicit AnnotationClosure(CheckContext &context) : context_(context), rewriter_(context) {}

  /// Returns the reason why `callee` cannot be annotated; empty if it can be.
  std::string collectFunctions(const FunctionDecl &callee) {
    enqueueFunction(callee);
    for (std::size_t i = 0; i < queue_.size(); ++i)
      if (std::string blocker = analyzeFunction(context_.callGraph.analyzeBody(*queue_[i]));
          !blocker.empty())
        return blocker;
    findDeviceOnlyFunctions();
    return "";
  }

  std::optional<Fix> buildFix(const FunctionDecl &callee) const {
    FixBuilder edits(context_.parsed);
    edits.ignoreInactiveBranches().markUnsafe(needsUnsafeRewrite_);
    std::string firstSpelling;
    for (const FunctionDecl *function : toAnnotate_) {
      ExecutionSpace space =
          deviceOnly_.contains(function) ? ExecutionSpace::Device : ExecutionSpace::HostDevice;
      edits.markUnsafe(hasInactiveRedeclaration(context_, *function) ||
                       mayHaveInactiveHostCode(context_, *function));
      for (const FunctionDecl *declaration : function->redecls()) {
        // Instantiating a class redeclares its friends at the template pattern's source locations.
        if (declaration->isImplicit() || declaration->isTemplateInstantiation())
          continue;
        auto annotationSpelling =
            context_.getAnalysis<AnnotationStyle>().addAnnotation(*declaration, space, edits);
        if (!annotationSpelling)
          return std::nullopt;
        if (firstSpelling.empty())
          firstSpelling = *annotationSpelling;
      }
    }
    std::size_t otherCount = toAnnotate_.size() - 1;
    std::optional<Fix> fix = edits.buildSafeFix(
        fmt::format("add {} to '{}'{}", firstSpelling, getDisplayName(getTemplatePattern(callee)),
                    otherCount == 0 ? "" : " and " + formatCount(otherCount, "more function")));
    if (fix)
      fix->isAdditive = true;
    return fix;
  }

private:
  void enqueueFunction(const FunctionDecl &function) { queue_.insert(function.getCanonicalDecl()); }

  /// Whether the host may use another instantiation of `function`, which has different callees.
  bool mayDifferOnHost(const FunctionDecl &function) const {
    return function.isTemplateInstantiation() && isNeededOnHost(context_, function);
  }

  /// Extends `deviceOnly_`, which contains the functions that use device variables, with the
  /// functions that call device-only functions, and then with their transitive callers.
  void findDeviceOnlyFunctions() {
    for (const RejectedCall &call : findRejectedCalls(context_))
      if (call.error->function && !mayDifferOnHost(*call.error->function) &&
          !isDevicePassOnly(context_, call.error->location))
        deviceOnly_.insert(getFunctionKey(*call.error->function));
    for (const ParseDiagnostic *error :
         context_.getDiagnostics({clang::diag::err_cuda_host_shared}))
      if (error->function && !isDevicePassOnly(context_, error->location))
        deviceOnly_.insert(getFunctionKey(*error->function));
    for (const MismatchedSpecialization &mismatch : findMismatchedSpecializations(context_))
      if (mismatch.pattern && mismatch.specialization &&
          getDeclaredExecutionSpace(*mismatch.specialization) == ExecutionSpace::Device)
        deviceOnly_.insert(getFunctionKey(*mismatch.pattern));
    for (std::size_t i = 0; i < deviceOnly_.size(); ++i)
      if (toAnnotate_.contains(deviceOnly_[i]))
        deviceOnly_.insert_range(dependents_.lookup(deviceOnly_[i]));
  }

  /// Clang matches a template's explicit specializations to it by their annotations.
  void enqueueSpecializations(const FunctionDecl &pattern) {
    const clang::FunctionTemplateDecl *primary = pattern.getDescribedFunctionTemplate();
    if (!primary && pattern.getPrimaryTemplate()) {
      primary = pattern.getPrimaryTemplate();
      enqueueFunction(*primary->getTemplatedDecl());
    }
    if (primary)
      for (const FunctionDecl *specialization : primary->specializations())
        if (specialization->getTemplateSpecializationKind() == clang::TSK_ExplicitSpecialization) {
          enqueueFunction(*specialization);
          dependents_[getFunctionKey(*specialization)].push_back(
              getFunctionKey(*primary->getTemplatedDecl()));
          dependents_[getFunctionKey(*primary->getTemplatedDecl())].push_back(
              getFunctionKey(*specialization));
        }
  }

  bool lacksAnnotation(const CallGraphNode &function) const {
    return function.space == ExecutionSpace::Host ||
           (function.space == ExecutionSpace::Constexpr && function.isProjectCode &&
            context_.pass.emulatesNvcc() && !context_.unit.relaxedConstexpr);
  }

  std::string analyzeFunction(const CallGraphNode &function) {
    const FunctionDecl &pattern = getTemplatePattern(*function.decl);
    std::string name = getDisplayName(pattern);
    if (lacksAnnotation(function) || toAnnotate_.empty()) {
      const auto *method = dyn_cast<clang::CXXMethodDecl>(&pattern);
      if (!llvm::all_of(pattern.redecls(), [&](const FunctionDecl *declaration) {
            return declaration->isImplicit() ||
                   context_.parsed.isProjectCode(declaration->getLocation());
          }))
        return fmt::format("'{}' belongs to a library", name);
      if (!pattern.isDefined() && !pattern.getDescribedFunctionTemplate())
        return fmt::format("the body of '{}' is not in this unit", name);
      if (method && method->isVirtual() && !overridesDeviceCode(*method))
        return fmt::format("'{}' is virtual, so its overriders must change with it", name);
      if (pattern.isVariadic() || pattern.isMain())
        return fmt::format("'{}' cannot run on the device", name);
      toAnnotate_.insert(pattern.getCanonicalDecl());
      enqueueSpecializations(pattern);
      if (!function.isAnalyzed && !function.isPattern && !pattern.isDefined())
        return fmt::format("the body of '{}' is not in this unit", name);
    }
    if (std::string construct = findHostOnlyConstruct(function); !construct.empty())
      return fmt::format("'{}' {}", name, construct);
    // An instantiation may lack its template's stream insertions; see StreamInsertionElider.h.
    if (&pattern != function.decl && function.space == ExecutionSpace::Host &&
        function.isProjectCode)
      for (const CallEdge &edge : context_.callGraph.analyzeBody(pattern).edges)
        if (edge.callee->decl->getOverloadedOperator() == clang::OO_LessLess &&
            edge.evaluation == EvaluationContext::Runtime)
          if (std::string blocker = analyzeEdge(edge); !blocker.empty())
            return blocker;
    for (const CallEdge &edge : function.edges)
      if (std::string blocker = analyzeEdge(edge); !blocker.empty())
        return blocker;
    return "";
  }

  static bool overridesDeviceCode(const clang::CXXMethodDecl &method) {
    return method.size_overridden_methods() > 0 &&
           llvm::none_of(method.overridden_methods(), [](const clang::CXXMethodDecl *base) {
             return getExecutionSpace(*base) == ExecutionSpace::Host;
           });
  }

  std::string analyzeEdge(CallEdge edge) {
    const CallGraphNode &caller = *edge.caller;
    if (edge.evaluation == EvaluationContext::Unevaluated || edge.kind == CallEdge::Kind::Virtual)
      return "";
    if (edge.kind == CallEdge::Kind::Launch)
      return fmt::format("'{}' launches a kernel", getDisplayName(*caller.decl));
    if (edge.callee->space == ExecutionSpace::Host && caller.space == ExecutionSpace::Host)
      if (const FunctionDecl *overload = resolveOverloadForSide(
              Side::Device, context_.parsed, *caller.decl, *edge.callee->decl, edge.expr))
        edge.deviceCallee = &context_.callGraph.analyzeBody(*overload);
    const CallGraphNode &callee = *edge.deviceCallee;
    if (!getToolchainsWithoutDeviceVersion(context_, edge).empty() && !callee.isProjectCode) {
      // The next fix iteration rewrites this call.
      if (std::optional<Fix> rewrite = rewriter_.rewriteCall(edge)) {
        needsUnsafeRewrite_ |= !rewrite->isSafe;
        return "";
      }
      return fmt::format("'{}' calls '{}', which is host-only",
                         getDisplayName(getTemplatePattern(*caller.decl)),
                         getDisplayName(getTemplatePattern(*callee.decl)));
    }
    if (edge.evaluation == EvaluationContext::Runtime && isUnprobedBuiltin(edge))
      return fmt::format("'{}' calls '{}', which a GPU compiler may not support",
                         getDisplayName(getTemplatePattern(*caller.decl)),
                         getDisplayName(*callee.decl));
    if (edge.evaluation == EvaluationContext::Runtime && !mayDifferOnHost(*caller.decl) &&
        !isDevicePassOnly(context_, edge.range.getBegin())) {
      dependents_[getFunctionKey(*callee.decl)].push_back(getFunctionKey(*caller.decl));
      if (edge.callee->space == ExecutionSpace::Device &&
          !hasHostOverload(context_, *edge.callee->decl))
        deviceOnly_.insert(getFunctionKey(*caller.decl));
    }
    // A callee that is already device code is diagnosed separately.
    if (lacksAnnotation(callee) || !callee.isDeviceCode())
      enqueueFunction(*callee.decl);
    return "";
  }

  /// Describes a construct in the body of `function`, other than a call, that device code cannot
  /// use; empty if there is none.
  std::string findHostOnlyConstruct(const CallGraphNode &function) {
    std::string description;
    auto checkVariable = [&](const clang::VarDecl &variable, clang::SourceLocation useLocation) {
      if (isBuiltinVariable(context_, variable) || !getMemorySpace(variable).empty()) {
        if (!isManaged(variable) && !isDevicePassOnly(context_, useLocation))
          deviceOnly_.insert(getFunctionKey(*function.decl));
      } else if (!variable.isConstexpr() && !variable.isUsableInConstantExpressions(context_.ast) &&
                 !(variable.getType().isConstQualified() && variable.hasConstantInitialization())) {
        description = fmt::format("uses '{}', which is a host variable", getDisplayName(variable));
      }
    };
    if (!function.isProjectCode || function.isPattern)
      return description;
    forEachNode(function.decl->getBody(), [&](const clang::Stmt &node) {
      const auto *expr = dyn_cast<clang::Expr>(&node);
      const auto *reference = dyn_cast<clang::DeclRefExpr>(&node);
      const auto *cast = dyn_cast<clang::CXXDynamicCastExpr>(&node);
      if (llvm::isa<clang::CXXThrowExpr, clang::CXXTryStmt>(node))
        description = "uses exceptions";
      else if (llvm::isa<clang::CXXTypeidExpr>(node) ||
               (cast && cast->getCastKind() == clang::CK_Dynamic))
        description = "uses run-time type information";
      else if (llvm::isa<clang::AsmStmt>(node) && function.space == ExecutionSpace::Host)
        description = "contains inline assembly";
      else if (expr && !(reference && reference->isNonOdrUse()))
        if (const clang::VarDecl *variable = getStaticVariable(*expr))
          checkVariable(*variable, expr->getExprLoc());
    });
    return description;
  }

  CheckContext &context_;
  StdRewriter rewriter_;
  bool needsUnsafeRewrite_ = false; ///< A body compiles for the device only after an unsafe fix.
  llvm::SetVector<const FunctionDecl *> queue_;
  llvm::SetVector<const FunctionDecl *> toAnnotate_;
  /// Functions that use device-only functions or variables, and so must not be `__host__`.
  llvm::SetVector<const FunctionDecl *> deviceOnly_;
  /// Maps each function to the functions that must be device-only if it is.
  llvm::DenseMap<const FunctionDecl *, llvm::SmallVector<const FunctionDecl *>> dependents_;
};

/// For each callee, the fix that annotates it or the reason why there is none. One callee can have
/// thousands of callers.
struct AnnotationCache {
  explicit AnnotationCache(const CheckContext &) {}
  std::map<const FunctionDecl *, std::pair<std::optional<Fix>, std::string>> results;
};

} // namespace

void offerAnnotation(CheckContext &context, FindingBuilder &builder, const FunctionDecl &callee) {
  auto [cacheEntry, isNew] =
      context.getAnalysis<AnnotationCache>().results.try_emplace(callee.getCanonicalDecl());
  auto &[fix, blocker] = cacheEntry->second;
  if (isNew) {
    AnnotationClosure closure(context);
    blocker = closure.collectFunctions(callee);
    if (blocker.empty())
      fix = closure.buildFix(callee);
    if (blocker.empty() && !fix)
      blocker = "one of the declarations is in a macro expansion";
  }
  if (fix)
    builder.setFix(fix);
  else if (!context.parsed.isProjectCode(getTemplatePattern(callee).getLocation()))
    builder.setAdvice("use a device implementation, or keep the call on the host");
  else
    builder.setAdvice(fmt::format("'{}' cannot be annotated: {}",
                                  getDisplayName(getTemplatePattern(callee)), blocker));
}

} // namespace gpulint
