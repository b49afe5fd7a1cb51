#include "gpulint/OpenCL/Profile.h"

#include "gpulint/Support/Text.h"

namespace gpulint {

std::string OpenCLProfile::getDescription() const {
  return fmt::format("{}OpenCL C {}.{}{}", isMinimal ? "minimal " : "", version / 100,
                     version / 10 % 10, hasFp64 ? "" : " without fp64");
}

std::vector<std::string> OpenCLProfile::getFlags() const {
  std::vector<std::string> flags{fmt::format("-cl-std=CL{}.{}", version / 100, version / 10 % 10),
                                 // Defined by the OpenCL runtime, not by the compiler.
                                 fmt::format("-D__OPENCL_VERSION__={}", version),
                                 "-fdollars-in-identifiers"};
  const auto disableFeatures = [&](std::initializer_list<llvm::StringRef> features) {
    flags.insert(flags.end(), {"-Xclang", fmt::format("-cl-ext=-{}", fmt::join(features, ",-"))});
  };
  if (!hasFp64)
    disableFeatures({"cl_khr_fp64", "__opencl_c_fp64"});
  // Images remain enabled: they are optional in 1.2 as well.
  if (isMinimal)
    disableFeatures({"__opencl_c_generic_address_space",
                     "__opencl_c_program_scope_global_variables", "__opencl_c_pipes",
                     "__opencl_c_device_enqueue", "__opencl_c_read_write_images",
                     "__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
                     "__opencl_c_atomic_scope_device", "__opencl_c_atomic_scope_all_devices",
                     "__opencl_c_work_group_collective_functions", "__opencl_c_subgroups",
                     "cl_khr_subgroups", "cl_intel_subgroups"});
  return flags;
}

} // namespace gpulint
