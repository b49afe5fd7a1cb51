#include "FixIts/HipRuntime.h"
#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Qualifiers.h"
#include "gpulint/Analysis/Cuda/Tokens.h"
#include "gpulint/Analysis/Cuda/UndeclaredNames.h"

#include "gpulint/Checks/Check.h"

#include <llvm/Support/Regex.h>

using namespace clang;

namespace gpulint {
namespace {

/// A use of a HIP runtime name before the include that declares it.
struct EarlyUse {
  std::string name;
  FileRange range;
  unsigned eventIndex;
};

/// Clang's wrapper header defines these, unless the build passes -nogpuinc.
bool isPredefined(StringRef name) {
  return llvm::is_contained(
      {"__host__", "__device__", "__global__", "__shared__", "__constant__", "__managed__"}, name);
}

class EarlyUseFinder {
public:
  explicit EarlyUseFinder(const CheckContext &context)
      : context_(context), runtimeOrder_(context.scan) {}

  /// Returns the first use of each name, in preprocessing order.
  std::vector<EarlyUse> findUses() {
    const PreprocessorScan &scan = context_.scan;
    for (const PreprocessorScan::CodeRange &code : scan.codeRanges) {
      if (code.eventIndex > runtimeOrder_.fullRuntimeIndex)
        continue;
      hasEarlyCode_ = true;
      for (; nextMacroIndex_ < scan.macros.size() &&
             scan.macros[nextMacroIndex_].eventIndex < code.eventIndex;
           ++nextMacroIndex_)
        macros_[scan.macros[nextMacroIndex_].name] = &scan.macros[nextMacroIndex_];
      std::vector<RawToken> tokens = lexFileRange(context_.parsed, code.range);
      for (auto [index, token] : llvm::enumerate(tokens))
        if (token.isIdentifier() && !token.inDirective)
          expandName(token.text, matchesTokens(tokens, index + 1, {"("}),
                     getTokenRange(code.range.file, token), code.eventIndex);
    }
    if (hasEarlyCode_)
      findBuiltins();
    // Before HIP 6, this header uses the built-in variables without including their header.
    for (const PreprocessorScan::Include &include : scan.includes)
      if (include.spelling == "hip/hip_cooperative_groups.h" &&
          include.eventIndex == runtimeOrder_.qualifiersIndex && context_.pass.sdk.major < 6 &&
          !include.range.file.empty())
        uses_.push_back({include.spelling, include.range, include.eventIndex});
    llvm::sort(uses_, [](const EarlyUse &a, const EarlyUse &b) {
      return std::tie(a.eventIndex, a.range.begin, a.name) <
             std::tie(b.eventIndex, b.range.begin, b.name);
    });
    llvm::StringSet<> seenNames;
    llvm::erase_if(uses_, [&](const EarlyUse &use) { return !seenNames.insert(use.name).second; });
    return std::move(uses_);
  }

private:
  void expandName(StringRef name, bool isCalled, const FileRange &range, unsigned eventIndex) {
    if (const PreprocessorScan::Macro *macro = macros_.lookup(name)) {
      if ((macro->isFunctionLike && !isCalled) || !expandedMacros_.insert(macro).second)
        return;
      std::vector<RawToken> body = lexFileRange(context_.parsed, macro->range);
      for (std::size_t i = 3; i < body.size(); ++i)
        if (body[i].isIdentifier())
          expandName(body[i].text, matchesTokens(body, i + 1, {"("}), range, eventIndex);
    } else if (name == "__launch_bounds__" ||
               (eventIndex < runtimeOrder_.qualifiersIndex &&
                (isPredefined(name) || name == "__forceinline__" || isSdkVectorType(name)))) {
      uses_.push_back({name.str(), range, eventIndex});
    }
  }

  /// Whether `name` is a type such as `float3` or `dim3`, and the project does not declare it.
  bool isSdkVectorType(StringRef name) const {
    static const llvm::Regex vectorNameRegex(
        "^(dim3|(u?(char|short|int|long|longlong)|float|double)[1-4])$");
    if (!vectorNameRegex.match(name))
      return false;
    auto isNamedInProject = [&](const auto &variable) {
      return getIdentifierName(variable.node) == name;
    };
    auto declarations =
        context_.ast.getTranslationUnitDecl()->lookup(&context_.ast.Idents.get(name));
    return !declarations.empty() &&
           llvm::none_of(context_.callGraph.getVariables(), isNamedInProject) &&
           llvm::none_of(
               context_.callGraph.getRecords(),
               [&](const CXXRecordDecl *record) { return getIdentifierName(record) == name; }) &&
           llvm::all_of(declarations, [&](const NamedDecl *decl) {
             return context_.parsed.isSdkCode(decl->getLocation());
           });
  }

