// Stubs for cuFFT callbacks and multi-GPU plans; see gpulint/blas.inc.
#pragma once
#include <cufft.h>

struct cudaXtDesc { int version, nGPUs, GPUs[64]; void *data[64]; size_t size[64]; };
struct cudaLibXtDesc { int version; cudaXtDesc *descriptor; int subFormat; };
enum cufftXtSubFormat {
  __GPULINT_EACH(CUFFT_XT_FORMAT_, INPUT, OUTPUT, INPLACE, INPLACE_SHUFFLED)
};
enum cufftXtCopyType {
  __GPULINT_EACH(CUFFT_COPY_, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE)
};
enum cufftXtCallbackType { __GPULINT_EACH(CUFFT_CB_, LD_COMPLEX, LD_REAL, ST_COMPLEX, ST_REAL) };
typedef cufftComplex (*cufftCallbackLoadC)(void *, size_t, void *, void *);
typedef cufftReal (*cufftCallbackLoadR)(void *, size_t, void *, void *);
typedef void (*cufftCallbackStoreC)(void *, size_t, cufftComplex, void *, void *);
typedef void (*cufftCallbackStoreR)(void *, size_t, cufftReal, void *, void *);

__GPULINT_HOST(cufftResult(...))
    __GPULINT_EACH(cufftXt, SetGPUs, SetCallback, MakePlanMany, Malloc, Free, Memcpy, Exec,
                   ExecDescriptorC2C, ExecDescriptorZ2Z);
