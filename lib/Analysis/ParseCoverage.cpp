#include "gpulint/Analysis/ParseCoverage.h"

#include "DroppedLaunches.h"
#include "gpulint/Support/Paths.h"
#include "gpulint/Support/Text.h"

#include <clang/Basic/DiagnosticSema.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/ConvertUTF.h>

namespace gpulint {
namespace {

using llvm::StringRef;

/// Header prefixes of host-only libraries. Device code can be checked without these headers.
constexpr std::array hostLibraryPrefixes{"GL/",  "GLES",    "GLFW/", "EGL/",
                                         "X11/", "vulkan/", "mpi.h", "FreeImage.h"};

/// Returns true for Clang errors whose cause the checks detect in the AST and report per toolchain.
bool isReportedByChecks(unsigned id) {
  return id == clang::diag::err_cuda_device_exceptions || id == clang::diag::err_capture_bad_target;
}

bool reportsUndeclaredName(const ParseDiagnostic &error) {
  namespace diag = clang::diag;
  return llvm::is_contained<unsigned>(
      {diag::err_undeclared_var_use, diag::err_undeclared_use, diag::err_unknown_typename,
       diag::err_no_template, diag::err_no_member, diag::err_no_member_template,
       diag::err_typename_nested_not_found, diag::err_typecheck_decl_incomplete_type,
       diag::err_incomplete_member_access},
      error.id);
}

/// A missing SDK can cause dozens of missing headers, so at most `maxListedHeaders` are listed.
std::string formatOtherHeaders(llvm::ArrayRef<const PreprocessorScan::Include *> includes) {
  constexpr std::size_t maxListedHeaders = 3;
  std::vector<std::string> names;
  for (const PreprocessorScan::Include *include : includes.take_front(maxListedHeaders))
    names.push_back(fmt::format("'{}'", include->spelling));
  if (includes.size() > maxListedHeaders)
    names.push_back(fmt::format("{} more", includes.size() - maxListedHeaders));
  return names.empty() ? "" : ", nor " + formatList(names);
}

class CoverageAnalyzer {
public:
  CoverageAnalyzer(const ParsedAST &parsed, const CallGraph &callGraph)
      : parsed_(parsed), callGraph_(callGraph) {
    for (const CallGraphNode *function : callGraph.getFunctions())
      if (function->isDeviceCode() ||
          (function->isProjectCode && function->space == ExecutionSpace::HostDevice))
        deviceFunctions_.insert(function->decl->getCanonicalDecl());
  }

  PassCoverage analyzeCoverage(bool hasErrorFinding) {
    const PreprocessorScan::Include *optionalHeader = reportMissingHeaders();
    // With declarations missing, errors in host code are expected and do not affect device code.
    bool usesStubs = parsed_.pass.isGpu() && (parsed_.pass.sdk.isBuiltin() || usesStubHeader());
    std::vector<const ParseDiagnostic *> blockingErrors;
    std::vector<const ParseDiagnostic *> toleratedErrors;
    for (const ParseDiagnostic &error : parsed_.diagnostics) {
      if (!error.isError || isReportedByChecks(error.id))
        continue;
      if (error.isHandled()) {
        bool losesCode = error.isCascading || preventsInstantiation(error);
        coverage_.reliesOnErrorFinding |= losesCode && hasErrorFinding;
        if (!losesCode || hasErrorFinding)
          continue;
      }
      if (error.function)
        invalidFunctions_.insert(&getTemplatePattern(*error.function));
      bool lacksDeclarations = usesStubs || (optionalHeader && mayFollowUndeclaredName(error));
      (lacksDeclarations && isTolerable(error) ? toleratedErrors : blockingErrors)
          .push_back(&error);
    }
    if (!toleratedErrors.empty() && toleratedErrorsHideDeviceCode())
      llvm::append_range(blockingErrors, toleratedErrors);
    if (!blockingErrors.empty() && coverage_.incompleteReasons.empty())
      reportErrors(blockingErrors, optionalHeader);
    if (optionalHeader && coverage_.incompleteReasons.empty())
      coverage_.logMessage =
          fmt::format("parsed without '{}', which only host code needs", optionalHeader->spelling);
    countDeviceFunctions();
    return std::move(coverage_);
  }

private:
  bool usesStubHeader() const {
    return llvm::any_of(parsed_.scan.includes, [](const PreprocessorScan::Include &include) {
      return isFallbackHeader(include.resolvedPath) && include.spelling != "omp.h";
    });
  }

  /// Whether a name is undeclared in the function that contains `error`, or outside any function.
  /// Otherwise a missing header cannot be the cause of `error`.
  bool mayFollowUndeclaredName(const ParseDiagnostic &error) const {
    return llvm::any_of(parsed_.diagnostics, [&](const ParseDiagnostic &other) {
      return (!other.function || other.function == error.function) && reportsUndeclaredName(other);
    });
  }

