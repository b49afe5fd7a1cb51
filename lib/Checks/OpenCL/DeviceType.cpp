#include "OpenCL/HostCheck.h"

namespace gpulint {
namespace {

using namespace clang;

constexpr std::int64_t deviceNotFound = -1; // CL_DEVICE_NOT_FOUND

bool isDeviceRequest(const Call &call) {
  return (call.name == "clGetDeviceIDs" || call.name == "clCreateContextFromType") &&
         call.arguments.size() == 5;
}

struct DeviceRequest {
  HostCodeAnalysis::CallSite callSite;
  std::optional<std::int64_t> type; ///< nullopt if it is chosen at run time.
  bool isGetDeviceIDs;              ///< Whether the callee is clGetDeviceIDs.
  bool isCountOnly;

  /// Returns the device type's name, e.g. "GPU"; empty unless exactly one type is requested.
  StringRef getTypeName() const {
    static const std::map<std::int64_t, StringRef> names{
        {1 << 1, "CPU"}, {1 << 2, "GPU"}, {1 << 3, "ACCELERATOR"}, {1 << 4, "CUSTOM"}};
    return type && names.contains(*type) ? names.at(*type) : "";
  }
};

DeviceRequest makeDeviceRequest(const HostCodeAnalysis::CallSite &callSite, const ASTContext &ast) {
  const Expr *type = callSite.call->getArg(1);
  if (const auto *variable = getReferencedVariable(type); variable && variable->isLocalVarDecl())
    if (const std::vector<Write> writes = callSite.body->getWrites(*variable);
        writes.size() == 1 && writes.front().kind == Write::Kind::Assign)
      type = writes.front().value;
  const bool isGetDeviceIDs = getAsCall(callSite.call)->name == "clGetDeviceIDs";
  return {callSite, evaluateInteger(type, ast), isGetDeviceIDs,
          isGetDeviceIDs && isNullPointer(callSite.call->getArg(3), ast)};
}

/// Whether the function only tests for the device type: it receives the device in a local variable
/// that is at most queried and released. `main` has no caller that could fall back.
bool isAvailabilityTest(const DeviceRequest &request) {
  const Body &body = *request.callSite.body;
  if (!request.isGetDeviceIDs || !body.function || body.function->isMain())
    return false;
  const Expr *output = request.callSite.call->getArg(3)->IgnoreParenCasts();
  const auto *address = dyn_cast<UnaryOperator>(output);
  if (address && address->getOpcode() == UO_AddrOf)
    output = address->getSubExpr();
  else if (!output->getType()->isArrayType())
    return false;
  const auto *variable = getReferencedVariable(output);
  if (!variable || !variable->hasLocalStorage() || variable->getType()->isReferenceType() ||
      variable->getDeclContext() != body.function)
    return false;
  return llvm::all_of(body.getReferences(*variable), [&](const DeclRefExpr *use) {
    return llvm::any_of(body.getCalls(), [&](const Call &call) {
      return (call.expr == request.callSite.call || call.name == "clGetDeviceInfo" ||
              call.name == "clReleaseDevice") &&
             body.contains(call.expr, use);
    });
  });
}

/// Whether `left` and `right` are in different branches of one if, switch or conditional operator.
bool areInExclusiveBranches(const Body &body, const Stmt *left, const Stmt *right) {
  const Stmt *commonAncestor = left;
  while (commonAncestor && !body.contains(commonAncestor, right))
    commonAncestor = body.getParent(commonAncestor);
  if (const auto *branch = dyn_cast_or_null<IfStmt>(commonAncestor))
    return !body.contains(branch->getCond(), left) && !body.contains(branch->getCond(), right);
  return isa_and_nonnull<ConditionalOperator>(commonAncestor) ||
         (commonAncestor && isa_and_nonnull<SwitchStmt>(body.getParent(commonAncestor)));
}

std::optional<Fix> buildRetryFix(const ParsedAST &parsed, const DeviceRequest &request) {
  const auto &[body, call] = request.callSite;
  std::vector<StringRef> arguments;
  for (const Expr *argument : call->arguments()) {
    const std::optional<FileRange> range = getWrittenFileRange(parsed, argument->getSourceRange());
    arguments.push_back(range && !isUnsafeToRepeat(*argument, parsed.ast) ? parsed.getText(*range)
                                                                          : "");
  }
  const std::optional<FileRange> callRange = getWrittenFileRange(parsed, call->getSourceRange());
  arguments[1] = "CL_DEVICE_TYPE_ALL";
  // A project macro that expands to the call may have other effects.
  if (!callRange || !parsed.getText(*callRange).starts_with("clGetDeviceIDs") ||
      llvm::is_contained(arguments, ""))
    return std::nullopt;
  const std::string retry = fmt::format("clGetDeviceIDs({})", fmt::join(arguments, ", "));
  FixBuilder fix(parsed);
  const auto status = findStatusStatement(parsed, *body, *call);
  const VarDecl *variable = body->getDestination(call);
  if (status && !(variable && variable->getType().isConstQualified()))
    insertStatementsAround(fix, parsed, *body, *status->statement, {},
                           {fmt::format("if ({} == CL_DEVICE_NOT_FOUND)", status->variable),
                            fmt::format("\t{} = {};", status->variable, retry)});
  else if (isa_and_nonnull<CompoundStmt>(body->getParent(call)) && call->getBeginLoc().isFileID())
    fix.wrapTokens(call->getSourceRange(), "if (", " == CL_DEVICE_NOT_FOUND) " + retry);
  else // Any other error recurs in the second call, which returns it.
    fix.replaceText(*callRange, fmt::format("({} == CL_SUCCESS ? CL_SUCCESS : {})",
                                            parsed.getText(*callRange), retry));
  return fix.buildUnsafeFix("fall back to any device type");
}

class DeviceType : public HostCheck {
public:
  void run(CheckContext &context) override {
    HostCodeAnalysis hostCode(context.parsed, context.callGraph);
    std::vector<DeviceRequest> requests;
    for (const HostCodeAnalysis::CallSite &callSite : hostCode.findCalls(isDeviceRequest))
      requests.push_back(makeDeviceRequest(callSite, context.ast));

    // Neither a request that has a fallback nor the fallback request itself is reported.
    std::set<const DeviceRequest *> exemptRequests;
    for (const DeviceRequest &request : requests) {
      if (request.getTypeName().empty())
        continue;
      const auto markFallbackRequests = [&](const Body &, const Call &call) {
        for (const DeviceRequest &other : requests)
          if (other.callSite.call == call.expr && other.type != request.type)
            exemptRequests.insert({&request, &other});
        return false;
      };
      hostCode.traceFailure(
          request.callSite, ValueRange::makeExact(deviceNotFound),
          [&](const Body &body, const Call &call) {
            markFallbackRequests(body, call);
            hostCode.reachesCall(call.callee, markFallbackRequests);
            return true;
          },
          [](const Body &, const Stmt *) {});
      for (const DeviceRequest &other : requests)
        if (other.callSite.body == request.callSite.body && other.type != request.type &&
            areInExclusiveBranches(*request.callSite.body, request.callSite.call,
                                   other.callSite.call))
          exemptRequests.insert(&request);
    }
    for (const DeviceRequest &request : requests)
      if (!request.getTypeName().empty() && !request.isCountOnly &&
          !exemptRequests.contains(&request) && !isAvailabilityTest(request) &&
          !isCountedWithFallback(request, requests, exemptRequests))
        reportRequest(context, request, requests);
  }

private:
  static bool isMatchingCountQuery(const DeviceRequest &countQuery, const DeviceRequest &request) {
    return countQuery.isCountOnly && countQuery.callSite.body == request.callSite.body &&
           countQuery.type == request.type;
  }

