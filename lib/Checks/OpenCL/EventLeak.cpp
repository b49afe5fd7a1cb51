#include "FixIts/EventLifetime.h"

namespace gpulint {
namespace {

using namespace clang;
using Kind = EventUse::Kind;

bool hasUseOfKind(ArrayRef<EventUse> uses, Kind kind) {
  return llvm::any_of(uses, [&](const EventUse &use) { return use.kind == kind; });
}

class EventLeak : public HostCheck {
public:
  void run(CheckContext &context) override {
    HostCodeAnalysis hostCode(context.parsed, context.callGraph);
    EventUseAnalysis eventUses(hostCode);
    llvm::SetVector<const Body *> bodies;
    for (const HostCodeAnalysis::CallSite &callSite : hostCode.findCalls([](const Call &call) {
           return llvm::any_of(call.arguments, [](const Expr *argument) {
             QualType type = argument->IgnoreParenCasts()->getType();
             return isHandleType(type, "cl_event") ||
                    ((type->isPointerType() || type->isArrayType()) &&
                     isHandleType(QualType(type->getPointeeOrArrayElementType(), 0), "cl_event"));
           });
         }))
      bodies.insert(callSite.body);
    for (const Body *body : bodies)
      for (const VarDecl *variable : body->getVariables())
        if (ownsEvents(*body, *variable))
          checkVariable(context, hostCode, *body, *variable, eventUses.getUses(*body, *variable));
  }

private:
  static void checkVariable(CheckContext &context, HostCodeAnalysis &hostCode, const Body &body,
                            const VarDecl &variable, ArrayRef<EventUse> uses) {
    // Other code may release the event through a stored address. That is unlikely if this function
    // frees the array and contains no release.
    const bool isFreedWithoutRelease =
        hasUseOfKind(uses, Kind::Free) && !hasUseOfKind(uses, Kind::Release);
    if (hasUseOfKind(uses, Kind::Escape) ||
        (hasUseOfKind(uses, Kind::StoreAddress) && !isFreedWithoutRelease))
      return;
    for (const EventUse &producer : uses) {
      if (producer.kind != Kind::Produce && producer.kind != Kind::MayProduce &&
          producer.kind != Kind::StoreAddress)
        continue;
      EventLifetime lifetime(hostCode, body, variable, uses, producer);
      const std::optional<LeakInfo> leak = lifetime.findLeak();
      if (!leak)
        continue;
      FindingBuilder &builder =
          context
              .reportFinding(
                  producer.userStmt->getSourceRange(),
                  fmt::format("the event stored here in '{}' is not released on every path",
                              variable.getName()))
              .markAtRiskOn({Toolchain::OpenCL})
              .setCause(variable.getName().str())
              .addNote(leak->location, fmt::format("the event is {} here", leak->description));
      if (context.parsed.getLocation(producer.reference->getLocation()).line !=
          context.parsed.getLocation(producer.userStmt->getBeginLoc()).line)
        builder.addNote(producer.reference->getLocation(), "it is stored here");
      if (std::optional<Fix> fix = lifetime.buildReleaseFix())
        builder.setFix(std::move(fix));
      else
        builder.setAdvice(
            "call clReleaseEvent after its last use, wherever the call has succeeded");
    }
  }
};

const RegisterCheck<EventLeak> eventLeakEntry({
    .name = "cl-event-leak",
    .summary = "An event is overwritten, freed or goes out of scope without being released.",
    .rationale =
        "Each command that is passed an event pointer creates an event, and the runtime keeps "
        "it and its resources until `clReleaseEvent`. Events in local variables and in locally "
        "allocated arrays are tracked along every path, through wrappers and error-checking "
        "macros. A wrapper with no visible definition counts as a producer only if the event is "
        "then waited on.",
    .toolchains = "Every OpenCL runtime leaks memory with each call.",
    .fix = "Safe: release the event after its last use, where it is known to be valid. Unsafe if a "
           "wrapper with no visible definition produced it, or if another configuration may use it "
           "later or not produce it: through an `#if` in the function or its helpers, a discarded "
           "macro argument or an `assert`. Also unsafe between C89 declarations. None for loops or "
           "arrays.",
    .badExample = R"(#include <CL/cl.h>
cl_int mark(cl_command_queue queue) {
  cl_event done;
  cl_int status = clEnqueueMarkerWithWaitList(queue, 0, NULL, &done);
  if (status != CL_SUCCESS)
    return status;
  status = clWaitForEvents(1, &done);
  return status;
}
)",
    .goodExample = R"(#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
cl_int mark(cl_command_queue queue) {
  cl_event done;
  cl_int status = clEnqueueMarkerWithWaitList(queue, 0, NULL, &done);
  if (status != CL_SUCCESS)
    return status;
  status = clWaitForEvents(1, &done);
  clReleaseEvent(done);
  return status;
}
)",
    .exampleSuffix = ".c",
});

} // namespace
} // namespace gpulint
