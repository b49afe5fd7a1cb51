#pragma once
#include <gpulint/complex.h>

#define CU_COMPLEX_H_
__GPULINT_COMPLEX(cu)
