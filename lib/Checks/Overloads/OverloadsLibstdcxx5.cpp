// Calls that resolve differently with libstdc++ 5. That library is not parsed, so each rule matches
// the name, its qualifier, the argument type and the headers that the project includes directly.
#include "Overloads/Overloads.h"
#include "gpulint/Analysis/Cuda/Tokens.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

constexpr ToolchainSet onlyGcc5{Toolchain::Gcc5};

/// The standard headers that the project's includes would make available with libstdc++ 5.
struct Libstdcxx5Headers {
  bool hasCmath = false;
  bool hasCstdlib = false;
  bool hasMathH = false;

  explicit Libstdcxx5Headers(const PreprocessorScan &scan) {
    for (StringRef spelling : scan.firstIncludeIndices.keys()) {
      // The SDK's template libraries include <cmath> and <cstdlib>; the scan does not enter them.
      bool isTemplateLibrary =
          llvm::any_of(std::initializer_list<StringRef>{"thrust/", "cub/", "cuda/", "hipcub/",
                                                        "rocprim/", "bits/"},
                       [&](StringRef directory) { return spelling.starts_with(directory); });
      hasCmath |= isTemplateLibrary || llvm::is_contained({"cmath", "complex", "random", "valarray",
                                                           "ctgmath", "ccomplex", "tgmath.h"},
                                                          spelling);
      hasCstdlib |= isTemplateLibrary || includesCstdlibInLibstdcxx5(spelling);
      hasMathH |= spelling == "math.h";
    }
  }
};

/// Whether a host compiler may compile `call`. Device code uses the GPU compiler's overloads, but a
/// host-device function in a header may also be compiled by a host compiler.
bool mayUseHostCompiler(const CheckContext &context, const ExternalCall &call) {
  const CallGraphNode &caller = *call.caller;
  if (!context.pass.isGpu())
    return true;
  if (!context.includesHostPass() || caller.isDeviceOnlyContext())
    return false;
  if (caller.space == ExecutionSpace::HostDevice)
    return !call.isUnqualified() &&
           context.parsed.getPath(call.calleeReference->getLocation()) != context.unit.file;
  return caller.space == ExecutionSpace::Host || !caller.isEmitted;
}

std::vector<ExternalCall> findHostLibraryCalls(const CheckContext &context,
                                               llvm::function_ref<bool(StringRef)> nameFilter) {
  std::vector<ExternalCall> calls = findExternalCalls(context, nameFilter);
  llvm::erase_if(calls, [&](const ExternalCall &call) {
    const DeclContext *declContext = call.callee->getDeclContext()->getRedeclContext();
    return call.call->getNumArgs() == 0 ||
           !(declContext->isTranslationUnit() || declContext->isStdNamespace()) ||
           !mayUseHostCompiler(context, call);
  });
  return calls;
}

/// Whether the name was found in the global namespace, rather than in `std` or by a local `using`.
bool isFoundInGlobalNamespace(const ExternalCall &call) {
  return call.calleeReference->getFoundDecl()
      ->getDeclContext()
      ->getRedeclContext()
      ->isTranslationUnit();
}

bool importsFromStd(const UsingDecl &usingDecl) {
  NestedNameSpecifier qualifier = usingDecl.getQualifier();
  return qualifier.getKind() == NestedNameSpecifier::Kind::Namespace &&
         qualifier.getAsNamespaceAndPrefix().Namespace->getNamespace()->isStdNamespace();
}

/// Whether lookup finds only the overloads in `std`: `std::abs(x)`, or after `using std::abs;`.
bool findsOnlyStdOverloads(const ExternalCall &call) {
  const NamedDecl *foundDecl = call.calleeReference->getFoundDecl();
  if (!call.isUnqualified())
    return foundDecl->isInStdNamespace();
  const auto *shadow = dyn_cast<UsingShadowDecl>(foundDecl);
  const auto *usingDecl = shadow ? dyn_cast<UsingDecl>(shadow->getIntroducer()) : nullptr;
  return usingDecl && !isFoundInGlobalNamespace(call) && importsFromStd(*usingDecl);
}

