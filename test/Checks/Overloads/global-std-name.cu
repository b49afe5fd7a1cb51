// RUN: %check %s --checks global-std-name --targets nvcc --only faults.cu --rejected-by nvcc
// RUN: %check %s --checks global-std-name --targets nvcc --only clean.cu --prefix CLEAN \
// RUN:   --accepted-by nvcc

//--- faults.cu
#include <algorithm>
#include <complex>
#include <functional>
#define IMPORT(name) using ::name

struct Rank { int value; };
__host__ __device__ bool operator<(Rank a, Rank b) { return a.value < b.value; }

template <class T> __device__ T lesser(T a, T b) {
  IMPORT(min);
  return min(a, b); // EXPECT: error global-std-name the global 'min' does not take 'Rank'
}
template <class T> __device__ float phase(T z) {
  IMPORT(arg); return arg(z); // EXPECT: error global-std-name 'arg' is in namespace std
}
template <class T> __host__ __device__ T never_instantiated(T z) {
  IMPORT(polar); // EXPECT: error global-std-name 'polar' is in namespace std
  return z;
}
__device__ int mask(int a, int b) {
  using ::bit_and; return bit_and<int>()(a, b); // EXPECT: error global-std-name 'bit_and' is in namespace std
}
__global__ void run(Rank* r, float* x, std::complex<float>* z) {
  r[0] = lesser(r[1], r[2]);
  x[0] = lesser(x[1], phase(*z));
}

//--- clean.cu
#include <algorithm>
#include <complex>
#define IMPORT(name) using ::name

template <class T> __device__ T lesser(T a, T b) {
  IMPORT(min);
  return min(a, b);
}
template <class T> __device__ float never_instantiated(T z) {
#ifdef __CUDA_ARCH__
  IMPORT(arg);
#else
  using std::arg;
#endif
  return arg(z);
}
__global__ void run(float* x) { x[0] = lesser(x[1], ::sqrtf(x[2])); }
