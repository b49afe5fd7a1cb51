#include "gpulint/Analysis/Cuda/DeviceCode.h"
#include "gpulint/Analysis/Cuda/Lambdas.h"
#include "gpulint/Analysis/Cuda/Layout.h"

#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

/// The object that a launch passes to a kernel through one parameter.
struct KernelArgument {
  const FunctionDecl *kernel;
  const ParmVarDecl *parameter;
  QualType type;
  bool isPointee;
  std::string key; ///< Identical in every compiler pass.
};

/// Returns a name that identifies `function` across passes. Clang prints a lambda or a local class
/// without its enclosing instantiation, so that is appended.
std::string getUniqueName(const FunctionDecl &function) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  function.getNameForDiagnostic(stream, function.getASTContext().getPrintingPolicy(), true);
  auto appendEnclosingFunction = [&](const TagDecl &tag) {
    if (const auto *enclosingFunction =
            dyn_cast_or_null<FunctionDecl>(tag.getParentFunctionOrMethod()))
      stream << " in " << getUniqueName(*enclosingFunction);
    return false;
  };
  if (const TemplateArgumentList *arguments = function.getTemplateSpecializationArgs())
    findTag(arguments->asArray(), appendEnclosingFunction);
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function))
    findTag(function.getASTContext().getCanonicalTagType(method->getParent()),
            appendEnclosingFunction);
  return name;
}

std::vector<KernelArgument> collectKernelArguments(const CheckContext &context) {
  std::vector<KernelArgument> arguments;
  for (const CallGraphNode *function : context.callGraph.getFunctions()) {
    const FunctionDecl *kernel = function->decl;
    if (function->space != ExecutionSpace::Kernel || function->isPattern || kernel->isInvalidDecl())
      continue;
    std::string name = getUniqueName(*kernel);
    auto [file, offset] = context.parsed.getPathAndOffset(kernel->getLocation());
    for (const ParmVarDecl *parameter : kernel->parameters()) {
      QualType pointee = parameter->getType()->getPointeeType();
      arguments.push_back(
          {kernel, parameter, pointee.isNull() ? parameter->getType() : pointee, !pointee.isNull(),
           fmt::format("{}:{}:{}:{}", file, offset, name, parameter->getFunctionScopeIndex())});
    }
  }
  return arguments;
}

/// Returns the first member of `layout` that has a different offset or size in `other` or, with
/// `includeAbsent`, is missing from it. A change of type or name that keeps the size is harmless.
const Layout::Member *findFirstMismatch(const Layout &layout, const Layout &other,
                                        bool includeAbsent) {
  for (const Layout::Member &member : layout.members) {
    auto counterpart = llvm::find_if(other.members, [&](const Layout::Member &candidate) {
      return candidate.path == member.path;
    });
    auto hasSameLayout = [&](const Layout::Member &candidate) {
      return candidate.path == member.path && candidate.offset == member.offset &&
             candidate.size == member.size;
    };
    if (counterpart == other.members.end() ? includeAbsent
                                           : llvm::none_of(other.members, hasSameLayout))
      return &member;
  }
  return nullptr;
}

