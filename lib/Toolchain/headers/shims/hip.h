// Force-included in every unit that is parsed with an installed HIP SDK.
#pragma once
#pragma clang system_header

#include <__clang_hip_runtime_wrapper.h>

// HIP 5's half header calls these, and Clang's headers no longer declare them.
#if HIP_VERSION_MAJOR < 6
extern "C" __device__ _Float16 __llvm_amdgcn_rcp_f16(_Float16);
typedef _Float16 __gpulint_half2 __attribute__((ext_vector_type(2)));
extern "C" __device__ __gpulint_half2 __llvm_amdgcn_rcp_2f16(__gpulint_half2);
#endif