  /// Finds built-in variables and `__syncthreads` in the AST rather than in the tokens, because
  /// host code may declare the same names.
  void findBuiltins() {
    const ParsedAST &parsed = context_.parsed;
    for (auto [function, reference, evaluation] :
         context_.callGraph.getOccurrences<DeclRefExpr>()) {
      const ValueDecl *decl = reference->getDecl();
      const auto *variable = dyn_cast<VarDecl>(decl);
      if (!function || !function->isProjectCode ||
          !(variable ? isBuiltinVariable(context_, *variable)
                     : getIdentifierName(decl) == "__syncthreads" &&
                           parsed.isSdkCode(decl->getLocation())))
        continue;
      auto [file, offset] = parsed.getPathAndOffset(reference->getLocation());
      if (unsigned eventIndex = context_.scan.getEventIndex(file, offset);
          eventIndex < runtimeOrder_.fullRuntimeIndex)
        uses_.push_back({decl->getName().str(), {file.str(), offset, offset + 1}, eventIndex});
    }
  }

  const CheckContext &context_;
  HipRuntimeOrder runtimeOrder_;
  llvm::StringMap<const PreprocessorScan::Macro *> macros_;
  std::size_t nextMacroIndex_ = 0;
  llvm::DenseSet<const PreprocessorScan::Macro *> expandedMacros_;
  std::vector<EarlyUse> uses_;
  bool hasEarlyCode_ = false;
};

/// Whether hipcc would compile the unit unmodified. A unit that uses CUDA's headers or runtime
/// calls is first converted by hipify, which adds the include.
bool needsNoPorting(const CheckContext &context) {
  return llvm::none_of(
             context.scan.firstIncludeIndices.keys(),
             [](StringRef spelling) { return getHeaderVendor(spelling) == Vendor::Cuda; }) &&
         llvm::none_of(context.scan.runtimeNames.keys(),
                       [](StringRef name) { return name.starts_with("cuda"); });
}

class MissingRuntimeInclude : public Check {
public:
  bool supportsPass(const CompilerPass &pass) const override {
    return pass.dialect == Dialect::Hip;
  }

  void run(CheckContext &context) override {
    const PreprocessorScan &scan = context.scan;
    bool isNeverIncluded = HipRuntimeOrder(scan).fullRuntimeIndex == HipRuntimeOrder::notIncluded;
    if (hasMissingHeaders(context) || (context.unit.isHeader && isNeverIncluded) ||
        (context.pass.isCrossVendor && !needsNoPorting(context)))
      return;
    std::vector<EarlyUse> uses = EarlyUseFinder(context).findUses();
    if (uses.empty())
      return;
    const EarlyUse &firstUse = uses.front();
    bool isRejected =
        llvm::any_of(uses, [](const EarlyUse &use) { return !isPredefined(use.name); });
    FindingBuilder &builder = context.reportFinding(
        context.parsed.getLocation(firstUse.range),
        fmt::format("'{}' is used before <hip/hip_runtime.h> is included", firstUse.name));
    builder.setVerdict({Toolchain::Hipcc}, isRejected ? Verdict::Rejects : Verdict::AtRisk)
        .setFix(makeHipRuntimeIncludeFix(context.parsed, firstUse.range.file))
        .setAdvice("include <hip/hip_runtime.h> above it");
    for (const EarlyUse &use : llvm::drop_begin(uses))
      if (!isPredefined(use.name))
        builder.addNote(context.parsed.getLocation(use.range),
                        fmt::format("'{}' is not declared without it", use.name));
  }
};

const RegisterCheck<MissingRuntimeInclude> missingRuntimeIncludeEntry({
    .name = "missing-runtime-include",
    .summary = "HIP code uses a qualifier, a vector type or a built-in variable before "
               "`<hip/hip_runtime.h>`.",
    .rationale =
        "CUDA compilers include their runtime header implicitly; hipcc does not. A macro that "
        "contains a qualifier is checked where it is expanded, not where it is defined. Code "
        "that uses CUDA's own headers or calls is not reported, since hipify adds the include.",
    .toolchains = "hipcc rejects `__forceinline__`, `__launch_bounds__`, `threadIdx` and the like. "
                  "It predefines `__host__`, `__device__` and `__global__` unless the build passes "
                  "`-nogpuinc`, so those alone are a warning.",
    .fix = "Adds the guarded include, or moves it up. It is safe unless the project defines one of "
           "HIP's configuration macros, or the file one of the standard library's, which must stay "
           "before the include.",
    .badExample = R"(__host__ __device__ __forceinline__ int wrap(int i, int n) { return i % n; }

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
)",
    .goodExample = R"(#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__host__ __device__ __forceinline__ int wrap(int i, int n) { return i % n; }
)",
    .exampleSuffix = ".hip",
});

} // namespace
} // namespace gpulint
