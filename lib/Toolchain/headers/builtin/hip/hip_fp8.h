#pragma once
#include <gpulint/small_floats.h>
#include <hip/hip_bf16.h>

typedef __nv_fp8_storage_t __hip_fp8_storage_t;
typedef __nv_fp8x2_storage_t __hip_fp8x2_storage_t;
#define __GPULINT_HIP_FP8(format)                                                                  \
  __GPULINT_SMALL_FLOAT(__hip_fp8_##format, unsigned char)                                         \
  __GPULINT_SMALL_FLOAT(__hip_fp8x2_##format, unsigned short)                                      \
  __GPULINT_SMALL_FLOAT(__hip_fp8x4_##format, unsigned)
__GPULINT_HIP_FP8(e4m3) __GPULINT_HIP_FP8(e4m3_fnuz)
__GPULINT_HIP_FP8(e5m2) __GPULINT_HIP_FP8(e5m2_fnuz)
