#include "FixIts/Annotate.h"
#include "FixIts/QualifierEdits.h"
#include "gpulint/Analysis/Cuda/Calls.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/HostCode.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"
#include "gpulint/Analysis/Cuda/Redeclarations.h"
#include "gpulint/Analysis/Overloads.h"
#include "gpulint/Checks/Check.h"

#include <clang/Lex/Lexer.h>
#include <llvm/Support/Regex.h>

using namespace clang;

namespace gpulint {
namespace {

/// Whether nvcc's headers declare a host version of the math function `name`, such as `rsqrtf`.
/// Clang's headers do not.
bool hasNvccHostVersion(const CheckContext &context, SourceLocation declaration,
                        llvm::StringRef name) {
  static constexpr std::array prefixes{"rsqrt",   "rcbrt",  "sinpi",  "cospi", "sincos",  "erf",
                                       "normcdf", "min",    "max",    "umin",  "umax",    "llmin",
                                       "llmax",   "ullmin", "ullmax", "is",    "signbit", "exp10"};
  return context.parsed.isSdkCode(declaration) &&
         llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

/// Clang's headers implement built-in variables such as `threadIdx.x` with implicit accessor calls.
bool implementsBuiltinVariable(const FunctionDecl &function) {
  for (const auto *owner = dyn_cast<CXXRecordDecl>(function.getParent()); owner;
       owner = dyn_cast<CXXRecordDecl>(owner->getParent()))
    if (llvm::StringRef name = getIdentifierName(owner); name.starts_with("__cuda_builtin") ||
                                                         name.starts_with("__HIP_") ||
                                                         name.starts_with("__hip_builtin"))
      return true;
  return false;
}

/// Whether `function` is a device intrinsic that Clang accepts in host code: `__syncthreads` is a
/// builtin, and glibc declares the others.
bool isDeviceOnlyToNvcc(const CallGraphNode &function) {
  llvm::StringRef name = getIdentifierName(function.decl);
  return !function.isProjectCode && name.consume_front("__") &&
         llvm::is_contained({"syncthreads", "expf", "exp10f", "logf", "log2f", "log10f", "powf",
                             "sinf", "cosf", "tanf", "sincosf"},
                            name);
}

/// Returns the __device__ lambda that `function` converts to a function pointer; null otherwise.
/// Clang resolves a host call of such a lambda through this conversion.
const FunctionDecl *getConvertedDeviceLambda(const FunctionDecl &function) {
  const auto *conversion = dyn_cast<CXXConversionDecl>(&function);
  const FunctionDecl *lambda =
      conversion ? conversion->getParent()->getLambdaCallOperator() : nullptr;
  return lambda && getExecutionSpace(*lambda) == ExecutionSpace::Device ? lambda : nullptr;
}

/// The host's `min` and `max` are left to the overload checks.
bool isSdkMinOrMax(const CheckContext &context, SourceLocation declaration, llvm::StringRef name) {
  return isMinOrMax(name) && context.parsed.isSdkCode(declaration);
}

std::string getTokenSpelling(const CheckContext &context, SourceLocation location) {
  const SourceManager &sources = context.parsed.sources;
  llvm::SmallString<32> buffer;
  return Lexer::getSpelling(sources.getSpellingLoc(location), buffer, sources,
                            context.ast.getLangOpts())
      .str();
}

/// Returns the name of the function declared at `declaration`, including an operator's symbol.
std::string getFunctionNameAt(const CheckContext &context, SourceLocation declaration) {
  std::string name = getTokenSpelling(context, declaration);
  if (name != "operator")
    return name;
  const SourceManager &sources = context.parsed.sources;
  StringRef rest = sources.getCharacterData(sources.getSpellingLoc(declaration));
  return rest.take_front(rest.find('(', name.size() + 1)).rtrim().str();
}

/// nvcc does not check the implicit calls of a range-based for loop.
bool isImplicitRangeForCall(const CallEdge &edge) {
  const auto *call = dyn_cast_or_null<CXXMemberCallExpr>(edge.expr);
  const auto *object =
      call ? dyn_cast<DeclRefExpr>(call->getImplicitObjectArgument()->IgnoreImpCasts()) : nullptr;
  return object && object->getDecl()->isImplicit();
}

/// nvcc instantiates a function eagerly to deduce its return type for a non-template caller. It
/// then checks the function's calls like non-dependent ones, unless a pragma disables the check.
bool isInstantiatedEagerly(const CheckContext &context, const CallGraphNode &function) {
  if (!function.decl->getDeclaredReturnType()->getContainedAutoType() ||
      !function.decl->getIdentifier() || !function.predecessorEdge ||
      function.predecessorEdge->caller->decl->isTemplateInstantiation())
    return false;
  return llvm::none_of(context.scan.projectFiles, [&](const std::string &file) {
    StringRef text = context.parsed.files.getText(file).value_or("");
    return text.contains_insensitive("exec_check_disable") || text.contains("hd_warning_disable");
  });
}

/// In a template, nvcc defers checking `edge` if any operand depends on a template parameter.
bool isDependentToNvcc(const CheckContext &context, const CallEdge &edge) {
  if (!edge.caller->decl->isTemplateInstantiation())
    return edge.expr && edge.expr->isInstantiationDependent();
  return (edge.callee->decl->isConstexpr() && context.unit.relaxedConstexpr) ||
         !isInstantiatedEagerly(context, *edge.caller);
}

/// Whether `callee` (`name`, if it is null) has a host overload. In a host-device caller, gpulint's
/// parse can select a device overload that Clang would have discarded.
bool hasSameNamedHostFunction(const CheckContext &context, const FunctionDecl *callee,
                              llvm::StringRef name) {
  const DeclContext *scope =
      callee ? callee->getDeclContext()->getRedeclContext() : context.ast.getTranslationUnitDecl();
  DeclarationName lookupName = callee ? callee->getDeclName() : &context.ast.Idents.get(name);
  return llvm::any_of(scope->lookup(lookupName), [](const NamedDecl *candidate) {
    const FunctionDecl *overload = candidate->getUnderlyingDecl()->getAsFunction();
    return overload && getExecutionSpace(*overload) == ExecutionSpace::Host;
  });
}

constexpr const char *guardAdvice = "call it only where __CUDA_ARCH__ or __HIP_DEVICE_COMPILE__ is "
                                    "defined, or make the caller __device__";

std::string formatCallMessage(llvm::StringRef callee) {
  return fmt::format("'{}' is device-only, but host code calls it", callee);
}

/// Returns nvcc's verdict for the address of a device function that `caller` takes at `location`.
/// The test for a kernel argument is lexical, since Clang omits the launch from the host pass's
/// AST.
Verdict getAddressVerdict(const CheckContext &context, const FunctionDecl &caller,
                          SourceLocation location) {
  static const llvm::Regex openLaunchPattern(R"(>>>[[:space:]]*\(([^();]|\([^()]*\))*$)");
  const auto [file, offset] = context.parsed.getPathAndOffset(location);
  const StringRef precedingText = context.parsed.getText({file.str(), 0, offset});
  const StringRef statement = precedingText.substr(precedingText.rfind(';') + 1);
  return getExecutionSpace(caller) == ExecutionSpace::Host && openLaunchPattern.match(statement)
             ? Verdict::Miscompiles
             : Verdict::AtRisk;
}

/// Whether the name at `location` is that of the non-member `function`, and no call follows it.
bool isAddressReference(const CheckContext &context, SourceLocation location,
                        const FunctionDecl &function) {
  if (function.isCXXInstanceMember() || location.isMacroID() ||
      getTokenSpelling(context, location) != getIdentifierName(&function))
    return false;
  const std::optional<Token> next =
      Lexer::findNextToken(location, context.parsed.sources, context.ast.getLangOpts());
  return next && !next->isOneOf(tok::l_paren, tok::less);
}

FindingBuilder &reportAddress(CheckContext &context, SourceRange range,
                              const FunctionDecl &function) {
  return context
      .reportFinding(range, fmt::format("host code takes the address of device-only '{}'",
                                        getDisplayName(getTemplatePattern(function))))
      .setCause(function.getNameAsString());
}

constexpr const char *addressAdvice =
    "store the address in a __device__ variable, and copy it from there";

class DeviceCall : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (const RejectedCall &call : findRejectedCalls(context))
      reportRejectedCall(context, call);
    for (ParseDiagnostic *error : context.getDiagnostics({diag::err_cuda_host_shared})) {
      context.markHandled(*error);
      FindingBuilder &builder = context.reportFinding(
          error->location, "a host function cannot have a __shared__ variable");
      offerFix(context, builder.markRejectedBy(gpuCompilers), error->function, nullptr);
    }
    for (ParseDiagnostic *error : context.getDiagnostics(
             {diag::err_ref_bad_target, diag::err_ref_bad_target_global_initializer}))
      if (!error->arguments.empty() &&
          error->arguments.front().number == static_cast<int>(CUDAFunctionTarget::Device))
        reportDroppedCall(context, *error);
    // In CUDA, `threadIdx.x` is a property that the host cannot read; the variable is reported.
    for (ParseDiagnostic *error : context.getDiagnostics({diag::err_cannot_find_suitable_accessor}))
      context.markHandled(*error, error->function &&
                                      getExecutionSpace(*error->function) == ExecutionSpace::Host);
  }

