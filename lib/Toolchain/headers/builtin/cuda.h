// The commonly used subset of CUDA's driver API. Its functions accept any arguments.
#pragma once

#include <cuda_runtime.h>
#include <stdint.h>

#define __cuda_cuda_h__
#define CUDAAPI
#define CUDA_CB

typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef int CUdevice;
typedef unsigned long long CUdeviceptr, CUmemGenericAllocationHandle;
typedef __gpulint_texture CUtexObject;
typedef __gpulint_surface CUsurfObject;
typedef struct CUctx_st *CUcontext;
typedef struct CUmod_st *CUmodule;
typedef struct CUlib_st *CUlibrary;
typedef struct CUkern_st *CUkernel;
typedef struct CUarray_st *CUarray;
typedef struct CUlinkState_st *CUlinkState;
typedef struct CUgraphicsResource_st *CUgraphicsResource;
typedef cudaFunction_t CUfunction;
typedef cudaStream_t CUstream;
typedef cudaEvent_t CUevent;
typedef cudaGraph_t CUgraph;
typedef cudaGraphNode_t CUgraphNode;
typedef cudaGraphExec_t CUgraphExec;
typedef cudaMemPool_t CUmemoryPool;
typedef cudaUUID_t CUuuid;

typedef enum cudaError_enum {
  CUDA_SUCCESS,
  __GPULINT_EACH(CUDA_ERROR_INVALID_, VALUE, DEVICE, IMAGE, CONTEXT, PTX, SOURCE, HANDLE),
  __GPULINT_EACH(CUDA_ERROR_NOT_, INITIALIZED, FOUND, READY, PERMITTED, SUPPORTED),
  __GPULINT_EACH(CUDA_ERROR_, OUT_OF_MEMORY, DEINITIALIZED, NO_DEVICE, NO_BINARY_FOR_GPU,
                 FILE_NOT_FOUND, ILLEGAL_ADDRESS, LAUNCH_FAILED, LAUNCH_OUT_OF_RESOURCES,
                 PEER_ACCESS_ALREADY_ENABLED, UNKNOWN),
} CUresult;

enum CUdevice_attribute {
  __GPULINT_EACH(CU_DEVICE_ATTRIBUTE_MAX_, THREADS_PER_BLOCK, THREADS_PER_MULTIPROCESSOR,
                 BLOCK_DIM_X, BLOCK_DIM_Y, BLOCK_DIM_Z, GRID_DIM_X, GRID_DIM_Y, GRID_DIM_Z,
                 SHARED_MEMORY_PER_BLOCK, SHARED_MEMORY_PER_BLOCK_OPTIN,
                 SHARED_MEMORY_PER_MULTIPROCESSOR, REGISTERS_PER_BLOCK),
  __GPULINT_EACH(CU_DEVICE_ATTRIBUTE_, WARP_SIZE, CLOCK_RATE, MEMORY_CLOCK_RATE, L2_CACHE_SIZE,
                 GLOBAL_MEMORY_BUS_WIDTH, MULTIPROCESSOR_COUNT, INTEGRATED, COMPUTE_MODE,
                 COMPUTE_CAPABILITY_MAJOR, COMPUTE_CAPABILITY_MINOR, UNIFIED_ADDRESSING,
                 MANAGED_MEMORY, GENERIC_COMPRESSION_SUPPORTED,
                 VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED, VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED),
};
enum CUcomputemode { __GPULINT_EACH(CU_COMPUTEMODE_, DEFAULT, PROHIBITED, EXCLUSIVE_PROCESS) };
enum CUfunction_attribute {
  __GPULINT_EACH(CU_FUNC_ATTRIBUTE_, MAX_THREADS_PER_BLOCK, SHARED_SIZE_BYTES, LOCAL_SIZE_BYTES,
                 NUM_REGS, MAX_DYNAMIC_SHARED_SIZE_BYTES)
};
enum CUctx_flags { __GPULINT_EACH(CU_CTX_, SCHED_AUTO, SCHED_BLOCKING_SYNC, MAP_HOST) };
enum CUstream_flags { __GPULINT_EACH(CU_STREAM_, DEFAULT, NON_BLOCKING) };
enum CUevent_flags { __GPULINT_EACH(CU_EVENT_, DEFAULT, BLOCKING_SYNC, DISABLE_TIMING) };
enum CUmemorytype { __GPULINT_EACH(CU_MEMORYTYPE_, HOST, DEVICE, ARRAY, UNIFIED) };
struct CUctxCreateParams { void *execAffinityParams; int numExecAffinityParams; void *cigParams; };
#define CU_LAUNCH_PARAM_END ((void *)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void *)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void *)2)

