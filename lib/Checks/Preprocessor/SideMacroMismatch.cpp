#include "gpulint/Analysis/Cuda/Tokens.h"
#include "gpulint/Analysis/Cuda/UndeclaredNames.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

#include <clang/Basic/DiagnosticSema.h>

using namespace clang;

namespace gpulint {
namespace {

/// The source ranges, conditions and errors of a device pass, for comparison with the host pass.
struct DevicePassSnapshot {
  std::vector<FileRange> code;
  std::vector<FileRange> macros;
  std::vector<FileRange> includes;
  std::vector<PreprocessorScan::Condition> conditions;
  std::set<Location> errors;
};

template <class Event> std::vector<FileRange> getSortedRanges(const std::vector<Event> &events) {
  std::vector<FileRange> ranges;
  for (const Event &event : events)
    ranges.push_back(event.range);
  llvm::sort(ranges);
  return ranges;
}

std::vector<FileRange> subtractRanges(const std::vector<FileRange> &ranges,
                                      const std::vector<FileRange> &excluded) {
  std::vector<FileRange> difference;
  std::ranges::set_difference(ranges, excluded, std::back_inserter(difference));
  return difference;
}

/// Returns the names that are declared but lack a required overload or specialization.
std::vector<UndeclaredName> findIncompleteNames(const CheckContext &context) {
  std::vector<UndeclaredName> names;
  for (ParseDiagnostic *error : context.getDiagnostics(
           {diag::err_ovl_no_viable_function_in_call, diag::err_template_instantiate_undefined,
            diag::err_typecheck_decl_incomplete_type, diag::err_incomplete_nested_name_spec})) {
    for (const ParseDiagnostic::Argument &argument : error->arguments) {
      const NamedDecl *decl =
          argument.type.isNull() ? argument.decl : argument.type->getAsCXXRecordDecl();
      std::string name = decl ? decl->getNameAsString() : argument.text;
      if (!name.empty() && context.parsed.isProjectCode(error->location)) {
        names.push_back({error, name});
        break;
      }
    }
  }
  return names;
}

/// Returns a fix that replaces the device-pass macro in `guard` with the compiler macro.
std::optional<Fix> makeCompilerGuardFix(const ParsedAST &parsed,
                                        const PreprocessorScan::Condition &guard) {
  std::vector<RawToken> tokens = lexFileRange(parsed, guard.range);
  FixBuilder fix(parsed);
  for (std::size_t i = 2; i < tokens.size(); ++i) {
    bool isCudaMacro = tokens[i].text == "__CUDA_ARCH__";
    if (!isCudaMacro && tokens[i].text != "__HIP_DEVICE_COMPILE__")
      continue;
    // A comparison with the architecture number has no equivalent in the host pass.
    if (i + 1 < tokens.size() && !llvm::is_contained({")", "||", "&&"}, tokens[i + 1].text))
      return std::nullopt;
    fix.replaceText(getTokenRange(guard.range.file, tokens[i]),
                    isCudaMacro ? "__CUDACC__" : "__HIP__");
  }
  if (guard.groupHasElse || !guard.isTaken)
    return std::nullopt;
  return fix.buildUnsafeFix("test the compiler macro instead of the device-pass macro");
}

class SideMacroMismatch : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    if (context.pass.coversHostPass)
      return;
    const PreprocessorScan &scan = context.scan;
    if (context.pass.side == Side::Host) {
      if (auto device = devicePasses_.find(context.pass.dialect); device != devicePasses_.end())
        compareWithDevicePass(context, device->second);
      return;
    }
    DevicePassSnapshot snapshot{getSortedRanges(scan.codeRanges), getSortedRanges(scan.macros),
                                getSortedRanges(scan.includes), scan.conditions};
    for (const ParseDiagnostic &error : context.parsed.diagnostics)
      if (error.isError)
        snapshot.errors.insert(context.parsed.getLocation(error.location));
    devicePasses_[context.pass.dialect] = std::move(snapshot);
  }

private:
  /// Returns the condition that evaluates differently in the host pass and encloses `range` or the
  /// #include of its file; null if there is none.
  static const PreprocessorScan::Condition *findDifferingCondition(const CheckContext &context,
                                                                   const DevicePassSnapshot &device,
                                                                   const FileRange &range) {
    auto differsInHostPass = [&](const PreprocessorScan::Condition &condition) {
      return llvm::any_of(context.scan.conditions, [&](const PreprocessorScan::Condition &host) {
        return host.range == condition.range && host.isTaken != condition.isTaken;
      });
    };
    for (const PreprocessorScan::Condition &condition : device.conditions)
      if (condition.group.contains(range.file, range.begin) && differsInHostPass(condition))
        return &condition;
    for (const FileRange &include :
         subtractRanges(device.includes, getSortedRanges(context.scan.includes)))
      if (include != range &&
          context.parsed.getText(include).contains(llvm::sys::path::filename(range.file)))
        for (const PreprocessorScan::Condition &condition : device.conditions)
          if (condition.group.contains(include.file, include.begin) && differsInHostPass(condition))
            return &condition;
    return nullptr;
  }

