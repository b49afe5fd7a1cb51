// RUN: %check %s --checks host-call --targets nvcc,hipcc --only guarded.cu --fix
// RUN: %check %s --checks host-call --targets nvcc,hipcc --only indirect.cu --prefix INDIRECT --unchanged
// RUN: %check %s --checks host-call --targets nvcc,hipcc --only mixed.cu --prefix MIXED --unchanged

//--- mixed.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#ifdef __CUDACC__
#define SPACES __host__ __device__
#define LANES 32
#else
#define SPACES
#define LANES 64
#endif
SPACES inline int lanes() { return LANES; }
__global__ void count(int* v) { *v = lanes(); } // MIXED: error host-call [hipcc]

//--- guarded.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#ifdef __CUDACC__ // EXPECT: note 'BOTH' expands to __device__ only if this is true
#define BOTH __host__ __device__
#else
#define BOTH
#endif
// FIXED: #if defined(__CUDACC__) || defined(__HIP__)
BOTH inline float twice(float x) { return 2 * x; }
// FIXED: {{^}}BOTH inline float twice
__global__ void scale(float* v) { *v = twice(*v); } // EXPECT: error host-call [hipcc]

//--- indirect.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#ifdef __CUDACC__
#define COMPILER 1
#else
#define COMPILER 2
#endif
#if COMPILER == 1 // INDIRECT: note 'SPACES' expands to __device__
#define SPACES __host__ __device__
#else
#define SPACES
#endif
#define FUNCTION SPACES inline
FUNCTION float twice(float x) { return 2 * x; }
__global__ void scale(float* v) { *v = twice(*v); } // INDIRECT: error host-call [hipcc]
