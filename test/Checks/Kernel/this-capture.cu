// RUN: %check %s --checks this-capture --targets all --only faults.cu \
// RUN:   --unchanged --compile-with none -- --extended-lambda
// RUN: %check %s --checks this-capture --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --fix -- --extended-lambda

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
struct Counter {
  int total;
  int* cells;
  void count() { for_each<<<1, 1>>>([=] __device__(int) { ++total; }); } // EXPECT: warning this-capture
  void clear() {
    int* local = cells;
    for_each<<<1, 1>>>([=] __device__(int i) { local[i] = 0; });
    for_each<<<1, 1>>>([*this] __device__(int i) { cells[i] = 0; });
    [=] __host__ __device__() { total = 0; }();
  }
  __device__ void inside() { [=] { ++total; }(); }
};
struct Unified {
  static void* operator new(size_t size);
  int* cells;
  void clear() { for_each<<<1, 1>>>([=] __device__(int i) { cells[i] = 0; }); }
};

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
struct Heater {
  float* cells;
  float power;
  void step() { for_each<<<1, 1>>>([=] __device__(int i) { cells[i] += power; }); } // FIXABLE: error this-capture [nvcc,hipcc,clang]
  // FIXED: [=, *this] __device__
};
struct Owner {
  float* cells;
  ~Owner();
  void clear() { for_each<<<1, 1>>>([this] __device__(int i) { cells[i] = 0; }); } // FIXABLE: error this-capture
  // FIXED: [cells = this->cells] __device__
};
void run(float* cells) {
  Heater{cells, 2}.step();
  Owner{cells}.clear();
}