bool isClassificationFunction(StringRef name) {
  return name == "isnan" || name == "isinf";
}

/// Whether the math function `name` returns the same value in float as in double.
bool isExactInEveryPrecision(StringRef name) {
  return llvm::is_contained({"fabs", "floor", "ceil", "trunc", "round", "rint", "nearbyint", "fmax",
                             "fmin", "copysign", "fmod", "remainder"},
                            name);
}

/// Returns a `FixBuilder` that includes `header` in the file of `call`, unless `isIncluded` is set.
FixBuilder createFixWithInclude(const CheckContext &context, const ExternalCall &call,
                                StringRef header, bool isIncluded) {
  FixBuilder fix(context.parsed);
  if (!isIncluded)
    fix.addToIncludes(context.parsed.getPath(call.calleeReference->getLocation()),
                      fmt::format("#include <{}>\n", header));
  return fix;
}

/// Like `createFixWithInclude`, for a fix that changes the call's result with libstdc++ 5. The fix
/// is unsafe if --targets contains gcc5.
FixBuilder createDriftFix(const CheckContext &context, const ExternalCall &call, StringRef header,
                          bool isIncluded) {
  FixBuilder fix = createFixWithInclude(context, call, header, isIncluded);
  fix.markUnsafe(context.unit.toolchains.contains(Toolchain::Gcc5));
  return fix;
}

/// Inserts `statement` at the start of `body`, on a new line if the opening brace ends its line.
void prependStatement(FixBuilder &fix, const ParsedAST &parsed, const CompoundStmt &body,
                      const std::string &statement) {
  auto [file, offset] = parsed.getPathAndOffset(body.getLBracLoc());
  auto [lineRest, nextLines] =
      parsed.files.getText(file).value_or("").substr(offset + 1).split('\n');
  StringRef indentation =
      nextLines.ltrim("\r\n").take_while([](char c) { return c == ' ' || c == '\t'; });
  fix.insertAfter(body.getLBracLoc(),
                  lineRest.trim().empty() ? "\n" + indentation.str() + statement : " " + statement);
}

FindingBuilder &reportCall(CheckContext &context, const ExternalCall &call, std::string message) {
  return context.reportFinding(call.calleeReference->getSourceRange(), std::move(message));
}

/// Returns a fix that moves a global `using std::isnan;` into the functions that use the name.
std::optional<Fix> makeLocalUsingFix(const CheckContext &context, const UsingDecl &decl) {
  const ParsedAST &parsed = context.parsed;
  std::optional<FileRange> range = parsed.getFileRange(decl.getSourceRange());
  if (!range || parsed.getText(*range).contains(','))
    return std::nullopt;
  std::vector<RawToken> followingTokens = lexFileRange(parsed, {range->file, range->end, ~0U});
  if (!matchesTokens(followingTokens, 0, {";"}))
    return std::nullopt;
  range->end = followingTokens.front().begin + 1;
  FileRange lineRange = expandToFullLines(parsed, *range);
  FixBuilder fix(parsed);
  fix.dependOnUses(decl);
  fix.replaceText(parsed.getText(lineRange).trim() == parsed.getText(*range) ? lineRange : *range,
                  "");

  std::set<const CallGraphNode *> referencingFunctions;
  for (auto [function, name, evaluation] : context.callGraph.getOccurrences<DeclRefExpr>())
    if (!name->hasQualifier() && name->getDecl()->getDeclName() == decl.getDeclName())
      referencingFunctions.insert(function);
  for (auto [function, name, evaluation] : context.callGraph.getOccurrences<UnresolvedLookupExpr>())
    if (!name->getQualifier() && name->getName() == decl.getDeclName())
      referencingFunctions.insert(function);
  for (const CallGraphNode *function : context.callGraph.getFunctions())
    if (referencingFunctions.contains(function) && function->isProjectCode &&
        !function->decl->isTemplateInstantiation())
      if (const auto *body = dyn_cast_or_null<CompoundStmt>(function->decl->getBody());
          body && parsed.isBefore(decl.getLocation(), body->getLBracLoc()))
        prependStatement(fix, parsed, *body, fmt::format("using std::{};", decl.getName()));

  // A local using-declaration hides project overloads, and including files may rely on a global
  // one.
  std::string description = "move the using-declaration into the functions that need it";
  bool isSelfContained = range->file == context.unit.file && !context.unit.isHeader &&
                         findGlobalFunctions(context, decl.getName()).empty();
  return isSelfContained ? fix.buildSafeFix(description) : fix.buildUnsafeFix(description);
}

