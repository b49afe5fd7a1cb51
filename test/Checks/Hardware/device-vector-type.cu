// RUN: %check %s --checks device-vector-type --targets nvcc --only faults.cu --rejected-by nvcc
// RUN: %check %s --checks device-vector-type --targets nvcc --only clean.cu --prefix CLEAN \
// RUN:   --accepted-by nvcc

//--- faults.cu
typedef long long Lanes __attribute__((vector_size(32)));
struct Pack { Lanes lanes; };

__global__ void local(long long* x) {
  Lanes lanes = {1, 2, 3, 4}; *x = lanes[1]; // EXPECT: error device-vector-type [nvcc]
}
__global__ void parameter(Pack pack) {} // EXPECT: error device-vector-type [nvcc]
__host__ __device__ void pointer(Lanes* lanes) {} // EXPECT: error device-vector-type [nvcc]
template <class T> __host__ __device__ T copy(const T& from) {
  T to = from; return to; // EXPECT: error device-vector-type [nvcc]
}
Pack on_host(Pack pack) { return copy(pack); }

//--- clean.cu
typedef long long Lanes __attribute__((vector_size(32)));

template <class T> __host__ __device__ void never_instantiated() { Lanes lanes; }
struct Pack { Lanes lanes; };
template <class T> __host__ __device__ T same(T value) { return value; }
Pack passed_on(Pack pack) { return same(pack); }
long long on_host() {
  Lanes lanes = {1, 2, 3, 4};
  return lanes[1];
}
__global__ void cuda_vector(float4* x) { float4 v = x[1]; x[0] = v; }