  void run(CheckContext &context) override {
    if (!context.includesHostPass())
      return;

    const auto &reachability = context.getAnalysis<HostReachability>();
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      if (function->isProjectCode && !function->isDeviceOnlyContext() &&
          (function->space != ExecutionSpace::Host || function->isPattern ||
           reachability.runsOnHost(*function)))
        for (const CallEdge &edge : function->edges)
          if (edge.evaluation == EvaluationContext::Runtime ||
              (edge.evaluation == EvaluationContext::Discarded && !function->isPattern &&
               function->space == ExecutionSpace::HostDevice))
            checkEdge(context, reachability, edge);
    for (const StmtOccurrence<Expr> &occurrence : findStaticVariableUses(context))
      if (occurrence.evaluation == EvaluationContext::Runtime &&
          reachability.isEmitted(*occurrence.function))
        checkVariable(context, reachability, occurrence);
  }

private:
  static void reportRejectedCall(CheckContext &context, const RejectedCall &call) {
    context.markHandled(*call.error);
    std::string name = call.calleeDecl ? getDisplayName(*call.calleeDecl)
                                       : getFunctionNameAt(context, call.calleeLocation);
    if (isSdkMinOrMax(context, call.calleeLocation, name) ||
        (call.calleeDecl && implementsBuiltinVariable(*call.calleeDecl)))
      return;
    FindingBuilder &builder = context.reportFinding(call.error->location, formatCallMessage(name))
                                  .markRejectedBy(clangFamily);
    const FunctionDecl *calleeDeclaration = findFunctionAt(context, call.calleeLocation);
    const FunctionDecl *caller = call.error->function;
    if (calleeDeclaration && calleeDeclaration->isImplicit())
      builder.markAtRiskOn(onlyNvcc);
    else if (context.includesHostPass() && call.isEvaluated &&
             !hasNvccHostVersion(context, call.calleeLocation, name))
      // In a global initializer or an instantiation, nvcc calls a stub that terminates the program.
      builder.setVerdict(onlyNvcc, caller && !caller->isTemplateInstantiation()
                                       ? Verdict::Rejects
                                       : Verdict::Miscompiles);
    offerFix(context, builder, caller, call.calleeDecl);
  }

