// Force-included in every unit that is parsed with an installed CUDA toolkit.
#pragma once
#pragma clang system_header

#include <__clang_cuda_runtime_wrapper.h>