  static bool isCountedWithFallback(const DeviceRequest &request, ArrayRef<DeviceRequest> requests,
                                    const std::set<const DeviceRequest *> &exemptRequests) {
    return llvm::any_of(requests, [&](const DeviceRequest &other) {
      return isMatchingCountQuery(other, request) && exemptRequests.contains(&other);
    });
  }

  static void reportRequest(CheckContext &context, const DeviceRequest &request,
                            ArrayRef<DeviceRequest> requests) {
    FindingBuilder &builder =
        context
            .reportFinding(
                request.callSite.call->getSourceRange(),
                fmt::format("only CL_DEVICE_TYPE_{} is requested, and no other type is tried if "
                            "there is none",
                            request.getTypeName()))
            .markAtRiskOn({Toolchain::OpenCL});
    // In a loop over platforms, a retry would select the first platform's CPU before the second's
    // GPU. After a count query for one type, the buffer is not sized for devices of other types.
    const bool canRetry = request.isGetDeviceIDs &&
                          !request.callSite.body->getEnclosingLoop(request.callSite.call) &&
                          llvm::none_of(requests, [&](const DeviceRequest &other) {
                            return isMatchingCountQuery(other, request);
                          });
    if (std::optional<Fix> fix = canRetry ? buildRetryFix(context.parsed, request) : std::nullopt)
      builder.setFix(std::move(fix));
    else
      builder.setAdvice("on CL_DEVICE_NOT_FOUND, retry with CL_DEVICE_TYPE_ALL");
  }
};

const RegisterCheck<DeviceType> deviceTypeEntry({
    .name = "cl-device-type",
    .summary = "The program requests one device type and has no fallback if it is unavailable.",
    .rationale =
        "Advisory. Code that requests only a GPU does not run on a CPU runtime such as PoCL, "
        "and code that requests only a CPU does not run on most GPU vendors' platforms. "
        "Fallbacks, calls that only count devices, functions that only test for a device and "
        "types chosen at run time are not reported.",
    .toolchains = "Platforms without such a device return `CL_DEVICE_NOT_FOUND`.",
    .fix = "Unsafe, because the program then runs on a device type that it previously rejected: "
           "retry `clGetDeviceIDs` with `CL_DEVICE_TYPE_ALL`, so that the preferred type is still "
           "tried first. None in a loop, after a device count query, or for "
           "`clCreateContextFromType`.",
    .badExample = R"(#include <CL/cl.h>
cl_int pick(cl_platform_id platform, cl_device_id *device) {
  cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, device, NULL);
  return status;
}
)",
    .goodExample = R"(#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
cl_int pick(cl_platform_id platform, cl_device_id *device) {
  cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, device, NULL);
  if (status == CL_DEVICE_NOT_FOUND)
    status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, device, NULL);
  return status;
}
)",
    .exampleSuffix = ".c",
});

} // namespace
} // namespace gpulint