  /// In a function that is known to be emitted, Clang omits the rejected call from the AST.
  static void reportDroppedCall(CheckContext &context, ParseDiagnostic &error) {
    context.markHandled(error, error.function != nullptr);
    if (!error.function || error.notes.empty() || context.pass.side != Side::Host ||
        llvm::any_of(context.callGraph.analyzeBody(*error.function).edges,
                     [&](const CallEdge &edge) {
                       return edge.callee->space == ExecutionSpace::Device &&
                              containsLocation(context, edge.range, error.location);
                     }))
      return;
    SourceLocation declaration = error.notes.front().location;
    const FunctionDecl *callee = findFunctionAt(context, declaration);
    std::string name = callee ? getDisplayName(*callee) : getFunctionNameAt(context, declaration);
    bool hasHostVersion = hasSameNamedHostFunction(context, callee, name);
    bool readsBuiltinVariable = llvm::any_of(error.arguments, [](const auto &argument) {
      const auto *function = dyn_cast_or_null<FunctionDecl>(argument.decl);
      return function && implementsBuiltinVariable(*function);
    });
    // A call in an implicit member is reported in that member.
    if (isSdkMinOrMax(context, declaration, name) || readsBuiltinVariable ||
        (callee ? callee->isImplicit() : hasHostVersion))
      return;
    if (callee && !hasHostVersion && isAddressReference(context, error.location, *callee)) {
      reportAddress(context, error.location, *callee)
          .markRejectedBy(clangFamily)
          .setVerdict(onlyNvcc, getAddressVerdict(context, *error.function, error.location))
          .setAdvice(addressAdvice);
      return;
    }
    FindingBuilder &builder = context.reportFinding(error.location, formatCallMessage(name));
    builder.setCause(callee ? callee->getNameAsString() : name).setAdvice(guardAdvice);
    if (!hasHostVersion)
      builder.markRejectedBy(clangFamily);
    // nvcc does not check implicit members, or the `begin` call of a range-based for loop.
    if (error.function->isImplicit() || getTokenSpelling(context, error.location) == ":")
      builder.markAtRiskOn(onlyNvcc);
    else if (!hasNvccHostVersion(context, declaration, name))
      builder.markRejectedBy(onlyNvcc);
    offerFix(context, builder, error.function, callee);
  }

