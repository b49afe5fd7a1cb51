// Stubs for NVTX markers and ranges.
#pragma once
#include "../gpulint/declare.h"
#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE sizeof(nvtxEventAttributes_t)
enum { NVTX_COLOR_ARGB = 1, NVTX_MESSAGE_TYPE_ASCII = 1 };

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category, color;
  int32_t colorType, messageType;
  union { const char *ascii; } message;
};

__GPULINT_HOST(int(...)) __GPULINT_EACH(nvtxRange, PushA, PushEx, Pop),
    __GPULINT_EACH(nvtxDomainRange, PushEx, Pop);
__GPULINT_HOST(nvtxRangeId_t(...)) nvtxRangeStartA, nvtxRangeStartEx;
__GPULINT_HOST(void(...)) nvtxRangeEnd, nvtxMarkA, nvtxMarkEx, nvtxDomainDestroy,
    __GPULINT_EACH(nvtxName, OsThreadA, CategoryA, CudaDeviceA, CudaStreamA, CudaEventA);
nvtxDomainHandle_t nvtxDomainCreateA(const char *);
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
