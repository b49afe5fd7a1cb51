#include "gpulint/OpenCL/Analysis/Errors.h"

#include "gpulint/OpenCL/Profile.h"
#include "gpulint/Support/Text.h"

#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <llvm/Support/Regex.h>

namespace gpulint {
namespace {

using namespace clang;

struct FeaturePattern {
  const char *nameRegex;
  const char *macro;
};

constexpr FeaturePattern featurePatterns[] = {
    {"work_group_(all|any|broadcast|(reduce|scan_(in|ex)clusive)_(add|min|max))",
     "__opencl_c_work_group_collective_functions"},
    {"sub_group_(all|any|barrier|broadcast|(reduce|scan_(in|ex)clusive)_(add|min|max))|"
     "get_(max_)?sub_group_(size|id|local_id)|get_(enqueued_)?num_sub_groups",
     "__opencl_c_subgroups"},
    {"to_(global|local|private)|get_fence", "__opencl_c_generic_address_space"},
    {"(work_group_|sub_group_)?(reserve_|commit_)?(read|write)_pipe|get_pipe_(num|max)_packets|"
     "reserve_id_t|is_valid_reserve_id",
     "__opencl_c_pipes"},
    {"enqueue_(kernel|marker)|get_default_queue|queue_t|clk_event_t|ndrange_(t|[123]D)|"
     "CLK_ENQUEUE_FLAGS_.*",
     "__opencl_c_device_enqueue"},
    {"atomic_(load|store|exchange|compare_exchange_(strong|weak)|flag_(test_and_set|clear)|"
     "fetch_(add|sub|or|xor|and|min|max))|memory_order_seq_cst",
     "__opencl_c_atomic_order_seq_cst"},
    {"memory_scope_all_(svm_)?devices", "__opencl_c_atomic_scope_all_devices"},
    {"atomic_(.*_explicit|init|work_item_fence|u?int|u?long|float|double|flag|size_t)|"
     "memory_(order|scope)(_.*)?|ATOMIC_(VAR|FLAG)_INIT|work_group_barrier|ctz|"
     "get_(global|local)_linear_id|get_enqueued_local_size|CLK_IMAGE_MEM_FENCE",
     ""},
};

/// Returns true if `error` is located at a file-scope __local variable.
bool isLocalAtFileScope(const ParsedAST &parsed, const ParseDiagnostic &error) {
  return llvm::any_of(parsed.projectDecls, [&](const Decl *decl) {
    const auto *variable = dyn_cast<VarDecl>(decl);
    return variable && variable->getLocation() == error.location &&
           variable->getType().getAddressSpace() == LangAS::opencl_local;
  });
}

} // namespace

StringRef getUndeclaredName(const ParseDiagnostic &error) {
  const bool isUndeclared =
      error.id == diag::err_undeclared_var_use || error.id == diag::err_unknown_typename;
  return isUndeclared && !error.arguments.empty() ? StringRef(error.arguments.front().text) : "";
}

std::optional<OpenCL2Feature> getOpenCL2Feature(const ParseDiagnostic &error) {
  switch (error.id) {
  case diag::err_opencl_global_invalid_addr_space:
  case diag::err_static_function_scope:
    return OpenCL2Feature{"a program-scope or static variable outside __constant memory",
                          "__opencl_c_program_scope_global_variables"};
  case diag::err_opencl_invalid_read_write:
    return OpenCL2Feature{"a read_write image", "__opencl_c_read_write_images"};
  case diag::err_blocks_disable:
    return OpenCL2Feature{"a block", "__opencl_c_device_enqueue"};
  case diag::err_opencl_ptrptr_kernel_param:
    return OpenCL2Feature{"a kernel parameter that points to a pointer", ""};
  case diag::err_opencl_unknown_type_specifier:
    if (error.arguments.size() > 1 && error.arguments[1].text == "pipe")
      return OpenCL2Feature{"a pipe", "__opencl_c_pipes"};
    return OpenCL2Feature{"the generic address space", "__opencl_c_generic_address_space"};
  default:
    break;
  }
  if (const StringRef name = getUndeclaredName(error); !name.empty())
    for (const FeaturePattern &feature : featurePatterns)
      if (llvm::Regex(fmt::format("^({})$", feature.nameRegex)).match(name))
        return OpenCL2Feature{fmt::format("'{}'", name), feature.macro};
  return std::nullopt;
}

KernelError classifyKernelError(const ParsedAST &parsed, const ParseDiagnostic &error) {
  const OpenCLProfile &profile = *parsed.pass.openCLProfile;
  switch (error.id) {
  case diag::err_typecheck_incompatible_address_space:
  case diag::err_typecheck_incompatible_nested_address_space:
  case diag::err_typecheck_op_on_nonoverlapping_address_space_pointers:
    return KernelError::AddressSpace;
  case diag::err_ovl_ambiguous_call:
    return KernelError::AmbiguousCall;
  case diag::err_opencl_scalar_type_rank_greater_than_vector_type:
    return KernelError::WiderScalar;
  case diag::err_opencl_addrspace_scope:
  case diag::err_opencl_function_variable:
    return KernelError::LocalScope;
  case diag::err_opencl_global_invalid_addr_space:
    if (isLocalAtFileScope(parsed, error))
      return KernelError::LocalScope;
    break;
  case diag::err_pp_hash_error:
    return KernelError::ErrorDirective;
  default:
    break;
  }
  if (!profile.hasFp64 && (error.id == diag::err_opencl_requires_extension ||
                           getUndeclaredName(error).contains("double")))
    return KernelError::RequiresFp64;
  return profile.lacksOpenCL2Features() && getOpenCL2Feature(error) ? KernelError::OpenCL2Feature
                                                                    : KernelError::Other;
}

} // namespace gpulint