void reportGlobalUsing(CheckContext &context) {
  for (const Decl *decl : context.parsed.projectDecls) {
    const auto *usingDecl = dyn_cast<UsingDecl>(decl);
    if (!usingDecl || !usingDecl->getIdentifier() ||
        !isClassificationFunction(usingDecl->getName()) || !importsFromStd(*usingDecl))
      continue;
    context
        .reportFinding(
            usingDecl->getSourceRange(),
            fmt::format("with libstdc++ 5 a global 'using std::{0}' conflicts with the C "
                        "library's '{0}(double)'",
                        usingDecl->getName()))
        .markRejectedBy(onlyGcc5)
        .setFix(makeLocalUsingFix(context, *usingDecl))
        .setAdvice("move it into the functions that need it");
  }
}

void reportStdAbsDrift(CheckContext &context, const ExternalCall &call,
                       const Libstdcxx5Headers &headers) {
  QualType type = call.getArgumentType(0);
  if (!type->isIntegralType(context.ast))
    return;
  if (context.ast.isPromotableIntegerType(type) && headers.hasCmath) {
    FindingBuilder &builder =
        reportCall(context, call,
                   "with libstdc++ 5 'std::abs' of a type narrower than int returns "
                   "double");
    builder.markAtRiskOn(onlyGcc5).setAdvice("convert the argument to int");
    if (!call.isDependent)
      builder.setFix(createDriftFix(context, call, "cstdlib", headers.hasCstdlib)
                         .dependOnType(call.getArgument(0), call.caller->decl)
                         .wrapTokens(call.getArgument(0).getSourceRange(), "static_cast<int>(", ")")
                         .buildSafeFix("convert the argument to int"));
  } else if (headers.hasCmath && !headers.hasCstdlib) {
    reportCall(context, call,
               "with libstdc++ 5 and no <cstdlib>, 'std::abs' of an integer returns double")
        .markAtRiskOn(onlyGcc5)
        .setFix(createDriftFix(context, call, "cstdlib", false).buildSafeFix("include <cstdlib>"));
  }
}

void reportGlobalAbsCall(CheckContext &context, const ExternalCall &call,
                         const Libstdcxx5Headers &headers) {
  QualType type = call.getArgumentType(0);
  if (!type->isRealFloatingType())
    return;
  FindingBuilder &builder =
      reportCall(context, call,
                 "with libstdc++ 5 the global 'abs' takes only int, and drops the "
                 "fraction");
  builder.markMiscompiledBy(onlyGcc5).setAdvice("call 'std::abs', from <cmath>");
  if (call.isDependent)
    return;
  std::string name = type == context.ast.FloatTy        ? "fabsf"
                     : type == context.ast.LongDoubleTy ? "fabsl"
                                                        : "fabs";
  FixBuilder fix = createDriftFix(context, call, "math.h", headers.hasMathH || headers.hasCmath);
  fix.replaceText(call.calleeReference->getLocation(), name)
      .dependOnType(call.getArgument(0), call.caller->decl);
  std::string description = fmt::format("call '{}'", name);
  builder.setFix(ASTContext::hasSameType(call.call->getType(), type)
                     ? fix.buildSafeFix(description)
                     : fix.buildUnsafeFix(description));
}

