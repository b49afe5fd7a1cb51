// Ambiguous calls and operators. Clang diagnoses most of them while parsing; this file determines
// which toolchains reject each one and builds a fix that converts the responsible operand.
#include "FixIts/FixConditions.h"
#include "Overloads/Overloads.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Analysis/Ambiguity.h"
#include "gpulint/Analysis/Overloads.h"
#include "gpulint/Checks/Check.h"

#include <clang/Basic/DiagnosticSema.h>

using namespace clang;

namespace gpulint {
namespace {

struct Operand {
  SourceRange range;
  QualType type;
};

std::string formatQuotedType(const CheckContext &context, QualType type) {
  return fmt::format("'{}'", getTypeDisplayName(context, type));
}

bool isVendorHalf(const CheckContext &context, QualType type) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  return record && context.parsed.isSdkCode(record->getLocation()) &&
         llvm::is_contained({"__half", "__nv_bfloat16", "__hip_bfloat16"},
                            getIdentifierName(record));
}

/// Returns a fix that casts each class-type operand to `double` if it converts to that type, else
/// to `float`; nullopt if it converts to neither. Half-precision types are cast to `float`.
std::optional<Fix> makeClassOperandCastFix(const CheckContext &context, ArrayRef<Operand> operands,
                                           bool isSafe) {
  FixBuilder fix(context.parsed);
  StringRef castType;
  for (const Operand &operand : operands) {
    isSafe = isSafe && dependOnTypesAt(fix, context, operand.range);
    if (operand.type->isArithmeticType())
      continue;
    // Other architectures have an operator for two half-precision operands that rounds differently.
    isSafe &= castType.empty();
    std::vector<QualType> conversions = getArithmeticConversions(operand.type);
    bool isHalf = isVendorHalf(context, operand.type);
    if (!isHalf && llvm::is_contained(conversions, context.ast.DoubleTy))
      castType = "double";
    else if (isHalf || llvm::is_contained(conversions, context.ast.FloatTy))
      castType = "float";
    else
      return std::nullopt;
    isSafe &= isHalf;
    fix.wrapTokens(operand.range, fmt::format("static_cast<{}>(", castType), ")");
  }
  std::string description = fmt::format("convert to {}", castType);
  return isSafe ? fix.buildSafeFix(description) : fix.buildUnsafeFix(description);
}

/// Whether the result of `call` is directly converted to an explicitly written arithmetic type, so
/// that the call's return type is unobservable.
bool isReturnTypeUnobservable(const CheckContext &context, const DiagnosedCall &call) {
  const Stmt *node = call.expr;
  do
    node = context.callGraph.getParent(*call.caller, *node);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr>(node));
  if (const auto *operation = dyn_cast_or_null<BinaryOperator>(node))
    return operation->getOpcode() == BO_Assign &&
           operation->getLHS()->getType()->isArithmeticType();
  if (const auto *declaration = dyn_cast_or_null<DeclStmt>(node))
    return llvm::all_of(declaration->decls(), [](const Decl *decl) {
      const auto *variable = dyn_cast<VarDecl>(decl);
      return variable && variable->getType()->isArithmeticType() && variable->getTypeSourceInfo() &&
             !variable->getTypeSourceInfo()->getType()->getContainedAutoType();
    });
  if (const auto *conversion = dyn_cast_or_null<ExplicitCastExpr>(node))
    return conversion->getTypeAsWritten()->isArithmeticType();
  return isa_and_nonnull<ReturnStmt>(node) &&
         call.caller->decl->getDeclaredReturnType()->isArithmeticType() &&
         !call.caller->decl->getDeclaredReturnType()->getContainedAutoType();
}

bool isLosslessConversion(const ASTContext &ast, const Expr &value, QualType to) {
  QualType from = value.getType();
  if (from->isRealFloatingType())
    return true;
  unsigned bitWidth = ast.getIntWidth(from);
  bool mayBeNegative = from->isSignedIntegerOrEnumerationType();
  if (std::optional<llvm::APSInt> constant =
          value.isValueDependent() ? std::nullopt : value.getIntegerConstantExpr(ast)) {
    bitWidth = constant->getSignificantBits();
    mayBeNegative = constant->isNegative();
  }
  if (to->isRealFloatingType())
    return bitWidth <= llvm::APFloat::semanticsPrecision(ast.getFloatTypeSemantics(to));
  return to->isSignedIntegerType() || !mayBeNegative;
}

