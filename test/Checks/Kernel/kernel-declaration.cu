// RUN: %check %s --checks kernel-declaration --targets all --only all.cu --rejected-by hipcc,nvcc
// RUN: %check %s --checks kernel-declaration --targets nvcc,hipcc --only nvcc.cu --prefix NVCC \
// RUN:   --rejected-by nvcc --accepted-by hipcc
// RUN: %check %s --checks kernel-declaration --targets all --only clean.cu --prefix NONE \
// RUN:   --accepted-by hipcc,nvcc

//--- all.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
__global__ int counts() { return 1; } // EXPECT: error kernel-declaration [nvcc,hipcc,clang] must return void
struct Grid { __global__ void clear() {} }; // EXPECT: error kernel-declaration [nvcc,hipcc,clang] member function

//--- nvcc.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
#include <initializer_list>
struct Grid { static __global__ void clear() {} }; // NVCC: error kernel-declaration [nvcc] member function
template <class T> struct Cells { static __global__ void clear(T*) {} }; // NVCC: error kernel-declaration [nvcc]
__global__ void logs(int, ...) {} // NVCC: error kernel-declaration [nvcc] '...'
__global__ void sums(std::initializer_list<int> terms) {} // NVCC: error kernel-declaration [nvcc] initializer_list

//--- clean.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
struct Grid { friend __global__ void clear(Grid); };
__global__ void clear(Grid) {}
template <class... Terms> __global__ void sums(Terms...) {}
struct initializer_list { int first; };
__global__ void takes(initializer_list) {}
