// The runtime API for one vendor prefix. The includer defines __GPULINT_PREFIX as cuda or hip, and
// __GPULINT_PICK to select between names that differ by more than the prefix.
//
// Host code is only parsed, so these declarations are permissive: they include the names of both
// vendors and of several releases, and rarely used functions accept any arguments.

#include "handles.h"

#pragma push_macro("GPU")
#pragma push_macro("GPU_EACH")
#pragma push_macro("GPU_HANDLE")
#undef GPU
#undef GPU_EACH
#undef GPU_HANDLE
/// `GPU(Malloc)` is cudaMalloc or hipMalloc.
#define GPU(name) __GPULINT_JOIN(__GPULINT_PREFIX, name)
#define GPU_EACH(stem, ...) __GPULINT_EACH(GPU(stem), __VA_ARGS__)
#define GPU_HANDLE(name, cuda, hip) typedef struct __GPULINT_PICK(cuda, hip) *GPU(name)

#include "api_constants.inc"
#include "api_structs.inc"
#include "api_functions.inc"

#pragma pop_macro("GPU")
#pragma pop_macro("GPU_EACH")
#pragma pop_macro("GPU_HANDLE")
#undef __GPULINT_PREFIX
#undef __GPULINT_PICK
