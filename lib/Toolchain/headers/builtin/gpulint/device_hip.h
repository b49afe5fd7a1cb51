// HIP's device library, except the math functions and malloc that Clang's headers provide.
// Functions that HIP lacks (__shfl_sync, __syncwarp, __dp4a...) are intentionally undeclared.
#pragma once

#include <stdint.h>
#include <stdio.h>

static constexpr int warpSize = __AMDGCN_WAVEFRONT_SIZE;

// Reading a member is a device call. It returns an integer, whereas HIP 5.2 returns a proxy object.
struct __HIP_Coordinates {
  __device__ static unsigned __get_x(), __get_y(), __get_z();
  __declspec(property(get = __get_x)) unsigned x;
  __declspec(property(get = __get_y)) unsigned y;
  __declspec(property(get = __get_z)) unsigned z;
  __device__ operator dim3() const;
};
extern const __device__ __HIP_Coordinates threadIdx, blockIdx, blockDim, gridDim;

extern "C" {
__device__ int printf(const char *, ...);
__device__ void __assert_fail(const char *, const char *, unsigned, const char *);
}
__device__ void *memcpy(void *, const void *, size_t), *memset(void *, int, size_t), abort();

// Synchronisation and time.
__GPULINT_DEVICE(void()) __GPULINT_EACH(__threadfence, , _block, _system), __syncthreads;
__GPULINT_DEVICE(int(int)) __GPULINT_EACH(__syncthreads_, count, and, or);
__GPULINT_DEVICE(long long()) clock, clock64, __clock, __clock64, wall_clock64;

// Wavefronts.
__GPULINT_DEVICE(int(int)) __all, __any;
__GPULINT_DEVICE(unsigned long long(int)) __ballot, __ballot64;
__GPULINT_DEVICE(uint64_t()) __GPULINT_EACH(__lanemask_, gt, lt, eq);
__GPULINT_DEVICE(unsigned()) __lane_id, __smid;
__GPULINT_DEVICE(unsigned(int, unsigned)) __hip_ds_bpermute, __hip_ds_permute;
__GPULINT_DEVICE(float(int, float)) __hip_ds_bpermutef, __hip_ds_permutef;
#define __GPULINT_SHUFFLES(T)                                                                      \
  __device__ T __shfl(T, int, int = warpSize), __shfl_xor(T, int, int = warpSize),                 \
      __shfl_up(T, unsigned, int = warpSize), __shfl_down(T, unsigned, int = warpSize);
__GPULINT_SHUFFLES(int) __GPULINT_SHUFFLES(unsigned)
__GPULINT_SHUFFLES(long) __GPULINT_SHUFFLES(unsigned long)
__GPULINT_SHUFFLES(long long) __GPULINT_SHUFFLES(unsigned long long)
__GPULINT_SHUFFLES(float) __GPULINT_SHUFFLES(double)

// Integers.
__GPULINT_DEVICE(unsigned(unsigned)) __popc, __brev, __ffs;
__GPULINT_DEVICE(unsigned(unsigned long long)) __popcll, __ffsll;
__GPULINT_DEVICE(int(int, int)) __mul24, __mulhi, __rhadd;
__GPULINT_DEVICE(unsigned(unsigned, unsigned)) __uhadd, __umulhi, __urhadd, __mbcnt_lo, __mbcnt_hi;
__GPULINT_DEVICE(unsigned(unsigned, unsigned, unsigned)) __bitextract_u32, __byte_perm, __usad,
    __GPULINT_EACH(__funnelshift_, l, lc, r, rc);
__device__ int __clz(int), __clzll(long long), __umul24(unsigned, unsigned);
__device__ unsigned __ffs(int), __ffsll(long long), __hadd(int, int), __sad(int, int, unsigned),
    __bitinsert_u32(unsigned, unsigned, unsigned, unsigned), __lastbit_u32_u64(uint64_t);
__device__ long long __mul64hi(long long, long long);
__device__ unsigned long long __brevll(unsigned long long),
    __umul64hi(unsigned long long, unsigned long long);
__device__ int amd_mixed_dot(char4, char4, int, bool), amd_mixed_dot(short2, short2, int, bool),
    amd_mixed_dot(int, int, int, bool);

// Conversions.
#define __GPULINT_CONVERSIONS(name, T)                                                             \
  __GPULINT_DEVICE(T(float)) __GPULINT_ROUNDED(__float2##name);                                    \
  __GPULINT_DEVICE(T(double)) __GPULINT_ROUNDED(__double2##name);                                  \
  __GPULINT_DEVICE(float(T)) __GPULINT_ROUNDED(__##name##2float);
__GPULINT_CONVERSIONS(int, int) __GPULINT_CONVERSIONS(uint, unsigned)
__GPULINT_CONVERSIONS(ll, long long) __GPULINT_CONVERSIONS(ull, unsigned long long)
__GPULINT_DEVICE(float(double)) __GPULINT_ROUNDED(__double2float);
__GPULINT_DEVICE(double(long long)) __GPULINT_ROUNDED(__ll2double), __longlong_as_double;
__GPULINT_DEVICE(double(unsigned long long)) __GPULINT_ROUNDED(__ull2double);
__GPULINT_DEVICE(double(int)) __int2double_rn, __uint2double_rn;
__device__ int __float_as_int(float), __double2hiint(double), __double2loint(double);
__device__ unsigned __float_as_uint(float);
__device__ long long __double_as_longlong(double);
__device__ float __int_as_float(int), __uint_as_float(unsigned);
__device__ double __hiloint2double(int, int);

// Loads through the read-only cache.
#define __GPULINT_LDG(T) __device__ T __ldg(const T *);
#define __GPULINT_LDG_VECTORS(name) __GPULINT_LDG(name##2) __GPULINT_LDG(name##4)
__GPULINT_LDG(char) __GPULINT_LDG(signed char) __GPULINT_LDG(unsigned char) __GPULINT_LDG(short)
__GPULINT_LDG(unsigned short) __GPULINT_LDG(int) __GPULINT_LDG(unsigned) __GPULINT_LDG(long)
__GPULINT_LDG(unsigned long) __GPULINT_LDG(long long) __GPULINT_LDG(unsigned long long)
__GPULINT_LDG(float) __GPULINT_LDG(double) __GPULINT_LDG(ushort2) __GPULINT_LDG(double2)
__GPULINT_LDG(longlong2) __GPULINT_LDG(ulonglong2) __GPULINT_LDG_VECTORS(char)
__GPULINT_LDG_VECTORS(uchar) __GPULINT_LDG_VECTORS(short) __GPULINT_LDG_VECTORS(int)
__GPULINT_LDG_VECTORS(uint) __GPULINT_LDG_VECTORS(float)
