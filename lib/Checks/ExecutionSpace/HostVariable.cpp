#include "FixIts/FixConditions.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/Cuda/Liveness.h"
#include "gpulint/Checks/Check.h"

#include <clang/Sema/SemaCUDA.h>

using namespace clang;

namespace gpulint {
namespace {

bool isTextureReference(const CheckContext &context, const VarDecl &variable) {
  const CXXRecordDecl *record = variable.getType()->getAsCXXRecordDecl();
  return llvm::is_contained({"texture", "surface"}, getIdentifierName(record)) &&
         context.parsed.isSdkCode(record->getLocation());
}

/// Whether `variable` is declared in host memory. Ignores that Clang copies constants to the
/// device.
bool isDeclaredForHost(const CheckContext &context, const VarDecl &variable) {
  if (!getMemorySpace(variable).empty() || variable.isInvalidDecl())
    return false;
  if (variable.isStaticLocal()) {
    const auto *enclosingFunction = dyn_cast<FunctionDecl>(variable.getDeclContext());
    if (!enclosingFunction || getExecutionSpace(*enclosingFunction) != ExecutionSpace::Host)
      return false;
  }
  return !context.parsed.isSdkCode(variable.getLocation()) &&
         !isTextureReference(context, variable);
}

/// Whether nvcc can replace a read of `variable` with its compile-time value.
bool hasKnownValue(const CheckContext &context, const VarDecl &variable) {
  if (variable.isConstexpr())
    return true;
  QualType type = context.ast.getBaseElementType(variable.getType().getNonReferenceType());
  if (!type.isConstQualified() || type.isVolatileQualified() || type->isPointerType())
    return false;
  const VarDecl *initializingDecl = nullptr;
  const Expr *value = variable.getAnyInitializer(initializingDecl);
  if (!value) // A template member's initialiser is instantiated lazily.
    return variable.getTemplateInstantiationPattern() != nullptr;
  return value->isValueDependent() || initializingDecl->hasConstantInitialization() ||
         value->isEvaluatable(context.ast);
}

/// Whether `callee` may store or compare the address of a scalar that it takes by reference.
bool mayUseAddress(const CheckContext &context, const FunctionDecl *callee, unsigned depth = 0) {
  constexpr unsigned maxDepth = 4;
  const FunctionDecl *definition =
      callee && depth < maxDepth ? context.parsed.getOrInstantiateDefinition(*callee) : nullptr;
  if (!definition || !definition->getBody())
    return true;
  auto isScalarReference = [](const Expr *expr) {
    return expr && expr->isGLValue() && expr->getType()->isScalarType();
  };
  bool usesAddress = false;
  forEachNode(definition->getBody(), [&](const Stmt &node) {
    if (const auto *unary = dyn_cast<UnaryOperator>(&node))
      usesAddress |= unary->getOpcode() == UO_AddrOf;
    else if (const auto *call = dyn_cast<CallExpr>(&node))
      usesAddress |= llvm::any_of(call->arguments(), isScalarReference) &&
                     mayUseAddress(context, call->getDirectCallee(), depth + 1);
    else if (const auto *construction = dyn_cast<CXXConstructExpr>(&node))
      usesAddress |= llvm::any_of(construction->arguments(), isScalarReference);
    else if (const auto *list = dyn_cast<InitListExpr>(&node))
      usesAddress |= llvm::any_of(list->inits(), isScalarReference);
  });
  return usesAddress;
}

/// Whether `callee` or one of its overloads takes an rvalue reference, which a copy would bind to.
bool hasRvalueOverload(const FunctionDecl &callee) {
  return llvm::any_of(
      callee.getDeclContext()->getRedeclContext()->lookup(callee.getDeclName()),
      [](const NamedDecl *candidate) {
        const FunctionDecl *overload = candidate->getUnderlyingDecl()->getAsFunction();
        return overload && llvm::any_of(overload->parameters(), [](const ParmVarDecl *parameter) {
                 return parameter->getType().getNonPackExpansionType()->isRValueReferenceType();
               });
      });
}

/// One reference to a constant, and how the enclosing expressions use it.
class ConstantReference {
public:
  ConstantReference(const CheckContext &context, const StmtOccurrence<Expr> &occurrence)
      : context_(context), occurrence_(occurrence) {}

  /// Whether nvcc needs the constant's storage, to take its address or to index it.
  bool needsStorage() const {
    const Expr *expr = occurrence_.node;
    while (const Expr *parentExpr = getParentExpr(*expr)) {
      const auto *conversion = dyn_cast<CastExpr>(parentExpr);
      const auto *construction = dyn_cast<CXXConstructExpr>(parentExpr);
      const auto *call = dyn_cast<CXXOperatorCallExpr>(parentExpr);
      if (conversion && !conversion->isGLValue())
        return conversion->getCastKind() == CK_ArrayToPointerDecay && !isFolded(*parentExpr);
      if ((construction && construction->getConstructor()->isTrivial()) ||
          (call && call->getDirectCallee() && call->getDirectCallee()->isTrivial()))
        return false;
      if (!conversion && !isa<ParenExpr, ConditionalOperator, FullExpr>(parentExpr) &&
          !isField(*parentExpr))
        return !isFolded(*parentExpr);
      expr = parentExpr;
    }
    return isa_and_nonnull<DeclStmt, ReturnStmt>(
        context_.callGraph.getParent(*occurrence_.function, *expr));
  }

