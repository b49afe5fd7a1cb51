// RUN: %check %s --checks kernel-call --targets all --only called.cu --prefix CALLED \
// RUN:   --rejected-by hipcc,nvcc
// RUN: %check %s --checks kernel-call --targets all --only launched.cu --prefix LAUNCHED \
// RUN:   --rejected-by hipcc,nvcc
// RUN: %check %s --checks kernel-call --targets all --only typed.cu --prefix TYPED \
// RUN:   --rejected-by hipcc --accepted-by nvcc
//
// A device-side launch is reported as an error only if the compile command is known.
// RUN: rm -rf %t && split-file %s %t && cd %t
// RUN: %exits 2 gpulint nested.cu
// RUN: write_database() { printf '[{"directory": "%%s", "file": "nested.cu", "command": "nvcc %%s -c nested.cu"}]' "$PWD" "$1" > compile_commands.json; }
// RUN: write_database -O2 && %exits 1 gpulint nested.cu | grep 'needs relocatable device code .kernel-call.'
// RUN: write_database -rdc=true && gpulint nested.cu

//--- called.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
__global__ void clear(int* v) { *v = 0; }
void run(int* v) {
  clear(v); // CALLED: error kernel-call [nvcc,hipcc,clang] without '<<<...>>>'
  clear<<<1, 1>>>(v);
}

//--- launched.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
void clear(int* v) { *v = 0; }
void run(int* v) { clear<<<1, 1>>>(v); } // LAUNCHED: error kernel-call [nvcc,hipcc,clang] only a kernel

//--- typed.cu
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#endif
__global__ void clear(int* v) { *v = 0; }
using Result = decltype(clear(nullptr)); // TYPED: error kernel-call [hipcc,clang]

//--- nested.cu
__global__ void child() {}
__global__ void parent() { child<<<1, 1>>>(); }
