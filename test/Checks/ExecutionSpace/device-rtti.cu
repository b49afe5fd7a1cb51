// RUN: %check %s --checks device-rtti --targets all --only faults.cu \
// RUN:   --rejected-by hipcc,nvcc
// RUN: %check %s --checks device-rtti --targets all --only fixable.cu \
// RUN:   --prefix FIXABLE --fix

//--- faults.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

#include <typeinfo>
struct Node { __host__ __device__ virtual int arity() const { return 2; } };
struct Leaf : Node {};
__global__ void down(Node* node, Leaf** out) { *out = dynamic_cast<Leaf*>(node); } // EXPECT: error device-rtti [nvcc,hipcc,clang]
__global__ void named(const void** out) { *out = &typeid(int); } // EXPECT: error device-rtti [nvcc] 'typeid'
__host__ __device__ inline Leaf* unused(Node* node) { return dynamic_cast<Leaf*>(node); } // EXPECT: error device-rtti [nvcc]
Leaf* host(Node* node) { return dynamic_cast<Leaf*>(node); }

//--- fixable.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif

struct Node { __device__ virtual int arity() const { return 2; } };
struct Leaf : Node {};
__global__ void up(Leaf* leaf, Node** out) { *out = dynamic_cast<Node*>(leaf); } // FIXABLE: error device-rtti [nvcc]
// FIXED: *out = static_cast<Node*>(leaf);
