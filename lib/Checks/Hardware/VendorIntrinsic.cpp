#include "gpulint/Analysis/Cuda/DeviceCode.h"

#include "FixIts/FixBuilder.h"
#include "gpulint/Checks/Check.h"

using namespace clang;

namespace gpulint {
namespace {

bool isMaskedWarpFunction(llvm::StringRef name) {
  return name.starts_with("__") && name.ends_with("_sync");
}

/// Whether `name` looks like an NVIDIA intrinsic. This and `isAmdIntrinsic` only classify names
/// that the headers of the pass do not declare, so the prefixes can be broad.
bool isNvidiaIntrinsic(llvm::StringRef name) {
  static constexpr std::array prefixes{
      "__syncwarp",   "__activemask", "__nanosleep",   "__nvvm_",        "__nv_",      "__dp4a",
      "__dp2a",       "__ldc",        "__ldlu",        "__stc",          "__stw",      "__trap",
      "__brkpt",      "__vabs",       "__vadd",        "__vavg",         "__vcmp",     "__vhadd",
      "__vmax",       "__vmin",       "__vneg",        "__vsad",         "__vset",     "__vsub",
      "__vi",         "__fns",        "__funnelshift", "__cvta_",        "__isGlobal", "__isShared",
      "__isConstant", "__isLocal",    "__pipeline_",   "__prof_trigger", "nvcuda",     "__pm"};
  StringRef suffix = name.rsplit('_').second;
  if (llvm::is_contained({"umin", "umax", "llmin", "llmax", "ullmin", "ullmax", "__tanhf"}, name) ||
      (name.starts_with("atomic") && (suffix == "block" || suffix == "system")) ||
      (name.starts_with("__") && llvm::is_contained({"rd", "ru", "rz"}, suffix)))
    return true;
  return isMaskedWarpFunction(name) ||
         llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

bool isAmdIntrinsic(llvm::StringRef name) {
  static constexpr std::array prefixes{
      "__builtin_amdgcn_", "__ockl_",      "__ocml_",        "__hip_",       "__lane_id",
      "__lanemask_",       "__ballot64",   "__bitextract_",  "__bitinsert_", "__smid",
      "__fns32",           "__fns64",      "__lastbit_",     "__shfl",       "amd_mixed_dot",
      "unsafeAtomic",      "safeAtomic",   "atomicAddNoRet", "wall_clock64", "hipThreadIdx_",
      "hipBlockIdx_",      "hipBlockDim_", "hipGridDim_"};
  return !isMaskedWarpFunction(name) &&
         llvm::any_of(prefixes, [&](llvm::StringRef prefix) { return name.starts_with(prefix); });
}

bool isUnmaskedWarpFunction(llvm::StringRef name) {
  return llvm::is_contained(
      {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__ballot", "__any", "__all"}, name);
}

/// Whether `function` is a CUDA-only stub. A cross-vendor HIP pass declares these stubs so that the
/// surrounding code parses.
bool isInCudaOnlyLibrary(const FunctionDecl &function) {
  for (const DeclContext *scope = function.getDeclContext(); scope; scope = scope->getParent())
    if (getIdentifierName(dyn_cast<NamespaceDecl>(scope)) == "__cuda_only")
      return true;
  return false;
}

/// HIP's headers for NVIDIA GPUs define the unmasked shuffles in terms of the `_sync` variants.
bool isMappedByHip(const CheckContext &context, llvm::StringRef name) {
  return name.starts_with("__shfl") && context.scan.findFirstIncludeIndex({"hip/hip_runtime.h"});
}

std::string formatCudaOnlyMessage(llvm::StringRef name) {
  return fmt::format("'{}' is CUDA-only; the HIP headers do not declare it", name);
}

/// Returns the callee name with its written qualifier, since a name such as `reduce` is ambiguous.
llvm::StringRef getWrittenCalleeName(const CheckContext &context, const CallEdge &edge) {
  llvm::StringRef name = getIdentifierName(edge.callee->decl);
  llvm::StringRef writtenName = context.parsed.getText(edge.range);
  return writtenName.ends_with(name) ? writtenName : name;
}

constexpr llvm::StringLiteral vendorGuardAdvice =
    "call it through a helper that tests __HIP__ and has a branch for each vendor";

class VendorIntrinsic : public Check {
public:
  void classifyErrors(CheckContext &context) override {
    for (ParseDiagnostic *error :
         context.getDiagnostics({diag::err_undeclared_var_use, diag::err_undeclared_var_use_suggest,
                                 diag::err_undeclared_use, diag::warn_builtin_unknown,
                                 diag::err_ovl_no_viable_function_in_call}))
      if (!error->arguments.empty())
        checkUndeclaredName(context, *error);
    if (context.pass.dialect == Dialect::Hip)
      checkDeviceLaunches(context);
  }

  void run(CheckContext &context) override {
    if (!context.isDevicePass())
      return;
    if (context.pass.isCrossVendor && context.pass.dialect == Dialect::Hip)
      checkCudaLibraries(context);
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      if (function->isProjectCode && runsOnDevice(*function))
        for (const CallEdge &edge : function->edges)
          if (const auto *call = dyn_cast_or_null<CallExpr>(edge.expr);
              call && !edge.callee->isProjectCode)
            checkCall(context, edge, *call);
  }

private:
  static void checkUndeclaredName(CheckContext &context, ParseDiagnostic &error) {
    llvm::StringRef name = llvm::StringRef(error.arguments.front().text).trim('\'');
    bool isHip = context.pass.dialect == Dialect::Hip;
    if (!context.parsed.isProjectCode(error.location) ||
        !(isHip ? isNvidiaIntrinsic(name) : isAmdIntrinsic(name)))
      return;
    // HIP provides the cache-hint loads and stores for only a few types.
    if (error.id == diag::err_ovl_no_viable_function_in_call && !name.starts_with("__ld") &&
        !name.starts_with("__st"))
      return;
    context.markHandled(error);
    context
        .reportFinding(error.location, isHip ? formatCudaOnlyMessage(name)
                                             : fmt::format("'{}' is HIP-only; CUDA lacks it", name))
        .markRejectedBy(gpuCompilers)
        .setAdvice(vendorGuardAdvice.str());
  }

  static void checkDeviceLaunches(CheckContext &context) {
    for (ParseDiagnostic *error :
         context.getDiagnostics({diag::err_cuda_device_kernel_launch_not_supported})) {
      context.markHandled(*error);
      context.reportFinding(error->location, "HIP cannot launch a kernel from device code")
          .markRejectedBy(onlyHipcc)
          .setAdvice("launch it from the host");
    }
  }

  /// Reports calls in unreachable functions too, because the name is undeclared in HIP.
  static void checkCudaLibraries(CheckContext &context) {
    for (const CallGraphNode *function : context.callGraph.getFunctions())
      for (const CallEdge &edge : function->edges)
        if (llvm::StringRef name = getIdentifierName(edge.callee->decl);
            function->isProjectCode && !name.empty() && isInCudaOnlyLibrary(*edge.callee->decl))
          context
              .reportFinding(edge.range, formatCudaOnlyMessage(getWrittenCalleeName(context, edge)))
              .markRejectedBy(onlyHipcc)
              .setAdvice(vendorGuardAdvice.str());
  }

  static void checkCall(CheckContext &context, const CallEdge &edge, const CallExpr &call) {
    constexpr unsigned minSyncOnlyCapability = 70;
    llvm::StringRef name = getIdentifierName(edge.callee->decl);
    if (!name.starts_with("__") || call.getNumArgs() == 0 ||
        edge.evaluation != EvaluationContext::Runtime)
      return;
    bool isHip = context.pass.dialect == Dialect::Hip;
    if (isHip && isMaskedWarpFunction(name)) {
      QualType maskType = call.getArg(0)->IgnoreParenImpCasts()->getType();
      if (!maskType->isIntegerType() || context.ast.getTypeSize(maskType) >= 64)
        return;
      context.reportFinding(edge.range, fmt::format("HIP's '{}' needs a 64-bit mask", name))
          .markRejectedBy(onlyHipcc)
          .addCallChain(*edge.caller)
          .setAdvice(vendorGuardAdvice.str());
    } else if (isUnmaskedWarpFunction(name) && !isMappedByHip(context, name) &&
               context.pass.getComputeCapability() >= minSyncOnlyCapability) {
      reportUnmaskedWarpCall(context, edge, call, name);
    } else if (name.starts_with(isHip ? "__nvvm_" : "__builtin_amdgcn_")) {
      context
          .reportFinding(edge.range,
                         fmt::format("'{}' is another vendor's built-in function", name))
          .markRejectedBy(gpuCompilers)
          .addCallChain(*edge.caller)
          .setAdvice(vendorGuardAdvice.str());
    }
  }

  static void reportUnmaskedWarpCall(CheckContext &context, const CallEdge &edge,
                                     const CallExpr &call, llvm::StringRef name) {
    // nvcc does not declare the shuffles; the vote functions are rejected only by the assembler.
    ToolchainSet rejecting = name.starts_with("__shfl") ? onlyNvcc : ToolchainSet();
    if (edge.caller->isReachableFromKernel && !isInDeadBranch(context, *edge.caller, call))
      rejecting = cudaCompilers;
    FindingBuilder &builder =
        context
            .reportFinding(edge.range,
                           fmt::format("'{0}' is unavailable on sm_70+; CUDA has '{0}_sync'", name))
            .markRejectedBy(rejecting)
            .addCallChain(*edge.caller)
            .setAdvice(vendorGuardAdvice.str());
    if (!context.unit.toolchains.contains(Toolchain::Hipcc))
      builder.setFix(FixBuilder(context.parsed)
                         .replaceText(call.getCallee()->getEndLoc(), fmt::format("{}_sync", name))
                         .insertBefore(call.getArg(0)->getSourceRange(), "0xffffffffu, ")
                         .buildUnsafeFix("call the _sync form with all lanes"));
  }
};

const RegisterCheck<VendorIntrinsic> vendorIntrinsicEntry({
    .name = "vendor-intrinsic",
    .summary = "Code that a target compiles uses an intrinsic that only the other vendor has.",
    .rationale =
        "The warp functions differ most. On sm_70 and later, CUDA has only the `_sync` forms, "
        "with a 32-bit mask. HIP has the unmasked forms; where it has the `_sync` forms, their "
        "mask is 64 bits wide. CUDA's SIMD, cache-hint, `wmma` and `__nvvm_` functions, its "
        "group algorithms such as `cooperative_groups::reduce`, and HIP's `__builtin_amdgcn_`, "
        "`__ockl_` and lane functions have no counterpart of the same name. HIP does not "
        "support kernel launches from device code.",
    .toolchains = "hipcc rejects CUDA intrinsics; nvcc and clang reject HIP intrinsics.",
    .fix = "If hipcc is not a target, replaces an unmasked warp function with its `_sync` form and "
           "a full lane mask. Unsafe: some lanes may not reach the call.",
    .badExample =
        R"(__device__ float from_above(float x) { return __shfl_down_sync(0xffffffffu, x, 1); }
)",
    .goodExample = R"(__device__ float from_above(float x) {
#if defined(__HIP__)
  return __shfl_down(x, 1);
#else
  return __shfl_down_sync(0xffffffffu, x, 1);
#endif
}
)",
});

} // namespace
} // namespace gpulint
