// The HIP runtime API. Under CUDA, this corresponds to HIP's wrapper layer for NVIDIA GPUs.
#pragma once

#include <hip/hip_common.h>
#include <hip/hip_version.h>
#include <stdint.h>
#include <stdio.h>

// Include guards that projects test to detect these declarations.
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_DRIVER_TYPES_H

#define __GPULINT_PREFIX hip
#define __GPULINT_PICK(forCuda, forHip) forHip
#include "api.inc"

#define hipStreamPerThread ((hipStream_t)2)
#define HIP_SYMBOL(name) name
#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define hipLaunchKernelGGL(kernel, ...) __GPULINT_LAUNCH((kernel), __VA_ARGS__)
#define __GPULINT_LAUNCH(kernel, grid, block, bytes, stream, ...)                                  \
  do {                                                                                             \
    kernel<<<(grid), (block), (bytes), (stream)>>>(__VA_ARGS__);                                   \
  } while (0)

#define hipThreadIdx_x (threadIdx.x)
#define hipThreadIdx_y (threadIdx.y)
#define hipThreadIdx_z (threadIdx.z)
#define hipBlockIdx_x (blockIdx.x)
#define hipBlockIdx_y (blockIdx.y)
#define hipBlockIdx_z (blockIdx.z)
#define hipBlockDim_x (blockDim.x)
#define hipBlockDim_y (blockDim.y)
#define hipBlockDim_z (blockDim.z)
#define hipGridDim_x (gridDim.x)
#define hipGridDim_y (gridDim.y)
#define hipGridDim_z (gridDim.z)

// Pinned memory.
enum : unsigned {
  __GPULINT_EACH(hipHostMalloc, Default, Portable, Mapped, WriteCombined, NumaUser, Coherent,
                 NonCoherent),
  __GPULINT_EACH(hipDeviceMalloc, Default, Finegrained),
  __GPULINT_EACH(hipEventReleaseTo, Device, System),
};
hipError_t hipHostMalloc(void **, size_t, unsigned), hipHostFree(void *);
template <class __T> hipError_t hipHostMalloc(__T **, size_t, unsigned = 0) { return {}; }

// Equivalents of CUDA's driver API.
typedef int hipDevice_t;
typedef void *hipDeviceptr_t;
typedef struct ihipCtx_t *hipCtx_t;
typedef struct ihipModule_t *hipModule_t;
typedef struct ihipMemGenericAllocationHandle *hipMemGenericAllocationHandle_t;
enum hipMemAllocationGranularity_flags {
  __GPULINT_EACH(hipMemAllocationGranularity, Minimum, Recommended)
};
struct hipMemAllocationProp {
  hipMemAllocationType type;
  hipMemAllocationHandleType requestedHandleType;
  hipMemLocation location;
};
#define HIP_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define HIP_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)
#define HIP_LAUNCH_PARAM_END ((void *)3)
__GPULINT_HOST(hipError_t(...)) hipInit, hipExtMallocWithFlags, hipExtStreamCreateWithCUMask,
    __GPULINT_EACH(hipDevice, Get, GetName, GetUuid, TotalMem, ComputeCapability),
    __GPULINT_EACH(hipCtx, Create, Destroy, GetCurrent, SetCurrent, PushCurrent, PopCurrent),
    __GPULINT_EACH(hipModule, Load, LoadData, LoadDataEx, Unload, GetFunction, GetGlobal,
                   LaunchKernel),
    __GPULINT_EACH(hipMemcpy, WithStream, HtoD, DtoH, DtoD, HtoDAsync, DtoHAsync, DtoDAsync),
    __GPULINT_EACH(hipMemsetD, 8, 16, 32, 8Async, 16Async, 32Async),
    __GPULINT_EACH(hipMem, AddressReserve, AddressFree, Create, Release, Map, Unmap, SetAccess,
                   GetAllocationGranularity);

#ifdef __HIP__
// Texture references, which CUDA 12 removed.
template <class __T, int = 1, int = hipReadModeElementType>
struct __attribute__((device_builtin_texture_type)) texture {
  int normalized;
  hipTextureFilterMode filterMode;
  hipTextureAddressMode addressMode[3];
  hipChannelFormatDesc channelDesc;
};
#define __GPULINT_FETCH_REFERENCE(name, ...)                                                       \
  template <class __T, int __type, int __mode>                                                     \
  __device__ __T name(texture<__T, __type, __mode>, __VA_ARGS__);
__GPULINT_FETCH_REFERENCE(tex1Dfetch, int)
__GPULINT_FETCH_REFERENCE(tex1D, float)
__GPULINT_FETCH_REFERENCE(tex2D, float, float)
__GPULINT_FETCH_REFERENCE(tex3D, float, float, float)
__GPULINT_HOST(hipError_t(...)) __GPULINT_EACH(hipBindTexture, , 2D, ToArray), hipUnbindTexture;
#else
hipError_t hipCUDAErrorTohipError(cudaError_t);
#endif