/// Returns a fix that converts the narrower argument of `min` or `max` to the common type.
std::optional<Fix> makeCommonTypeFix(const CheckContext &context, const DiagnosedCall &call,
                                     StringRef name) {
  const ASTContext &ast = context.ast;
  const Expr *narrow = call.arguments[0];
  const Expr *wide = call.arguments[1];
  if (isWider(ast, narrow->getType(), wide->getType()))
    std::swap(narrow, wide);
  QualType commonType = wide->getType();
  if (commonType->isEnumeralType() ||
      ASTContext::hasSameUnqualifiedType(narrow->getType(), commonType))
    return std::nullopt;

  FixBuilder fix(context.parsed);
  StringRef text = context.parsed.getText(narrow->getSourceRange());
  StringRef digits = text.ltrim('-');
  bool isDecimalLiteral = !digits.empty() && llvm::all_of(digits, llvm::isDigit) &&
                          (digits == "0" || !digits.starts_with("0"));
  if (isDecimalLiteral && commonType->isRealFloatingType() && text != "-0")
    fix.insertAfter(narrow->getSourceRange(),
                    ASTContext::hasSameUnqualifiedType(commonType, ast.FloatTy) ? ".0f" : ".0");
  else
    fix.wrapTokens(narrow->getSourceRange(),
                   fmt::format("static_cast<{}>(", getArithmeticTypeSpelling(context, commonType)),
                   ")");
  fix.dependOnType(*narrow, call.caller->decl)
      .dependOnType(*wide, call.caller->decl)
      .markUnsafe(isInMacroBody(context, call.callee->getExprLoc()));
  // `isLosslessConversion` uses the values of constants, which another configuration may change.
  forEachNode(narrow, [&](const Stmt &node) {
    const auto *reference = dyn_cast<DeclRefExpr>(&node);
    const auto *variable = reference ? dyn_cast<VarDecl>(reference->getDecl()) : nullptr;
    if (variable && variable->getInit() && variable->isUsableInConstantExpressions(ast))
      fix.dependOnType(*variable->getInit(), nullptr);
  });
  // HIP accepts the original call and evaluates it in double, which rounds a 64-bit integer. An
  // unsigned minimum is at most `narrow`.
  bool isExactInDouble = isLosslessConversion(ast, *narrow, ast.DoubleTy) &&
                         (isLosslessConversion(ast, *wide, ast.DoubleTy) ||
                          (name == "min" && commonType->isUnsignedIntegerType()));
  bool isSafe = isLosslessConversion(ast, *narrow, commonType) &&
                (!context.unit.toolchains.contains(Toolchain::Hipcc) ||
                 (isExactInDouble && isReturnTypeUnobservable(context, call)));
  std::string description =
      fmt::format("convert both arguments to '{}'", getArithmeticTypeSpelling(context, commonType));
  return isSafe ? fix.buildSafeFix(description) : fix.buildUnsafeFix(description);
}

std::optional<Fix> makeArgumentCastFix(const CheckContext &context, const DiagnosedCall &call,
                                       StringRef name) {
  std::vector<Operand> operands;
  for (const Expr *argument : call.arguments)
    operands.push_back({argument->getSourceRange(), argument->getType()});
  bool isMacroCall = isInMacroBody(context, call.callee->getExprLoc());
  if (!llvm::all_of(operands,
                    [](const Operand &operand) { return operand.type->isArithmeticType(); }))
    return makeClassOperandCastFix(context, operands, operands.size() == 1 && !isMacroCall);
  if (isMinOrMax(name) && operands.size() == 2)
    return makeCommonTypeFix(context, call, name);
  if (name == "abs")
    return std::nullopt;
  // A math function converts an integer argument to double.
  FixBuilder fix(context.parsed);
  fix.markUnsafe(isMacroCall);
  for (const Expr *argument : call.arguments)
    fix.dependOnType(*argument, call.caller->decl);
  for (const Operand &operand : operands)
    if (!ASTContext::hasSameUnqualifiedType(operand.type, context.ast.DoubleTy))
      fix.wrapTokens(operand.range, "static_cast<double>(", ")");
  return operands.size() == 1 && operands[0].type->isIntegerType()
             ? fix.buildSafeFix("convert to double")
             : fix.buildUnsafeFix("convert to double");
}