  static void checkEdge(CheckContext &context, const HostReachability &reachability,
                        const CallEdge &edge) {
    const CallGraphNode &caller = *edge.caller;
    const FunctionDecl *lambda = getConvertedDeviceLambda(*edge.callee->decl);
    const FunctionDecl &callee = lambda ? *lambda : *edge.callee->decl;
    auto hasHostVersion = [&] {
      return context.pass.side == Side::Device
                 ? hasHostOverload(context, callee)
                 : !edge.callee->isProjectCode &&
                       resolveOverloadForSide(Side::Host, context.parsed, *caller.decl, callee,
                                              edge.expr);
    };
    bool isDeviceOnly = (lambda || edge.callee->space == ExecutionSpace::Device) &&
                        !implementsBuiltinVariable(callee) && !hasHostVersion();
    // Members of a class template are checked in its instantiations.
    if ((!isDeviceOnly && !isDeviceOnlyToNvcc(*edge.callee)) || edge.callee->isPattern)
      return;
    bool clangRejects =
        isDeviceOnly && (caller.space == ExecutionSpace::Host || reachability.isEmitted(caller));
    // In a template, nvcc checks only non-dependent calls, and no copy.
    const auto *constructor = dyn_cast<CXXConstructorDecl>(&callee);
    bool isCopyInTemplate = constructor && constructor->isCopyOrMoveConstructor() &&
                            (caller.isPattern || caller.decl->isTemplateInstantiation());
    bool nvccChecks =
        !isCopyInTemplate && !isSpelledOutsideCaller(context, edge) &&
        !isDependentToNvcc(context, edge) &&
        (caller.space == ExecutionSpace::Host ||
         (!isImplicitRangeForCall(edge) && (caller.space == ExecutionSpace::Constexpr ||
                                            caller.space == ExecutionSpace::HostDevice)));
    bool isAddress = edge.kind == CallEdge::Kind::Address;
    Verdict nvccVerdict = Verdict::Accepts;
    if (isAddress)
      nvccVerdict = reachability.runsOnHost(caller)
                        ? getAddressVerdict(context, *caller.decl, edge.range.getBegin())
                        : Verdict::Accepts;
    else if (hasNvccHostVersion(context, callee.getLocation(), getIdentifierName(&callee)))
      nvccVerdict = Verdict::Accepts;
    else if (nvccChecks)
      nvccVerdict = Verdict::Rejects;
    else if (reachability.runsOnHost(caller))
      nvccVerdict = Verdict::Miscompiles;
    if (!clangRejects && (nvccVerdict == Verdict::Accepts || !context.pass.emulatesNvcc()))
      return;

    FindingBuilder &builder =
        isAddress ? reportAddress(context, edge.range, callee)
                  : context.reportFinding(
                        edge.range, formatCallMessage(getDisplayName(getTemplatePattern(callee))));
    builder.setVerdict(onlyNvcc, nvccVerdict).setCause(callee.getNameAsString());
    if (clangRejects)
      builder.setVerdict(clangFamily, caller.space == ExecutionSpace::Host ||
                                              reachability.isReachedDirectly(caller)
                                          ? Verdict::Rejects
                                          : Verdict::AtRisk);
    if (caller.space != ExecutionSpace::Host)
      builder.markHostPassOnly().setAdvice(guardAdvice);
    addHostCallerNote(reachability, caller, builder);
    if (isAddress)
      builder.setAdvice(addressAdvice);
    else
      offerFix(context, builder, caller.decl, &callee);
  }

