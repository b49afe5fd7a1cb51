// nvcc extensions leave no file incomplete, suppress no finding, and are errors only for Clang.
// RUN: %check %s --targets nvcc --prefix EXPECT --only extensions.cu -- -std=c++17 --extended-lambda
// RUN: %check %s --targets nvcc --prefix NONE --only nvcc-only.cu --accepted-by nvcc \
// RUN:   -- -std=c++17 --extended-lambda
// RUN: %check %s --targets clang --prefix EXPECT,CLANG --only extensions.cu -- -std=c++17
// RUN: %check %s --targets nvcc --prefix KEYWORD --only keyword.cu --rejected-by nvcc -- -std=c++17

//--- keyword.h
template <class T> struct Copier {
  template <int N> __device__ static void run(T* to, const T* from) { *to = from[N]; }
  template <int N> void on_host(T*) {}
  template <int N> __device__ void operator()(T*) {}
};
template <class T, int N> __device__ void copy(T* to, Copier<T>* copier) {
  Copier<T>::run<N>(to, to);
  copier->operator()<N>(to);
  copier->on_host<N>(to); // KEYWORD: error host-call 'Copier::on_host'
}

//--- keyword.cu
#include "keyword.h"
int on_host();
template <class T> struct Base { static constexpr bool wide = sizeof(T) > 4; };
template <class T, bool wide> struct Slot : Base<T> {
  __device__ int words() const {
    if constexpr (this->wide)
      return on_host(); // KEYWORD: error host-call 'on_host'
    return 1;
  }
};
__global__ void copies(float* v) { copy<float, 4>(v, nullptr), *v = Slot<double, false>().words(); }

//--- extensions.cu
#define UNROLLED #pragma unroll // CLANG: error nvcc-dialect 'UNROLLED' expands to a #pragma
#define UNUSED #pragma unroll 8/2 // Halved.
int on_host();
struct Table { template <int N = 1> using view = int; };
template <class T> struct Slot {
  static constexpr bool wide = sizeof(T) > 4;
  __device__ int words() const {
    if constexpr (wide)
      return on_host(); // EXPECT: error host-call
    using View = typename T::view<2>; // CLANG: error nvcc-dialect lacks 'template'
    return View(1);
  }
};
struct Wide : Table { double value; };
__global__ void slips(int* v, float x) {
  UNROLLED
  for (int i = 0; i < 4; ++i) v[i] = Slot<Wide>().words();
#pragma unroll
  { v[0] = 1; } // CLANG: error nvcc-dialect no loop follows
  __device__ __shared__ int both; // CLANG: error nvcc-dialect both __device__ and __shared__
  both = v > 0; // CLANG: error nvcc-dialect ordered pointer comparison with 0
}
#undef UNROLLED

//--- nvcc-only.cu
#include <cuda_fp16.h>
#include <type_traits>
#if __CUDACC__
template <class T, class = void> struct DeviceOnly : std::false_type {};
template <class T>
struct DeviceOnly<T, std::enable_if_t<__nv_is_extended_device_lambda_closure_type(T)>> : std::true_type {};
#endif
struct Flag { bool on; Flag(bool value) : on(value) {} };
template <class T> struct Filter {
  template <class U> constexpr void add(U* v) { auto const flag = Flag{true}; *v = flag.on; }
};
void run(int* v) { Filter<int>().add(v); }
template <class T> struct Box {
  __device__ T square() const { return T(); }
  T never_instantiated() const { return square(); }
};
__host__ __device__ constexpr double operator""_r(long double x) { return double(x); }
template <class T> __device__ T same(T value) { return value; }
__global__ void copies(float* v, half2* pair, Box<float> box) {
  typeof(*v + 1) sum = 0;
  auto index = threadIdx;
  v[index.x] = same(blockDim).y + 0.5_r + box.square();
  *pair = {};
  static constexpr char mode[] = ".rn";
  asm("add%1.f32 %0, %0, %0;" : "+f"(*v) : "C"(mode));
}
