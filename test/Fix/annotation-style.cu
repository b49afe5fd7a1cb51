// The annotation has the same spelling and position as in neighbouring declarations.
// RUN: %check %s --checks host-call --targets nvcc,hipcc --fix

//--- platform.h
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
#define LIB_PASTE(a, b, c) a##b##c
#define LIB_JOIN(a, b, c) LIB_PASTE(a, b, c)
#if defined(__CUDACC__) || defined(__HIP__)
#define LIB_BACKEND GPU
#define LIB_GPU_HD __host__ __device__
#else
#define LIB_BACKEND CPU
#define LIB_CPU_HD
#endif
#define LIB_HOST_DEVICE LIB_JOIN(LIB_, LIB_BACKEND, _HD)
//--- neighbours.h
#include "platform.h"
static inline LIB_HOST_DEVICE int addOne(int x) { return x + 1; }
static inline int addTwo(int x) { return x + 2; }
// FIXED: static inline LIB_HOST_DEVICE int addTwo
constexpr LIB_HOST_DEVICE int addThree(int x) { return x + 3; }
//--- unannotated.h
#include "platform.h"
inline int addFour(int x) { return x + 4; }
// FIXED: inline LIB_HOST_DEVICE int addFour
//--- kernel.cu
#include "neighbours.h"
#include "unannotated.h"
__global__ void kernel(int *v) {
  v[0] = addTwo(addOne(v[0])); // EXPECT: error host-call
  v[1] = addFour(v[1]); // EXPECT: error host-call
}
