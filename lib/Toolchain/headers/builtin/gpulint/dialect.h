// Qualifiers and version macros. In plain C++ the qualifiers expand to nothing, as in the SDKs.
#pragma once

#include "../../fallback/gpulint/declare.h"

#define __align__(n) __attribute__((aligned(n)))

#if defined(__HIP__) || defined(__CUDA__)
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif
#define __forceinline__ inline __attribute__((always_inline))

#if defined(__HIP__)
#define __managed__ __attribute__((managed))
#define __launch_bounds__(threads, ...)                                                            \
  __attribute__((amdgpu_flat_work_group_size(1, threads)                                           \
                 __VA_OPT__(, amdgpu_waves_per_eu(__VA_ARGS__))))
#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
#ifndef __HIP_PLATFORM_HCC__
#define __HIP_PLATFORM_HCC__
#endif
#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif
#define __HIP_CLANG_ONLY__ 1
/// For functions that are host-device in CUDA but device-only or host-only in HIP.
#define __GPULINT_HOST_IN_CUDA
#define __GPULINT_DEVICE_IN_CUDA

#else
#define __GPULINT_HOST_IN_CUDA __host__
#define __GPULINT_DEVICE_IN_CUDA __device__
#define CUDA_VERSION 13000
#define CUDART_VERSION 13000
#define __CUDART_API_VERSION 13000
#define __builtin_align__(n) __align__(n)
#define __no_return__ __attribute__((noreturn))
#define __inline_hint__
#define __maxnreg__(n)
#endif

#if defined(__CUDA__) && !defined(__HIP__)
#ifndef __CUDACC__
#define __CUDACC__
#endif
// Clang has no managed variables in CUDA; as with device variables, both host and device code may
// reference them.
#define __managed__ __attribute__((device, annotate("managed")))
#define __grid_constant__ __attribute__((grid_constant))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((cluster_dims(__VA_ARGS__)))
#endif

/// True unless this is a CUDA device pass for an architecture older than `arch`.
#ifdef __CUDA_ARCH__
#define __GPULINT_FROM_ARCH(arch) (__CUDA_ARCH__ >= arch)
#else
#define __GPULINT_FROM_ARCH(arch) 1
#endif
