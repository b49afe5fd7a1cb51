/* Declarations of the commonly used OpenCL host API, for checking host code where no OpenCL headers
   are installed. A test compares every name here with the real header. */
#pragma once
#pragma clang system_header

#include <stddef.h>
#include <stdint.h>

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#define CL_VERSION_1_0 1
#define CL_VERSION_1_1 1
#if CL_TARGET_OPENCL_VERSION >= 120
#define CL_VERSION_1_2 1
#endif
#if CL_TARGET_OPENCL_VERSION >= 200
#define CL_VERSION_2_0 1
#endif
#define CL_API_CALL
#define CL_API_ENTRY
#define CL_CALLBACK

#define __GPULINT_CL_VECTOR(T, N, half, ...)                                                       \
  typedef union {                                                                                  \
    T s[N] __attribute__((aligned(N * sizeof(T))));                                                \
    struct { T __VA_ARGS__; };                                                                     \
    struct { half lo, hi; };                                                                       \
  } T##N;
#define __GPULINT_CL_SCALAR(T, C)                                                                  \
  typedef C T;                                                                                     \
  __GPULINT_CL_VECTOR(T, 2, T, x, y; }; struct { T s0, s1)                                         \
  __GPULINT_CL_VECTOR(T, 4, T##2, x, y, z, w; }; struct { T s0, s1, s2, s3)                        \
  __GPULINT_CL_VECTOR(T, 8, T##4, x, y, z, w; }; struct { T s0, s1, s2, s3, s4, s5, s6, s7)        \
  __GPULINT_CL_VECTOR(T, 16, T##8, x, y, z, w; };                                                  \
                      struct { T s0, s1, s2, s3, s4, s5, s6, s7, s8, s9, sA, sB, sC, sD, sE, sF)   \
  typedef T##4 T##3;
__GPULINT_CL_SCALAR(cl_char, int8_t)
__GPULINT_CL_SCALAR(cl_uchar, uint8_t)
__GPULINT_CL_SCALAR(cl_short, int16_t)
__GPULINT_CL_SCALAR(cl_ushort, uint16_t)
__GPULINT_CL_SCALAR(cl_int, int32_t)
__GPULINT_CL_SCALAR(cl_uint, uint32_t)
__GPULINT_CL_SCALAR(cl_long, int64_t)
__GPULINT_CL_SCALAR(cl_ulong, uint64_t)
__GPULINT_CL_SCALAR(cl_half, uint16_t)
__GPULINT_CL_SCALAR(cl_float, float)
__GPULINT_CL_SCALAR(cl_double, double)

typedef struct _cl_platform_id *cl_platform_id;
typedef struct _cl_device_id *cl_device_id;
typedef struct _cl_context *cl_context;
typedef struct _cl_command_queue *cl_command_queue;
typedef struct _cl_mem *cl_mem;
typedef struct _cl_program *cl_program;
typedef struct _cl_kernel *cl_kernel;
typedef struct _cl_event *cl_event;
typedef struct _cl_sampler *cl_sampler;
typedef cl_uint cl_bool, cl_platform_info, cl_device_info, cl_context_info, cl_command_queue_info,
    cl_mem_info, cl_mem_object_type, cl_program_info, cl_program_build_info, cl_kernel_info,
    cl_kernel_work_group_info, cl_event_info, cl_profiling_info, cl_channel_order, cl_channel_type,
    cl_buffer_create_type, cl_device_local_mem_type;
typedef cl_ulong cl_bitfield, cl_device_type, cl_device_fp_config, cl_command_queue_properties,
    cl_queue_properties, cl_mem_flags, cl_map_flags, cl_svm_mem_flags;
typedef cl_int cl_build_status;
typedef intptr_t cl_context_properties;
typedef struct _cl_image_format {
  cl_channel_order image_channel_order;
  cl_channel_type image_channel_data_type;
} cl_image_format;
typedef struct _cl_buffer_region {
  size_t origin, size;
} cl_buffer_region;

enum {
  CL_SUCCESS = 0, CL_DEVICE_NOT_FOUND = -1, CL_DEVICE_NOT_AVAILABLE = -2,
  CL_COMPILER_NOT_AVAILABLE = -3, CL_MEM_OBJECT_ALLOCATION_FAILURE = -4, CL_OUT_OF_RESOURCES = -5,
  CL_OUT_OF_HOST_MEMORY = -6, CL_PROFILING_INFO_NOT_AVAILABLE = -7, CL_MEM_COPY_OVERLAP = -8,
  CL_IMAGE_FORMAT_MISMATCH = -9, CL_IMAGE_FORMAT_NOT_SUPPORTED = -10,
  CL_BUILD_PROGRAM_FAILURE = -11, CL_MAP_FAILURE = -12, CL_MISALIGNED_SUB_BUFFER_OFFSET = -13,
  CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST = -14, CL_COMPILE_PROGRAM_FAILURE = -15,
  CL_LINKER_NOT_AVAILABLE = -16, CL_LINK_PROGRAM_FAILURE = -17, CL_DEVICE_PARTITION_FAILED = -18,
  CL_KERNEL_ARG_INFO_NOT_AVAILABLE = -19,
  CL_INVALID_VALUE = -30, CL_INVALID_DEVICE_TYPE = -31, CL_INVALID_PLATFORM = -32,
  CL_INVALID_DEVICE = -33, CL_INVALID_CONTEXT = -34, CL_INVALID_QUEUE_PROPERTIES = -35,
  CL_INVALID_COMMAND_QUEUE = -36, CL_INVALID_HOST_PTR = -37, CL_INVALID_MEM_OBJECT = -38,
  CL_INVALID_IMAGE_FORMAT_DESCRIPTOR = -39, CL_INVALID_IMAGE_SIZE = -40, CL_INVALID_SAMPLER = -41,
  CL_INVALID_BINARY = -42, CL_INVALID_BUILD_OPTIONS = -43, CL_INVALID_PROGRAM = -44,
  CL_INVALID_PROGRAM_EXECUTABLE = -45, CL_INVALID_KERNEL_NAME = -46,
  CL_INVALID_KERNEL_DEFINITION = -47, CL_INVALID_KERNEL = -48, CL_INVALID_ARG_INDEX = -49,
  CL_INVALID_ARG_VALUE = -50, CL_INVALID_ARG_SIZE = -51, CL_INVALID_KERNEL_ARGS = -52,
  CL_INVALID_WORK_DIMENSION = -53, CL_INVALID_WORK_GROUP_SIZE = -54,
  CL_INVALID_WORK_ITEM_SIZE = -55, CL_INVALID_GLOBAL_OFFSET = -56, CL_INVALID_EVENT_WAIT_LIST = -57,
  CL_INVALID_EVENT = -58, CL_INVALID_OPERATION = -59, CL_INVALID_GL_OBJECT = -60,
  CL_INVALID_BUFFER_SIZE = -61, CL_INVALID_MIP_LEVEL = -62, CL_INVALID_GLOBAL_WORK_SIZE = -63,
  CL_INVALID_PROPERTY = -64, CL_INVALID_IMAGE_DESCRIPTOR = -65, CL_INVALID_COMPILER_OPTIONS = -66,
  CL_INVALID_LINKER_OPTIONS = -67, CL_INVALID_DEVICE_PARTITION_COUNT = -68,
  CL_FALSE = 0, CL_TRUE,
  CL_NON_BLOCKING = 0, CL_BLOCKING,
  CL_COMPLETE = 0, CL_RUNNING, CL_SUBMITTED, CL_QUEUED,
  CL_BUILD_SUCCESS = 0, CL_BUILD_NONE = -1, CL_BUILD_ERROR = -2, CL_BUILD_IN_PROGRESS = -3,
  CL_PLATFORM_PROFILE = 0x900, CL_PLATFORM_VERSION, CL_PLATFORM_NAME, CL_PLATFORM_VENDOR,
  CL_PLATFORM_EXTENSIONS,
  CL_DEVICE_TYPE = 0x1000, CL_DEVICE_VENDOR_ID, CL_DEVICE_MAX_COMPUTE_UNITS,
  CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS, CL_DEVICE_MAX_WORK_GROUP_SIZE, CL_DEVICE_MAX_WORK_ITEM_SIZES,
  CL_DEVICE_MAX_CLOCK_FREQUENCY = 0x100C, CL_DEVICE_ADDRESS_BITS,
  CL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010, CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT,
  CL_DEVICE_IMAGE_SUPPORT = 0x1016, CL_DEVICE_MAX_PARAMETER_SIZE, CL_DEVICE_MAX_SAMPLERS,
  CL_DEVICE_MEM_BASE_ADDR_ALIGN,
  CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE = 0x101D, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE,
  CL_DEVICE_GLOBAL_MEM_SIZE, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, CL_DEVICE_MAX_CONSTANT_ARGS,
  CL_DEVICE_LOCAL_MEM_TYPE, CL_DEVICE_LOCAL_MEM_SIZE,
  CL_DEVICE_NAME = 0x102B, CL_DEVICE_VENDOR, CL_DRIVER_VERSION, CL_DEVICE_PROFILE,
  CL_DEVICE_VERSION, CL_DEVICE_EXTENSIONS, CL_DEVICE_PLATFORM, CL_DEVICE_DOUBLE_FP_CONFIG,
  CL_DEVICE_OPENCL_C_VERSION = 0x103D,
  CL_CONTEXT_REFERENCE_COUNT = 0x1080, CL_CONTEXT_DEVICES, CL_CONTEXT_PROPERTIES,
  CL_CONTEXT_NUM_DEVICES, CL_CONTEXT_PLATFORM,
  CL_QUEUE_CONTEXT = 0x1090, CL_QUEUE_DEVICE, CL_QUEUE_REFERENCE_COUNT, CL_QUEUE_PROPERTIES,
  CL_MEM_TYPE = 0x1100, CL_MEM_FLAGS, CL_MEM_SIZE, CL_MEM_HOST_PTR,
  CL_PROGRAM_REFERENCE_COUNT = 0x1160, CL_PROGRAM_CONTEXT, CL_PROGRAM_NUM_DEVICES,
  CL_PROGRAM_DEVICES, CL_PROGRAM_SOURCE, CL_PROGRAM_BINARY_SIZES, CL_PROGRAM_BINARIES,
  CL_PROGRAM_BUILD_STATUS = 0x1181, CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_LOG,
  CL_KERNEL_FUNCTION_NAME = 0x1190, CL_KERNEL_NUM_ARGS,
  CL_KERNEL_WORK_GROUP_SIZE = 0x11B0, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_LOCAL_MEM_SIZE,
  CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
  CL_EVENT_COMMAND_EXECUTION_STATUS = 0x11D3,
  CL_BUFFER_CREATE_TYPE_REGION = 0x1220,
  CL_PROFILING_COMMAND_QUEUED = 0x1280, CL_PROFILING_COMMAND_SUBMIT, CL_PROFILING_COMMAND_START,
  CL_PROFILING_COMMAND_END,
};
#define CL_DEVICE_TYPE_ALL 0xFFFFFFFF
#define CL_DEVICE_TYPE_DEFAULT (1 << 0)
#define CL_DEVICE_TYPE_CPU (1 << 1)
#define CL_DEVICE_TYPE_GPU (1 << 2)
#define CL_DEVICE_TYPE_ACCELERATOR (1 << 3)
#define CL_DEVICE_TYPE_CUSTOM (1 << 4)
#define CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE (1 << 0)
#define CL_QUEUE_PROFILING_ENABLE (1 << 1)
#define CL_MEM_READ_WRITE (1 << 0)
#define CL_MEM_WRITE_ONLY (1 << 1)
#define CL_MEM_READ_ONLY (1 << 2)
#define CL_MEM_USE_HOST_PTR (1 << 3)
#define CL_MEM_ALLOC_HOST_PTR (1 << 4)
#define CL_MEM_COPY_HOST_PTR (1 << 5)
#define CL_MEM_HOST_WRITE_ONLY (1 << 7)
#define CL_MEM_HOST_READ_ONLY (1 << 8)
#define CL_MEM_HOST_NO_ACCESS (1 << 9)
#define CL_MAP_READ (1 << 0)
#define CL_MAP_WRITE (1 << 1)
#define CL_MAP_WRITE_INVALIDATE_REGION (1 << 2)

#define __GPULINT_CL_INFO size_t, void *, size_t *
#define __GPULINT_CL_EVENTS cl_uint, const cl_event *, cl_event *
#define __GPULINT_CL_OBJECT(Name, T) cl_int clRetain##Name(T), clRelease##Name(T);
typedef void (*__gpulint_cl_context_callback)(const char *, const void *, size_t, void *);
typedef void (*__gpulint_cl_program_callback)(cl_program, void *);

#ifdef __cplusplus
extern "C" {
#endif
__GPULINT_CL_OBJECT(Device, cl_device_id)
__GPULINT_CL_OBJECT(Context, cl_context)
__GPULINT_CL_OBJECT(CommandQueue, cl_command_queue)
__GPULINT_CL_OBJECT(MemObject, cl_mem)
__GPULINT_CL_OBJECT(Program, cl_program)
__GPULINT_CL_OBJECT(Kernel, cl_kernel)
__GPULINT_CL_OBJECT(Event, cl_event)
cl_int clGetPlatformIDs(cl_uint, cl_platform_id *, cl_uint *);
cl_int clGetDeviceIDs(cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *);
cl_int clGetPlatformInfo(cl_platform_id, cl_platform_info, __GPULINT_CL_INFO);
cl_int clGetDeviceInfo(cl_device_id, cl_device_info, __GPULINT_CL_INFO);
cl_int clGetContextInfo(cl_context, cl_context_info, __GPULINT_CL_INFO);
cl_int clGetCommandQueueInfo(cl_command_queue, cl_command_queue_info, __GPULINT_CL_INFO);
cl_int clGetMemObjectInfo(cl_mem, cl_mem_info, __GPULINT_CL_INFO);
cl_int clGetProgramInfo(cl_program, cl_program_info, __GPULINT_CL_INFO);
cl_int clGetProgramBuildInfo(cl_program, cl_device_id, cl_program_build_info, __GPULINT_CL_INFO);
cl_int clGetKernelInfo(cl_kernel, cl_kernel_info, __GPULINT_CL_INFO);
cl_int clGetKernelWorkGroupInfo(cl_kernel, cl_device_id, cl_kernel_work_group_info,
                                __GPULINT_CL_INFO);
cl_int clGetEventInfo(cl_event, cl_event_info, __GPULINT_CL_INFO);
cl_int clGetEventProfilingInfo(cl_event, cl_profiling_info, __GPULINT_CL_INFO);
cl_context clCreateContext(const cl_context_properties *, cl_uint, const cl_device_id *,
                           __gpulint_cl_context_callback, void *, cl_int *);
cl_context clCreateContextFromType(const cl_context_properties *, cl_device_type,
                                   __gpulint_cl_context_callback, void *, cl_int *);
cl_command_queue clCreateCommandQueue(cl_context, cl_device_id, cl_command_queue_properties,
                                      cl_int *);
cl_command_queue clCreateCommandQueueWithProperties(cl_context, cl_device_id,
                                                    const cl_queue_properties *, cl_int *);
cl_mem clCreateBuffer(cl_context, cl_mem_flags, size_t, void *, cl_int *);
cl_mem clCreateSubBuffer(cl_mem, cl_mem_flags, cl_buffer_create_type, const void *, cl_int *);
void *clSVMAlloc(cl_context, cl_svm_mem_flags, size_t, cl_uint);
void clSVMFree(cl_context, void *);
cl_program clCreateProgramWithSource(cl_context, cl_uint, const char **, const size_t *, cl_int *);
cl_program clCreateProgramWithBinary(cl_context, cl_uint, const cl_device_id *, const size_t *,
                                     const unsigned char **, cl_int *, cl_int *);
cl_int clBuildProgram(cl_program, cl_uint, const cl_device_id *, const char *,
                      __gpulint_cl_program_callback, void *);
cl_int clCompileProgram(cl_program, cl_uint, const cl_device_id *, const char *, cl_uint,
                        const cl_program *, const char **, __gpulint_cl_program_callback, void *);
cl_program clLinkProgram(cl_context, cl_uint, const cl_device_id *, const char *, cl_uint,
                         const cl_program *, __gpulint_cl_program_callback, void *, cl_int *);
cl_kernel clCreateKernel(cl_program, const char *, cl_int *);
cl_int clCreateKernelsInProgram(cl_program, cl_uint, cl_kernel *, cl_uint *);
cl_int clSetKernelArg(cl_kernel, cl_uint, size_t, const void *);
cl_int clSetKernelArgSVMPointer(cl_kernel, cl_uint, const void *);
cl_event clCreateUserEvent(cl_context, cl_int *);
cl_int clSetUserEventStatus(cl_event, cl_int);
cl_int clSetEventCallback(cl_event, cl_int, void (*)(cl_event, cl_int, void *), void *);
cl_int clWaitForEvents(cl_uint, const cl_event *);
cl_int clFlush(cl_command_queue);
cl_int clFinish(cl_command_queue);
cl_int clEnqueueReadBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *,
                           __GPULINT_CL_EVENTS);
cl_int clEnqueueWriteBuffer(cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *,
                            __GPULINT_CL_EVENTS);
cl_int clEnqueueFillBuffer(cl_command_queue, cl_mem, const void *, size_t, size_t, size_t,
                           __GPULINT_CL_EVENTS);
cl_int clEnqueueCopyBuffer(cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,
                           __GPULINT_CL_EVENTS);
void *clEnqueueMapBuffer(cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t, size_t,
                         __GPULINT_CL_EVENTS, cl_int *);
cl_int clEnqueueUnmapMemObject(cl_command_queue, cl_mem, void *, __GPULINT_CL_EVENTS);
cl_int clEnqueueNDRangeKernel(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
                              const size_t *, __GPULINT_CL_EVENTS);
cl_int clEnqueueTask(cl_command_queue, cl_kernel, __GPULINT_CL_EVENTS);
cl_int clEnqueueMarkerWithWaitList(cl_command_queue, __GPULINT_CL_EVENTS);
cl_int clEnqueueBarrierWithWaitList(cl_command_queue, __GPULINT_CL_EVENTS);
#ifdef __cplusplus
}
#endif
