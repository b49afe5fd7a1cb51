#include "OpenCL/HostCheck.h"

#include "gpulint/Frontend/SourceOrder.h"

namespace gpulint {
namespace {

using namespace clang;

constexpr std::int64_t buildLogQuery = 0x1183;    // CL_PROGRAM_BUILD_LOG
constexpr std::int64_t buildProgramFailure = -11; // CL_BUILD_PROGRAM_FAILURE

bool isBuildCall(const Call &call) {
  return call.name == "clBuildProgram" && call.arguments.size() == 6;
}

/// Whether `type` is cl_program or a record with such a field, possibly behind pointers or
/// references.
bool providesProgramHandle(QualType type) {
  while (!isHandleType(type, "cl_program") && (type->isPointerType() || type->isReferenceType()))
    type = type->getPointeeType();
  const RecordDecl *record = type->getAsRecordDecl();
  return isHandleType(type, "cl_program") ||
         (record && llvm::any_of(record->fields(), [](const FieldDecl *field) {
            return isHandleType(QualType(field->getType()->getBaseElementTypeUnsafe(), 0),
                                "cl_program");
          }));
}

/// Whether `call` queries the build log, starts a build other than `failedBuild`, or passes the
/// program to a function with no visible definition.
bool mayReadLog(HostCodeAnalysis &hostCode, const Call &call, const CallExpr &failedBuild) {
  const ASTContext &ast = hostCode.parsed.ast;
  if (isBuildCall(call))
    return call.expr != &failedBuild;
  if (call.name == "getBuildInfo" || llvm::any_of(call.arguments, [&](const Expr *argument) {
        return evaluateInteger(argument, ast) == buildLogQuery;
      }))
    return true;
  if (call.name == "clGetProgramBuildInfo" && call.arguments.size() > 2)
    return !evaluateInteger(call.arguments[2], ast);
  if (isApiCall(call) || hostCode.getCalleeBody(call.callee) || call.name == "free" ||
      call.name.ends_with("printf"))
    return false;
  const auto *method = dyn_cast<CXXMemberCallExpr>(call.expr);
  return (method && providesProgramHandle(method->getImplicitObjectArgument()->getType())) ||
         llvm::any_of(call.arguments, [](const Expr *argument) {
           return providesProgramHandle(argument->IgnoreParenCasts()->getType());
         });
}

bool isPrintCall(const Call &call) {
  const auto *operatorCall = dyn_cast<CXXOperatorCallExpr>(call.expr);
  const ValueDecl *streamDecl = operatorCall ? getReferencedDecl(operatorCall->getArg(0)) : nullptr;
  return llvm::is_contained({"printf", "fprintf", "vfprintf", "puts", "fputs", "perror"},
                            call.name) ||
         (streamDecl && streamDecl->isInStdNamespace() &&
          llvm::is_contained({"cerr", "cout", "clog"}, streamDecl->getName()));
}

/// Whether a caller outside this pass could still query the log after the function exits at
/// `exit`.
bool canCallerReadLog(const Body &body, const CallExpr &buildCall, const Stmt *exit) {
  const auto *returnStmt = dyn_cast_or_null<ReturnStmt>(exit);
  const auto *program = getReferencedVariable(buildCall.getArg(0));
  if (!program || !program->hasLocalStorage() || isa<ParmVarDecl>(program))
    return returnStmt && returnStmt->getRetValue();
  return llvm::any_of(body.getReferences(*program), [&](const DeclRefExpr *use) {
    const auto *assignment = dyn_cast_or_null<BinaryOperator>(body.getUser(use));
    // The program is stored before the return statement, or returned by it. Unless the status is
    // also returned, the caller cannot detect that the build failed.
    return returnStmt && returnStmt->getRetValue() &&
           ((assignment && assignment->getOpcode() == BO_Assign && !body.getDestination(use) &&
             assignment->getRHS() == body.getOutermostWrapper(use) &&
             isBeforeInSource(body.owner.getASTContext().getSourceManager(), use->getLocation(),
                              returnStmt->getBeginLoc())) ||
            (body.contains(returnStmt, use) &&
             llvm::any_of(body.function->parameters(), [](const ParmVarDecl *parameter) {
               return parameter->getType()->isPointerType() &&
                      parameter->getType()->getPointeeType()->isSpecificBuiltinType(
                          BuiltinType::Int);
             })));
  });
}

/// Whether `body` creates programs only from binaries. A cached binary that fails to load is
/// usually discarded without a diagnostic, and the source is built instead.
bool loadsBinary(const Body &body) {
  auto callsFunction = [&](StringRef name) {
    return llvm::any_of(body.findAll<CallExpr>(), [&](const CallExpr *expr) {
      const FunctionDecl *callee = expr->getDirectCallee();
      return callee && callee->getIdentifier() && callee->getName() == name;
    });
  };
  return callsFunction("clCreateProgramWithBinary") && !callsFunction("clCreateProgramWithSource");
}

/// Whether one of `spellings` is included before `location` in every configuration that compiles
/// `location`.
bool isAlwaysIncluded(const ParsedAST &parsed, ArrayRef<StringRef> spellings,
                      SourceLocation location) {
  const PreprocessorScan &scan = parsed.scan;
  const auto [file, offset] = parsed.getPathAndOffset(location);
  const unsigned eventIndex = scan.getEventIndex(file, offset);
  if (scan.findFirstIncludeIndex(spellings).value_or(UINT_MAX) > eventIndex)
    return false;
  bool hasConditionalInclude = false;
  for (const PreprocessorScan::Include &include : scan.includes) {
    if (include.eventIndex > eventIndex ||
        !llvm::is_contained(spellings, StringRef(include.spelling).trim("<>\"")))
      continue;
    if (llvm::all_of(scan.getEnclosingConditions(include.range.file, include.range.begin),
                     [&](const PreprocessorScan::Condition *condition) {
                       return condition->group.contains(file, offset);
                     }))
      return true;
    hasConditionalInclude = true;
  }
  return !hasConditionalInclude;
}

std::optional<Fix> buildPrintLogFix(const ParsedAST &parsed, const Body &body,
                                    const CallExpr &buildCall) {
  const auto status = findStatusStatement(parsed, body, buildCall);
  const Expr *program = buildCall.getArg(0), *devices = buildCall.getArg(2)->IgnoreParenImpCasts();
  if (!status || evaluateInteger(buildCall.getArg(1), parsed.ast) != 1 ||
      isNullPointer(devices, parsed.ast) || isUnsafeToRepeat(*program, parsed.ast) ||
      isUnsafeToRepeat(*devices, parsed.ast))
    return std::nullopt;
  const auto *address = dyn_cast<UnaryOperator>(devices);
  const bool isAddress = address && address->getOpcode() == UO_AddrOf;
  const StringRef programText = parsed.getText(program->getSourceRange()),
                  deviceText = parsed.getText(
                      (isAddress ? address->getSubExpr() : devices)->getSourceRange());
  const bool isPostfixOperand = isa<DeclRefExpr, MemberExpr>(devices);
  const std::string query = fmt::format(
      "clGetProgramBuildInfo({}, {}, CL_PROGRAM_BUILD_LOG", programText,
      isAddress ? deviceText.str()
                : fmt::format(fmt::runtime(isPostfixOperand ? "{}[0]" : "*({})"), deviceText));
  if (programText.empty() || deviceText.empty() || StringRef(query).contains("build_log"))
    return std::nullopt;

  // In a class or a namespace, a member named `free` or `calloc` would hide the C function.
  const StringRef qualifier =
      body.owner.getDeclContext()->getRedeclContext()->isTranslationUnit() ? "" : "::";
  FixBuilder fix(parsed);
  insertStatementsAround(
      fix, parsed, body, *status->statement, {},
      {fmt::format("if ({} != CL_SUCCESS) {{", status->variable), "\tsize_t build_log_size = 0;",
       "\tchar *build_log;", fmt::format("\t{}, 0, NULL, &build_log_size);", query),
       fmt::format("\tbuild_log = (char *){}calloc(build_log_size + 1, 1);", qualifier),
       "\tif (build_log) {", fmt::format("\t\t{}, build_log_size, build_log, NULL);", query),
       "\t\tfprintf(stderr, \"%s\\n\", build_log);",
       fmt::format("\t\t{}free(build_log);", qualifier), "\t}", "}"});
  std::string includes;
  const StringRef file = parsed.getPathAndOffset(buildCall.getBeginLoc()).first;
  for (const auto &[header, cxxHeader] :
       {std::pair("stdio.h", "cstdio"), std::pair("stdlib.h", "cstdlib")})
    if (!isAlwaysIncluded(parsed, {header, cxxHeader}, buildCall.getBeginLoc()))
      includes += fmt::format("#include <{}>\n", header);
  if (!includes.empty())
    fix.addToIncludes(file, includes);
  return fix.buildSafeFix("print the build log when the build fails");
}

class MissingBuildLog : public HostCheck {
public:
  void run(CheckContext &context) override {
    HostCodeAnalysis hostCode(context.parsed, context.callGraph);
    for (const HostCodeAnalysis::CallSite &callSite : hostCode.findCalls(isBuildCall)) {
      const CallExpr &buildCall = *callSite.call;
      const auto readsLog = [&](const Body &, const Call &call) {
        return mayReadLog(hostCode, call, buildCall);
      };
      // The runtime invokes the callback when the build ends, on success or failure.
      const auto *callback = dyn_cast_or_null<FunctionDecl>(getReferencedDecl(buildCall.getArg(4)));
      bool isLogReachable =
          !isNullPointer(buildCall.getArg(4), context.ast) &&
          (!hostCode.getCalleeBody(callback) || hostCode.reachesCall(callback, readsLog));
      bool printsOnFailure = false;
      hostCode.traceFailure(
          callSite, ValueRange::makeExact(buildProgramFailure),
          [&](const Body &body, const Call &call) {
            // Another call to the same wrapper cannot read this build's log.
            if (declaresSameEntity(call.callee, callSite.body->function))
              return true;
            isLogReachable = isLogReachable || readsLog(body, call) ||
                             hostCode.reachesCall(call.callee, readsLog);
            printsOnFailure =
                printsOnFailure || isPrintCall(call) ||
                hostCode.reachesCall(call.callee, [](const Body &, const Call &nestedCall) {
                  return isPrintCall(nestedCall);
                });
            return !isLogReachable;
          },
          [&](const Body &body, const Stmt *exit) {
            isLogReachable |=
                &body == callSite.body
                    ? canCallerReadLog(body, buildCall, exit)
                    : llvm::any_of(body.function->parameters(), [](const ParmVarDecl *parameter) {
                        return providesProgramHandle(parameter->getType());
                      });
          });
      if (isLogReachable || (!printsOnFailure && loadsBinary(*callSite.body)) ||
          !hostCode.getFlowAnalysis(*callSite.body).getFactsAt(buildCall))
        continue;
      FindingBuilder &builder =
          context
              .reportFinding(buildCall.getSourceRange(),
                             "if this build fails, no path reads CL_PROGRAM_BUILD_LOG")
              .markAtRiskOn({Toolchain::OpenCL});
      if (std::optional<Fix> fix = printsOnFailure
                                       ? buildPrintLogFix(context.parsed, *callSite.body, buildCall)
                                       : std::nullopt)
        builder.setFix(std::move(fix));
      else
        builder.setAdvice("on failure, read the log with clGetProgramBuildInfo before exiting");
    }
  }
};

const RegisterCheck<MissingBuildLog> missingBuildLogEntry({
    .name = "cl-missing-build-log",
    .summary = "When `clBuildProgram` fails, the compiler's messages are never read.",
    .rationale =
        "Kernels are compiled on the user's machine, by a compiler that their author may never "
        "have run. Without the log, the user can report only status -11. A failure is traced "
        "through error-checking macros, helpers and callers; a path ends at `exit`, `abort`, "
        "`throw` and an active `assert`. Building again, passing the program to a function with "
        "no visible definition, and discarding a cached binary without a diagnostic all count "
        "as handling the failure.",
    .toolchains = "All OpenCL runtimes.",
    .fix = "Safe: print the log to `stderr` after the call, if the status is in a variable, one "
           "device is named and the failure path already prints. Unsafe between C89 declarations.",
    .badExample = R"(#include <CL/cl.h>
#include <stdlib.h>
void build(cl_program program, cl_device_id device) {
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS)
    exit(1);
}
)",
    .goodExample = R"(#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <stdio.h>
#include <stdlib.h>
void build(cl_program program, cl_device_id device) {
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
    static char text[65536];
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    fputs(text, stderr);
    exit(1);
  }
}
)",
    .exampleSuffix = ".c",
});

} // namespace
} // namespace gpulint
