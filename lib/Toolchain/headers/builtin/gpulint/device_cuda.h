// CUDA's device library. Clang's own headers define most of it; the rest is declared here.
#pragma once

#include <stdint.h>
typedef uint32_t cuuint32_t;

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>
#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

extern "C" {
__device__ int printf(const char *, ...), vprintf(const char *, const char *);
__device__ void *malloc(size_t), free(void *);
__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
__device__ void __assertfail(const char *, const char *, unsigned, const char *, size_t);
}
namespace std {
__device__ void *malloc(size_t), free(void *);
}

// Math functions that the C library lacks; these also have host versions.
__GPULINT_HOST(double(double)) rsqrt, rcbrt, sinpi, cospi, erfinv, erfcinv, erfcx, normcdf,
    normcdfinv;
__GPULINT_HOST(float(float)) rsqrtf, rcbrtf, sinpif, cospif, erfinvf, erfcinvf, erfcxf, normcdff,
    normcdfinvf;
__GPULINT_HOST(float(float)) rsqrt, rcbrt, sinpi, cospi, erfcinv, erfcx, normcdf, normcdfinv;
__GPULINT_HOST(void(float, float *, float *)) sincospif, sincospi;
void sincospi(double, double *, double *);

// The float overloads that Clang's headers leave to the SDK.
__GPULINT_DEVICE(float(float)) acosh, asinh, atanh, cbrt, cospi, cyl_bessel_i0, cyl_bessel_i1, erf,
    erfc, erfcinv, erfcx, erfinv, exp10, exp2, expm1, j0, j1, lgamma, log1p, log2, logb, nearbyint,
    normcdf, normcdfinv, rcbrt, rint, round, rsqrt, sinpi, tgamma, trunc, y0, y1;
__GPULINT_DEVICE(float(int, float)) jn, yn;
__GPULINT_DEVICE(void(float, float *, float *)) sincos, sincospi;
__device__ double copysign(double, float), copysign(float, double);

// Any other combination of operand types, such as int with size_t or with float, is ambiguous.
#define __GPULINT_MIN_MAX(Narrow, Wide)                                                            \
  __GPULINT_DEVICE(Wide(Wide, Wide)) min, max;                                                     \
  __GPULINT_DEVICE(Wide(Narrow, Wide)) min, max;                                                   \
  __GPULINT_DEVICE(Wide(Wide, Narrow)) min, max;                                                   \
  __GPULINT_DEVICE(Narrow(Narrow, Narrow)) min, max;
__GPULINT_MIN_MAX(int, unsigned)
__GPULINT_MIN_MAX(long, unsigned long)
__GPULINT_MIN_MAX(long long, unsigned long long)
__GPULINT_MIN_MAX(float, double)

__GPULINT_DEVICE(bool(bool)) any, all, syncthreads_and, syncthreads_or;
__device__ unsigned ballot(bool);
__device__ int syncthreads_count(bool);
__device__ void __brkpt(int);

__GPULINT_DEVICE(unsigned(const void *)) __GPULINT_EACH(__is, Global, Shared, Constant, Local);
__GPULINT_DEVICE(size_t(const void *))
    __GPULINT_EACH(__cvta_generic_to_, global, shared, constant, local);
__GPULINT_DEVICE(void *(size_t)) __cvta_global_to_generic, __cvta_shared_to_generic,
    __cvta_constant_to_generic, __cvta_local_to_generic;

#if __GPULINT_FROM_ARCH(610)
__GPULINT_DEVICE(int(int, int, int)) __dp4a, __dp2a_lo, __dp2a_hi;
__GPULINT_DEVICE(unsigned(unsigned, unsigned, unsigned)) __dp4a, __dp2a_lo, __dp2a_hi;
__GPULINT_DEVICE(int(short2, char4, int)) __dp2a_lo, __dp2a_hi;
__GPULINT_DEVICE(unsigned(ushort2, uchar4, unsigned)) __dp2a_lo, __dp2a_hi;
__device__ int __dp4a(char4, char4, int);
__device__ unsigned __dp4a(uchar4, uchar4, unsigned);
#endif

// The three-way integer instructions.
__GPULINT_DEVICE(int(int, int)) __vimax_s32_relu, __vimin_s32_relu;
__GPULINT_DEVICE(unsigned(unsigned, unsigned)) __vimax_s16x2_relu, __vimin_s16x2_relu;
#define __GPULINT_THREE_WAY(stem)                                                                  \
  __GPULINT_DEVICE(int(int, int, int)) __GPULINT_EACH(stem, _s32, _s32_relu);                      \
  __GPULINT_DEVICE(unsigned(unsigned, unsigned, unsigned))                                         \
      __GPULINT_EACH(stem, _u32, _s16x2, _u16x2, _s16x2_relu);
__GPULINT_THREE_WAY(__vimax3) __GPULINT_THREE_WAY(__vimin3)
__GPULINT_THREE_WAY(__viaddmax) __GPULINT_THREE_WAY(__viaddmin)

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_intrinsics.h>
#include <__clang_cuda_complex_builtins.h>
#include <new>
