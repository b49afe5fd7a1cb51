// NV_IF_TARGET selects code like an #if, so each of its branches gets a compiler pass.
// REQUIRES: nvcc
// RUN: %check %s --checks host-call,device-call --only clean.cu --prefix NONE --accepted-by nvcc
// RUN: %check %s --checks host-call,device-call --only faults.cu
// RUN: %check %s --checks host-call,device-call --only faults.cu --rejected-by nvcc -- -arch=sm_90
// RUN: %check %s --checks device-call --targets nvcc,clang --only maths.cu --prefix MATHS \
// RUN:   --accepted-by nvcc

//--- clean.cu
#include <cstdlib>
#include <nv/target>
__host__ __device__ int pick() { NV_IF_TARGET(NV_IS_DEVICE, (return threadIdx.x;), (return rand();)) }
__global__ void store(int* v) { *v = pick(); }
int main() { return pick(); }

//--- faults.cu
#include <nv/target>
__device__ int on_device() { return 1; }
int on_host();
__host__ __device__ int pick() {
  NV_IF_TARGET(NV_IS_HOST, (return on_device();), (return 0;)) // EXPECT: error device-call
}
__global__ void store(int* v) {
  NV_IF_TARGET(NV_PROVIDES_SM_90, (*v = on_host();)) // EXPECT: error host-call
}
int main() { return pick(); }

//--- maths.cu
bool usable(float x) { return isfinite(x); } // MATHS: error device-call [clang]