  /// Offers to add `__host__` to `callee`. If that is unsafe and no host code needs `caller`,
  /// offers to annotate `caller` instead.
  static void offerFix(CheckContext &context, FindingBuilder &builder, const FunctionDecl *caller,
                       const FunctionDecl *callee) {
    std::optional<Fix> hostFix;
    if (callee && context.parsed.isProjectCode(callee->getLocation())) {
      hostFix = makeAddHostQualifierFix(context, *callee);
      builder.addNote(callee->getLocation(), "declared here").setFix(hostFix);
    }
    if (!(hostFix && hostFix->isSafe) && caller &&
        getExecutionSpace(*caller) == ExecutionSpace::Host && !hasQualifiers(*caller) &&
        !isNeededOnHost(context, *caller))
      offerAnnotation(context, builder, *caller);
  }

  static void addHostCallerNote(const HostReachability &reachability, const CallGraphNode &function,
                                FindingBuilder &builder) {
    if (const CallEdge *call = reachability.findHostCall(function))
      builder.addNote(call->range,
                      fmt::format("host code calls '{}' here", getDisplayName(*function.decl)));
  }

  static void checkVariable(CheckContext &context, const HostReachability &reachability,
                            const StmtOccurrence<Expr> &occurrence) {
    const CallGraphNode &function = *occurrence.function;
    const VarDecl &variable = *getStaticVariable(*occurrence.node);
    if (isBuiltinVariable(context, variable)) {
      // nvcc fails at link time, and only if host code uses the function.
      ToolchainSet rejectingToolchains =
          reachability.runsOnHost(function) ? onlyNvcc : ToolchainSet();
      if (variable.getName() != "warpSize")
        rejectingToolchains |= clangFamily;
      FindingBuilder &builder = context.reportFinding(
          occurrence.node->getSourceRange(),
          fmt::format("'{}' exists only on the device, but host code uses it", variable.getName()));
      addHostCallerNote(reachability, function, builder.markRejectedBy(rejectingToolchains));
      offerFix(context, builder, function.decl, nullptr);
      return;
    }
    llvm::StringRef space = getMemorySpace(variable);
    if (space.empty() || isManaged(variable) || !reachability.runsOnHost(function) ||
        context.parsed.isSdkCode(variable.getLocation()))
      return;
    llvm::StringRef invalidAccess = findInvalidAccess(context, occurrence, variable);
    if (invalidAccess.empty() || isInDeadBranch(context, function, *occurrence.node))
      return;
    addHostCallerNote(reachability, function,
                      context
                          .reportFinding(occurrence.node->getSourceRange(),
                                         fmt::format("host code {} {} variable '{}'", invalidAccess,
                                                     space, variable.getName()))
                          .markMiscompiledBy(gpuCompilers)
                          .addNote(variable.getLocation(), "declared here")
                          .setAdvice("the host has only a shadow variable; use cudaMemcpyToSymbol, "
                                     "cudaMemcpyFromSymbol or cudaGetSymbolAddress"));
  }

