// Stubs for cuBLAS and hipBLAS. The includer defines the prefixes __GPULINT_lib and __GPULINT_LIB.
// Only host code calls these libraries, so their functions accept any arguments.

#include "library.h"

typedef struct __GPULINT_NAME(Context) *__GPULINT_NAME(Handle_t);
__GPULINT_ENUM(Status_t, STATUS_, SUCCESS, NOT_INITIALIZED, ALLOC_FAILED, INVALID_VALUE,
               ARCH_MISMATCH, MAPPING_ERROR, EXECUTION_FAILED, INTERNAL_ERROR, NOT_SUPPORTED,
               LICENSE_ERROR, HANDLE_IS_NULLPTR, INVALID_ENUM, UNKNOWN);
__GPULINT_ENUM(Operation_t, OP_, N, T, C);
__GPULINT_ENUM(FillMode_t, FILL_MODE_, LOWER, UPPER, FULL);
__GPULINT_ENUM(DiagType_t, DIAG_, NON_UNIT, UNIT);
__GPULINT_ENUM(SideMode_t, SIDE_, LEFT, RIGHT);
__GPULINT_ENUM(PointerMode_t, POINTER_MODE_, HOST, DEVICE);
__GPULINT_ENUM(AtomicsMode_t, ATOMICS_, NOT_ALLOWED, ALLOWED);
__GPULINT_ENUM(GemmAlgo_t, GEMM_, DEFAULT, DEFAULT_TENSOR_OP, DFALT, DFALT_TENSOR_OP);
__GPULINT_ENUM(Math_t, , DEFAULT_MATH, TENSOR_OP_MATH, PEDANTIC_MATH, TF32_TENSOR_OP_MATH);
__GPULINT_ENUM(ComputeType_t, COMPUTE_, 16F, 16F_PEDANTIC, 32F, 32F_PEDANTIC, 32F_FAST_16F,
               32F_FAST_16BF, 32F_FAST_TF32, 64F, 64F_PEDANTIC, 32I);

#define __GPULINT_BLAS(precision)                                                                  \
  __GPULINT_NAMES(precision, axpy, copy, scal, swap, gemv, gemvBatched, trsv, trmv, symm, syrk,    \
                  trsm, trsmBatched, trmm, geam, dgmm, gemm, gemmBatched, gemmStridedBatched,      \
                  getrfBatched, getriBatched, getrsBatched)
__GPULINT_HOST(__GPULINT_NAME(Status_t)(...))
    __GPULINT_NAMES(, Create, Destroy, LoggerConfigure, GemmEx, GemmBatchedEx, GemmStridedBatchedEx,
                    SgemmEx, Hgemm, HgemmBatched, HgemmStridedBatched, AxpyEx, DotEx, Nrm2Ex,
                    ScalEx, Isamax, Idamax, Isamin, Idamin),
    __GPULINT_NAMES(Set, Stream, MathMode, PointerMode, AtomicsMode, Workspace, Vector, Matrix,
                    VectorAsync, MatrixAsync),
    __GPULINT_NAMES(Get, Stream, MathMode, PointerMode, Version, Vector, Matrix, VectorAsync,
                    MatrixAsync),
    __GPULINT_BLAS(S), __GPULINT_BLAS(D), __GPULINT_BLAS(C), __GPULINT_BLAS(Z),
    __GPULINT_NAMES(S, dot, nrm2, asum, ger, symv, rot),
    __GPULINT_NAMES(C, dotc, dotu, sscal, hemm, herk),
    __GPULINT_NAMES(Z, dotc, dotu, dscal, hemm, herk), __GPULINT_NAMES(, Scnrm2, Dznrm2),
    __GPULINT_NAMES(D, dot, nrm2, asum, ger, symv, rot);
__GPULINT_HOST(const char *(__GPULINT_NAME(Status_t)))
    __GPULINT_NAMES(, GetStatusName, GetStatusString, StatusToString);

#undef __GPULINT_lib
#undef __GPULINT_LIB
