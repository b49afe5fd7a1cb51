// Stubs for cuBLASLt; see gpulint/blas.inc.
#pragma once
#include <cublas_v2.h>

typedef struct cublasLtContext *cublasLtHandle_t;
typedef struct cublasLtMatmulDescOpaque_t *cublasLtMatmulDesc_t;
typedef struct cublasLtMatrixLayoutOpaque_t *cublasLtMatrixLayout_t;
typedef struct cublasLtMatmulPreferenceOpaque_t *cublasLtMatmulPreference_t;
struct cublasLtMatmulAlgo_t { unsigned long long data[8]; };
struct cublasLtMatmulHeuristicResult_t {
  cublasLtMatmulAlgo_t algo;
  size_t workspaceSize;
  cublasStatus_t state;
  float wavesCount;
};
enum cublasLtEpilogue_t {
  __GPULINT_EACH(CUBLASLT_EPILOGUE_, DEFAULT, RELU, BIAS, RELU_BIAS, GELU, GELU_BIAS, GELU_AUX,
                 GELU_AUX_BIAS, DGELU, BGRADA, BGRADB)
};
enum cublasLtMatmulDescAttributes_t {
  __GPULINT_EACH(CUBLASLT_MATMUL_DESC_, COMPUTE_TYPE, SCALE_TYPE, POINTER_MODE, TRANSA, TRANSB,
                 EPILOGUE, BIAS_POINTER, BIAS_DATA_TYPE, EPILOGUE_AUX_POINTER, EPILOGUE_AUX_LD,
                 A_SCALE_POINTER, B_SCALE_POINTER, D_SCALE_POINTER)
};
enum cublasLtMatrixLayoutAttribute_t {
  __GPULINT_EACH(CUBLASLT_MATRIX_LAYOUT_, ORDER, BATCH_COUNT, STRIDED_BATCH_OFFSET)
};
enum cublasLtMatmulPreferenceAttributes_t { CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES };

__GPULINT_HOST(cublasStatus_t(...))
    __GPULINT_EACH(cublasLt, Create, Destroy, Matmul, MatmulAlgoGetHeuristic),
    __GPULINT_EACH(cublasLtMatmulDesc, Create, Destroy, SetAttribute),
    __GPULINT_EACH(cublasLtMatrixLayout, Create, Destroy, SetAttribute),
    __GPULINT_EACH(cublasLtMatmulPreference, Create, Destroy, SetAttribute);
