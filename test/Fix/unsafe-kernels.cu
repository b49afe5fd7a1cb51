// Fixes to kernel parameters, captures and qualifiers that may be wrong in another configuration,
// for another caller or for another template argument. --fix applies none of them.
// RUN: %check %s --checks kernel-ref-param --targets nvcc --only references.cu \
// RUN:   --prefix REFERENCE --unchanged
// RUN: %check %s --checks this-capture --targets nvcc --only members.cu \
// RUN:   --prefix MEMBER --unchanged -- --extended-lambda
// RUN: %check %s --checks extended-lambda --targets nvcc --only lambdas.cu \
// RUN:   --prefix LAMBDA --unchanged -- --extended-lambda
// RUN: %check %s --checks kernel-decay --targets nvcc --only decay.cu --prefix DECAY --unchanged
// RUN: %check %s --checks device-call,device-virtual --targets nvcc --only spaces.cu \
// RUN:   --prefix SPACE --unchanged
// RUN: %check %s --checks space-mismatch --targets clang --only redeclarations.cu \
// RUN:   --prefix MISMATCH --unchanged
// RUN: %check %s --checks host-call --targets hipcc --only disabled.cu --prefix DISABLED --unchanged

//--- references.h
struct Params { float scale; };
__global__ void exported(const Params& p, float* out); // REFERENCE: error kernel-ref-param
template <class Op> __global__ void generic(Op& op, float* out) { *out = op(); } // REFERENCE: error kernel-ref-param

//--- references.cu
#include "references.h"
#include <utility>
__global__ void exported(const Params& p, float* out) { *out = p.scale; }
extern "C" __global__ void by_name(const Params& p, float* out) { *out = p.scale; } // REFERENCE: error kernel-ref-param
__global__ void unlaunched(const Params& p, float* out) { *out = p.scale; } // REFERENCE: error kernel-ref-param
__global__ void untraced(const Params& p, float* out) { *out = p.scale; } // REFERENCE: error kernel-ref-param
void launch_untraced(const Params& p, float* out) { untraced<<<1, 1>>>(p, out); }
__global__ void relaunched(const Params& p, float* out) { *out = p.scale; } // REFERENCE: error kernel-ref-param

__device__ void count_visit(Params& visited) {
#ifdef COUNT_VISITS
  ++visited.scale;
#endif
}
__global__ void by_callee(Params& p) { count_visit(p); } // REFERENCE: error kernel-ref-param
#ifdef COUNT_VISITS
#define COUNT_VISIT(params) ++params.scale
#else
#define COUNT_VISIT(params)
#endif
__global__ void by_macro(Params& p) { COUNT_VISIT(p); } // REFERENCE: error kernel-ref-param

#ifdef DOUBLE_PRECISION
using RealRef = const double&;
#else
using RealRef = const float&;
#endif
__global__ void aliased(RealRef value, float* out) { *out = value; } // REFERENCE: error kernel-ref-param
__global__ void compared(const Params& p, const Params* other, float* out) { *out = &p == other; } // REFERENCE: error kernel-ref-param
struct Derived : Params { float offset; };
__global__ void sliced(const Params& p, float* out) { *out = static_cast<const Derived&>(p).offset; } // REFERENCE: error kernel-ref-param

struct Functor {
  __device__ float operator()() { return 1; }
  __device__ float operator()() const { return 2; }
};
template <class Op> __global__ void deduces_const(Op& op, float* out) { *out = op(); } // REFERENCE: error kernel-ref-param
template <class Op> __global__ void forwards(Op&& op, float* out) { *out = std::forward<Op>(op)(); } // REFERENCE: error kernel-ref-param

void launch_all(Params p, Params* on_device, Derived derived, Functor functor, float* out) {
  const Functor const_functor{};
  exported<<<1, 1>>>(p, out);
  generic<<<1, 1>>>(functor, out);
  by_name<<<1, 1>>>(p, out);
  relaunched<<<1, 1>>>(p, out);
  by_callee<<<1, 1>>>(p);
  by_macro<<<1, 1>>>(p);
  aliased<<<1, 1>>>(1, out);
  compared<<<1, 1>>>(p, on_device, out);
  sliced<<<1, 1>>>(derived, out);
  deduces_const<<<1, 1>>>(const_functor, out);
  forwards<<<1, 1>>>(functor, out);
}
#ifdef RELAUNCH
void relaunch(Params* on_device, float* out) { relaunched<<<1, 1>>>(*on_device, out); }
#endif

//--- for-each.h
template <class Body> __global__ void for_each(Body body) { body(threadIdx.x); }
__device__ inline float select_overload(float&) { return 1; }
__device__ inline float select_overload(const float&) { return 2; }

//--- members.h
template <class T> struct Field {
  T* cells;
  T value;
  void fill() { for_each<<<1, 1>>>([=] __device__(int i) { cells[i] = value; }); } // MEMBER: error this-capture
};

//--- members.cu
#include "for-each.h"
#include "members.h"
struct Heater {
  float* cells;
  float power;
  void heat_managed() { for_each<<<1, 1>>>([=] __device__(int i) { cells[i] = power; }); } // MEMBER: warning this-capture
  void heat_overloaded() {
    for_each<<<1, 1>>>([=] __device__(int i) { cells[i] = select_overload(power); }); // MEMBER: error this-capture
  }
  void heat_counted() {
    for_each<<<1, 1>>>([=] __device__(int i) { // MEMBER: error this-capture
      cells[i] = power;
#ifdef RAMP_UP
      ++power;
#endif
    });
  }
};
void heat_all(Heater heater, Heater* managed, Field<float> field) {
  managed->heat_managed();
  heater.heat_overloaded();
  heater.heat_counted();
  field.fill();
}

