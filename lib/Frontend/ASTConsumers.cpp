#include "ASTConsumers.h"

#include "Invocation.h"
#include "gpulint/Project/Flag.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticSema.h>

namespace gpulint {
namespace {

/// The warnings that checks convert to findings. All others are disabled, including those that
/// Clang makes errors by default for extensions and questionable code that other compilers accept.
const std::vector<unsigned> enabledWarnings{clang::diag::warn_attribute_precede_definition};

/// Returns false for the few errors in valid code that are independent of the include order.
bool mayDependOnIncludeOrder(const ParseDiagnostic &diagnostic) {
  namespace diag = clang::diag;
  return !llvm::is_contained<unsigned>({diag::err_shared_var_init, diag::err_dynamic_var_init,
                                        diag::err_asm_invalid_escape,
                                        diag::err_cuda_device_exceptions},
                                       diagnostic.id);
}

ParseDiagnostic::Argument getDiagnosticArgument(const clang::Diagnostic &diagnostic,
                                                unsigned index) {
  using Engine = clang::DiagnosticsEngine;
  // The engine stores these pointers as integers.
  auto getPointer = [&] { return llvm::bit_cast<void *>(diagnostic.getRawArg(index)); };
  switch (diagnostic.getArgKind(index)) {
  case Engine::ak_std_string:
    return {.text = diagnostic.getArgStdStr(index)};
  case Engine::ak_c_string:
    return {.text = diagnostic.getArgCStr(index) ? diagnostic.getArgCStr(index) : ""};
  case Engine::ak_sint:
    return {.number = diagnostic.getArgSInt(index)};
  case Engine::ak_uint:
    return {.number = static_cast<std::int64_t>(diagnostic.getArgUInt(index))};
  case Engine::ak_identifierinfo: {
    const clang::IdentifierInfo *identifier = diagnostic.getArgIdentifier(index);
    return {.text = identifier ? identifier->getName().str() : ""};
  }
  case Engine::ak_qualtype:
    return {.type = clang::QualType::getFromOpaquePtr(getPointer())};
  case Engine::ak_declarationname:
    return {.text = clang::DeclarationName::getFromOpaquePtr(getPointer()).getAsString()};
  case Engine::ak_nameddecl: {
    const auto *decl = static_cast<const clang::NamedDecl *>(getPointer());
    return {.text = decl ? decl->getNameAsString() : "", .decl = decl};
  }
  case Engine::ak_declcontext: {
    const auto *scope = static_cast<const clang::DeclContext *>(getPointer());
    return {.text = scope && scope->isTranslationUnit() ? "::" : ""};
  }
  default:
    return {};
  }
}

} // namespace

void DiagnosticCollector::HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                                           const clang::Diagnostic &diagnostic) {
  bool isNote = level == clang::DiagnosticsEngine::Note;
  bool isError = level >= clang::DiagnosticsEngine::Error;
  if (!isNote)
    isLastDiagnosticStored_ = isError || level == clang::DiagnosticsEngine::Remark;
  if (!isLastDiagnosticStored_)
    return;
  ParseDiagnostic record{diagnostic.getID(), isError, diagnostic.getLocation()};
  for (const clang::CharSourceRange &range : diagnostic.getRanges())
    record.ranges.push_back(range.getAsRange());
  llvm::SmallString<128> message;
  diagnostic.FormatDiagnostic(message);
  record.message = message.str();
  for (unsigned i = 0; i < diagnostic.getNumArgs(); ++i)
    record.arguments.push_back(getDiagnosticArgument(diagnostic, i));
  if (sema && sema->CurContext)
    record.function = sema->getCurFunctionDecl(/*AllowLambda=*/true);
  if (isNote)
    diagnostics.back().notes.push_back(std::move(record));
  else
    diagnostics.push_back(std::move(record));
}

DeclCollector::DeclCollector(const ParseInputs &inputs, DiagnosticCollector &diagnostics)
    : inputs_(inputs), diagnostics_(diagnostics),
      origins_(inputs.scan, inputs.pass.sdk, inputs.files) {
  setSkipsWarningAnalysis(inputs.options.isEnabled(Optimization::WarningAnalysisSkipping));
  if (inputs.options.isEnabled(Optimization::ConstexprCache))
    constexprCache_.emplace();
}

void DeclCollector::InitializeSema(clang::Sema &newSema) {
  diagnostics_.sema = sema = &newSema;
  if (inputs_.lastHoistedTime)
    orderValidator_.emplace(*inputs_.scan.eventLog, inputs_.lastHoistedTime, origins_, *sema);
}