  bool isIgnored() const {
    const Expr *parentExpr = getParentExpr(*occurrence_.node);
    const auto *conversion = dyn_cast_or_null<CastExpr>(parentExpr);
    const auto *member = dyn_cast_or_null<MemberExpr>(parentExpr);
    return (conversion && conversion->getCastKind() == CK_ToVoid) ||
           (member && !member->getMemberDecl()->isCXXInstanceMember());
  }

  /// Returns a fix that passes a copy of a scalar to a const reference parameter.
  std::optional<Fix> makePassCopyFix() const {
    const auto *call = dyn_cast_or_null<CallExpr>(getParentExpr(*occurrence_.node));
    llvm::StringRef name = context_.parsed.getText(occurrence_.node->getSourceRange());
    if (!call || !occurrence_.node->getType()->isScalarType() || name.empty())
      return std::nullopt;
    // The copy is a temporary, so a reference that the call returns must not outlive the statement.
    const auto *load = dyn_cast_or_null<ImplicitCastExpr>(getParentExpr(*call));
    bool isResultUsedImmediately = call->isPRValue()
                                       ? call->getType()->isArithmeticType()
                                       : load && load->getCastKind() == CK_LValueToRValue;
    bool isFixedType = !occurrence_.function->decl->isTemplateInstantiation() &&
                       isa<BuiltinType>(occurrence_.node->getType().getTypePtr());
    FixBuilder edits(context_.parsed);
    edits.replaceText(
        occurrence_.node->getSourceRange(),
        isFixedType ? fmt::format("static_cast<{}>({})",
                                  getTypeDisplayName(context_, occurrence_.node->getType()), name)
                    : fmt::format("decltype({0})({0})", name));
    const FunctionDecl *callee = call->getDirectCallee();
    edits.dependOnType(*occurrence_.node, occurrence_.function->decl)
        .markUnsafe(findInPattern(*call, occurrence_.function->decl).isTypeDependent())
        .markUnsafe(!isFixedType && name.size() > maxRepeatedOperandLength)
        .markUnsafe(!callee || hasRvalueOverload(*callee) || mayUseAddress(context_, callee));
    if (callee)
      edits.dependOnBody(*callee);
    return isResultUsedImmediately ? edits.buildSafeFix("pass a copy of the constant")
                                   : edits.buildUnsafeFix("pass a copy of the constant");
  }

private:
  const Expr *getParentExpr(const Expr &expr) const {
    return dyn_cast_or_null<Expr>(context_.callGraph.getParent(*occurrence_.function, expr));
  }

  static bool isField(const Expr &expr) {
    const auto *member = dyn_cast<MemberExpr>(&expr);
    return member && isa<FieldDecl>(member->getMemberDecl());
  }

  /// nvcc folds constant calls and initialisers, but a plain `table[1]` only for a static member.
  bool isFolded(const Expr &start) const {
    bool mayFold = getStaticVariable(*occurrence_.node)->isStaticDataMember();
    for (const Expr *expr = &start; expr; expr = getParentExpr(*expr)) {
      mayFold |=
          isa<CallExpr, CXXConstructExpr>(expr) ||
          isa_and_nonnull<DeclStmt>(context_.callGraph.getParent(*occurrence_.function, *expr));
      if (mayFold && expr->isPRValue() && !expr->getType()->isPointerType() &&
          !expr->hasPlaceholderType() && !expr->isValueDependent() &&
          expr->isEvaluatable(context_.ast))
        return true;
    }
    return false;
  }

