// Stubs for cuSPARSE and hipSPARSE; see blas.inc.

#include "library.h"

typedef struct __GPULINT_NAME(Context) *__GPULINT_NAME(Handle_t);
typedef struct __GPULINT_NAME(MatDescr) *__GPULINT_NAME(MatDescr_t);
typedef struct __GPULINT_NAME(SpMatDescr) *__GPULINT_NAME(SpMatDescr_t);
typedef struct __GPULINT_NAME(DnMatDescr) *__GPULINT_NAME(DnMatDescr_t);
typedef struct __GPULINT_NAME(DnVecDescr) *__GPULINT_NAME(DnVecDescr_t);
__GPULINT_ENUM(Status_t, STATUS_, SUCCESS, NOT_INITIALIZED, ALLOC_FAILED, INVALID_VALUE,
               ARCH_MISMATCH, MAPPING_ERROR, EXECUTION_FAILED, INTERNAL_ERROR,
               MATRIX_TYPE_NOT_SUPPORTED, ZERO_PIVOT, NOT_SUPPORTED, INSUFFICIENT_RESOURCES);
__GPULINT_ENUM(Operation_t, OPERATION_, NON_TRANSPOSE, TRANSPOSE, CONJUGATE_TRANSPOSE);
__GPULINT_ENUM(MatrixType_t, MATRIX_TYPE_, GENERAL, SYMMETRIC, HERMITIAN, TRIANGULAR);
__GPULINT_ENUM(PointerMode_t, POINTER_MODE_, HOST, DEVICE);
__GPULINT_ENUM(IndexBase_t, INDEX_BASE_, ZERO, ONE);
__GPULINT_ENUM(IndexType_t, INDEX_, 16U, 32I, 64I);
__GPULINT_ENUM(Order_t, ORDER_, COL, ROW);
__GPULINT_ENUM(SpMVAlg_t, SPMV_, ALG_DEFAULT, CSR_ALG1, CSR_ALG2);
__GPULINT_ENUM(SpMMAlg_t, SPMM_, ALG_DEFAULT, CSR_ALG1, CSR_ALG2);

__GPULINT_HOST(__GPULINT_NAME(Status_t)(...))
    __GPULINT_NAMES(Create, , MatDescr, Csr, Csc, Coo, DnVec, DnMat),
    __GPULINT_NAMES(Destroy, , MatDescr, SpMat, DnVec, DnMat),
    __GPULINT_NAMES(Set, Stream, PointerMode, MatType, MatIndexBase),
    __GPULINT_NAMES(Dn, VecSetValues, MatSetValues),
    __GPULINT_NAMES(Sp, MV, MV_bufferSize, MM, MM_bufferSize);
const char *__GPULINT_NAME(GetErrorString)(__GPULINT_NAME(Status_t));

#undef __GPULINT_lib
#undef __GPULINT_LIB
