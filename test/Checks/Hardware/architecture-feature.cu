// RUN: %check %s --checks architecture-feature --targets nvcc --prefix EXPECT,OLD --rejected-by nvcc \
// RUN:   -- -std=c++17 -arch=sm_75
// RUN: %check %s --checks architecture-feature --targets nvcc --rejected-by nvcc -- -std=c++17 -arch=sm_90a
// RUN: %check %s --checks architecture-feature --targets nvcc --prefix NONE --accepted-by nvcc \
// RUN:   -- -std=c++17 -gencode=arch=compute_90a,code=sm_90a

__device__ inline void commit() { asm volatile("cp.async.commit_group;"); } // OLD: error architecture-feature [nvcc] sm_80 or later
__global__ void unguarded() {
  commit();
  asm volatile("{ wgmma.fence.sync.aligned; }"); // EXPECT: error architecture-feature [nvcc] such as sm_90a
}

__device__ inline void unused() { asm volatile("tcgen05.fence::before_thread_sync;"); }
__device__ inline void disabled() { asm volatile("tcgen05.fence::before_thread_sync;"); }
template <bool IsSupported> __device__ void returns_early() {
  if constexpr (!IsSupported)
    return;
  asm volatile("tcgen05.fence::before_thread_sync;");
}
__global__ void guarded() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;");
#endif
  if (false)
    disabled();
  returns_early<false>();
  asm volatile("// tcgen05.fence\n /* tcgen05.fence */");
}
