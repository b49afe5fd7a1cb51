#include "KernelPasses.h"

#include "gpulint/Frontend/PlanCompilerPasses.h"
#include "gpulint/OpenCL/Analysis/Errors.h"
#include "gpulint/OpenCL/Profile.h"
#include "gpulint/Project/Flag.h"
#include "gpulint/Support/Text.h"

#include <llvm/Support/Path.h>

namespace gpulint {
namespace {

using llvm::StringRef;
using Flags = std::vector<std::string>;

bool hasError(const ParsedAST &parsed, std::initializer_list<KernelError> kinds) {
  return llvm::any_of(parsed.diagnostics, [&](const ParseDiagnostic &error) {
    return error.isError && llvm::is_contained(kinds, classifyKernelError(parsed, error));
  });
}

/// Returns true if a header is missing, or if there is an #error or an error that no check handles.
bool hasUnclassifiedError(const ParsedAST &parsed) {
  return !parsed.scan.missingIncludes.empty() ||
         hasError(parsed, {KernelError::Other, KernelError::ErrorDirective});
}

/// The configuration that a kernel template is instantiated with.
enum class TemplateVariant : std::uint8_t {
  Real,
  Complex,
  ComplexWithSwitches, ///< Complex, with every switch macro that the template tests defined.
};

class KernelChecker {
public:
  KernelChecker(PassRunner &runner, const std::string &file, const KernelSource &source)
      : runner_(runner), unit_(runner.unit), source_(source), options_(runner.options.frontend),
        files_(runner.files), outcome_(runner.outcome),
        fileText_(files_.getText(file).value_or("")) {
    unit_.file = file;
    std::string text = buildKernelText(fileText_, source.segments);
    if (source.kind == KernelSource::Kind::Template)
      placeholderFlags_ = rewritePlaceholders(text);
    // The preprocessor scan reads files, so overlay the containing file with the kernel's text.
    if (text != fileText_)
      overlayFiles_.emplace(Overlay{{unit_.file, text}});
    kernelText_ = std::make_shared<const std::string>(std::move(text));
    // The unit's flags come last, to override the options found in the file's string literals.
    unit_.flags.insert(unit_.flags.begin(), source.options.begin(), source.options.end());
    unit_.flags.push_back("-I" + llvm::sys::path::parent_path(unit_.file).str());
  }

  void run() {
    OpenCLProfile primary{.source = &source_, .version = getDeclaredVersion(), .isPrimary = true};
    primary.isMinimal = primary.version == 300;
    const OpenCLProfile full{.source = &source_, .version = std::max(primary.version, 200U)};
    // Some templates support only complex numbers.
    if (primary.isTemplate() && StringRef(*kernelText_).contains(".odd") &&
        !canParse(primary, TemplateVariant::Real) && canParse(primary, TemplateVariant::Complex))
      variant_ = TemplateVariant::Complex;
    std::vector<OpenCLProfile> secondaryProfiles;
    parseKernel(primary, variant_, [&](ParsedAST &parsed) {
      if (hasUnclassifiedError(parsed) && primary.lacksOpenCL2Features() && !primary.isTemplate())
        primary.isValidWithAllFeatures = canParse(full, variant_);
      const bool rejectsProfile =
          primary.isValidWithAllFeatures && hasError(parsed, {KernelError::ErrorDirective});
      const bool isValid = !hasUnclassifiedError(parsed) || primary.isValidWithAllFeatures;
      primary.isASTReliable = !rejectsProfile && (isValid || primary.isTemplate());
      checkAST(parsed);
      if (!rejectsProfile)
        reportIfIncomplete(parsed);
      if (!isValid)
        return;
      const bool testsVersion =
          testsAnyMacro(parsed.scan, {"__OPENCL_C_VERSION__", "__OPENCL_VERSION__", "__opencl_c_",
                                      "CL_VERSION_"});
      if (primary.lacksOpenCL2Features() && (testsVersion || hasUnclassifiedError(parsed) ||
                                             hasError(parsed, {KernelError::OpenCL2Feature})))
        secondaryProfiles.push_back(full);
      if (primary.version < 200 && testsVersion)
        secondaryProfiles.push_back({.source = &source_, .version = 300, .isMinimal = true});
      if (testsAnyMacro(parsed.scan, {"_fp64"}))
        secondaryProfiles.push_back({&source_, primary.version, /*fp64=*/false, primary.isMinimal});
    });
    for (const OpenCLProfile &profile : secondaryProfiles)
      checkSecondaryProfile(profile, variant_);
    if (primary.isTemplate() && !getTemplateSwitchFlags(*kernelText_).empty())
      checkSecondaryProfile({.source = &source_, .version = primary.version},
                            TemplateVariant::ComplexWithSwitches);
  }

private:
  unsigned getDeclaredVersion() const {
    unsigned version = 120;
    for (StringRef flag : unit_.flags)
      for (unsigned candidateVersion : {100, 110, 120, 200, 300})
        if (flag.equals_insensitive(
                fmt::format("-cl-std=CL{}.{}", candidateVersion / 100, candidateVersion / 10 % 10)))
          version = candidateVersion;
    return version;
  }

