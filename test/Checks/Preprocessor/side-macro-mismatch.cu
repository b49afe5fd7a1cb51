// RUN: %check %s --checks side-macro-mismatch --targets all --only direct.cu --rejected-by hipcc,nvcc --unsafe-fixes
// RUN: %check %s --checks side-macro-mismatch --targets all --only derived.cu --prefix DERIVED --rejected-by hipcc
//--- direct.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) // EXPECT: note differs between the passes
// FIXED: #if defined(__CUDACC__) || defined(__HIP__)
struct Packet { float lanes[4]; }; // EXPECT: note declared here
#define LANES 4
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
__device__ float fast(float v) { return __expf(v); }
#endif

__host__ __device__ float clean(float v) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
  return fast(v);
#else
  return v;
#endif
}
__global__ void clear(float *v) {
  Packet packet = {}; // EXPECT: error side-macro-mismatch [nvcc,hipcc,clang] 'Packet'
  v[LANES] = packet.lanes[0]; // EXPECT: error side-macro-mismatch 'LANES'
}

//--- derived.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#if defined(__HIP_DEVICE_COMPILE__)
#define DEVICE_COMPILE
#endif
#if defined(DEVICE_COMPILE)
#include <hip/hip_fp16.h> // DERIVED: note only the device pass includes this
#endif
#if defined(__HIP__)
__global__ void widen(const __half *in) {} // DERIVED: error side-macro-mismatch [hipcc] '__half'
#endif
