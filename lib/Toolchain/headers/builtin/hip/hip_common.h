// Under CUDA, HIP wraps NVIDIA's runtime and defines the NVIDIA platform macros.
#pragma once

#if defined(__CUDA__) && !defined(__HIP__)
#ifndef __HIP_PLATFORM_NVIDIA__
#define __HIP_PLATFORM_NVIDIA__
#endif
#ifndef __HIP_PLATFORM_NVCC__
#define __HIP_PLATFORM_NVCC__
#endif
#define __HIPCC__
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif
#endif