  /// Describes a host access that requires the device storage of `variable`, such as "writes";
  /// empty if there is none, as when it is only passed to the runtime as a symbol.
  static llvm::StringRef findInvalidAccess(const CheckContext &context,
                                           const StmtOccurrence<Expr> &occurrence,
                                           const VarDecl &variable) {
    // The host shadow of an initialized constant has the same value.
    bool isHostReadable =
        variable.hasInit() && context.ast.getBaseElementType(variable.getType()).isConstQualified();
    const Expr *expr = occurrence.node;
    while (const auto *outer =
               dyn_cast_or_null<Expr>(context.callGraph.getParent(*occurrence.function, *expr))) {
      const auto *conversion = dyn_cast<CastExpr>(outer);
      const auto *unary = dyn_cast<UnaryOperator>(outer);
      const auto *binary = dyn_cast<BinaryOperator>(outer);
      const auto *assignment = dyn_cast<CXXOperatorCallExpr>(outer);
      if (assignment && !assignment->isAssignmentOp())
        assignment = nullptr;
      if ((unary && unary->isIncrementDecrementOp()) ||
          (binary && binary->isAssignmentOp() && binary->getLHS() == expr) ||
          (assignment && assignment->getArg(0) == expr))
        return "writes";
      if ((conversion && conversion->getCastKind() == CK_LValueToRValue) ||
          (expr->isGLValue() && (assignment || isa<CXXConstructExpr>(outer))))
        return isHostReadable ? "" : "reads";
      if (const auto *call = dyn_cast<CallExpr>(outer)) {
        llvm::StringRef name = getIdentifierName(call->getDirectCallee());
        bool isMemoryCall =
            (name.starts_with("cudaMem") || name.starts_with("hipMem")) && !name.contains("Symbol");
        bool isPointerValue = expr->getType()->isPointerType() && expr->isPRValue();
        return isPointerValue && (isMemoryCall || isa<CUDAKernelCallExpr>(call))
                   ? "passes the address of"
                   : "";
      }
      if (!conversion && !unary && !(binary && binary->isAdditiveOp()) &&
          !isa<ParenExpr, MemberExpr, ArraySubscriptExpr>(outer))
        break;
      expr = outer;
    }
    return "";
  }
};

const RegisterCheck<DeviceCall> deviceCallEntry({
    .name = "device-call",
    .summary = "Host code calls a device-only function, or uses a device variable.",
    .rationale =
        "A `__device__` function or an intrinsic has no host version, so a `__host__ "
        "__device__` function may call one only in code that the host pass does not compile. "
        "For a `__device__` or `__constant__` variable, the host has only a shadow variable "
        "that identifies it to the runtime. Reading or writing the shadow, or passing its "
        "address to a kernel or to `cudaMemcpy`, does not access the device variable.",
    .toolchains = "All reject the call. nvcc also rejects it in a `__host__ __device__` function "
                  "that the host never uses; where the callee depends on a template argument it "
                  "emits no diagnostic, and the call terminates the program. All miscompile the "
                  "use of a variable.",
    .fix =
        "Adds `__host__` to the callee and its transitive callees, if none is device-only. Safe, "
        "unless the qualifier comes from a macro, a template's calls cannot be resolved, a body "
        "has an inactive `#if` branch, or a header contains a non-inline definition. Otherwise a "
        "safe fix adds `__device__` to an unannotated inline, static or template caller that no "
        "host code needs.",
    .badExample = R"(__device__ float square(float x) { return x * x; }
float area(float side) { return square(side); }
)",
    .goodExample = R"(__host__ __device__ float square(float x) { return x * x; }
float area(float side) { return square(side); }
)",
});

} // namespace
} // namespace gpulint
