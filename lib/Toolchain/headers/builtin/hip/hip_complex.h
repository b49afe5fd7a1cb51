#pragma once
#include <gpulint/complex.h>
#include <hip/hip_runtime.h>

__GPULINT_COMPLEX(hip)
