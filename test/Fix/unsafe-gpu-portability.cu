// Each fix here could change a result or break another configuration, so --fix skips it or
// applies an alternative.
// RUN: %check %s --checks ambiguous-overload --targets all --only ambiguous.cu --prefix AMBIGUOUS --unchanged
// RUN: %check %s --checks ambiguous-overload --targets gcc5 --only classify.cpp,scalar-call.cpp --prefix LIBRARY --unchanged
// RUN: %check %s --checks ambiguous-overload --targets gcc5 --only conversion.cpp --prefix CONVERSION --fix --fixed-prefix INCLUDE
// RUN: %check %s --checks overload-drift --targets gcc5 --only drift.cpp --prefix DRIFT --unchanged
// RUN: %check %s --checks brace-assignment --targets nvcc,clang --only narrowing.cu --prefix NARROWING --unchanged
// RUN: %check %s --checks brace-assignment --targets nvcc --only fields.cu --prefix FIELDS --fix --fixed-prefix CAST --compile-with nvcc
// RUN: %check %s --checks brace-assignment --targets nvcc --only cxx03.cu --prefix CXX03 --unchanged -- -std=c++03
// RUN: %check %s --checks device-rtti,host-variable --targets nvcc --only device.cu --prefix DEVICE --unchanged
// RUN: %check %s --checks transitive-include --targets nvcc --only guarded-use.cu,alternative.cu,tested-macro.cu,configured.cu --prefix HEADER --unchanged
// RUN: %check %s --checks missing-runtime-include --only inactive-switch.hip --prefix RUNTIME --unchanged

//--- ambiguous.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#include <hip/hip_fp16.h>
#else
#include <cuda_fp16.h>
#endif
#ifdef USE_DOUBLE
typedef double Storage;
typedef double Real;
#define LOWER_BOUND 0.1
#else
typedef __half Storage;
typedef float Real;
#define LOWER_BOUND 0
#endif
#ifndef MINIMUM
#define MINIMUM 1
#endif
#define SCALE_AND_MEASURE(value) (value * 0.5f + sizeof(value))
struct Tagged {
  __device__ Tagged &operator=(float) { return *this; }
  __device__ Tagged &operator=(double) { return *this; }
};
__global__ void convert(float *f, long *l, Storage *s, Real *r, __half *h, Tagged *tagged, int i) {
  f[0] = s[0] * 0.5f; // AMBIGUOUS: error ambiguous-overload
  f[1] = SCALE_AND_MEASURE(h[0]); // AMBIGUOUS: error ambiguous-overload
  r[0] = max(r[0], 1); // AMBIGUOUS: error ambiguous-overload
  f[2] = max(f[2], LOWER_BOUND); // AMBIGUOUS: error ambiguous-overload
  constexpr int minimum = MINIMUM;
  f[3] = max(f[3], minimum); // AMBIGUOUS: error ambiguous-overload
  l[0] = max(i, l[0]); // AMBIGUOUS: error ambiguous-overload
  *tagged = max(f[4], 0); // AMBIGUOUS: error ambiguous-overload
}

struct Tiny {
  float value;
  __host__ __device__ operator float() const { return value; }
  __host__ __device__ operator double() const { return value; }
};
namespace num {
#ifndef USE_GLOBAL_FMA
__device__ Tiny fma(Tiny a, Tiny b, Tiny c) { return {a.value * b.value + c.value}; }
#endif
__global__ void accumulate(Tiny *v) {
  v[2] = fma(v[0], v[1], v[2]); // AMBIGUOUS: error ambiguous-overload
}
}

//--- classify.cpp
#include <cmath>
using std::isinf; // LIBRARY: error ambiguous-overload
#ifdef VALIDATE
bool is_infinite(double value) { return isinf(value); }
#endif

//--- scalar-call.cpp
template <class T> T abs(T value) { return value * value; } // LIBRARY: error ambiguous-overload
int get_norm(int value) { return abs(value); }

//--- conversion.cpp
// INCLUDE: #include <cstdlib>
// INCLUDE: struct Phasor { Phasor(float) {} };
struct Phasor { Phasor(float) {} };
inline float abs(Phasor) { return 0; } // CONVERSION: error ambiguous-overload
void rotate(Phasor);
#ifdef ROTATE
void rotate_once() { rotate(1.f); }
#endif

