// Floating-point types of at most eight bits: storage formats with explicit conversions.
#pragma once

#include "bfloat16.h"

#define __CUDA_FP8_H__
#define __CUDA_FP8_TYPES_EXIST__

typedef unsigned char __nv_fp8_storage_t, __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp8x2_storage_t, __nv_fp4x4_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };
enum __nv_fp4_interpretation_t { __NV_E2M1 };

#define __GPULINT_SMALL_FLOAT(name, Storage)                                                       \
  struct name {                                                                                    \
    Storage __x;                                                                                   \
    name() = default;                                                                              \
    template <class... __From> __host__ __device__ explicit name(__From...) {}                     \
    template <class __To> __host__ __device__ explicit operator __To() const { return __To(); }    \
  };
#define __GPULINT_SMALL_FLOATS(bits, format)                                                       \
  __GPULINT_SMALL_FLOAT(__nv_fp##bits##_##format, __nv_fp##bits##_storage_t)                       \
  __GPULINT_SMALL_FLOAT(__nv_fp##bits##x2_##format, __nv_fp##bits##x2_storage_t)                   \
  __GPULINT_SMALL_FLOAT(__nv_fp##bits##x4_##format, __nv_fp##bits##x4_storage_t)
__GPULINT_SMALL_FLOATS(8, e4m3) __GPULINT_SMALL_FLOATS(8, e5m2) __GPULINT_SMALL_FLOATS(8, e8m0)
__GPULINT_SMALL_FLOATS(4, e2m1)

#define __GPULINT_NARROWINGS(name, name2, T, T2)                                                   \
  __host__ __device__ __nv_fp8_storage_t                                                           \
  __nv_cvt_##name##_to_fp8(T, __nv_saturation_t, __nv_fp8_interpretation_t);                       \
  __host__ __device__ __nv_fp8x2_storage_t                                                         \
  __nv_cvt_##name2##_to_fp8x2(T2, __nv_saturation_t, __nv_fp8_interpretation_t);
__GPULINT_NARROWINGS(float, float2, float, float2)
__GPULINT_NARROWINGS(double, double2, double, double2)
__GPULINT_NARROWINGS(halfraw, halfraw2, __half_raw, __half2_raw)
__GPULINT_NARROWINGS(bfloat16raw, bfloat16raw2, __nv_bfloat16_raw, __nv_bfloat162_raw)

__host__ __device__ __half_raw
__nv_cvt_fp8_to_halfraw(__nv_fp8_storage_t, __nv_fp8_interpretation_t),
__nv_cvt_fp4_to_halfraw(__nv_fp4_storage_t, __nv_fp4_interpretation_t);
__host__ __device__ __half2_raw
__nv_cvt_fp8x2_to_halfraw2(__nv_fp8x2_storage_t, __nv_fp8_interpretation_t),
__nv_cvt_fp4x2_to_halfraw2(__nv_fp4x2_storage_t, __nv_fp4_interpretation_t);
__host__ __device__ __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(__nv_fp8_storage_t);
#ifndef __HIP__
__host__ __device__ __nv_fp8_storage_t __nv_cvt_float_to_e8m0(float, __nv_saturation_t,
                                                              cudaRoundMode);
__host__ __device__ __nv_fp4_storage_t __nv_cvt_float_to_fp4(float, __nv_fp4_interpretation_t,
                                                             cudaRoundMode);
__host__ __device__ __nv_fp4x2_storage_t
__nv_cvt_float2_to_fp4x2(float2, __nv_fp4_interpretation_t, cudaRoundMode);
#endif
