// RUN: %check %s --checks device-virtual --targets all --only faults.cu \
// RUN:   --accepted-by hipcc
// RUN: %check %s --checks device-virtual --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --unsafe-fixes

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#include "interface.h"
struct Curve { __device__ virtual float at(float t) const = 0; };
__global__ void sample(const Curve* curve, float* t) { *t = curve->at(*t); }
struct Plain { __device__ virtual float at(float t) const { return t; } };
struct Host { virtual void run() = 0; };

//--- interface.h
struct Filter { __device__ virtual float apply(float x) const = 0; };
struct Invert : Filter { __device__ float apply(float x) const override { return 1 - x; } };

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#define BOTH_SIDES __host__ __device__
struct Arena {
  BOTH_SIDES virtual void* borrow(int bytes) = 0; // FIXABLE: warning device-virtual
  __host__ __device__ virtual void restore(void* block) = 0;
  // FIXED: {{^}}  virtual void* borrow(int bytes) = 0;
  // FIXED: {{^}}  virtual void restore(void* block) = 0;
};
struct Heap : Arena {
  void restore(void*) override {} // FIXABLE: error device-virtual [nvcc,hipcc,clang]
};

struct Curve { __device__ virtual float at(float t) const = 0; };
struct Line : Curve {
  float at(float t) const override { return t; } // FIXABLE: error device-virtual
  // FIXED: __device__ float at(float t) const override
};
__global__ void sample(const Curve* curve, float* t) { *t = curve->at(*t); }