//--- drift.cpp
#include <cmath>
#include <math.h>
#include <stdlib.h>
double get_magnitude(double value) { return abs(value); } // DRIFT: error overload-drift
double get_root(float value) { return sqrt(value); } // DRIFT: warning overload-drift
double halve_short(short value) { return std::abs(value) / 2; } // DRIFT: warning overload-drift
double halve_int(int value) { return std::abs(value) / 2; } // DRIFT: warning overload-drift

//--- narrowing.cu
#ifndef REAL
#define REAL float
#endif
#define STORE_BOTH(value) point = {value, 1}, out[1] = value
struct Sample { REAL x, y; };
struct Point { float x; int y; };
__device__ void assign(Sample &sample, Point &point, double *out, double wide) {
  sample = {wide, 0}; // NARROWING: error brace-assignment
  REAL values[] = {wide}; // NARROWING: error brace-assignment
  STORE_BOTH(wide); // NARROWING: error brace-assignment
}

//--- fields.cu
struct Options {
  bool transposed;
#ifdef WITH_STRIDE
  int stride;
#endif
};
__device__ void reset(Options &options, int layout) {
  options = {layout & 1}; // FIELDS: error brace-assignment
  // CAST: options = {static_cast<bool>(layout & 1)};
}

//--- cxx03.cu
struct Link { int index; int weight; };
struct Edge { Link link; };
template <class T> __device__ void assign_pair(T &pair, int x, int y) {
  pair = {x, y}; // CXX03: error brace-assignment
}
__device__ void assign_links(Edge *edges, Link &link_of_the_previous_iteration, int x, int y) {
  edges[edges->link.index].link = {x, y}; // CXX03: error brace-assignment
  link_of_the_previous_iteration = {x, y}; // CXX03: error brace-assignment
}

//--- device.cu
struct Node { __device__ virtual int get_arity() const { return 2; } };
struct Leaf : Node {};
#ifdef LEAVES_ONLY
typedef Leaf Target;
#else
typedef Node Target;
#endif
__global__ void cast_node(Node *node, Target **out) {
  *out = dynamic_cast<Target *>(node); // DEVICE: error device-rtti
}

#ifndef REAL
#define REAL float
#endif
constexpr int limit = 100;
constexpr REAL ratio = 0.1;
__device__ const int *saved_address;
__device__ int save_address(const int &value) { saved_address = &value; return value; }
__device__ int get_category(const int &value) { return value; }
__device__ int get_category(int &&value) { return -value; }
__device__ double read_real(const REAL &value) { return value; }
__global__ void pass_constants(double *out) {
  out[0] = save_address(limit); // DEVICE: error host-variable
  out[1] = get_category(limit); // DEVICE: error host-variable
  out[2] = read_real(ratio); // DEVICE: error host-variable
}

//--- guarded-use.cu
#ifdef __CUDACC__
__global__ void convert(float *v) { *v = toHalfTurns(*v); } // HEADER: error transitive-include
#endif

//--- alternative.cu
#ifdef OWN_CONVERSION
__device__ float toHalfTurns(float degrees) { return degrees * (1 / 180.f); }
#endif
__global__ void convert(float *v) { *v = toHalfTurns(*v); } // HEADER: error transitive-include

//--- tested-macro.cu
__global__ void convert(float *v) { *v = toHalfTurns(*v); } // HEADER: error transitive-include
#ifdef HAS_ANGLES
__global__ void clear(float *v) { *v = 0; }
#endif

//--- configured.cu
#define FAST_ANGLES
__global__ void convert(float *v) { *v = toHalfTurns(*v); } // HEADER: error transitive-include

//--- angles.h
#pragma once
#define HAS_ANGLES
#ifdef FAST_ANGLES
#endif
__device__ inline float toHalfTurns(float degrees) { return degrees / 180.f; }

//--- inactive-switch.hip
#ifdef USE_SYNC
#define HIP_ENABLE_WARP_SYNC_BUILTINS
#endif
__device__ __forceinline__ int get_zero() { return 0; } // RUNTIME: error missing-runtime-include
#include <hip/hip_runtime.h>
