// The CUDA runtime API.
#pragma once

// Include guards that projects test to detect these declarations.
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__
#define __HOST_DEFINES_H__

#define CUDARTAPI
#define CUDART_CB

#define __GPULINT_PREFIX cuda
#define __GPULINT_PICK(forCuda, forHip) forCuda
#include "api.inc"

#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
enum cudaRoundMode { __GPULINT_EACH(cudaRound, Nearest, Zero, PosInf, MinInf) };

#ifdef __HIP__
// Not macros: after hipify, `#if CUDART_VERSION` evaluates to 0.
enum { CUDART_VERSION = 13000, CUDA_VERSION = 13000 };
// For headers that declare the handles themselves, to avoid including the runtime.
#define CUstream_st ihipStream_t
#define CUevent_st ihipEvent_t
#else
// Device-only functions.
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)
__device__ void cudaGridDependencySynchronize(), cudaTriggerProgrammaticLaunchCompletion(),
    cudaGraphSetConditional(cudaGraphConditionalHandle, unsigned);
extern "C" __device__ void *cudaGetParameterBuffer(size_t, size_t);
extern "C" __device__ cudaError_t cudaLaunchDevice(void *, void *, dim3, dim3, unsigned,
                                                   cudaStream_t);
#endif
