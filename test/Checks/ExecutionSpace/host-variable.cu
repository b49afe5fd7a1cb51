// RUN: %check %s --checks host-variable --targets all --only faults.cu \
// RUN:   --rejected-by hipcc,nvcc
// RUN: %check %s --checks host-variable --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --unsafe-fixes

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

float step;
float read_gravity();
const float gravity = read_gravity();
struct Counter { static int total; static constexpr int sizes[2] = {1, 2}; };
constexpr int limit = 9;
__host__ __device__ inline float reached() { return step; } // EXPECT: error host-variable [nvcc,hipcc,clang] 'step'
__device__ inline float unused() { return step; } // EXPECT: error host-variable [hipcc,clang]
__global__ void faults(float* x, const int** out, int i) {
  x[0] = gravity + reached(); // EXPECT: error host-variable [nvcc,hipcc,clang] 'gravity'
  ++Counter::total; // EXPECT: error host-variable [nvcc,hipcc,clang]
  x[1] = Counter::sizes[i]; // EXPECT: error host-variable [nvcc] storage
  *out = &limit; // EXPECT: error host-variable [nvcc] storage
}

struct Point { int x, y; __host__ __device__ constexpr int sum() const { return x + y; } };
constexpr Point origin{1, 2};
const float damping = 0.9f;
constexpr int table[2] = {1, 2};
__device__ float on_device;
__constant__ float weights[2];
__managed__ float managed;
__host__ __device__ inline float host_used() { return step; }
__global__ void fine(float* x, Point* p, int i) {
  int first = table[0];
  static int calls;
  *p = origin;
  *x = damping + origin.y + origin.sum() + (i ? limit : first) + Counter::sizes[1] + sizeof(step) +
       on_device + weights[i] + managed + ++calls;
}

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

constexpr int limit = 100;
constexpr float taps[2] = {0.25f, 0.75f};
// FIXED: __device__ constexpr float taps[2]
__device__ const int& smaller(const int& a, const int& b) { return a < b ? a : b; }
__global__ void cap(int* x, float* y) {
  *x = smaller(*x, limit); // FIXABLE: error host-variable [nvcc]
  // FIXED: smaller(*x, static_cast<int>(limit));
  *y = taps[*x]; // FIXABLE: error host-variable [nvcc]
}