  const CheckContext &context_;
  const StmtOccurrence<Expr> &occurrence_;
};

/// Returns a fix that declares `variable` `__device__`; nullopt if host code also uses it.
std::optional<Fix> makeDeviceQualifierFix(const CheckContext &context, const VarDecl &variable,
                                          llvm::ArrayRef<StmtOccurrence<Expr>> uses) {
  if (!variable.getDeclContext()->isFileContext() || variable.getTemplateInstantiationPattern() ||
      !variable.isFirstDecl() || llvm::any_of(uses, [&](const StmtOccurrence<Expr> &use) {
        return getStaticVariable(*use.node) == &variable && !use.function->isDeviceOnlyContext() &&
               use.evaluation == EvaluationContext::Runtime;
      }))
    return std::nullopt;
  return FixBuilder(context.parsed)
      .insertBefore(variable.getInnerLocStart(), "__device__ ")
      .buildUnsafeFix("declare the constant __device__");
}

/// nvcc does not check the body of a constexpr host function that device code calls. It replaces
/// the use of a host variable there with a trap, unless it folds the call to a constant.
Verdict getNvccVerdict(const CheckContext &context, const StmtOccurrence<Expr> &occurrence) {
  if (occurrence.function->space != ExecutionSpace::Constexpr)
    return Verdict::Rejects;
  if (!context.unit.relaxedConstexpr || !isLiveInKernel(context, occurrence))
    return Verdict::AtRisk;
  llvm::SetVector<const CallGraphNode *> calledFunctions;
  for (const CallGraphNode *function : context.callGraph.getFunctions())
    if (function->isReachableFromKernel && function->space != ExecutionSpace::Constexpr)
      calledFunctions.insert(function);
  for (std::size_t index = 0; index < calledFunctions.size(); ++index)
    for (const CallEdge &edge : calledFunctions[index]->edges)
      if (!calledFunctions.contains(edge.deviceCallee) && isLiveEdge(context, edge) &&
          edge.deviceCallee->space == ExecutionSpace::Constexpr &&
          !(edge.expr && edge.expr->isEvaluatable(context.ast)))
        calledFunctions.insert(edge.deviceCallee);
  return calledFunctions.contains(occurrence.function) ? Verdict::Miscompiles : Verdict::AtRisk;
}

class HostVariable : public Check {
public:
  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    std::vector<StmtOccurrence<Expr>> uses = findStaticVariableUses(context);
    for (const StmtOccurrence<Expr> &occurrence : uses)
      if (runsOnDevice(*occurrence.function) && !occurrence.function->isPattern &&
          occurrence.evaluation == EvaluationContext::Runtime &&
          isDeclaredForHost(context, *getStaticVariable(*occurrence.node)))
        checkVariableUse(context, occurrence, uses);
  }

private:
  static void checkVariableUse(CheckContext &context, const StmtOccurrence<Expr> &occurrence,
                               llvm::ArrayRef<StmtOccurrence<Expr>> uses) {
    const CallGraphNode &function = *occurrence.function;
    const VarDecl &variable = *getStaticVariable(*occurrence.node);
    const auto *reference = dyn_cast<DeclRefExpr>(occurrence.node);
    bool isOdrUse =
        !(reference ? reference->isNonOdrUse() : cast<MemberExpr>(occurrence.node)->isNonOdrUse());
    ConstantReference constantReference(context, occurrence);
    bool isConstant = hasKnownValue(context, variable);
    bool isRejectedByNvcc = context.pass.emulatesNvcc() && function.isEmitted &&
                            !constantReference.isIgnored() &&
                            (!isConstant || constantReference.needsStorage());
    bool isRejectedByClang =
        isOdrUse && context.parsed.sema.CUDA().IdentifyTarget(&variable) == SemaCUDA::CVT_Host &&
        !(isConstant && variable.getTemplateInstantiationPattern());
    if (!isRejectedByNvcc && !isRejectedByClang)
      return;

    FindingBuilder &builder =
        context
            .reportFinding(
                occurrence.node->getSourceRange(),
                fmt::format(fmt::runtime(isConstant ? "device code needs the storage of host "
                                                      "constant '{}'"
                                                    : "device code uses host variable '{}'"),
                            variable.getName()))
            .setCause(variable.getNameAsString())
            .addCallChain(function)
            .addNote(variable.getLocation(), "declared here");
    if (isRejectedByClang)
      builder.markRejectedBy(clangFamily);
    if (isRejectedByNvcc)
      builder.setVerdict(onlyNvcc, getNvccVerdict(context, occurrence));
    if (!isConstant)
      builder.setAdvice("pass its value as an argument, or declare it __device__ or __constant__");
    else if (variable.getType()->isScalarType())
      builder.setFix(constantReference.makePassCopyFix())
          .setAdvice("copy it into a local variable first");
    else
      builder.setFix(makeDeviceQualifierFix(context, variable, uses))
          .setAdvice("declare it __device__, or within the function");
  }
};

const RegisterCheck<HostVariable> hostVariableEntry({
    .name = "host-variable",
    .summary = "Device code uses a variable in host memory.",
    .rationale =
        "A global, a static member or a host function's static local exists only on the host, "
        "unless it is declared `__device__`, `__constant__` or `__managed__`. Device code may "
        "read the value of a constant whose initialiser is known at compile time. Under nvcc it "
        "may not bind a reference to one, take its address or index it.",
    .toolchains =
        "All reject a mutable variable, or a constant that is computed at start-up. "
        "Only nvcc rejects the use of a compile-time constant's storage. In a `constexpr` function "
        "that `--expt-relaxed-constexpr` lets a kernel call, nvcc emits a trap and no diagnostic.",
    .fix = "Passes a copy of a scalar constant where a function takes a reference; safe if the "
           "result is used at once, the callee neither uses the address nor has an rvalue "
           "overload, and the types depend on no macro or template parameter. Declares a table "
           "that only device code uses `__device__`; "
           "unsafe.",
    .badExample = R"(float time_step = 0.01f;
__global__ void advance(float* x) { *x += time_step; }
)",
    .goodExample = R"(__global__ void advance(float* x, float time_step) { *x += time_step; }
)",
});

} // namespace
} // namespace gpulint
