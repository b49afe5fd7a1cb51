// Stubs for cuFFT and hipFFT; see blas.inc.

#include "library.h"

typedef int __GPULINT_NAME(Handle);
typedef float __GPULINT_NAME(Real);
typedef double __GPULINT_NAME(DoubleReal);
typedef float2 __GPULINT_NAME(Complex);
typedef double2 __GPULINT_NAME(DoubleComplex);
__GPULINT_ENUM(Result, , SUCCESS, INVALID_PLAN, ALLOC_FAILED, INVALID_TYPE, INVALID_VALUE,
               INTERNAL_ERROR, EXEC_FAILED, SETUP_FAILED, INVALID_SIZE, UNALIGNED_DATA,
               INCOMPLETE_PARAMETER_LIST, INVALID_DEVICE, PARSE_ERROR, NO_WORKSPACE,
               NOT_IMPLEMENTED, LICENSE_ERROR, NOT_SUPPORTED, MISSING_DEPENDENCY, NVRTC_FAILURE,
               NVJITLINK_FAILURE, NVSHMEM_FAILURE), __GPULINT_NAME(Result_t);
__GPULINT_ENUM(Type, , R2C, C2R, C2C, D2Z, Z2D, Z2Z), __GPULINT_NAME(Type_t);

__GPULINT_HOST(__GPULINT_NAME(Result)(...))
    __GPULINT_NAMES(, Create, Destroy, SetStream, SetWorkArea, SetAutoAllocation, GetSize),
    __GPULINT_NAMES(Plan, 1d, 2d, 3d, Many), __GPULINT_NAMES(MakePlan, 1d, 2d, 3d, Many),
    __GPULINT_NAMES(Exec, R2C, C2R, C2C, D2Z, Z2D, Z2Z);

#undef __GPULINT_lib
#undef __GPULINT_LIB
