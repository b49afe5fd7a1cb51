#pragma once
#include <curand.h>

#define __GPULINT_lib curand
#include "gpulint/rand_kernel.inc"