  /// An installed SDK has all of its own directories, so a header missing there is the project's.
  bool isSdkLibraryHeader(StringRef spelling) const {
    return getHeaderVendor(spelling) &&
           (parsed_.pass.sdk.isBuiltin() ||
            !spelling.starts_with(parsed_.pass.dialect == Dialect::Cuda ? "cuda/" : "hip/"));
  }

  /// Reports the missing required headers. Returns the first missing optional header, or null.
  const PreprocessorScan::Include *reportMissingHeaders() {
    const PreprocessorScan::Include *optionalHeader = nullptr;
    std::vector<const PreprocessorScan::Include *> requiredHeaders;
    llvm::StringSet<> seenNames;
    for (const PreprocessorScan::Include &include : parsed_.scan.missingIncludes) {
      StringRef name = include.spelling;
      bool isHostLibrary = isSdkLibraryHeader(name) ||
                           llvm::any_of(hostLibraryPrefixes,
                                        [&](StringRef prefix) { return name.starts_with(prefix); });
      if (isHostLibrary && parsed_.pass.isGpu())
        optionalHeader = optionalHeader ? optionalHeader : &include;
      else if (seenNames.insert(name).second)
        requiredHeaders.push_back(&include);
    }
    // The fallback <omp.h> lacks the routines of OpenMP 5.
    for (const PreprocessorScan::Include &include : parsed_.scan.includes)
      if (!optionalHeader && parsed_.pass.isGpu() && include.spelling == "omp.h" &&
          isFallbackHeader(include.resolvedPath))
        optionalHeader = &include;
    if (!requiredHeaders.empty())
      coverage_.incompleteReasons.push_back(describeMissingHeaders(parsed_, requiredHeaders));
    return optionalHeader;
  }

  /// Returns true if `error` is in host code and a missing declaration could have caused it.
  bool isTolerable(const ParseDiagnostic &error) const {
    if (error.id == clang::diag::err_template_recursion_depth_exceeded)
      return false; // This error stops all template instantiation.
    bool isSyntaxError = error.id < clang::diag::DIAG_START_AST;
    if (isSyntaxError && llvm::none_of(parsed_.diagnostics, [&](const ParseDiagnostic &other) {
          return other.id >= clang::diag::DIAG_START_SEMA && other.function == error.function;
        }))
      return false;
    return !error.function || parsed_.pass.side == Side::Host ||
           !(deviceFunctions_.contains(error.function->getCanonicalDecl()) ||
             isDeviceOnly(*error.function));
  }

  /// An error elsewhere can make Clang discard, without a diagnostic, a device function's
  /// declaration, part of its body, or a reference to a kernel template.
  bool toleratedErrorsHideDeviceCode() {
    if (parsed_.pass.side == Side::Host)
      return false;
    bool hidesDeviceCode = hasDroppedLaunch(parsed_, callGraph_, invalidFunctions_);
    auto markInvalid = [&](const CallGraphNode &function) {
      if (!hasHandledError(function)) {
        invalidFunctions_.insert(&getTemplatePattern(*function.decl));
        hidesDeviceCode = true;
      }
    };
    for (const CallGraphNode *function : callGraph_.getFunctions())
      if (function->decl->isInvalidDecl() && function->space != ExecutionSpace::Host &&
          function->space != ExecutionSpace::Inferred)
        markInvalid(*function);
    for (auto occurrence : callGraph_.getVariables())
      if (occurrence.function && occurrence.function->isDeviceCode() &&
          occurrence.node->isInvalidDecl())
        markInvalid(*occurrence.function);
    for (auto occurrence : callGraph_.getOccurrences<clang::RecoveryExpr>())
      if (occurrence.function->isDeviceCode())
        markInvalid(*occurrence.function);
    return hidesDeviceCode;
  }

  /// Returns true if `error`, even if specific to Clang, left a used instantiation without a body.
  bool preventsInstantiation(const ParseDiagnostic &error) const {
    return error.function && parsed_.pass.side == Side::Device &&
           llvm::any_of(callGraph_.getFunctions(), [&](const CallGraphNode *function) {
             const clang::FunctionDecl &decl = *function->decl;
             return decl.isTemplateInstantiation() && decl.isUsed() &&
                    (decl.isInvalidDecl() || !function->isAnalyzed) &&
                    declaresSameEntity(&getTemplatePattern(decl),
                                       &getTemplatePattern(*error.function));
           });
  }

  bool hasHandledError(const CallGraphNode &function) const {
    return llvm::any_of(parsed_.diagnostics, [&](const ParseDiagnostic &error) {
      return error.isHandled() &&
             (error.function == function.decl ||
              parsed_.sources.isPointWithin(error.location, function.decl->getBeginLoc(),
                                            function.decl->getEndLoc()));
    });
  }

