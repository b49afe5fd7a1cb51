#include "FixIts/Effects.h"
#include "gpulint/Analysis/Cuda/Calls.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

#include <clang/AST/QualTypeNames.h>
#include <clang/Basic/DiagnosticSema.h>

using namespace clang;

namespace gpulint {
namespace {

/// A call that passes a kernel and its arguments to a launch function.
struct IndirectLaunch {
  const FunctionDecl *launcher = nullptr; ///< The template pattern, if it is a template.
  unsigned kernelIndex = 0;               ///< The kernel's index in the call's arguments.
  const Expr *kernel = nullptr;
  std::vector<NamedDecl *> overloads;
  /// The kernel that a direct launch with `arguments` would select; null if none is viable.
  const FunctionDecl *resolvedKernel = nullptr;
  ArrayRef<const Expr *> arguments;
};

std::vector<NamedDecl *> getReferencedFunctions(const Expr &name) {
  std::vector<NamedDecl *> functions;
  if (const auto *overloads = dyn_cast<OverloadExpr>(&name))
    for (NamedDecl *candidate : overloads->decls())
      functions.push_back(candidate->getUnderlyingDecl());
  else if (const auto *reference = dyn_cast<DeclRefExpr>(&name))
    functions.push_back(const_cast<ValueDecl *>(reference->getDecl()));
  llvm::erase_if(functions, [](const NamedDecl *candidate) { return !candidate->getAsFunction(); });
  return functions;
}

std::optional<IndirectLaunch> matchIndirectLaunch(const CheckContext &context,
                                                  const DiagnosedCall &call) {
  std::vector<NamedDecl *> launchers = getReferencedFunctions(*call.callee);
  if (const auto *member = dyn_cast<MemberExpr>(call.callee))
    launchers.push_back(member->getMemberDecl());
  if (launchers.empty() || !launchers.front()->getAsFunction())
    return std::nullopt;
  IndirectLaunch launch{&getTemplatePattern(*launchers.front()->getAsFunction())};
  for (; launch.kernelIndex < call.arguments.size(); ++launch.kernelIndex) {
    launch.kernel = call.arguments[launch.kernelIndex]->IgnoreParenImpCasts();
    if (const auto *address = dyn_cast<UnaryOperator>(launch.kernel))
      launch.kernel = address->getSubExpr()->IgnoreParens();
    launch.overloads = getReferencedFunctions(*launch.kernel);
    if (!launch.overloads.empty() && isKernel(*launch.overloads.front()->getAsFunction()))
      break;
  }
  if (launch.kernelIndex == call.arguments.size() ||
      launch.kernelIndex >= launch.launcher->getNumParams())
    return std::nullopt;

  // The kernel's arguments come last: the launcher's pack, or else the longest viable suffix.
  bool isVariadic = launch.launcher->parameters().back()->isParameterPack();
  std::size_t firstArgumentIndex =
      isVariadic ? launch.launcher->getNumParams() - 1 : launch.kernelIndex + 1;
  for (; firstArgumentIndex <= call.arguments.size() && !launch.resolvedKernel;
       ++firstArgumentIndex) {
    TemplateArgumentListInfo explicitArguments;
    const auto *name = dyn_cast<OverloadExpr>(launch.kernel);
    if (name)
      name->copyTemplateArgumentsInto(explicitArguments);
    launch.arguments = ArrayRef(call.arguments).drop_front(firstArgumentIndex);
    launch.resolvedKernel =
        findBestOverload(context, launch.overloads, launch.arguments,
                         name && name->hasExplicitTemplateArgs() ? &explicitArguments : nullptr);
    if (isVariadic)
      break;
  }
  return launch.resolvedKernel ? std::optional(launch) : std::nullopt;
}

/// Returns the fully qualified spelling of `type`; empty for a closure or another unnamed type.
std::string printQualifiedType(const ASTContext &ast, QualType type) {
  std::string text = TypeName::getFullyQualifiedName(type, ast, ast.getPrintingPolicy());
  return StringRef(text).contains("(lambda") || StringRef(text).contains("(unnamed") ||
                 StringRef(text).contains("(anonymous")
             ? ""
             : text;
}

/// Whether `declaredType`, or its pointee, is an alias that `castType` does not name.
bool dropsAlias(QualType declaredType, QualType castType) {
  if (declaredType->getAs<TypedefType>())
    return !castType->getAs<TypedefType>();
  return declaredType->isPointerType() &&
         dropsAlias(declaredType->getPointeeType(), castType->getPointeeType());
}

bool insertTemplateArguments(const CheckContext &context, const IndirectLaunch &launch,
                             FixBuilder &fix) {
  std::vector<std::string> argumentSpellings;
  for (const TemplateArgument &argumentOrPack :
       launch.resolvedKernel->getTemplateSpecializationArgs()->asArray())
    for (const TemplateArgument &argument : argumentOrPack.getKind() == TemplateArgument::Pack
                                                ? argumentOrPack.pack_elements()
                                                : ArrayRef(argumentOrPack)) {
      std::string &text = argumentSpellings.emplace_back();
      llvm::raw_string_ostream stream(text);
      if (argument.getKind() == TemplateArgument::Type)
        text = printQualifiedType(context.ast, argument.getAsType());
      else
        argument.print(context.ast.getPrintingPolicy(), stream, true);
      if (text.empty())
        return false;
    }
  // A default template argument is written as its value in this configuration.
  const TemplateParameterList &parameters =
      *launch.resolvedKernel->getPrimaryTemplate()->getTemplateParameters();
  bool hasDefaultArgument =
      parameters.getMinRequiredArguments() + (parameters.hasParameterPack() ? 1U : 0U) <
      parameters.size();
  // Keep the explicit template arguments: their values may differ in another configuration.
  const auto *name = cast<OverloadExpr>(launch.kernel);
  ArrayRef<std::string> addedArguments =
      ArrayRef(argumentSpellings).drop_front(name->getNumTemplateArgs());
  fix.markUnsafe(hasDefaultArgument && !addedArguments.empty());
  if (!name->hasExplicitTemplateArgs())
    fix.insertAfter(name->getNameLoc(), fmt::format("<{}>", fmt::join(addedArguments, ", ")));
  else if (!addedArguments.empty())
    fix.insertBefore(name->getRAngleLoc(),
                     fmt::format("{}{}", name->getNumTemplateArgs() ? ", " : "",
                                 fmt::join(addedArguments, ", ")));
  return true;
}

/// Returns a fix that makes explicit the template arguments, conversions and default arguments that
/// a direct launch would supply.
std::optional<Fix> makeExplicitArgumentsFix(const CheckContext &context, const DiagnosedCall &call,
                                            const IndirectLaunch &launch) {
  const ASTContext &ast = context.ast;
  FixBuilder fix(context.parsed);
  bool needsTemplateArguments =
      isa<OverloadExpr>(launch.kernel) && launch.resolvedKernel->getPrimaryTemplate();
  if (call.caller->decl->isTemplateInstantiation() ||
      (needsTemplateArguments && !insertTemplateArguments(context, launch, fix)))
    return std::nullopt;

  dependOnDeclaration(context, getTemplatePattern(*launch.resolvedKernel), fix);

  // A launcher that derives the kernel's type from the arguments needs them to match exactly.
  QualType kernelParameterType =
      launch.launcher->getParamDecl(launch.kernelIndex)->getType().getNonReferenceType();
  bool needsExactTypes =
      !kernelParameterType->isTemplateTypeParmType() || launch.overloads.size() > 1;
  bool isSafe = true;
  std::string defaultArguments;
  for (auto [index, parameter] : llvm::enumerate(launch.resolvedKernel->parameters())) {
    QualType type = parameter->getType().getCanonicalType().getUnqualifiedType();
    // An alias is kept, since another configuration may define it differently.
    QualType castType = launch.resolvedKernel->isTemplateInstantiation()
                            ? type
                            : parameter->getType().getUnqualifiedType();
    std::string cast = fmt::format("static_cast<{}>(", printQualifiedType(ast, castType));
    bool isCastPortable = !parameter->getTypeSpecStartLoc().isMacroID() &&
                          !dropsAlias(parameter->getType(), castType);
    if (index < launch.arguments.size()) {
      const Expr *argument = launch.arguments[index]->IgnoreUnlessSpelledInSource();
      if (needsTemplateArguments)
        fix.dependOnType(*argument, call.caller->decl);
      if (needsExactTypes &&
          !ASTContext::hasSameType(ast.getSignatureParameterType(argument->getType()), type))
        fix.wrapTokens(argument->getSourceRange(), cast, ")").markUnsafe(!isCastPortable);
      continue;
    }
    const Expr *value = parameter->hasUninstantiatedDefaultArg()
                            ? parameter->getUninstantiatedDefaultArg()
                            : parameter->getDefaultArg();
    value = value->IgnoreUnlessSpelledInSource();
    StringRef text = context.parsed.getText(value->getSourceRange());
    if (text.empty() || value->isInstantiationDependent() || isa<InitListExpr>(value))
      return std::nullopt;
    // A name in the default argument may resolve differently at the call site.
    const auto *negated = dyn_cast<UnaryOperator>(value);
    isSafe &= isa<IntegerLiteral, FloatingLiteral, CXXBoolLiteralExpr, CXXNullPtrLiteralExpr,
                  CharacterLiteral>(negated ? negated->getSubExpr() : value);
    bool needsCast = !ASTContext::hasSameUnqualifiedType(value->getType(), type);
    isSafe &= !needsCast || isCastPortable;
    defaultArguments += needsCast ? fmt::format(", {}{})", cast, text) : fmt::format(", {}", text);
  }
  if (!defaultArguments.empty())
    fix.insertBefore(call.expr->getEndLoc(), defaultArguments);
  std::string description = needsTemplateArguments     ? "name the specialization"
                            : defaultArguments.empty() ? "convert the arguments"
                                                       : "pass the default arguments";
  return isSafe ? fix.buildSafeFix(description) : fix.buildUnsafeFix(description);
}

class KernelDecay : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (ParseDiagnostic *error : context.getDiagnostics(
             {diag::err_ovl_no_viable_function_in_call,
              diag::err_ovl_no_viable_member_function_in_call,
              diag::err_typecheck_call_too_few_args, diag::err_typecheck_call_too_few_args_one})) {
      // A "too few arguments" error is located inside the launcher; a note points to the call.
      std::vector<SourceLocation> locations{error->location};
      for (const ParseDiagnostic &note : error->notes)
        if (note.id == diag::note_function_template_spec_here)
          locations.push_back(note.location);
      for (SourceLocation location : locations)
        if (context.parsed.isProjectCode(location) &&
            reportLaunch(context, location, location == error->location)) {
          context.markHandled(*error);
          break;
        }
    }
  }

private:
  static bool reportLaunch(CheckContext &context, SourceLocation location, bool isUnresolved) {
    std::optional<DiagnosedCall> call = findCallAt(context, location);
    std::optional<IndirectLaunch> launch =
        call ? matchIndirectLaunch(context, *call) : std::nullopt;
    if (!launch)
      return false;
    bool needsDefault = launch->arguments.size() < launch->resolvedKernel->getNumParams();
    bool needsDeduction = isa<OverloadExpr>(launch->kernel);
    bool needsConversion = llvm::any_of(
        llvm::zip(launch->arguments, launch->resolvedKernel->parameters()), [&](auto pair) {
          auto [argument, parameter] = pair;
          return !ASTContext::hasSameUnqualifiedType(
              context.ast.getSignatureParameterType(argument->getType()), parameter->getType());
        });
    QualType kernelParameterType = launch->launcher->getParamDecl(launch->kernelIndex)->getType();
    if (!needsDefault &&
        !(isUnresolved &&
          (needsDeduction || (needsConversion && kernelParameterType->isFunctionPointerType()))))
      return false;
    context
        .reportFinding(launch->kernel->getSourceRange(),
                       fmt::format("kernel '{}' is passed to the function '{}', which cannot {}",
                                   launch->resolvedKernel->getNameAsString(),
                                   launch->launcher->getNameAsString(),
                                   needsDefault ? "supply its default arguments"
                                   : needsDeduction
                                       ? "deduce it from the arguments as a launch would"
                                       : "convert its arguments as a launch would"))
        .markRejectedBy(gpuCompilers)
        .addNote(location, "launched through this call")
        .addNote(launch->resolvedKernel->getLocation(), "the kernel")
        .setFix(makeExplicitArgumentsFix(context, *call, *launch))
        .setAdvice("name the specialization and pass every argument, or launch with <<<...>>>");
    return true;
  }
};