  static void compareWithDevicePass(CheckContext &context, const DevicePassSnapshot &device) {
    const ParsedAST &parsed = context.parsed;
    std::vector<UndeclaredName> names = findUndeclaredNames(context);
    std::size_t undeclaredCount = names.size();
    llvm::append_range(names, findIncompleteNames(context));
    if (names.empty())
      return;
    std::vector<FileRange> deviceOnlyRanges =
        subtractRanges(device.code, getSortedRanges(context.scan.codeRanges));
    llvm::append_range(deviceOnlyRanges,
                       subtractRanges(device.macros, getSortedRanges(context.scan.macros)));
    std::vector<FileRange> deviceOnlyIncludes =
        subtractRanges(device.includes, getSortedRanges(context.scan.includes));

    llvm::StringSet<> reportedNames;
    for (auto [index, missing] : llvm::enumerate(names)) {
      if (device.errors.contains(parsed.getLocation(missing.error->location)))
        continue;
      std::optional<FileRange> source;
      for (const FileRange &range : deviceOnlyRanges)
        if (!source && parsed.getText(range).contains(missing.name))
          if (std::optional<RawToken> token =
                  findDeclaration(lexFileRange(parsed, range), missing.name))
            source = getTokenRange(range.file, *token);
      // The same code compiles for the device, so a header that only the device pass includes
      // declares the name.
      auto [file, offset] = parsed.getPathAndOffset(missing.error->location);
      bool hasDeclaration = source.has_value();
      if (!source && index < undeclaredCount && !deviceOnlyIncludes.empty() &&
          !missing.error->isHandled() &&
          llvm::any_of(
              device.code, [&](const FileRange &range) { return range.contains(file, offset); }))
        source = deviceOnlyIncludes.front();
      if (!source)
        continue;
      context.markCascadingErrorsHandled(*missing.error);
      if (!reportedNames.insert(missing.name).second)
        continue;
      FindingBuilder &builder = context.reportFinding(
          missing.error->location,
          fmt::format("the host pass needs '{}', but only the device pass declares it",
                      missing.name));
      builder.markRejectedBy(gpuCompilers)
          .addNote(parsed.getLocation(*source),
                   hasDeclaration ? "declared here" : "only the device pass includes this")
          .setAdvice("declare it for both passes, and guard only the bodies of functions");
      if (const PreprocessorScan::Condition *guard =
              findDifferingCondition(context, device, *source))
        builder
            .addNote(parsed.getLocation(guard->range), "this condition differs between the passes")
            .setFix(makeCompilerGuardFix(parsed, *guard));
    }
  }

  std::map<Dialect, DevicePassSnapshot> devicePasses_;
};

const RegisterCheck<SideMacroMismatch> sideMacroMismatchEntry({
    .name = "side-macro-mismatch",
    .summary = "The host pass needs a name that a macro exposes to the device pass only.",
    .rationale =
        "Both passes parse the whole file, including the bodies of kernels and device "
        "functions. A declaration, macro or include under `__CUDA_ARCH__`, "
        "`__HIP_DEVICE_COMPILE__` or a macro derived from them is missing when the host pass "
        "parses code that uses it.",
    .toolchains = "nvcc, hipcc and clang all reject it. Tools that parse only the device pass "
                  "report no error.",
    .fix = "Tests `__CUDACC__` or `__HIP__` instead, if the condition tests the device macro "
           "directly and has no other branch. This is unsafe, because the host pass then compiles "
           "all of the guarded code.",
    .badExample = R"(#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
struct Packet { float lanes[4]; };
#endif

__global__ void clear(float *v) { *reinterpret_cast<Packet *>(v) = Packet(); }
)",
    .goodExample = R"(#if defined(__CUDACC__) || defined(__HIP__)
struct Packet { float lanes[4]; };
#endif

__global__ void clear(float *v) { *reinterpret_cast<Packet *>(v) = Packet(); }
)",
});

} // namespace
} // namespace gpulint
