// In nvcc, threadIdx and the other built-in variables are copyable objects. These types replace
// Clang's non-copyable ones, under the names that Clang's other headers expect.
#pragma once
#pragma clang system_header
#define __CUDA_BUILTIN_VARS_H

struct uint3;
struct dim3;
#define GPULINT_INDEX(name)                                                                        \
  struct __cuda_builtin_##name##_t {                                                               \
    unsigned x, y, z;                                                                              \
    __attribute__((device)) operator dim3() const;                                                 \
    __attribute__((device)) operator uint3() const;                                                \
  };                                                                                               \
  extern __attribute__((device)) const __cuda_builtin_##name##_t name;
GPULINT_INDEX(threadIdx) GPULINT_INDEX(blockIdx) GPULINT_INDEX(blockDim) GPULINT_INDEX(gridDim)
#undef GPULINT_INDEX

__attribute__((device)) const int warpSize = 32;