/// Returns the toolchains for which the call is ambiguous. The parse keeps host functions as
/// candidates in device code, as nvcc does; Clang removes them before ranking.
ToolchainSet getRejectingToolchains(const ParseDiagnostic &error,
                                    ArrayRef<const FunctionDecl *> candidates) {
  if (!error.function || !llvm::is_contained({ExecutionSpace::Device, ExecutionSpace::Kernel,
                                              ExecutionSpace::HostDevice},
                                             getExecutionSpace(*error.function)))
    return gpuCompilers;
  if (candidates.size() > 1 && llvm::count(candidates, nullptr) == 1 &&
      llvm::all_of(candidates, [](const FunctionDecl *candidate) {
        return !candidate || getExecutionSpace(*candidate) == ExecutionSpace::Host;
      }))
    return {Toolchain::Nvcc}; // Under Clang, only the built-in operator remains.
  const FunctionDecl *bestCandidate = findDeviceCandidate(error);
  if (!bestCandidate)
    return gpuCompilers;
  // nvcc also finds no ambiguity if the other candidates are base members hidden by the best one.
  bool hidesOtherCandidates = llvm::all_of(candidates, [&](const FunctionDecl *other) {
    const auto *derived = dyn_cast<CXXRecordDecl>(bestCandidate->getDeclContext());
    const auto *base = dyn_cast<CXXRecordDecl>(other->getDeclContext());
    return other == bestCandidate || (derived && base && derived->isDerivedFrom(base));
  });
  return hidesOtherCandidates ? ToolchainSet() : ToolchainSet{Toolchain::Nvcc};
}

/// Returns the operands of an ambiguous operator or conversion whose types `error` records.
std::vector<Operand> getOperands(const ParseDiagnostic &error) {
  std::vector<Operand> operands;
  for (const ParseDiagnostic::Argument &argument : error.arguments)
    if (!argument.type.isNull())
      operands.push_back(
          {operands.size() < error.ranges.size() ? error.ranges[operands.size()] : SourceRange(),
           argument.type});
  return operands;
}

/// Whether a call in host code is ambiguous only because Clang excludes a `__device__` overload.
/// nvcc's device pass selects that overload, and only its host pass compiles host code.
bool lacksDeviceOverload(const CheckContext &context, const ParseDiagnostic &error,
                         const std::optional<DiagnosedCall> &call) {
  if (context.includesHostPass() || !error.function ||
      getExecutionSpace(*error.function) != ExecutionSpace::Host)
    return false;
  auto isDeviceFunction = [](const NamedDecl *decl) {
    const FunctionDecl *function = decl->getUnderlyingDecl()->getAsFunction();
    return function && getExecutionSpace(*function) == ExecutionSpace::Device;
  };
  const auto *overloadExpr = call ? dyn_cast<OverloadExpr>(call->callee) : nullptr;
  if (overloadExpr && llvm::any_of(overloadExpr->decls(), isDeviceFunction))
    return true;

  DeclarationName name = overloadExpr ? overloadExpr->getName() : DeclarationName();
  std::vector<QualType> types;
  if (overloadExpr) {
    for (const Expr *argument : call->arguments)
      types.push_back(argument->getType());
  } else if (error.id == diag::err_ovl_ambiguous_oper_binary ||
             error.id == diag::err_ovl_ambiguous_oper_unary) {
    for (const Operand &operand : getOperands(error))
      types.push_back(operand.type);
    for (auto kind : llvm::enum_seq(OO_New, NUM_OVERLOADED_OPERATORS,
                                    llvm::force_iteration_on_noniterable_enum))
      if (error.arguments[0].text == getOperatorSpelling(kind))
        name = context.ast.DeclarationNames.getCXXOperatorName(kind);
  }
  if (!name)
    return false;
  std::vector<Expr *> values;
  for (QualType type : types)
    values.push_back(new (context.ast) OpaqueValueExpr(error.location, type, VK_PRValue));
  Sema::AssociatedNamespaceSet namespaces;
  Sema::AssociatedClassSet classes;
  context.parsed.sema.FindAssociatedClassesAndNamespaces(error.location, values, namespaces,
                                                         classes);
  auto declaresDeviceOverload = [&](const DeclContext *scope) {
    return llvm::any_of(scope->lookup(name), isDeviceFunction);
  };
  return llvm::any_of(namespaces, declaresDeviceOverload) ||
         llvm::any_of(classes, declaresDeviceOverload);
}

