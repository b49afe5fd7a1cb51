// A compiler builtin is host-only for the toolchains whose probe shows no device support.
// RUN: %check %s --targets nvcc,hipcc --only nvcc.cu --rejected-by nvcc --accepted-by hipcc
// RUN: %check %s --targets nvcc,hipcc --only helper.cu --prefix HELPER --unchanged
// RUN: %check %s --targets nvcc,hipcc --only clean.cu --prefix CLEAN --accepted-by nvcc,hipcc

//--- runtime.h
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
//--- nvcc.cu
#include "runtime.h"
__global__ void kernel(unsigned *v) {
  v[0] = __builtin_bswap32(v[0]); // EXPECT: error host-call [nvcc] '__builtin_bswap32'
  __sync_fetch_and_add(v, 1); // EXPECT: error host-call [nvcc] '__sync_fetch_and_add
  __atomic_fetch_add(v, 1, __ATOMIC_RELAXED); // EXPECT: error host-call [nvcc] '__atomic_fetch_add'
}
//--- helper.cu
#include "runtime.h"
inline unsigned swapBytes(unsigned x) { return __builtin_bswap32(x); }
__global__ void kernel(unsigned *v) { *v = swapBytes(*v); } // HELPER: error host-call [nvcc,hipcc]
//--- clean.cu
#include "runtime.h"
__global__ void kernel(unsigned *v, float *f) {
  if (__builtin_expect(*v, 1))
    *v = __builtin_popcount(*v) + __builtin_clz(*v);
  *f = __builtin_fabsf(*f) + __builtin_huge_valf();
}
unsigned onHost(unsigned x) { return __builtin_bswap32(x); }
