// RUN: %check %s --checks device-long-double --targets all --only faults.cu \
// RUN:   --accepted-by hipcc,nvcc
// RUN: %check %s --checks device-long-double --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --unsafe-fixes

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Step { long double size; };
__global__ void value(long double x, double* out) { *out = x; } // EXPECT: error device-long-double
__global__ void member(Step step, double* out) { *out = step.size; } // EXPECT: error device-long-double
__global__ void pointer(long double* x) { *x += 1; } // EXPECT: warning device-long-double

__host__ __device__ inline long double halve(long double x) { return x / 2; }
__host__ __device__ inline double halve(double x) { return x / 2; }
__global__ void constants(double* x) { *x = halve(*x) * double(3.14159L / 2); }

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__global__ void sum(double* x) {
  long double total = x[0]; // FIXABLE: warning device-long-double
  x[1] = total + x[1] * 0.5L; // FIXABLE: warning device-long-double
}
// FIXED: {{^}}  double total = x[0];
// FIXED: x[1] * 0.5;
