#pragma once
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#define __GPULINT_lib cublas
#define __GPULINT_LIB CUBLAS_
#include "gpulint/blas.inc"

#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#define CUBLAS_VERSION 130000
#define CUBLAS_VER_MAJOR 13
#define CUBLAS_VER_MINOR 0
typedef cudaDataType cublasDataType_t;
