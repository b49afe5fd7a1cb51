// Stubs for the host API of cuRAND and hipRAND; see blas.inc.

#include "library.h"

typedef struct __GPULINT_NAME(Generator_st) *__GPULINT_NAME(Generator_t);
typedef unsigned __GPULINT_NAME(DirectionVectors32_t)[32];
typedef unsigned long long __GPULINT_NAME(DirectionVectors64_t)[64];
__GPULINT_ENUM(Status_t, STATUS_, SUCCESS, VERSION_MISMATCH, NOT_INITIALIZED, ALLOCATION_FAILED,
               TYPE_ERROR, OUT_OF_RANGE, LENGTH_NOT_MULTIPLE, DOUBLE_PRECISION_REQUIRED,
               LAUNCH_FAILURE, PREEXISTING_FAILURE, INITIALIZATION_FAILED, ARCH_MISMATCH,
               INTERNAL_ERROR), __GPULINT_NAME(Status);
__GPULINT_ENUM(RngType_t, RNG_, PSEUDO_DEFAULT, PSEUDO_XORWOW, PSEUDO_MRG32K3A, PSEUDO_MTGP32,
               PSEUDO_MT19937, PSEUDO_PHILOX4_32_10, QUASI_DEFAULT, QUASI_SOBOL32, QUASI_SOBOL64);
__GPULINT_ENUM(Ordering_t, ORDERING_, PSEUDO_BEST, PSEUDO_DEFAULT, PSEUDO_SEEDED, QUASI_DEFAULT);
__GPULINT_ENUM(DirectionVectorSet_t, DIRECTION_VECTORS_, 32_JOEKUO6, 64_JOEKUO6);

__GPULINT_HOST(__GPULINT_NAME(Status_t)(...))
    __GPULINT_NAMES(, CreateGenerator, CreateGeneratorHost, DestroyGenerator,
                    GetDirectionVectors32, GetDirectionVectors64),
    __GPULINT_NAMES(Set, Stream, PseudoRandomGeneratorSeed, GeneratorOffset, GeneratorOrdering,
                    QuasiRandomGeneratorDimensions),
    __GPULINT_NAMES(Generate, , LongLong, Uniform, UniformDouble, Normal, NormalDouble, LogNormal,
                    LogNormalDouble, Poisson, Seeds);

#undef __GPULINT_lib
#undef __GPULINT_LIB