void reportGlobalFloatMathCall(CheckContext &context, const ExternalCall &call,
                               const Libstdcxx5Headers &headers) {
  QualType resultType = call.call->getType().getCanonicalType();
  if (!headers.hasMathH ||
      (resultType != context.ast.FloatTy && resultType != context.ast.LongDoubleTy))
    return;
  StringRef name = call.callee->getName();
  FindingBuilder &builder = reportCall(
      context, call, fmt::format("with libstdc++ 5 the global '{}' computes in double", name));
  builder.markAtRiskOn(onlyGcc5).setAdvice(fmt::format("call 'std::{}', from <cmath>", name));
  if (!call.isDependent)
    builder.setFix(createDriftFix(context, call, "cmath", headers.hasCmath)
                       .insertBefore(call.calleeReference->getBeginLoc(),
                                     call.isUnqualified() ? "std::" : "std")
                       .buildSafeFix(fmt::format("write 'std::{}'", name)));
}

} // namespace

void reportLibstdcxx5Ambiguities(CheckContext &context) {
  reportGlobalUsing(context);
  Libstdcxx5Headers headers(context.scan);
  UnqualifiedLookup visibleNames(context);
  for (const ExternalCall &call : findHostLibraryCalls(context, [](StringRef name) {
         return name == "abs" || isClassificationFunction(name);
       })) {
    StringRef name = call.callee->getName();
    QualType type = call.getArgumentType(0);
    if (name == "abs") {
      if (!headers.hasCmath && type->isRealFloatingType() && findsOnlyStdOverloads(call))
        reportCall(context, call,
                   "with libstdc++ 5 and no <cmath>, 'std::abs' of a floating value is ambiguous")
            .markRejectedBy(onlyGcc5)
            .setFix(createFixWithInclude(context, call, "cmath", false)
                        .buildSafeFix("include <cmath>"));
    } else if (call.isUnqualified() && type == context.ast.DoubleTy && headers.hasCmath &&
               (isFoundInGlobalNamespace(call) ||
                call.calleeReference->getFoundDecl()->isInStdNamespace()) &&
               visibleNames.isUnderUsingNamespaceStd(call)) {
      FixBuilder fix(context.parsed);
      fix.insertBefore(call.calleeReference->getLocation(), "std::")
          .dependOnType(call.getArgument(0), call.caller->decl);
      std::string description = fmt::format("write 'std::{}'", name);
      reportCall(context, call,
                 fmt::format("with libstdc++ 5 '{0}' of a double is ambiguous between 'std::{0}' "
                             "and the C library's",
                             name))
          .markRejectedBy(onlyGcc5)
          .setFix(call.isDependent ? fix.buildUnsafeFix(description)
                                   : fix.buildSafeFix(description));
    }
  }
}

void reportLibstdcxx5Drift(CheckContext &context) {
  // Computing in double is rarely harmful, so it is reported only if --targets contains gcc5.
  bool reportsPrecision = context.unit.toolchains.contains(Toolchain::Gcc5);
  Libstdcxx5Headers headers(context.scan);
  UnqualifiedLookup visibleNames(context);
  for (const ExternalCall &call : findHostLibraryCalls(context, [&](StringRef name) {
         return name == "abs" || (reportsPrecision && isOverloadedMathFunction(name) &&
                                  !isExactInEveryPrecision(name));
       })) {
    bool isAbs = call.callee->getName() == "abs";
    if (findsOnlyStdOverloads(call)) {
      if (isAbs)
        reportStdAbsDrift(context, call, headers);
      continue;
    }
    if (!isFoundInGlobalNamespace(call))
      continue;
    // Overloads in `std` or in project code may also be visible.
    bool hasOtherOverloads =
        llvm::any_of(visibleNames.findAdditionalOverloads(call), [&](NamedDecl *overload) {
          return context.parsed.isProjectCode(overload->getLocation())
                     ? findBestOverload(context, overload, &call.getArgument(0)) != nullptr
                     : headers.hasCmath;
        });
    if (hasOtherOverloads || (isAbs && llvm::any_of(findGlobalFunctions(context, "abs"),
                                                    [](const FunctionDecl *projectAbs) {
                                                      return projectAbs->isInvalidDecl();
                                                    })))
      continue;
    if (isAbs)
      reportGlobalAbsCall(context, call, headers);
    else
      reportGlobalFloatMathCall(context, call, headers);
  }
}

} // namespace gpulint
