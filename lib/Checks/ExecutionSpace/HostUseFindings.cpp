#include "ExecutionSpace/HostUseFindings.h"

#include "FixIts/FixBuilder.h"

using llvm::StringRef;

namespace gpulint {
namespace {

/// Returns a callee name that is independent of the template arguments and the compiler pass.
std::string getStableName(const CallEdge &edge) {
  std::string name = getDisplayName(getTemplatePattern(*edge.callee->decl));
  return isSpelledStd(edge) && !name.starts_with("std::") ? "std::" + name : name;
}

std::string describeCaller(const CallGraphNode &caller) {
  const CallGraphNode *root = &caller;
  while (root->predecessorEdge)
    root = root->predecessorEdge->caller;
  StringRef kind = root->space == ExecutionSpace::Kernel   ? "kernel"
                   : root->space == ExecutionSpace::Device ? "device function"
                                                           : "host-device function";
  return fmt::format("{} '{}' {} it", kind, getDisplayName(getTemplatePattern(*root->decl)),
                     root == &caller ? "uses" : "reaches");
}

} // namespace

FindingBuilder &reportHostUse(CheckContext &context, const HostUse &hostUse) {
  const CallEdge &edge = *hostUse.edge;
  const clang::FunctionDecl &callee = getTemplatePattern(*edge.callee->decl);
  // For an edge inside the standard library, name the function that project code calls.
  const CallEdge &namedEdge = hostUse.isInStandardLibrary ? *hostUse.entryEdge : edge;
  std::string name = getStableName(namedEdge);
  const CallEdge &reportedEdge = edge.caller->isDeviceCode() ? namedEdge : *hostUse.entryEdge;
  FindingBuilder &builder = context.reportFinding(
      reportedEdge.range.isValid() ? reportedEdge.range : reportedEdge.caller->decl->getLocation(),
      fmt::format("'{}' is host-only, but {}", name, describeCaller(*reportedEdge.caller)));
  // The five implicit calls of a range-for are all located at its colon, and form one finding.
  builder.setCause(context.parsed.getText(reportedEdge.range) == ":" ? ":" : name)
      .addCallChain(*reportedEdge.caller);
  for (auto [toolchain, verdict] : hostUse.verdicts)
    builder.setVerdict({toolchain}, verdict);
  if (&namedEdge != &edge)
    builder.addNote(edge.range, fmt::format("it calls '{}' here", getDisplayName(callee)));
  else if (!hostUse.isInStandardLibrary && !isRuntimeBuiltinCall(edge))
    builder.addNote(
        callee.getLocation(),
        fmt::format("'{}' is declared here{}", name,
                    edge.callee->space == ExecutionSpace::Constexpr
                        ? "; nvcc treats constexpr as host-only without --expt-relaxed-constexpr"
                        : ""));
  return builder;
}

std::optional<Fix> makeGuardExtensionFix(const CheckContext &context, const CallEdge &edge) {
  bool isHip = context.pass.dialect == Dialect::Hip;
  StringRef testedMacro = isHip ? "__CUDA_ARCH__" : "__HIP_DEVICE_COMPILE__";
  StringRef missingMacro = isHip ? "__HIP_DEVICE_COMPILE__" : "__CUDA_ARCH__";
  auto [file, offset] = context.parsed.getPathAndOffset(edge.range.getBegin());
  for (const PreprocessorScan::Condition *condition :
       context.scan.getEnclosingConditions(file, offset)) {
    if (condition->names != std::vector{testedMacro.str()} || !condition->undefinedReads.empty() ||
        !StringRef(condition->directive).starts_with("if"))
      continue;
    // A guard cannot exclude the call from Clang's host pass, which also parses device functions.
    if (condition->isTaken && isDiagnosedImmediately(context, edge))
      continue;
    // `testedMacro` is undefined, so a taken branch is the host branch; otherwise, the device one.
    std::string newDirective =
        condition->isTaken
            ? fmt::format("#if !defined({}) && !defined({})", testedMacro, missingMacro)
            : fmt::format("#if defined({}) || defined({})", testedMacro, missingMacro);
    FixBuilder edits(context.parsed);
    edits.replaceText(condition->range, newDirective);
    return edits.buildSafeFix(fmt::format("also test {} in the guard", missingMacro));
  }
  return std::nullopt;
}

} // namespace gpulint