class LayoutMismatch : public Check {
public:
  void run(CheckContext &context) override {
    // If this pass covers the host pass, layouts can differ only if an #if tests the architecture.
    if (context.pass.coversHostPass &&
        llvm::none_of(context.scan.testedNames.keys(), [](StringRef name) {
          return name.contains("_ARCH") || name.contains("__gfx");
        }))
      return;
    PassLayouts &layouts = layoutsByDialect_[context.pass.dialect];
    bool isHostPass = context.includesHostPass();
    for (const KernelArgument &argument : collectKernelArguments(context)) {
      std::optional<Layout> layout = computeLayout(context.parsed, argument.type);
      // device-long-double reports these types, and needs only one pass.
      if (!layout || !findSubobjectType(argument.type, isLongDouble).isNull())
        continue;
      for (auto &[key, other] :
           llvm::make_range((isHostPass ? layouts.device : layouts.host).equal_range(argument.key)))
        compareLayouts(context, argument, isHostPass ? *layout : other,
                       isHostPass ? other : *layout);
      (isHostPass ? layouts.host : layouts.device).emplace(argument.key, std::move(*layout));
    }
  }

private:
  static void compareLayouts(CheckContext &context, const KernelArgument &argument,
                             const Layout &host, const Layout &device) {
    bool hasSizeMismatch = host.byteCount != device.byteCount;
    const Layout::Member *member = findFirstMismatch(host, device, false);
    if (!hasSizeMismatch && !member)
      return;
    const Layout::Member *hostMismatch = findFirstMismatch(host, device, true);
    const Layout::Member *deviceMismatch = findFirstMismatch(device, host, true);

    const ParsedAST &parsed = context.parsed;
    const CXXRecordDecl *record = argument.type->getAsCXXRecordDecl();
    std::string type = getTypeDisplayName(context, argument.type);
    // For a library kernel, report the finding at the project's type.
    SourceLocation location = argument.parameter->getLocation();
    if (!parsed.isProjectCode(location) && record)
      location = record->getLocation();
    FindingBuilder &builder = context.reportFinding(
        location,
        fmt::format("'{}', which kernel '{}' {}, {}", type, argument.kernel->getNameAsString(),
                    argument.isPointee ? "points to" : "takes",
                    hasSizeMismatch
                        ? fmt::format("has {} bytes on the host and {} on the device",
                                      host.byteCount, device.byteCount)
                        : fmt::format("has a different offset or size for '{}' on the host "
                                      "and on the device",
                                      member->path)));
    // The host may never dereference the pointer.
    builder.setVerdict(gpuCompilers, argument.isPointee ? Verdict::AtRisk : Verdict::Miscompiles)
        .setCause(type)
        .setAdvice("declare the same members, of the same sizes, in both passes");
    // nvcc's lambda wrapper asserts that the passes agree, unless the device pass has no captures.
    if (device.captureCount != host.captureCount && device.captureCount > 0)
      builder.markRejectedBy({Toolchain::Nvcc});
    if (record)
      builder.addNote(record->getLocation(), "the type is defined here");
    for (const Layout::Member *mismatch : {hostMismatch, deviceMismatch})
      if (mismatch && !mismatch->range.file.empty() &&
          (mismatch == hostMismatch || !hostMismatch || mismatch->range != hostMismatch->range))
        builder.addNote(parsed.getLocation(mismatch->range),
                        fmt::format("'{}' as declared in the {} pass", mismatch->path,
                                    mismatch == hostMismatch ? "host" : "device"));
    std::vector<const PreprocessorScan::Condition *> conditions =
        findLayoutConditions(parsed, argument.type);
    for (const PreprocessorScan::Condition *condition : ArrayRef(conditions).take_front(2))
      builder.addNote(parsed.getLocation(condition->range), "the type depends on this condition");
  }

  struct PassLayouts {
    std::multimap<std::string, Layout> host;
    std::multimap<std::string, Layout> device;
  };
  std::map<Dialect, PassLayouts> layoutsByDialect_;
};

const RegisterCheck<LayoutMismatch> layoutMismatchEntry({
    .name = "layout-mismatch",
    .summary = "A kernel's argument is laid out differently by the host pass and the device pass.",
    .rationale =
        "A launch copies the host's bytes, and the kernel reads them with the device's layout. "
        "A member, typedef or lambda capture under `#ifdef __CUDA_ARCH__` shifts the members "
        "after it. Members that only change type and keep their size are not reported.",
    .toolchains = "nvcc, hipcc and clang all compile it without a diagnostic, since each pass is "
                  "valid in isolation. An argument passed by value is an error; one passed by "
                  "pointer is a warning, as the host may never access it. nvcc rejects a lambda "
                  "whose passes capture different numbers of variables.",
    .fix = "None: declare the same members in both passes.",
    .badExample = R"(struct Filter {
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__)
  const char *label;
#endif
  float gain;
};

__global__ void apply(Filter filter, float *v) { *v *= filter.gain; }
)",
    .goodExample = R"(struct Filter {
  const char *label;
  float gain;
};

__global__ void apply(Filter filter, float *v) { *v *= filter.gain; }
)",
});

} // namespace
} // namespace gpulint
