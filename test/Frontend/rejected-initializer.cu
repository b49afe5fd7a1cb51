// Clang rejects a __shared__ object with a constructor, and nvcc accepts it. The statements that use
// it are still checked, also in a template. This fails unless checkAllowedInitializer is replaced.
// RUN: %exits 1 gpulint %s --targets nvcc --checks host-call 2>&1 | FileCheck %s

struct Barrier {
  int count;
  __device__ Barrier() : count(0) {}
  __device__ int wait(int) { return count; }
};
int inTemplate();
int inPlain();

template <class T> __global__ void generic(T *out) {
  __shared__ Barrier barrier;
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'inTemplate' is host-only
  *out = barrier.wait(inTemplate());
}
template __global__ void generic(int *);

__global__ void plain(int *out) {
  __shared__ Barrier barrier;
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'inPlain' is host-only
  *out = barrier.wait(inPlain());
}
// CHECK-NOT: incomplete