  bool canParse(const OpenCLProfile &profile, TemplateVariant variant) {
    bool isParsed = false;
    parseKernel(profile, variant,
                [&](ParsedAST &parsed) { isParsed = !hasUnclassifiedError(parsed); });
    return isParsed;
  }

  void parseKernel(const OpenCLProfile &profile, TemplateVariant variant,
                   llvm::function_ref<void(ParsedAST &)> callback) {
    CompilerPass pass{.dialect = Dialect::OpenCL,
                      .toolchains = {Toolchain::OpenCL},
                      .mainText = kernelText_,
                      .openCLProfile = &profile,
                      .extraFlags = profile.getFlags()};
    Unit unit = unit_;
    if (profile.isTemplate())
      for (const Flags &flags :
           {placeholderFlags_, getTemplateTypeFlags(variant != TemplateVariant::Real),
            variant == TemplateVariant::ComplexWithSwitches ? getTemplateSwitchFlags(*kernelText_)
                                                            : Flags()})
        unit.flags.insert(unit.flags.begin(), flags.begin(), flags.end());
    outcome_.log.push_back(
        fmt::format("pass: {} as {}",
                    formatLocation(files_.getLocation(unit_.file, source_.begin, source_.begin),
                                   options_.scope),
                    profile.getDescription()));
    const PreprocessorScan scan =
        scanPreprocessor(unit, pass, options_, overlayFiles_ ? *overlayFiles_ : files_);
    for (const std::string &file : scan.projectFiles)
      if (files_.getText(file))
        outcome_.projectFiles.push_back(file);
    runner_.parsePass(unit, pass, scan, callback);
  }

  /// Runs the checks only if the kernel supports `profile`. Errors under a secondary profile do not
  /// make the unit incomplete.
  void checkSecondaryProfile(OpenCLProfile profile, TemplateVariant variant) {
    parseKernel(profile, variant, [&](ParsedAST &parsed) {
      profile.isSpeculative = variant == TemplateVariant::ComplexWithSwitches;
      if (!hasError(parsed, {KernelError::ErrorDirective, KernelError::RequiresFp64}) &&
          (!hasUnclassifiedError(parsed) || profile.isTemplate() ||
           hasError(parsed, {KernelError::OpenCL2Feature})))
        checkAST(parsed);
    });
  }

  void checkAST(ParsedAST &parsed) {
    const std::size_t firstFindingIndex = outcome_.findings.size();
    CallGraph callGraph(parsed);
    runner_.checkPass(parsed, callGraph);
    for (Finding &finding : llvm::drop_begin(outcome_.findings, firstFindingIndex)) {
      restorePlaceholders(finding.message);
      if (!finding.fix)
        continue;
      restorePlaceholders(finding.fix->description);
      if (!llvm::all_of(finding.fix->edits, [&](Edit &edit) {
            restorePlaceholders(edit.text);
            return edit.file != unit_.file || escapeEdit(fileText_, source_.segments, edit);
          })) {
        finding.advice =
            finding.fix->description + "; the kernel's string quoting prevents an automatic fix";
        finding.fix.reset();
      }
    }
  }