std::string describeCall(const CheckContext &context, StringRef name,
                         ArrayRef<const Expr *> arguments) {
  std::vector<std::string> types;
  for (const Expr *argument : arguments)
    types.push_back(formatQuotedType(context, argument->IgnoreUnlessSpelledInSource()->getType()));
  return fmt::format("call to '{}'{}{} is ambiguous", name, types.empty() ? "" : " with ",
                     formatList(types));
}

std::string getCalleeSpelling(const Expr &callee) {
  if (const auto *overloads = dyn_cast<OverloadExpr>(&callee))
    return overloads->getName().getAsString();
  const auto *name = dyn_cast<DeclRefExpr>(&callee);
  return name ? name->getDecl()->getNameAsString() : "";
}

/// Whether the expression is `x = {}` in device code and a move assignment is a candidate. nvcc's
/// front end prefers that candidate to an assignment from another type.
bool isMoveAssignmentFromBraces(const ParseDiagnostic &error, ArrayRef<Operand> operands,
                                ArrayRef<const FunctionDecl *> candidates) {
  return operands.size() == 2 && operands[1].type->isVoidType() && error.function &&
         isDeviceOnly(*error.function) &&
         llvm::any_of(candidates, [](const FunctionDecl *candidate) {
           const auto *method = dyn_cast_or_null<CXXMethodDecl>(candidate);
           return method && method->isMoveAssignmentOperator();
         });
}

