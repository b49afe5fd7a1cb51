// RUN: %check %s --checks overload-drift --targets all --accepted-by hipcc,nvcc --unsafe-fixes
// RUN: %check %s --checks overload-drift --targets all --sdk builtin
//--- minmax.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
// FIXED: #include <algorithm>

float cap(float rate, float limit) {
  return min(rate, limit); // EXPECT: error overload-drift [hipcc,clang] converts both arguments to int
  // FIXED: return std::min(rate, limit);
}
double floorAt(float v, double limit) {
  return max(v, limit); // EXPECT: error overload-drift [hipcc,clang]
  // FIXED: std::max<double>(v, limit)
}
int fewer(int a, int b) { return min(a, b); } // EXPECT: error overload-drift [clang] no global 'min'

__host__ __device__ inline float shared(float v) {
  return max(v, 0.f); // EXPECT: error overload-drift [hipcc,clang]
  // FIXED: fmaxf(v, 0.f)
}
__host__ __device__ inline float deviceOnly(float v) { return min(v, 1.f); }
__global__ void both(float *v) { *v = min(shared(*v), deviceOnly(*v)); }
float onHost(float v) { return shared(v); }

namespace magnitude {
template <class T> __host__ __device__ T min(T a, T b) { return b * b < a * a ? b : a; }
template <class T> __host__ __device__ T max(T a, T b) { return a < b ? b : a; }
}
__global__ void nearest(short *v) {
  using namespace magnitude;
  v[0] = min(v[1], v[2]); // EXPECT: warning overload-drift [hipcc] instead of the project's own
  // FIXED: magnitude::min(v[1], v[2])
  v[1] = max(v[1], v[2]);
}

//--- old.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <math.h>
#include <stdlib.h>
double error(double a, double b) {
  return abs(a - b); // EXPECT: error overload-drift [gcc5] drops the fraction
  // FIXED: fabs(a - b)
}
float root(float v) {
  return sqrt(v); // EXPECT: warning overload-drift [gcc5] computes in double
  // FIXED: std::sqrt(v)
}
double fine(double v, int n) { return sqrt(v) + abs(n) + sqrtf(v); }
__global__ void device(float *v) { *v = abs(sqrt(*v)); }

//--- integers.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <cmath>
// FIXED: #include <cstdlib>
int steps(int n) { return std::abs(n); } // EXPECT: warning overload-drift [gcc5] no <cstdlib>
int narrow(short n) { return std::abs(n); } // EXPECT: warning overload-drift [gcc5] narrower
// FIXED: std::abs(static_cast<int>(n))

//--- clean.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <algorithm>
#include <cmath>
#include <math.h>
using namespace std;
double all(float f, double d, int n) { return min(f, f) + abs(d) + sqrt(f) + std::abs(n) + pow(n, 2); }
