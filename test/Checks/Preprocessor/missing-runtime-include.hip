// RUN: %check %s --checks missing-runtime-include --rejected-by hipcc --fix
//--- late.hip
// FIXED: #include <hip/hip_runtime.h>
// FIXED: int wrap(
// FIXED-NOT: hip_runtime.h
// FIXED: __global__ void rotate
// EXPECT+1: error missing-runtime-include [hipcc] '__host__'
__host__ __device__ __forceinline__ int wrap(int i, int n) { return i % n; }
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
__global__ void rotate(int *v, int n) { v[threadIdx.x] = wrap(threadIdx.x, n); }

//--- platform.hip
// USE_HIP may also be defined for a host compiler, so that include is kept.
#define USE_HIP
// FIXED: int get_zero(
// FIXED-NEXT: #ifdef USE_HIP
// FIXED-NEXT: #include <hip/hip_runtime.h>
__device__ __forceinline__ int get_zero() { return 0; } // EXPECT: error missing-runtime-include
#ifdef USE_HIP
#include <hip/hip_runtime.h>
#endif

//--- never.hip
#include <hip/hip_runtime_api.h>
__global__ void clear(int *v) { v[blockIdx.x] = 0; } // EXPECT: error missing-runtime-include 'blockIdx'

//--- plain.hip
#include "span.h"
#include <hip/hip_runtime.h>

//--- span.h
#pragma once
#define ANYWHERE __host__ __device__
#define SPAN_INLINE ANYWHERE inline
SPAN_INLINE int length(int a, int b) { return b - a; } // EXPECT: warning missing-runtime-include

//--- clean.hip
#define ANYWHERE __host__ __device__ __forceinline__
struct Shape { int x; };
inline int width(Shape blockDim) { return blockDim.x; /* not __device__ */ }
#include <hip/hip_runtime.h>
ANYWHERE int cube(int n) { return n * n * n; }
