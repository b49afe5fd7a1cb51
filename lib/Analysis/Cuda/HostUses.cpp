#include "gpulint/Analysis/Cuda/HostUses.h"

#include "Cuda/LibraryBodies.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Liveness.h"
#include "gpulint/Analysis/Overloads.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Toolchain/LibraryCalls.h"

#include <clang/AST/ASTLambda.h>

namespace gpulint {
namespace {

using llvm::StringRef;

bool isStdQualifier(clang::NestedNameSpecifier qualifier) {
  return qualifier && qualifier.getKind() == clang::NestedNameSpecifier::Kind::Namespace &&
         qualifier.getAsNamespaceAndPrefix().Namespace->getNamespace()->isStdNamespace();
}

/// Whether `function` is one of the global math templates that Clang's CUDA headers declare for
/// integer and mixed arguments. nvcc has none, and calls the standard library's instead.
bool isStdTemplateReplacement(const CallGraphNode &function) {
  const clang::FunctionDecl &decl = *function.decl;
  return !function.isProjectCode && function.space == ExecutionSpace::Device &&
         decl.getPrimaryTemplate() && decl.getDeclContext()->isTranslationUnit() &&
         !decl.getASTContext().getLangOpts().HIP;
}

std::optional<Verdict> getProbedVerdict(const AnalysisManager &analyses, const CallEdge &edge,
                                        Toolchain toolchain, bool forceRelaxedConstexpr = false) {
  const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(edge.expr);
  const clang::FunctionDecl &callee = *edge.callee->decl;
  if (!call || edge.callee->isProjectCode || callee.isCXXClassMember() || !callee.getIdentifier() ||
      !(isSpelledStd(edge) || isStandardFunction(analyses, *edge.callee)))
    return std::nullopt;
  // A library may add an overload for its own types to std.
  if (!isStandardFunction(analyses, *edge.callee) && isStandardLibrary(callee))
    return std::nullopt;
  const clang::LangOptions &language = analyses.ast.getLangOpts();
  unsigned standard = language.CPlusPlus20   ? 20
                      : language.CPlusPlus17 ? 17
                      : language.CPlusPlus14 ? 14
                                             : 11;
  return getDeviceVerdict(toolchain, {callee.getName(), encodeArgumentKinds(*call), standard,
                                      forceRelaxedConstexpr || analyses.unit.relaxedConstexpr});
}

std::optional<Verdict> getBuiltinVerdict(const CallEdge &edge, Toolchain toolchain,
                                         bool relaxedConstexpr = false) {
  StringRef name = edge.callee->decl->getName();
  if (name.starts_with("__builtin_ia32_"))
    return Verdict::Rejects;
  // Clang resolves a __sync builtin to one with the operand's size as a suffix.
  if (name.starts_with("__sync_"))
    name = name.rtrim("0123456789").rtrim('_');
  return getDeviceVerdict(toolchain, {.name = name, .hasRelaxedConstexpr = relaxedConstexpr});
}

bool hasCalleeName(const CallEdge &edge, std::initializer_list<StringRef> names) {
  return llvm::is_contained(names, getIdentifierName(edge.callee->decl));
}

/// `<cstring>` imports only the overloads declared before it, and HIP declares its overloads in the
/// runtime header.
Verdict getIncludeOrderVerdict(const AnalysisManager &analyses, const CallEdge &edge) {
  auto cstringIndex = analyses.scan.findFirstIncludeIndex({"cstring"});
  auto runtimeIndex = analyses.scan.findFirstIncludeIndex({"hip/hip_runtime.h"});
  if (cstringIndex && runtimeIndex && *cstringIndex < *runtimeIndex)
    return Verdict::Rejects;
  bool isInHeader = analyses.unit.isHeader ||
                    analyses.parsed.getPath(edge.range.getBegin()) != analyses.unit.file;
  return isInHeader && edge.caller->isProjectCode ? Verdict::AtRisk : Verdict::Accepts;
}

/// Whether the caller assigns to the result of `edge`, although the overload that Clang selects on
/// the device returns a const reference, as `std::array::operator[]` does before C++17.
bool modifiesConstOverloadResult(const AnalysisManager &analyses, const CallEdge &edge) {
  if (edge.deviceCallee == edge.callee || !edge.expr ||
      !edge.deviceCallee->decl->getReturnType().getNonReferenceType().isConstQualified())
    return false;
  const clang::Stmt *operand = edge.expr;
  const clang::Stmt *parent = analyses.callGraph.getParent(*edge.caller, *operand);
  while (llvm::isa_and_nonnull<clang::ParenExpr, clang::MemberExpr>(parent))
    parent = analyses.callGraph.getParent(*edge.caller, *(operand = parent));
  const auto *binary = llvm::dyn_cast_or_null<clang::BinaryOperator>(parent);
  const auto *unary = llvm::dyn_cast_or_null<clang::UnaryOperator>(parent);
  return (binary && binary->isAssignmentOp() && binary->getLHS() == operand) ||
         (unary && unary->isIncrementDecrementOp());
}

/// Whether `edge` uses a proxy object, such as `std::bitset::reference`, that the device overload
/// of the producing call does not return.
bool usesReplacedProxy(const CallEdge &edge) {
  const auto *call = llvm::dyn_cast_or_null<clang::CXXMemberCallExpr>(edge.expr);
  const clang::Expr *object = call ? call->getImplicitObjectArgument()
                              : edge.kind == CallEdge::Kind::Destroy ? edge.expr
                                                                     : nullptr;
  return object && llvm::any_of(edge.caller->edges, [&](const CallEdge &producer) {
           return producer.expr == object->IgnoreImplicit() &&
                  producer.deviceCallee != producer.callee &&
                  producer.deviceCallee->decl->getReturnType()->isScalarType();
         });
}

Verdict getClangVerdict(const AnalysisManager &analyses, const CallEdge &edge,
                        Toolchain toolchain) {
  if (usesReplacedProxy(edge))
    return Verdict::Accepts;
  if (modifiesConstOverloadResult(analyses, edge))
    return Verdict::Rejects;
  if (toolchain == Toolchain::Hipcc && isSpelledStd(edge)) {
    if (hasCalleeName(edge, {"memcpy", "memset"}))
      return getIncludeOrderVerdict(analyses, edge);
    if (hasCalleeName(edge, {"malloc", "free"}))
      return analyses.pass.sdk.major < 6 ? Verdict::Rejects : Verdict::Accepts;
  }
  // The table was probed with HIP 5, whose compiler has different wrapper headers from later ones.
  if (toolchain == Toolchain::Clang || analyses.pass.sdk.major < 6)
    if (auto probeResult = getProbedVerdict(analyses, edge, toolchain))
      return *probeResult;
  return edge.deviceCallee->space == ExecutionSpace::Host ? Verdict::Rejects : Verdict::Accepts;
}

/// Whether a flag of the unit disables nvcc's implicit device version of the callee.
bool isHostOnlyByFlag(const AnalysisManager &analyses, const CallEdge &edge) {
  const clang::FunctionDecl &callee = *edge.callee->decl;
  if (analyses.unit.relaxedConstexpr || !isStandardLibrary(callee))
    return false;
  if (const auto *parentClass = llvm::dyn_cast<clang::CXXRecordDecl>(callee.getDeclContext()))
    return getIdentifierName(parentClass) == "initializer_list" &&
           llvm::is_contained(analyses.unit.flags, hostInitializerListFlag);
  return hasCalleeName(edge, {"move", "forward"}) &&
         llvm::is_contained(analyses.unit.flags, hostMoveForwardFlag);
}

Verdict getNvccVerdict(const AnalysisManager &analyses, const CallEdge &edge) {
  if (isHostOnlyByFlag(analyses, edge))
    return Verdict::Rejects;
  if (auto probeResult = getProbedVerdict(analyses, edge, Toolchain::Nvcc))
    return *probeResult;
  const CallGraphNode &callee = *edge.callee;
  auto isInSdk = [&](const CallGraphNode &function) {
    return analyses.parsed.isSdkCode(function.decl->getLocation());
  };
  if (callee.space == ExecutionSpace::Inferred ||
      (callee.decl->isConstexpr() && analyses.unit.relaxedConstexpr))
    return Verdict::Accepts;
  if (const auto *resolvedOperator =
          resolveOperatorAtInstantiation(analyses.parsed, *edge.caller->decl, edge.expr))
    if (!declaresSameEntity(resolvedOperator, callee.decl) &&
        hasExplicitAttr<clang::CUDADeviceAttr>(*resolvedOperator))
      return Verdict::Accepts;
  bool isAccepted = true;
  if (edge.deviceCallee != &callee) {
    // nvcc selects the best overload even if it is host-only.
    isAccepted = (!callee.isProjectCode && !callee.decl->isCXXClassMember()) ||
                 analyses.ast.hasSameFunctionTypeIgnoringExceptionSpec(
                     callee.decl->getType(), edge.deviceCallee->decl->getType());
  } else if (isStandardFunction(analyses, callee)) {
    const auto *parentClass = llvm::dyn_cast<clang::CXXRecordDecl>(callee.decl->getDeclContext());
    isAccepted = callee.space == ExecutionSpace::Device ||
                 getIdentifierName(parentClass) == "initializer_list";
  } else {
    isAccepted = callee.space != ExecutionSpace::Host &&
                 (callee.space != ExecutionSpace::Constexpr || isInSdk(callee));
  }
  return isAccepted ? Verdict::Accepts : Verdict::Rejects;
}

/// Returns the verdict that `toolchain` would give `edge` if the caller were a kernel.
Verdict getVerdictInKernel(const AnalysisManager &analyses, const CallEdge &edge,
                           Toolchain toolchain) {
  if (edge.isForSharedVariable || edge.kind == CallEdge::Kind::Launch ||
      edge.callee->space == ExecutionSpace::Kernel)
    return Verdict::Accepts;
  if (isRuntimeBuiltinCall(edge))
    return toolchain == Toolchain::Hipcc && analyses.pass.sdk.major >= 6 // Only HIP 5 was probed.
               ? Verdict::Accepts
               : getBuiltinVerdict(edge, toolchain, analyses.unit.relaxedConstexpr)
                     .value_or(Verdict::Accepts);
  return toolchain == Toolchain::Nvcc ? getNvccVerdict(analyses, edge)
                                      : getClangVerdict(analyses, edge, toolchain);
}

/// Fast path: most callees are annotated, and all toolchains accept those.
bool isTriviallyAccepted(const CallEdge &edge) {
  if (edge.callee->decl->isConsteval())
    return true;
  if (isRuntimeBuiltinCall(edge))
    return false;
  return edge.callee->space != ExecutionSpace::Host &&
         edge.callee->space != ExecutionSpace::Constexpr &&
         (edge.callee->isProjectCode ||
          !(isStandardLibrary(*edge.callee->decl) || isSpelledStd(edge)));
}

/// Whether Clang runs overload resolution for `edge`. It skips that if the name can refer to only
/// one function.
bool needsOverloadResolution(const CallEdge &edge) {
  if (!edge.expr || edge.kind == CallEdge::Kind::Destroy || isRuntimeBuiltinCall(edge) ||
      llvm::isa<clang::CXXConversionDecl>(edge.callee->decl))
    return false;
  if (const auto *call = llvm::dyn_cast<clang::CallExpr>(edge.expr);
      call && !call->getDirectCallee())
    return false;
  bool isTemplate = edge.callee->decl->getPrimaryTemplate() != nullptr;
  if (const auto *call = llvm::dyn_cast<clang::CXXMemberCallExpr>(edge.expr)) {
    const auto *member = llvm::dyn_cast<clang::MemberExpr>(call->getCallee()->IgnoreParens());
    return isTemplate || (member && member->hadMultipleCandidates());
  }
  const clang::DeclRefExpr *reference = getCalleeReference(edge.expr);
  if (!reference || llvm::isa<clang::CXXOperatorCallExpr>(edge.expr))
    return true;
  bool usesArgumentDependentLookup = edge.kind == CallEdge::Kind::Call &&
                                     !reference->hasQualifier() &&
                                     !edge.callee->decl->isCXXClassMember();
  return isTemplate || reference->hadMultipleCandidates() || usesArgumentDependentLookup;
}

Verdict adjustClangVerdictForCaller(const AnalysisManager &analyses, const CallEdge &edge,
                                    Toolchain toolchain, Verdict verdict) {
  const CallGraphNode &caller = *edge.caller;
  // Under hipcc these names have no device overload, although they have one in this AST.
  bool hasNoDeviceOverload = toolchain == Toolchain::Hipcc && isSpelledStd(edge) &&
                             hasCalleeName(edge, {"malloc", "free", "memcpy", "memset"});
  if (isDiagnosedImmediately(analyses, edge) && !hasNoDeviceOverload)
    return verdict;
  if (edge.evaluation != EvaluationContext::Runtime &&
      edge.evaluation != EvaluationContext::Discarded)
    return Verdict::Accepts;
  // HIP 5's compiler does not check member initializers, so only linking a kernel fails.
  bool isUndiagnosed = toolchain == Toolchain::Hipcc && analyses.pass.sdk.major < 6 &&
                       caller.decl->isImplicit() && isSpelledOutsideCaller(analyses, edge) &&
                       !caller.isReachableFromKernel;
  // Clang checks neither a function that only a vtable reaches nor a call through a pointer.
  // Linking then fails for a call that is not optimized out, and hipcc links only what kernels
  // reach. A host function that is defined in its class is emitted on demand, so it links.
  const auto *call = llvm::dyn_cast_or_null<clang::CallExpr>(edge.expr);
  if ((call && !call->getDirectCallee()) ||
      llvm::any_of(CallGraph::getCallChain(caller),
                   [](const CallEdge *step) { return step->kind == CallEdge::Kind::Virtual; }))
    isUndiagnosed |= !isInLiveChain(analyses, edge) ||
                     (edge.callee->decl->getLexicalDeclContext()->isRecord() &&
                      edge.callee->decl->doesThisDeclarationHaveABody()) ||
                     (toolchain == Toolchain::Hipcc && !caller.isReachableFromKernel);
  return caller.isEmitted && !isUndiagnosed ? verdict : std::min(verdict, Verdict::AtRisk);
}

/// Whether project code calls a void function under a condition. In a constexpr function, that is
/// the idiom for reporting a violated precondition.
bool isConditionalReport(const AnalysisManager &analyses, const CallEdge &edge) {
  if (!edge.caller->isProjectCode || !edge.expr || edge.kind != CallEdge::Kind::Call ||
      !edge.expr->getType()->isVoidType())
    return false;
  const clang::Stmt *node = edge.expr;
  while (node && !llvm::isa<clang::IfStmt, clang::ConditionalOperator, clang::SwitchStmt>(node))
    node = analyses.callGraph.getParent(*edge.caller, *node);
  return node != nullptr;
}

Verdict adjustNvccVerdictForCaller(const AnalysisManager &analyses, const CallEdge &edge,
                                   Verdict verdict) {
  const CallGraphNode *caller = edge.caller;
  if (edge.evaluation > EvaluationContext::Constant || verdict == Verdict::Accepts)
    return Verdict::Accepts;
  // Under nvcc, the SDK's headers take different #if branches from those that were parsed.
  if (analyses.parsed.isSdkCode(caller->decl->getLocation()) && !edge.callee->isProjectCode)
    return Verdict::Accepts;
  // The AST may refer to Clang's overload where nvcc selects a constexpr one.
  std::optional<Verdict> relaxedVerdict =
      getProbedVerdict(analyses, edge, Toolchain::Nvcc, /*forceRelaxedConstexpr=*/true);
  bool needsRelaxedConstexpr =
      !analyses.unit.relaxedConstexpr &&
      (edge.callee->decl->isConstexpr() || (relaxedVerdict && *relaxedVerdict != Verdict::Rejects));
  const bool isFolded = needsRelaxedConstexpr && edge.expr && !edge.expr->isValueDependent() &&
                        edge.expr->isEvaluatable(analyses.ast);
  if (isFolded && isSpelledOutsideCaller(analyses, edge))
    return Verdict::Accepts; // A default argument or member initializer is constant-folded first.
  if (!caller->isEmitted) {
    if (!caller->isDeviceOnlyContext())
      return Verdict::Accepts;
    return needsRelaxedConstexpr && !caller->isPattern && edge.kind != CallEdge::Kind::Address
               ? verdict
               : Verdict::AtRisk;
  }
  while (caller->space == ExecutionSpace::Inferred && caller->predecessorEdge)
    caller = caller->predecessorEdge->caller;
  // Without --expt-relaxed-constexpr, the error is the call to `caller`. With it, nvcc drops the
  // host call without a diagnostic.
  if (caller->space == ExecutionSpace::Constexpr || isStandardFunction(analyses, *caller)) {
    if (!analyses.unit.relaxedConstexpr || !caller->decl->isConstexpr())
      return Verdict::Accepts;
    return isOnNormalPath(analyses, edge) && !isConditionalReport(analyses, edge)
               ? Verdict::Miscompiles
               : Verdict::AtRisk;
  }
  if (caller->isDeviceOnlyContext())
    return verdict;
  const CallGraphNode *root = caller;
  while (!root->isReachableFromKernel && !root->isDeviceOnlyContext() && root->predecessorEdge)
    root = root->predecessorEdge->caller;
  bool isExecuted = !isFolded && (root->isReachableFromKernel || root->isDeviceOnlyContext()) &&
                    edge.evaluation == EvaluationContext::Runtime &&
                    !(edge.expr && isInDeadBranch(analyses, *edge.caller, *edge.expr));
  return isExecuted ? Verdict::Miscompiles : Verdict::AtRisk;
}

/// Whether the project has a pragma that may suppress nvcc's warning for a host call.
bool maySuppressExecutionSpaceWarning(const AnalysisManager &analyses) {
  return llvm::any_of(analyses.scan.projectFiles, [&](StringRef file) {
    return containsAny(analyses.parsed.files.getText(file).value_or(""),
                       {"nv_exec_check_disable", "hd_warning_disable", "20011", "20014"});
  });
}

/// Returns the host-device project functions, and the implicit members that they call. nvcc warns
/// about a host call in each, even if device code does not reach it.
llvm::SetVector<const CallGraphNode *>
findCrossSpaceCheckedFunctions(const AnalysisManager &analyses) {
  llvm::SetVector<const CallGraphNode *> functions;
  for (const CallGraphNode *function : analyses.callGraph.getFunctions())
    if (function->isProjectCode && !function->isPattern &&
        function->space == ExecutionSpace::HostDevice)
      functions.insert(function);
  for (std::size_t index = 0; index < functions.size(); ++index)
    for (const CallEdge &edge : functions[index]->edges)
      if (edge.callee->space == ExecutionSpace::Inferred && edge.callee->isProjectCode)
        functions.insert(edge.callee);
  return functions;
}

bool failsInHostPass(const AnalysisManager &analyses, const CallEdge &edge, Toolchain toolchain) {
  return toolchain != Toolchain::Nvcc && edge.caller->isProjectCode &&
         edge.deviceCallee->space == ExecutionSpace::Host && isDiagnosedImmediately(analyses, edge);
}

/// Clang infers that an implicit constructor is host-only if it calls a host constructor, and
/// rejects its use even in a `__device__` function that is never emitted.
std::optional<HostUse> findHostUseInImplicitConstructor(const AnalysisManager &analyses,
                                                        const CallEdge &edge) {
  const CallGraphNode &callee = *edge.callee;
  if (callee.space != ExecutionSpace::Inferred || callee.isEmitted || !callee.isProjectCode ||
      edge.isForSharedVariable || !analyses.isDevicePass() ||
      !llvm::isa<clang::CXXConstructorDecl>(callee.decl) ||
      callee.decl->hasAttr<clang::CUDADeviceAttr>() || !isDiagnosedImmediately(analyses, edge))
    return std::nullopt;
  for (const CallEdge &innerEdge : analyses.callGraph.analyzeBody(*callee.decl).edges)
    if (innerEdge.deviceCallee->space == ExecutionSpace::Host && innerEdge.callee->isProjectCode) {
      HostUse hostUse{.edge = &innerEdge, .entryEdge = &edge};
      for (Toolchain toolchain : (analyses.pass.toolchains & gpuCompilers).getMembers())
        hostUse.verdicts[toolchain] =
            toolchain == Toolchain::Nvcc ? Verdict::AtRisk : Verdict::Rejects;
      return hostUse;
    }
  return std::nullopt;
}

const CallEdge *findEntryEdge(const CallEdge &edge) {
  const CallEdge *entryEdge = &edge;
  while (!entryEdge->caller->isProjectCode && entryEdge->caller->predecessorEdge)
    entryEdge = entryEdge->caller->predecessorEdge;
  return entryEdge;
}

/// The call graph has one chain for each function, but every project call that leads to a host use
/// inside the standard library is a defect. Returns copies of `uses` for the other such calls.
std::vector<HostUse> findUsesAtOtherEntries(const AnalysisManager &analyses,
                                            llvm::ArrayRef<HostUse> uses) {
  std::vector<HostUse> copies;
  for (const HostUse &use : uses) {
    if (!use.isInStandardLibrary || use.isLatent || use.entryEdge->callee->isProjectCode)
      continue;
    // The defect is in the callee of an accepted call, as for complex arithmetic, or else in its
    // caller.
    const bool isInCallee = hasDroppedComplexArithmetic(analyses, *use.edge->callee);
    const CallGraphNode &function = isInCallee ? *use.edge->callee : *use.edge->caller;
    if (function.isProjectCode)
      continue;
    for (const CallEdge *entryEdge : findEntryEdges(analyses, function))
      if (entryEdge != use.entryEdge && isStandardLibrary(*entryEdge->callee->decl) &&
          !getProbedVerdict(analyses, *entryEdge, Toolchain::Nvcc))
        copies.emplace_back(use).entryEdge = entryEdge;
  }
  return copies;
}

} // namespace

bool isSpelledStd(const CallEdge &edge) {
  const clang::DeclRefExpr *reference = getCalleeReference(edge.expr);
  if (!reference)
    return false;
  const auto *shadow = llvm::dyn_cast<clang::UsingShadowDecl>(reference->getFoundDecl());
  const auto *introducer =
      shadow ? llvm::dyn_cast<clang::UsingDecl>(shadow->getIntroducer()) : nullptr;
  return isStdQualifier(reference->getQualifier()) || isStdTemplateReplacement(*edge.callee) ||
         (introducer && !shadow->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
          isStdQualifier(introducer->getQualifier()));
}

bool isRuntimeBuiltinCall(const CallEdge &edge) {
  const clang::FunctionDecl &callee = *edge.callee->decl;
  StringRef name = getIdentifierName(&callee);
  return edge.caller->isProjectCode && edge.expr && callee.isImplicit() &&
         callee.getBuiltinID() != 0 &&
         (name.starts_with("__builtin_") || name.starts_with("__sync_") ||
          name.starts_with("__atomic_")) &&
         !edge.expr->isInstantiationDependent() &&
         !isFoldedBuiltinCall(*edge.expr, callee.getASTContext());
}

bool isDiagnosedImmediately(const AnalysisManager &analyses, const CallEdge &edge) {
  const CallGraphNode &caller = *edge.caller;
  return caller.isDeviceOnlyContext() &&
         (hasExplicitAttr<clang::CUDADeviceAttr>(*caller.decl) ||
          caller.space == ExecutionSpace::Kernel) &&
         needsOverloadResolution(edge) && !isSpelledOutsideCaller(analyses, edge);
}

bool isUnprobedBuiltin(const CallEdge &edge) {
  return isRuntimeBuiltinCall(edge) && !getBuiltinVerdict(edge, Toolchain::Nvcc) &&
         !containsAny(edge.callee->decl->getName(), {"amdgcn", "nvvm"});
}

std::string encodeArgumentKinds(const clang::CallExpr &call) {
  std::string kinds;
  for (const clang::Expr *argument : call.arguments()) {
    clang::QualType type = ignoreImplicitNodes(*argument).getType();
    kinds += type->isSpecificBuiltinType(clang::BuiltinType::Float)        ? 'f'
             : type->isSpecificBuiltinType(clang::BuiltinType::Double)     ? 'd'
             : type->isSpecificBuiltinType(clang::BuiltinType::LongDouble) ? 'l'
             : type->isIntegerType()                                       ? 'i'
             : type->isPointerType() || type->isArrayType()                ? 'p'
                                                                           : 'o';
  }
  return kinds;
}

ToolchainSet getToolchainsWithoutDeviceVersion(const AnalysisManager &analyses,
                                               const CallEdge &edge) {
  ToolchainSet unsupported;
  if (!isTriviallyAccepted(edge))
    for (Toolchain toolchain : (analyses.pass.toolchains & gpuCompilers).getMembers())
      if (getVerdictInKernel(analyses, edge, toolchain) >= Verdict::Miscompiles)
        unsupported.insert(toolchain);
  return unsupported;
}

HostUseAnalysis::HostUseAnalysis(const AnalysisManager &analyses) {
  if (!analyses.pass.isGpu())
    return;
  llvm::SetVector<const CallGraphNode *> strictFunctions;
  if (analyses.isDevicePass() &&
      llvm::is_contained(analyses.unit.flags, crossExecutionSpaceErrorFlag) &&
      !maySuppressExecutionSpaceWarning(analyses))
    strictFunctions = findCrossSpaceCheckedFunctions(analyses);
  const auto toolchains = (analyses.pass.toolchains & gpuCompilers).getMembers();
  for (const CallGraphNode *function : analyses.callGraph.getFunctions()) {
    bool isLatent = !function->isDeviceCode();
    if (function->space == ExecutionSpace::Host ||
        (isLatent && function->space != ExecutionSpace::HostDevice &&
         !strictFunctions.contains(function)))
      continue;
    if (analyses.isDevicePass() && analyses.pass.emulatesNvcc() &&
        hasDroppedComplexArithmetic(analyses, *function))
      uses.push_back({.edge = function->predecessorEdge,
                      .entryEdge = findEntryEdge(*function->predecessorEdge),
                      .verdicts = {{Toolchain::Nvcc, Verdict::Miscompiles}},
                      .isInStandardLibrary = true});
    for (const CallEdge &edge : function->edges) {
      if (auto constructorUse = findHostUseInImplicitConstructor(analyses, edge))
        uses.push_back(std::move(*constructorUse));
      if (isTriviallyAccepted(edge) &&
          (function->isProjectCode || !edge.callee->decl->getBuiltinID()))
        continue;
      HostUse hostUse{.edge = &edge, .entryEdge = findEntryEdge(edge), .isLatent = isLatent};
      for (Toolchain toolchain : toolchains) {
        Verdict verdict = getVerdictInKernel(analyses, edge, toolchain);
        if (toolchain == Toolchain::Nvcc && verdict == Verdict::Rejects &&
            strictFunctions.contains(function) && edge.evaluation == EvaluationContext::Runtime &&
            edge.deviceCallee->space != ExecutionSpace::Constexpr)
          hostUse.isLatent = false;
        else if (!analyses.isDevicePass())
          verdict = failsInHostPass(analyses, edge, toolchain) ? verdict : Verdict::Accepts;
        else if (isLatent)
          verdict = edge.evaluation == EvaluationContext::Runtime
                        ? std::min(verdict, Verdict::AtRisk)
                        : Verdict::Accepts;
        else if (std::optional<Verdict> bodyVerdict =
                     getLibraryBodyVerdict(analyses, edge, toolchain))
          // The probed verdict of the function that project code calls covers its body.
          verdict = getProbedVerdict(analyses, *hostUse.entryEdge, toolchain) ? Verdict::Accepts
                                                                              : *bodyVerdict;
        else if (toolchain == Toolchain::Nvcc)
          verdict = adjustNvccVerdictForCaller(analyses, edge, verdict);
        else
          verdict = adjustClangVerdictForCaller(analyses, edge, toolchain, verdict);
        if (verdict != Verdict::Accepts)
          hostUse.verdicts[toolchain] = verdict;
      }
      hostUse.isInStandardLibrary =
          !edge.callee->isProjectCode &&
          (isStandardLibrary(*hostUse.entryEdge->callee->decl) || isSpelledStd(*hostUse.entryEdge));
      if (!hostUse.verdicts.empty())
        uses.push_back(std::move(hostUse));
    }
  }
  llvm::append_range(uses, findUsesAtOtherEntries(analyses, uses));
}

} // namespace gpulint