  void restorePlaceholders(std::string &text) const {
    if (source_.kind == KernelSource::Kind::Template)
      std::ranges::replace(text, placeholderPrefix, '%');
  }

  void addIncompleteReason(IncompleteReason reason) {
    restorePlaceholders(reason.cause);
    restorePlaceholders(reason.suggestion);
    runner_.addIncompleteReason(reason);
  }

  /// Returns -D flags for the undeclared identifiers, and for the undefined macros that the
  /// conditionals around the first error test.
  static std::vector<std::string>
  suggestMacroFlags(const ParsedAST &parsed, llvm::ArrayRef<const ParseDiagnostic *> errors) {
    llvm::SetVector<StringRef> names;
    const auto [file, offset] = parsed.getPathAndOffset(errors.front()->location);
    if (getUndeclaredName(*errors.front()).empty())
      for (const PreprocessorScan::Condition *condition :
           parsed.scan.getEnclosingConditions(file, offset))
        for (StringRef name : condition->names)
          if (name != "defined" && !name.starts_with("__") &&
              !parsed.sema.getPreprocessor().isMacroDefined(name))
            names.insert(name);
    // After the first error, a lowercase name is more likely a variable whose declaration failed.
    for (const ParseDiagnostic *error : errors)
      if (const StringRef name = getUndeclaredName(*error);
          !name.empty() && (error == errors.front() || name.upper() == name))
        names.insert(name);
    std::vector<std::string> flags;
    for (StringRef name : names.getArrayRef().take_front(8))
      flags.push_back(fmt::format("-D{}=...", name));
    return flags;
  }

  void reportIfIncomplete(const ParsedAST &parsed) {
    if (!parsed.scan.missingIncludes.empty())
      return addIncompleteReason(
          describeMissingHeaders(parsed, {&parsed.scan.missingIncludes.front()}));
    std::vector<const ParseDiagnostic *> errors;
    for (const ParseDiagnostic &error : parsed.diagnostics)
      if (error.isError && !error.isHandled() &&
          (parsed.pass.openCLProfile->isASTReliable ||
           classifyKernelError(parsed, error) == KernelError::Other ||
           classifyKernelError(parsed, error) == KernelError::ErrorDirective))
        errors.push_back(&error);
    if (errors.empty())
      return;
    const std::vector<std::string> macroFlags = suggestMacroFlags(parsed, errors);
    addIncompleteReason(describeParseErrors(
        parsed, errors, parsed.pass.openCLProfile->getDescription(),
        macroFlags.empty()
            ? "if the kernel builds, pass its build options after --"
            : fmt::format("pass its build options, as in '-- {}'", fmt::join(macroFlags, " "))));
  }

  PassRunner &runner_;
  Unit unit_;
  const KernelSource &source_;
  const FrontendOptions &options_;
  SourceFiles &files_;
  UnitOutcome &outcome_;
  StringRef fileText_;
  std::shared_ptr<const std::string> kernelText_;
  std::optional<SourceFiles> overlayFiles_;
  Flags placeholderFlags_;
  TemplateVariant variant_ = TemplateVariant::Real;
};

} // namespace

void checkKernelPasses(PassRunner &runner, const std::string &file) {
  const bool isKernelFile = runner.unit.language == Language::OpenCL;
  if (isKernelFile && getLastFlagValue(runner.unit.flags, Flag::Kind::OpenCLStandard)
                          .starts_with_insensitive("clc++"))
    return runner.addIncompleteReason(
        {.cause = "C++ for OpenCL is not supported", .suggestion = "exclude the file"});
  const KernelSearchResult kernels =
      findKernels(runner.files.getText(file).value_or(""), isKernelFile);
  for (unsigned offset : kernels.runtimeAssembledOffsets)
    runner.outcome.log.push_back(
        fmt::format("the kernel at {} is assembled at run time, so only its pragmas are checked",
                    formatLocation(runner.files.getLocation(file, offset, offset),
                                   runner.options.frontend.scope)));
  for (const KernelSource &source : kernels.sources)
    KernelChecker(runner, file, source).run();
}

} // namespace gpulint
