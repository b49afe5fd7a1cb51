// The declarations that a GPU compiler includes implicitly, used when no SDK is installed. They are
// those of HIP 5.2 if __HIP__ is defined, else CUDA 13 under Clang. See docs/internals/verdicts.md.
#pragma once

#include "dialect.h"

// The include order determines which device overloads the standard headers import into std, so it
// matches the order that the compilers use.
#if defined(__HIP__)
#include <__clang_hip_runtime_wrapper.h>
#include <array>
#include <cstdint>
#include <thread>
#include <tuple>
#elif defined(__CUDA__)
#include <__clang_cuda_math_forward_declares.h>
#include <climits>
#include <cmath>
#include <cstdlib>
#include <utility>
#endif
#include <assert.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "vector_types.h"

#if defined(__HIP__)
#include "device_hip.h"
#include "api_hip.h"
#elif defined(__CUDA__)
#include "device_cuda.h"
#endif
#if defined(__HIP__) || defined(__CUDA__)
#include "atomics.h"
#endif

// Under HIP, these names allow CUDA code to be checked as if hipify had renamed its calls.
#if !defined(__HIP__) || !defined(__GPULINT_NATIVE_NAMES_ONLY)
#include "api_cuda.h"
// The libraries that HIP lacks are declared for the same reason. They are in the inline namespace
// __cuda_only, and each call into it is reported.
#define __GPULINT_CUDA_LIBRARIES 1
#endif
