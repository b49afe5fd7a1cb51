// Lambdas of two instantiations share a source location, but are distinct types.
// RUN: %check %s --checks layout-mismatch --targets all --accepted-by hipcc,nvcc -- --extended-lambda
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
const int only_on_device = 1;
#endif
struct Wide { int first; double rest; __host__ __device__ double operator[](int) const { return rest; } };
template <class F> __global__ void run(F f) { f(); }
template <class In> void fill(In in, double* out) { run<<<1, 1>>>([=] __device__() { *out = in[0]; }); }
template <class In> struct Filler {
  static void fill(In in, double* out) { run<<<1, 1>>>([=] __device__() { *out = in[0]; }); }
};
void both(double* v) {
  fill(Wide{0, 1}, v), fill(v, v);
  Filler<Wide>::fill(Wide{0, 1}, v), Filler<double*>::fill(v, v);
}