const RegisterCheck<KernelDecay> kernelDecayEntry({
    .name = "kernel-decay",
    .summary =
        "A kernel is passed to a launch function, but its arguments require a direct launch.",
    .rationale =
        "`kernel<<<...>>>(args)` deduces template arguments, converts the arguments and "
        "supplies default arguments. A launch *function* receives only a pointer, so a kernel "
        "template must match the arguments exactly and default arguments are lost. Taking the "
        "kernel as `F&&` does not help.",
    .toolchains = "nvcc, hipcc and clang all reject it.",
    .fix = "Names the specialization that a direct launch would run, passes the defaults, and "
           "converts arguments if the launcher requires exact types. It is safe unless a default "
           "is not a literal, a default template argument is written out, or a type that it "
           "writes can differ in another configuration. There is none for a call that depends on "
           "template arguments.",
    .badExample = R"(template <class... Args, class Kernel = void (*)(Args...)>
void start(Kernel kernel, Args... args) { kernel<<<1, 1>>>(args...); }

template <class T> __global__ void copyOne(const T *from, T *to) { *to = *from; }

void run(float *a, float *b) { start(copyOne, a, b); }
)",
    .goodExample = R"(template <class... Args, class Kernel = void (*)(Args...)>
void start(Kernel kernel, Args... args) { kernel<<<1, 1>>>(args...); }

template <class T> __global__ void copyOne(const T *from, T *to) { *to = *from; }

void run(float *a, float *b) { start(copyOne<float>, a, b); }
)",
});

} // namespace
} // namespace gpulint
