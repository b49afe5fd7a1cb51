// RUN: %check %s --checks kernel-param-size --targets all --rejected-by nvcc --accepted-by hipcc -- --extended-lambda
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Table { double entry[6000]; };
struct Half { char bytes[16382]; };
__global__ void direct(Table table, double* out) { *out = table.entry[1]; } // EXPECT: error kernel-param-size [nvcc,clang] 48008 bytes
__global__ void padded(Half a, Half b, char c) {} // EXPECT: error kernel-param-size 32765 bytes
template <class Body> __global__ void once(Body body) { body(); } // EXPECT: error kernel-param-size
void run(Table table, double* out) {
  once<<<1, 1>>>([=] __device__() { *out = table.entry[1]; }); // EXPECT: note stores a copy
}

__global__ void at_limit(Half a, Half b) {}
__global__ void by_pointer(const Table* table) {}
