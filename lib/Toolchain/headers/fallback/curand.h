#pragma once
#include <cuda_runtime.h>

#define __GPULINT_lib curand
#define __GPULINT_LIB CURAND_
#include "gpulint/rand.inc"

#define CURAND_H_
