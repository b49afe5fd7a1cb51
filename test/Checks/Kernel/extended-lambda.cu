// RUN: %check %s --checks extended-lambda --targets all --only faults.cu \
// RUN:   --rejected-by nvcc -- --extended-lambda
// RUN: %check %s --checks extended-lambda --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --fix -- --extended-lambda

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
#define LAUNCH for_each<<<1, 1>>>
struct Field {
  Field() { LAUNCH([] __device__(int) {}); } // EXPECT: error extended-lambda [nvcc] constructor
  void open() { LAUNCH([] __device__(int) {}); }
private:
  void closed() { LAUNCH([] __device__(int) {}); } // EXPECT: error extended-lambda [nvcc] private or protected member
  struct Inner {
    void run() { LAUNCH([] __device__(int) {}); } // EXPECT: error extended-lambda private or protected class
  };
};
template <class... Args> void pack(int* x, Args... args) {
  LAUNCH([=] __device__(int) { *x = (args + ...); }); // EXPECT: error extended-lambda parameter pack
}
template <class T> void with(T) { LAUNCH([] __device__(int) {}); } // EXPECT: error extended-lambda local or private type
void faults(int* x, int total) {
  struct Local { int value; } local{1};
  struct Functor { __device__ void operator()(int) const {} }; // EXPECT: error extended-lambda 'Functor'
  LAUNCH(Functor());
  LAUNCH([&] __device__(int) { ++total; }); // EXPECT: error extended-lambda [nvcc,hipcc,clang] by reference
  LAUNCH([=] __device__(int) { *x = local.value; }); // EXPECT: error extended-lambda 'local' of a local
  LAUNCH([] __host__ __device__(auto) {}); // EXPECT: error extended-lambda generic
  LAUNCH([y = x] __host__ __device__(int) { *y = 0; }); // EXPECT: error extended-lambda with an initialiser
  LAUNCH([] __device__(int) constexpr {}); // EXPECT: error extended-lambda constexpr
  [](auto) { LAUNCH([] __device__(int) {}); }(1); // EXPECT: error extended-lambda in a generic lambda
  pack(x, 1, 2);
  with(local);
}

template <class T> void nested(T) { LAUNCH([] __device__(int) {}); }
void fine(int* x) {
  LAUNCH([y = x] __device__(auto i) { y[i] = 0; });
  [&] { LAUNCH([=] __device__(int i) { [&] { x[i] = 0; }(); }); }();
  nested([] __device__ {});
}
__global__ void inside(int* x) { [&] __device__(int i) { x[i] = 0; }(0); }

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#include <type_traits>
template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
template <class F> void typed(void* out, F f) {
  using Result = std::invoke_result_t<F, int>;
  for_each<<<1, 1>>>(f);
  static_assert(sizeof(Result) > 0);
}
template <bool Twice, class = void> void shift(int* x, int by) {
  // FIXED: template <bool Twice, class Unnamed1 = void>
  for_each<<<1, 1>>>([=] __device__(int i) { // FIXABLE: error extended-lambda unnamed
    // FIXED: { (void)by;
    x[i] = 0;
    if constexpr (Twice) x[i] += by; // FIXABLE: error extended-lambda 'by' for the first time
  });
}
auto run(int* x, int level) {
  // FIXED: void run(
  for_each<<<1, 1>>>([=] __device__(int) {}); // FIXABLE: error extended-lambda deduced return type
  shift<true>(x, level);
}
void more(int* x, int level) {
  for_each<<<1, 1>>>([&x, &level] __device__(int i) { x[i] = level; }); // FIXABLE: error extended-lambda by reference
  // FIXED: [x, level] __device__(int i)
  for_each<<<1, 1>>>([=](int i) { x[i] = i; }); // FIXABLE: error extended-lambda [nvcc] must be annotated
  // FIXED: [=] __host__ __device__(int i)
  typed(x, [] __device__(int i) { return 0.5 * i; }); // FIXABLE: warning extended-lambda [nvcc] queries
  // FIXED: (int i) -> double { return
}