//--- lambdas.h
template <class T> void fill_with(float* out, T value) {
  for_each<<<1, 1>>>([&] __device__(int i) { out[i] = value; }); // LAMBDA: error extended-lambda by reference
}

//--- lambdas.cu
#include "for-each.h"
#include "lambdas.h"
#include <type_traits>
#ifdef DOUBLE_PRECISION
using Real = double;
#else
using Real = float;
#endif
template <class F> void store_callback(F);
template <class F> void query_result(F f) {
  static_assert(sizeof(std::invoke_result_t<F, int>) > 0);
  for_each<<<1, 1>>>(f);
}
auto get_first(Real* values) {
  for_each<<<1, 1>>>([] __device__(int) {}); // LAMBDA: error extended-lambda deduced return type
  return *values;
}
constexpr int Unnamed0 = 1;
template <int = 0> void hide_name(float* out) {
  for_each<<<1, 1>>>([=] __device__(int i) { out[i] = Unnamed0; }); // LAMBDA: error extended-lambda unnamed
}
template <bool HasOffset> void add_offset(float* out) {
#ifndef NO_OFFSET
  float offset = 1;
#endif
  for_each<<<1, 1>>>([=] __device__(int i) {
    out[i] = 0;
#ifndef NO_OFFSET
    if constexpr (HasOffset) out[i] = offset; // LAMBDA: error extended-lambda for the first time
#endif
  });
}
void capture_all(float* out, float level, int visit_count) {
  for_each<<<1, 1>>>([&] __device__(int i) { out[i] = select_overload(level); }); // LAMBDA: error extended-lambda by reference
  for_each<<<1, 1>>>([&] __device__(int i) { // LAMBDA: error extended-lambda by reference
    out[i] = 0;
#ifdef COUNT_VISITS
    ++visit_count;
#endif
  });
  store_callback([&] __host__ __device__() { return level; }); // LAMBDA: error extended-lambda by reference
  level = 2;
  query_result([] __device__(Real value) { return value; }); // LAMBDA: warning extended-lambda queries
  fill_with(out, level);
  hide_name(out);
  add_offset<true>(out);
}

//--- decay.cu
#ifdef DOUBLE_PRECISION
using Real = double;
#define REAL double
#else
using Real = float;
#define REAL float
#endif
#ifndef BLOCK_SIZE
#define BLOCK_SIZE 64
#endif
template <class... Args, class Kernel = void (*)(Args...)>
void start(Kernel kernel, Args... args) { kernel<<<1, 1>>>(args...); }
template <class... Args> void exact(void (*kernel)(Args...), Args... args) { kernel<<<1, 1>>>(args...); }
template <class T> __global__ void copy_one(const T* from, T* to) { *to = *from; }
template <class T, int Size = BLOCK_SIZE> __global__ void copy_last(const T* from, T* to) { *to = from[Size - 1]; }
__global__ void store(float* out, REAL value) { *out = value; }
void launch_all(Real* reals, float* floats) {
  start(copy_one, reals, reals); // DECAY: error kernel-decay
  start(copy_last, floats, floats); // DECAY: error kernel-decay
  exact(store, floats, 0.5); // DECAY: error kernel-decay
}

//--- spaces.h
__device__ float halve(float x) { return x / 2; }

//--- spaces.cu
#include "spaces.h"
__device__ float invert(float x) {
#ifdef FAST_MATH
  return __fdividef(1, x);
#else
  return 1 / x;
#endif
}
float invert_on_host(float x) { return invert(x); } // SPACE: error device-call
float halve_on_host(float x) { return halve(x); } // SPACE: error device-call

struct Curve { __device__ virtual float evaluate(float t) const = 0; }; // SPACE: warning device-virtual
#ifdef SAMPLE_ON_DEVICE
__global__ void sample(const Curve* curve, float* t) { *t = curve->evaluate(*t); }
#endif

//--- redeclarations.h
__device__ int negate(int x);

//--- redeclarations.cu
#include "redeclarations.h"
int negate(int x) { return -x; } // MISMATCH: warning space-mismatch
__device__ int twice(int x);
int twice(int x) { return 2 * x; } // MISMATCH: warning space-mismatch
#ifdef SELF_TEST
int main() { return twice(0); }
#endif

#define DEVICE_FUNCTION __device__
#define INLINE_FUNCTION __host__ __device__ inline
struct Pair {
  DEVICE_FUNCTION int get_first() const;
  int get_second() const;
  int get_sum() const;
};
__host__ __device__ int Pair::get_first() const { return 1; } // MISMATCH: error space-mismatch
INLINE_FUNCTION int Pair::get_second() const { return 2; } // MISMATCH: error space-mismatch
#ifdef __CUDACC__
__host__ __device__
#endif
int Pair::get_sum() const { return 3; } // MISMATCH: error space-mismatch

//--- disabled.cu
#include <hip/hip_runtime.h>
#if defined(__CUDACC__) && 0
#define HOST_DEVICE __host__ __device__
#else
#define HOST_DEVICE
#endif
HOST_DEVICE inline float square(float x) { return x * x; }
__global__ void square_all(float* v) { *v = square(*v); } // DISABLED: error host-call