  void reportErrors(llvm::ArrayRef<const ParseDiagnostic *> errors,
                    const PreprocessorScan::Include *optionalHeader) {
    const ParseDiagnostic &firstError = *errors.front();
    std::string suggestion =
        "if the project's compiler accepts this, pass its flags with -p or after --";
    // A missing host library cannot cause an error in device code.
    if (optionalHeader && isTolerable(firstError))
      suggestion = fmt::format("header '{}' was not found: pass its directory as '-- -IDIR'",
                               optionalHeader->spelling);
    else if (parsed_.pass.isCrossVendor)
      suggestion = fmt::format("port this code to {} so that the rest can be checked",
                               parsed_.pass.dialect == Dialect::Cuda ? "CUDA" : "HIP");
    else if (parsed_.pass.isGpu() && parsed_.pass.sdk.isBuiltin())
      suggestion =
          fmt::format("the built-in headers may lack a declaration: specify an SDK with {}",
                      parsed_.pass.dialect == Dialect::Cuda ? "--cuda-path" : "--rocm-path");
    coverage_.incompleteReasons.push_back(
        describeParseErrors(parsed_, errors, parsed_.pass.getDescription(), std::move(suggestion)));
  }

  void countDeviceFunctions() {
    for (const CallGraphNode *function : callGraph_.getFunctions()) {
      const clang::FunctionDecl &decl = *function->decl;
      if ((function->isDeviceOnlyContext() || function->space == ExecutionSpace::HostDevice) &&
          &getTemplatePattern(decl) == &decl && decl.isThisDeclarationADefinition() &&
          parsed_.getPath(decl.getLocation()) == parsed_.unit.file) {
        ++coverage_.deviceFunctionCount;
        coverage_.analyzedDeviceFunctionCount +=
            !decl.isInvalidDecl() && !invalidFunctions_.contains(&decl);
      }
    }
  }

  const ParsedAST &parsed_;
  const CallGraph &callGraph_;
  PassCoverage coverage_;
  llvm::DenseSet<const clang::FunctionDecl *> deviceFunctions_;
  llvm::DenseSet<const clang::FunctionDecl *> invalidFunctions_;
};

} // namespace

std::string IncompleteReason::toString() const {
  return cause + (passDescription.empty() ? "" : fmt::format(" [as {}]", passDescription)) +
         (suggestion.empty() ? "" : "; " + suggestion);
}

std::string formatLocation(const Location &location, const ProjectScope &scope) {
  return location.file.empty()
             ? "the command line"
             : fmt::format("{}:{}", getRelativePath(location.file, scope.root), location.line);
}

IncompleteReason describeParseErrors(const ParsedAST &parsed,
                                     llvm::ArrayRef<const ParseDiagnostic *> errors,
                                     std::string passDescription, std::string suggestion) {
  const ParseDiagnostic &firstError = *errors.front();
  return {fmt::format("{}: {}{}",
                      formatLocation(parsed.getLocation(firstError.location), parsed.options.scope),
                      firstError.message,
                      errors.size() > 1 ? fmt::format(" (and {} more)", errors.size() - 1) : ""),
          std::move(passDescription), std::move(suggestion)};
}

IncompleteReason
describeMissingHeaders(const ParsedAST &parsed,
                       llvm::ArrayRef<const PreprocessorScan::Include *> includes) {
  const PreprocessorScan::Include &first = *includes.front();
  return {.cause =
              fmt::format("header '{}' not found ({}){}", first.spelling,
                          formatLocation(parsed.getLocation(first.range), parsed.options.scope),
                          formatOtherHeaders(includes.drop_front())),
          .suggestion = fmt::format("pass its directory as '-- -IDIR'{}",
                                    parsed.pass.openCLProfile ? "" : ", or a database with -p")};
}

PassCoverage computeCoverage(const ParsedAST &parsed, const CallGraph &callGraph,
                             bool hasErrorFinding) {
  return CoverageAnalyzer(parsed, callGraph).analyzeCoverage(hasErrorFinding);
}

std::vector<std::string> listParseErrors(const ParsedAST &parsed) {
  std::vector<std::string> errors;
  auto add = [&](StringRef file, StringRef message) {
    errors.push_back(
        fmt::format("{}: {}", getRelativePath(file, parsed.options.scope.root), message));
  };
  for (const PreprocessorScan::Include &include : parsed.scan.missingIncludes)
    add(include.range.file, fmt::format("'{}' not found", include.spelling));
  for (const ParseDiagnostic &error : parsed.diagnostics)
    if ((error.isError || parsed.pass.dialect == Dialect::Plain) && !error.isHandled() &&
        !isReportedByChecks(error.id))
      add(parsed.getPath(error.location), error.message);
  return errors;
}

std::optional<std::string> findEncodingError(StringRef text) {
  if (llvm::hasUTF16ByteOrderMark({text.data(), text.size()}))
    return "is saved as UTF-16; save it as UTF-8";
  if (text.contains('\0'))
    return "contains null bytes, so it is binary or UTF-16; save it as UTF-8 text, or exclude it";
  return std::nullopt;
}

} // namespace gpulint