void reportAmbiguityError(CheckContext &context, ParseDiagnostic &error) {
  const ParsedAST &parsed = context.parsed;
  SourceLocation origin = findProjectOrigin(context, error);
  if (origin.isInvalid())
    return;
  bool isInProjectCode = origin == error.location;
  std::optional<DiagnosedCall> call;
  if (isInProjectCode && error.id == diag::err_ovl_ambiguous_call)
    call = findCallAt(context, origin);
  std::string name = call ? getCalleeSpelling(*call->callee) : "";
  bool isUnsignedAbs = name == "abs" && call->arguments.size() == 1 &&
                       call->arguments[0]->getType()->isUnsignedIntegerType();
  // An ambiguity in a fallback header may not exist in the real library.
  bool hasFallbackCandidate = llvm::any_of(error.notes, [&](const ParseDiagnostic &candidate) {
    return isFallbackHeader(parsed.getPath(candidate.location));
  });
  if ((!context.pass.isGpu() && !isUnsignedAbs) || hasFallbackCandidate)
    return;
  context.markHandled(error);

  std::vector<Operand> operands = getOperands(error);
  std::string message = error.message;
  if (!name.empty())
    message = describeCall(context, name, call->arguments);
  else if (error.id == diag::err_ovl_ambiguous_oper_binary && operands.size() == 2)
    message =
        fmt::format("operator '{}' on {} and {} is ambiguous", error.arguments[0].text,
                    formatQuotedType(context, operands[0].type),
                    operands[1].type->isVoidType() ? "a braced list"
                                                   : formatQuotedType(context, operands[1].type));

  std::vector<const FunctionDecl *> candidates = getAmbiguousCandidates(error);
  FindingBuilder &builder =
      context.reportFinding(call ? call->callee->getSourceRange() : origin, std::move(message));
  if (context.pass.isGpu())
    builder.markRejectedBy(lacksDeviceOverload(context, error, call) ||
                                   isMoveAssignmentFromBraces(error, operands, candidates)
                               ? clangFamily
                               : getRejectingToolchains(error, candidates));
  else
    builder.markAtRiskOn({Toolchain::Gcc5});

  std::vector<const FunctionDecl *> projectCandidates;
  for (const FunctionDecl *candidate : candidates)
    if (candidate && parsed.isProjectCode(candidate->getLocation())) {
      projectCandidates.push_back(candidate);
      builder.addNote(candidate->getLocation(), "candidate declared here");
    }
  bool conflictsWithSdk =
      !projectCandidates.empty() && llvm::any_of(candidates, [&](const FunctionDecl *candidate) {
        return candidate && parsed.isSdkCode(candidate->getLocation());
      });
  builder.setAdvice(
      isUnsignedAbs      ? "'abs' has no effect on an unsigned value: remove it, or subtract "
                           "in a signed type"
      : conflictsWithSdk ? "the SDK also declares this function: rename the project function, "
                           "or exclude it for this toolchain"
                         : "convert the operands to the types of one overload");

  // A fix would also affect other instantiations, which have different operand types.
  if (!isInProjectCode || (error.function && error.function->isTemplateInstantiation()))
    return;
  if (const auto *overloadExpr = call ? dyn_cast<OverloadExpr>(call->callee) : nullptr) {
    if (projectCandidates.empty())
      builder.setFix(makeArgumentCastFix(context, *call, name));
    else if (projectCandidates.size() == 1 && !overloadExpr->getQualifier())
      builder.setFix(makeQualifyCallFix(context, overloadExpr->getNameLoc(),
                                        *projectCandidates.front(), false));
    return;
  }
  bool isAssignment = error.id == diag::err_ovl_ambiguous_oper_binary &&
                      StringRef(error.arguments[0].text).ends_with("=") &&
                      !llvm::is_contained({"==", "!=", "<=", ">="}, error.arguments[0].text);
  bool isConversion = error.id == diag::err_typecheck_ambiguous_condition ||
                      error.id == diag::err_ovl_ambiguous_conversion_in_cast;
  if (operands.size() != 2)
    return;
  if (const Operand &source = operands[isConversion ? 0 : 1];
      (isConversion || isAssignment) && source.type->isIntegerType() &&
      isVendorHalf(context, operands[isConversion ? 1 : 0].type.getNonReferenceType()))
    builder.setFix(FixBuilder(parsed)
                       .wrapTokens(source.range, "static_cast<float>(", ")")
                       .buildUnsafeFix("convert through float"));
  else if (isConversion)
    builder.setFix(makeClassOperandCastFix(context, operands[0], false));
  else if (!isAssignment || operands[0].type->isArithmeticType())
    // A toolchain without the ambiguity may select an operator that the project declares.
    builder.setFix(makeClassOperandCastFix(
        context, operands, projectCandidates.empty() && !isInMacroBody(context, error.location)));
}

/// Reports math calls with a class argument that only nvcc finds ambiguous. nvcc also considers the
/// `long double` overloads of <cmath>, which Clang excludes on the device. A class with several
/// conversion functions has no best conversion to `long double`, so no overload is best.
void reportNvccMathOnClasses(CheckContext &context) {
  for (const ExternalCall &call : findExternalCalls(context, isOverloadedMathFunction)) {
    if (call.call->getNumArgs() != 1 ||
        !call.callee->getParamDecl(0)->getType()->isRealFloatingType())
      continue;
    const Expr &argument = call.getArgument(0);
    std::vector<QualType> conversions = getArithmeticConversions(argument.getType());
    if ((conversions.size() < 2 && !isVendorHalf(context, argument.getType())) ||
        llvm::is_contained(conversions, context.ast.LongDoubleTy))
      continue;
    FindingBuilder &builder =
        context.reportFinding(call.calleeReference->getSourceRange(),
                              describeCall(context, call.callee->getName(), &argument));
    builder.markRejectedBy({Toolchain::Nvcc}).setAdvice("convert the argument to float");
    if (!call.isDependent)
      builder.setFix(
          makeClassOperandCastFix(context, Operand{argument.getSourceRange(), argument.getType()},
                                  !isInMacroBody(context, call.calleeReference->getLocation())));
  }
}

