// Function pointers in device variables and kernel arguments.
// RUN: %check %s --checks host-call,device-call --targets nvcc
// RUN: %check %s --checks host-call,device-call --targets nvcc --prefix EXPECT,HOST -- -DHOST_ENTRY
using Function = float (*)(float);
float look_up(float);
__host__ __device__ inline float calls_host(float x) { return look_up(x); } // EXPECT: error host-call [nvcc] 'look_up'
__device__ float twice(float x) { return 2 * x; }
__device__ Function table[] = {calls_host, twice};
__global__ void select(float *v, int i) { *v = table[i](*v); }

#ifdef HOST_ENTRY
float negate(float x) { return -x; }
__device__ Function host_entry = negate; // HOST: error host-call [nvcc] points to it
#endif

__global__ void apply(float *v, Function function) { *v = function(*v); }
void launch(float *v) {
  apply<<<1, 1>>>(v, &twice); // EXPECT: error device-call [nvcc] takes the address
  Function copy;
  cudaMemcpyFromSymbol(&copy, table, sizeof copy);
  apply<<<1, 1>>>(v, copy);
}
