// RUN: %check %s --checks device-storage --targets all --only faults.cu --rejected-by hipcc,nvcc
// RUN: %check %s --checks device-storage --targets all --only clean.cu --prefix NONE \
// RUN:   --accepted-by hipcc,nvcc

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
struct Limits { int low, high[2]; };
__constant__ int step;
__constant__ Limits limits;
__global__ void faults(int* v, int n) {
  thread_local int calls = 0; // EXPECT: error device-storage [nvcc,hipcc,clang] thread-local
  int row[n]; // EXPECT: error device-storage [nvcc,hipcc,clang] variable length
  row[*v] = ++calls;
  step = row[v[1]]; // EXPECT: error device-storage [nvcc,hipcc,clang] variable 'step'
  limits.high[1]++; // EXPECT: warning device-storage variable 'limits'
}
__host__ __device__ inline void unused() { step += 1; } // EXPECT: error device-storage [nvcc]

//--- clean.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
struct Buffers { int* out; };
__constant__ int* table;
__constant__ Buffers buffers;
constexpr int width() { return 4; }
constexpr int size = width();
__global__ void through_pointers(int n) {
  int row[size] = {};
  table[n] = row[n];
  buffers.out[n]++;
  *table = 1;
}
int on_host(int n) {
  thread_local int calls = 0;
  int row[n];
  return row[0] = ++calls;
}
