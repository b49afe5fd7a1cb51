// The handles shared by the CUDA and HIP runtime APIs, and the device functions that take them.
#pragma once

#ifdef __HIP__
typedef struct ihipStream_t *__gpulint_stream;
typedef struct ihipEvent_t *__gpulint_event;
typedef struct __hip_texture *__gpulint_texture;
typedef struct __hip_surface *__gpulint_surface;
#else
typedef struct CUstream_st *__gpulint_stream;
typedef struct CUevent_st *__gpulint_event;
typedef unsigned long long __gpulint_texture, __gpulint_surface;
#endif

// The functions that Clang lowers `<<<...>>>` to; the name depends on the dialect and SDK version.
#define __GPULINT_LAUNCH_HOOK(name)                                                                \
  extern "C" int name(dim3, dim3, size_t = 0, __gpulint_stream = nullptr);
#ifdef __HIP__
__GPULINT_LAUNCH_HOOK(__hipPushCallConfiguration) __GPULINT_LAUNCH_HOOK(hipConfigureCall)
#else
__GPULINT_LAUNCH_HOOK(__cudaPushCallConfiguration) __GPULINT_LAUNCH_HOOK(cudaConfigureCall)
#endif

// Each texture fetch has two overloads: one returns the value, one stores it through a pointer.
#define __GPULINT_FETCH(name, ...)                                                                 \
  template <class __T> __device__ __T name(__gpulint_texture, __VA_ARGS__);                        \
  template <class __T> __device__ void name(__T *, __gpulint_texture, __VA_ARGS__);
#define __GPULINT_FILTERED(name, Gradient, ...)                                                    \
  __GPULINT_FETCH(name, __VA_ARGS__)                                                               \
  __GPULINT_FETCH(name##Lod, __VA_ARGS__, float)                                                   \
  __GPULINT_FETCH(name##Grad, __VA_ARGS__, Gradient, Gradient)
__GPULINT_FETCH(tex1Dfetch, int)
__GPULINT_FETCH(tex2Dgather, float, float, int = 0)
__GPULINT_FILTERED(tex1D, float, float)
__GPULINT_FILTERED(tex2D, float2, float, float)
__GPULINT_FILTERED(tex3D, float4, float, float, float)
__GPULINT_FILTERED(tex1DLayered, float, float, int)
__GPULINT_FILTERED(tex2DLayered, float2, float, float, int)
__GPULINT_FILTERED(texCubemap, float4, float, float, float)
__GPULINT_FILTERED(texCubemapLayered, float4, float, float, float, int)

// The last argument is the boundary mode.
#define __GPULINT_SURFACE(name, ...)                                                               \
  template <class __T> __device__ __T name##read(__gpulint_surface, __VA_ARGS__, int = 0);         \
  template <class __T> __device__ void name##read(__T *, __gpulint_surface, __VA_ARGS__, int = 0); \
  template <class __T> __device__ void name##write(__T, __gpulint_surface, __VA_ARGS__, int = 0);
__GPULINT_SURFACE(surf1D, int)
__GPULINT_SURFACE(surf2D, int, int)
__GPULINT_SURFACE(surf3D, int, int, int)
__GPULINT_SURFACE(surf1DLayered, int, int)
__GPULINT_SURFACE(surf2DLayered, int, int, int)
__GPULINT_SURFACE(surfCubemap, int, int, int)
__GPULINT_SURFACE(surfCubemapLayered, int, int, int)
