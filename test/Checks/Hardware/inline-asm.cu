// RUN: %check %s --checks inline-asm --targets all --rejected-by hipcc,nvcc
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

__host__ __device__ unsigned reversed(unsigned x) {
#if !defined(__HIP__)
  asm("brev.b32 %0, %0;" : "+r"(x)); // EXPECT: error inline-asm [nvcc,clang] for the host
#endif
  return x;
}
__host__ __device__ inline void relax() { asm volatile("pause"); } // EXPECT: error inline-asm [nvcc,hipcc,clang] CPU
__device__ void unused() { asm volatile("bar.sync 0;"); } // EXPECT: warning inline-asm [hipcc]
__global__ void faults(float* x, unsigned* lane) {
  asm volatile("mov.u32 %0, %%laneid;" : "=r"(*lane)); // EXPECT: error inline-asm [hipcc] PTX
  asm("ex2.approx.f32 %0, %0;" : "+f"(*x)); // EXPECT: error inline-asm [hipcc]
  asm("v_mov_b32 %0, %1" : "=v"(x[1]) : "v"(x[2])); // EXPECT: error inline-asm [nvcc,clang] AMD GPU
  relax();
}

__global__ void fine() {
  asm volatile("" ::: "memory");
#if defined(__CUDA_ARCH__)
  asm volatile("membar.gl;");
#elif defined(__AMDGCN__)
  asm volatile("s_waitcnt vmcnt(0)");
#endif
}
void host() { asm volatile("pause"); }
