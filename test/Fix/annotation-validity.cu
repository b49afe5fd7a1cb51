// An annotation is valid for every includer: its macro is defined on every #if path, and it follows
// a leading attribute. An `#if 0` branch does not make it unsafe.
// RUN: %check %s --checks host-call --targets nvcc --fix --compile-with nvcc

//--- config.h
#ifdef __CUDACC__
#define LIB_FUNCTION __host__ __device__
#else
#define LIB_FUNCTION
#endif
//--- conditional-include.h
#ifndef NO_CONFIG
#include "config.h"
#endif
inline int get_one() { return 1; }
// FIXED: GPU_HOST_DEVICE inline int get_one()
//--- attribute.h
#include "config.h"
template <class T> [[nodiscard]] T twice(T x) {
#if 0
  std::cerr << x;
#endif
  return x + x;
}
// FIXED: template <class T> {{\[\[nodiscard\]\]}} LIB_FUNCTION T twice
//--- counter.h
#include "config.h"
struct Counter { int get_count() const; };
#include "counter.ipp"
//--- counter.ipp
inline int Counter::get_count() const { return 1; }
// FIXED: LIB_FUNCTION inline int Counter::get_count
//--- main.cu
#include "conditional-include.h"
#include "attribute.h"
#include "counter.h"
__global__ void kernel(int *out) {
  out[0] = get_one(); // EXPECT: error host-call
  out[2] = Counter().get_count(); // EXPECT: error host-call
  out[1] = twice(1); // EXPECT: error host-call
}