bool DeclCollector::HandleTopLevelDecl(clang::DeclGroupRef group) {
  for (clang::Decl *decl : group) {
    // Instantiations are also passed here, but checks find them through their templates.
    if (sema->inTemplateInstantiation()) {
      if (orderValidator_)
        orderValidator_->validateInstantiation(*decl);
    } else if (decl->getLexicalDeclContext()->isTranslationUnit()) {
      if (isProjectCode(decl->getLocation()))
        projectDecls.push_back(decl);
      if (orderValidator_)
        orderValidator_->validateDecl(*decl);
    }
  }
  return !hasIncludeOrderViolation(); // Returning false aborts the parse.
}

bool DeclCollector::hasIncludeOrderViolation() const {
  if (inputs_.isReordered && llvm::any_of(diagnostics_.diagnostics, mayDependOnIncludeOrder))
    return true;
  // Instantiations of a preamble's templates are not validated, so it must have no unresolved
  // names.
  return orderValidator_ &&
         (orderValidator_->hasViolation() ||
          (orderValidator_->hasUnresolvedNames() && sema->getLangOpts().CompilingPCH));
}

bool DeclCollector::shouldSkipFunctionBody(clang::Decl *decl) {
  // A non-template library function cannot call project code. Device functions are still parsed to
  // find host calls, except those of the SDK, which are assumed to be correct.
  if (decl->isTemplated() || isProjectCode(decl->getLocation()))
    return false;
  const bool isSkipped =
      (!decl->hasAttr<clang::CUDADeviceAttr>() && !decl->hasAttr<clang::CUDAGlobalAttr>()) ||
      origins_.getOrigin(decl->getLocation(), sema->getSourceManager()).isSdkCode;
  if (isSkipped)
    countOptimization(Optimization::BodySkipping);
  return isSkipped;
}

ParsedAST DeclCollector::makeParsedAST(std::vector<clang::Decl *> preambleDecls) {
  sema->TUScope = sema->getCurScope(); // Instantiation declares builtins in this scope.
  llvm::append_range(preambleDecls, projectDecls);
  return {inputs_.unit,
          inputs_.pass,
          inputs_.scan,
          inputs_.options,
          inputs_.files,
          *sema,
          std::move(preambleDecls),
          diagnostics_.diagnostics};
}

bool DeclCollector::isProjectCode(clang::SourceLocation location) {
  return origins_.getOrigin(location, sema->getSourceManager()).isProjectCode;
}

llvm::Expected<std::unique_ptr<clang::CompilerInstance>>
makeParsingCompiler(const ParseInputs &inputs, DiagnosticCollector &diagnostics) {
  auto compiler = makeCompiler(inputs.unit, inputs.pass, inputs.files, diagnostics);
  if (!compiler)
    return compiler;
  (*compiler)->getFrontendOpts().SkipFunctionBodies =
      inputs.options.isEnabled(Optimization::BodySkipping) && inputs.pass.isGpu();
  clang::DiagnosticsEngine &engine = (*compiler)->getDiagnostics();
  engine.setSeverityForAll(clang::diag::Flavor::WarningOrError, clang::diag::Severity::Ignored);
  // This is the only way to stop Clang from building a CFG per function. Remarks are unaffected.
  engine.setIgnoreAllWarnings(true);
  for (unsigned id : enabledWarnings)
    engine.setSeverity(id, clang::diag::Severity::Remark, {});
  // A fix must not add syntax of a later standard, which a host build may reject.
  if (inputs.pass.dialect == Dialect::Plain)
    for (llvm::StringRef group : {"c++11-extensions", "c++14-extensions", "c++17-extensions",
                                  "c++20-extensions", "c99-extensions", "c11-extensions"})
      if (group.starts_with("c++") == (inputs.unit.language != Language::C))
        engine.setSeverityForGroup(clang::diag::Flavor::WarningOrError, group,
                                   clang::diag::Severity::Remark);
  // One of `enabledWarnings` may be located in a system header but refer to a project declaration.
  engine.setSuppressSystemWarnings(!inputs.pass.isGpu());
  // Clang classifies narrowing as a warning, but every GPU compiler rejects it by default.
  if (inputs.pass.emulatesNvcc() || !llvm::is_contained(inputs.unit.flags, allowNarrowingFlag))
    engine.setSeverityForGroup(clang::diag::Flavor::WarningOrError, "c++11-narrowing",
                               clang::diag::Severity::Error);
  return compiler;
}

} // namespace gpulint