/// Whether name lookup for `call` also finds declarations in the global namespace.
bool findsGlobalNames(const FunctionDecl &caller, const DeclRefExpr &name, const CallExpr &call) {
  auto isGlobal = [](const Decl &decl) {
    return decl.getDeclContext()->getEnclosingNamespaceContext()->isTranslationUnit();
  };
  if (name.hasQualifier())
    return isGlobal(*name.getDecl());
  // Lookup reaches global scope unless an enclosing namespace or a local `using` declares the name.
  const DeclContext *declContext = name.getFoundDecl()->getDeclContext()->getRedeclContext();
  bool isParenthesized = isa<ParenExpr>(call.getCallee()->IgnoreImpCasts());
  return declContext->isTranslationUnit() ||
         (declContext->isFileContext() && !declContext->Encloses(caller.getDeclContext())) ||
         (!isParenthesized && llvm::any_of(call.arguments(), [&](const Expr *argument) {
           const CXXRecordDecl *record =
               ignoreImplicitNodes(*argument).getType()->getAsCXXRecordDecl();
           return record && isGlobal(*record);
         }));
}

/// Reports calls whose lookup finds one of HIP's global math templates for mixed argument types.
/// These compute their return type before checking that the arguments are arithmetic, which is a
/// hard error for a class with several conversion functions, whichever overload is best. Clang 22's
/// headers do not have this defect, so the parse produces no diagnostic.
void reportHipMathOnClasses(CheckContext &context) {
  llvm::DenseSet<SourceLocation> reportedLocations;
  for (auto [function, call, evaluation] : context.callGraph.getOccurrences<CallExpr>()) {
    const DeclRefExpr *name = getCalleeReference(call);
    if (!name || !function->isProjectCode || call->getNumArgs() < 2 || call->isTypeDependent())
      continue;
    StringRef functionName = getIdentifierName(name->getDecl());
    if (call->getNumArgs() != (functionName == "fma" ? 3 : 2) ||
        !llvm::is_contained({"atan2", "copysign", "fdim", "fma", "fmax", "fmin", "fmod", "hypot",
                             "max", "min", "nextafter", "pow", "remainder"},
                            functionName) ||
        !context.parsed.isProjectCode(name->getDecl()->getLocation()) ||
        !findsGlobalNames(*function->decl, *name, *call) ||
        llvm::none_of(call->arguments(),
                      [&](const Expr *argument) {
                        QualType type = ignoreImplicitNodes(*argument).getType();
                        return getArithmeticConversions(type).size() > 1 &&
                               !isVendorHalf(context, type);
                      }) ||
        !reportedLocations.insert(name->getLocation()).second)
      continue;
    FindingBuilder &builder = context.reportFinding(
        name->getSourceRange(),
        fmt::format("lookup of '{}' also finds HIP's template, which is ambiguous for a class with "
                    "several conversions",
                    functionName));
    builder.markRejectedBy({Toolchain::Hipcc})
        .addNote(name->getDecl()->getLocation(), "the intended function is declared here")
        .setAdvice("put the function in a namespace, and qualify the call");
    if (name->hasQualifier() || function->decl->isTemplateInstantiation())
      continue;
    // In another configuration, unqualified lookup may select a function from another namespace.
    bool isSafe = !isConfigurableDeclaration(context, *name->getDecl(), name->getLocation()) &&
                  llvm::none_of(call->arguments(), [&](const Expr *argument) {
                    return mayTypeVary(context.parsed, *argument, function->decl);
                  });
    builder.setFix(makeQualifyCallFix(context, name->getLocation(),
                                      *name->getDecl()->getAsFunction(), isSafe));
  }
}

} // namespace

void reportAmbiguousCalls(CheckContext &context) {
  for (ParseDiagnostic *error : context.getDiagnostics(
           {diag::err_ovl_ambiguous_call, diag::err_ovl_ambiguous_member_call,
            diag::err_ovl_ambiguous_object_call, diag::err_ovl_ambiguous_subscript_call,
            diag::err_ovl_ambiguous_init, diag::err_ovl_ambiguous_oper_binary,
            diag::err_ovl_ambiguous_oper_unary, diag::err_ovl_ambiguous_conversion_in_cast,
            diag::err_typecheck_ambiguous_condition, diag::err_conditional_ambiguous,
            diag::err_conditional_ambiguous_ovl}))
    reportAmbiguityError(context, *error);
  if (context.pass.emulatesNvcc())
    reportNvccMathOnClasses(context);
  if (context.pass.dialect == Dialect::Hip)
    reportHipMathOnClasses(context);
}

} // namespace gpulint
