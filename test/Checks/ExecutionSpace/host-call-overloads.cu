// A device overload suppresses the finding only if the call could resolve to it.
// RUN: %check %s --checks host-call --targets all --rejected-by hipcc,nvcc --fix
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Grid {
  int cell;
  int first() const { return cell; }
  // FIXED: __host__ __device__ int first() const
  __host__ __device__ int& first() { return cell; }
};

__global__ void read(const Grid* grid, int* out) {
  *out = grid->first(); // EXPECT: error host-call [nvcc,hipcc,clang] 'Grid::first'
}

struct Base {
  template <class T> void take(const T*) {}
  // FIXED: __host__ __device__ void take(const T*)
  __host__ __device__ void take(const void*) {}
};
struct Derived : Base {
  using Base::take;
  template <class T> __host__ __device__ void take(const T* from) {
    Base::take(from); // EXPECT: error host-call 'Base::take'
  }
};

__global__ void pass(Derived derived, const int* from) { derived.take(from); }
