// Lets the same sources build with nvcc and with hipcc.
#pragma once

#ifdef __HIP__
#include <hip/hip_runtime.h>
#else
#include <cuda_runtime.h>
#endif

#define SIM_HOST_DEVICE __host__ __device__

constexpr int threadsPerBlock = 256;

inline int blocksFor(int count) { return (count + threadsPerBlock - 1) / threadsPerBlock; }
