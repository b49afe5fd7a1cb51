// RUN: %check %s --checks shared-init --targets all --only faults.cu \
// RUN:   --rejected-by hipcc,nvcc --unchanged --compile-with none
// RUN: %check %s --checks shared-init --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --unsafe-fixes

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Zeroed { int x; __host__ __device__ Zeroed() : x(0) {} }; // EXPECT: note not empty
struct Holder { Zeroed inner; };
struct Closing { int x; __device__ ~Closing() { x = 0; } };
int read_setting();
__global__ void faults(int i) {
  __shared__ int total = 0; // EXPECT: error shared-init [nvcc,hipcc,clang] cannot have an initializer
  __shared__ Holder holders[2]; // EXPECT: error shared-init not empty
  __shared__ Closing closing; // EXPECT: error shared-init not empty
  static int first = i; // EXPECT: error shared-init [nvcc,hipcc] static variable
}
__device__ Zeroed global; // EXPECT: error shared-init [nvcc,hipcc,clang] __device__ variable
__constant__ int setting = read_setting(); // EXPECT: error shared-init __constant__ variable

struct Empty { int x; __device__ Empty() {} };
struct Constant { int x = 1; };
__device__ Constant constant;
__constant__ int primes[2] = {2, 3};
__global__ void fine() {
  extern __shared__ Zeroed dynamic[];
  __shared__ Empty cells[2];
  __shared__ Zeroed* pointer;
  static int calls = 0;
}

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Bits { unsigned raw; __host__ __device__ Bits() : raw(0) {} };
// FIXED: __host__ __device__ Bits() {} };
struct Sample : Bits {};
struct Tally { int count = 0; float sum{}; };
// FIXED: struct Tally { int count; float sum; };
struct Cell { int value; Cell() {} };
// FIXED: __host__ __device__ Cell() {}
template <int N> struct Tile {
  float cell[N];
  __device__ Tile() { static_assert(N % 2 == 0, "even"); }
  // FIXED: __device__ Tile() {} static_assert(N % 2 == 0, "even");
};
__global__ void kernel() {
  __shared__ Sample samples[2]; // FIXABLE: error shared-init
  __shared__ Tally tally; // FIXABLE: error shared-init
  __shared__ Cell cell; // FIXABLE: error shared-init [hipcc,clang] host-only
  __shared__ Tile<2> tile; // FIXABLE: error shared-init
}
