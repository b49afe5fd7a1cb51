// RUN: %check %s --checks 'cl-*' --fix --compile-with none

//--- template.cl
static const char *scale_kernel = "
#ifdef DOUBLE_PRECISION
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define TINY 1e-300
#endif
#define ZERO (%TYPE)0.0 // EXPECT: warning cl-double-literal
// FIXED: #define ZERO (%TYPE)0.0f

__kernel void %PREFIXscale(__global %TYPE *v, uint n) {
    __local %TYPE cells[%BLOCKSIZE * %V];
    // FIXED: cells[%BLOCKSIZE * %V] __attribute__((aligned(sizeof(%TYPE%V))));
    uint i = get_global_id(0)%n;
    %TYPE%V some = *(__local %TYPE%V *)&cells[i * %V]; // EXPECT: warning cl-unaligned-access
    %TYPE sum = ZERO;
    %IF(%V) #pragma unroll %V
    for (uint k = 0; k < %V; k++)
        %MUL(sum, sum, v[k]);
    v[i] = sum * 0.1; // EXPECT: warning cl-double-literal
    // FIXED: sum * 0.1;
#ifdef COMPLEX
    sum.odd = 0.0; // EXPECT: warning cl-double-literal
    // FIXED: sum.odd = 0.0f;
#endif
}
\n";

//--- bare-string.cl
R"(
__kernel void halve(__global float *v) { v[0] *= 0.5; } // EXPECT: warning cl-double-literal
// FIXED: v[0] *= 0.5f;
)"