// Virtual memory.
enum CUmemAllocationType { __GPULINT_EACH(CU_MEM_ALLOCATION_TYPE_, INVALID, PINNED) };
enum CUmemAllocationCompType { __GPULINT_EACH(CU_MEM_ALLOCATION_COMP_, NONE, GENERIC) };
enum CUmemLocationType { __GPULINT_EACH(CU_MEM_LOCATION_TYPE_, INVALID, DEVICE, HOST) };
enum CUmemAccess_flags { __GPULINT_EACH(CU_MEM_ACCESS_FLAGS_PROT_, NONE, READ, READWRITE) };
enum CUmemAllocationHandleType {
  __GPULINT_EACH(CU_MEM_HANDLE_TYPE_, NONE, POSIX_FILE_DESCRIPTOR, WIN32, FABRIC)
};
enum CUmemAllocationGranularity_flags {
  __GPULINT_EACH(CU_MEM_ALLOC_GRANULARITY_, MINIMUM, RECOMMENDED)
};
struct CUmemLocation { CUmemLocationType type; int id; };
struct CUmemAccessDesc { CUmemLocation location; CUmemAccess_flags flags; };
struct CUmemAllocationProp {
  CUmemAllocationType type;
  CUmemAllocationHandleType requestedHandleTypes;
  CUmemLocation location;
  void *win32HandleMetaData;
  struct { unsigned char compressionType, gpuDirectRDMACapable; } allocFlags;
};

// Descriptors for the tensor memory accelerator, which kernels take by value.
struct __align__(128) CUtensorMap { cuuint64_t opaque[16]; };

__GPULINT_HOST(CUresult(...))
    __GPULINT_EACH(cu, Init, DriverGetVersion, GetErrorName, GetErrorString, GetProcAddress,
                   LaunchKernel, LaunchCooperativeKernel, FuncGetAttribute, FuncSetAttribute,
                   PointerGetAttribute, OccupancyMaxPotentialBlockSize,
                   OccupancyMaxActiveBlocksPerMultiprocessor, TensorMapEncodeTiled),
    __GPULINT_EACH(cuDevice, Get, GetCount, GetName, GetUuid, GetAttribute, TotalMem, CanAccessPeer,
                   PrimaryCtxRetain, PrimaryCtxRelease, PrimaryCtxGetState),
    __GPULINT_EACH(cuCtx, Create, Destroy, GetCurrent, SetCurrent, PushCurrent, PopCurrent,
                   GetDevice, Synchronize, EnablePeerAccess),
    __GPULINT_EACH(cuModule, Load, LoadData, LoadDataEx, Unload, GetFunction, GetGlobal),
    __GPULINT_EACH(cuLink, Create, AddData, AddFile, Complete, Destroy),
    __GPULINT_EACH(cuStream, Create, Destroy, Query, Synchronize, WaitEvent, GetCtx),
    __GPULINT_EACH(cuEvent, Create, Destroy, Query, Synchronize, Record, ElapsedTime),
    __GPULINT_EACH(cuMem, Alloc, AllocHost, AllocManaged, AllocPitch, AllocAsync, HostAlloc, Free,
                   FreeHost, FreeAsync, GetInfo, GetAddressRange, AddressReserve, AddressFree,
                   Create, Release, Map, Unmap, SetAccess, GetAllocationGranularity,
                   ExportToShareableHandle, ImportFromShareableHandle),
    __GPULINT_EACH(cuMemcpy, , Async, HtoD, DtoH, DtoD, HtoDAsync, DtoHAsync, DtoDAsync),
    __GPULINT_EACH(cuMemsetD, 8, 16, 32, 8Async, 16Async, 32Async);
