// RUN: %check %s --checks 'cl-*' --unsafe-fixes --compile-with none
// RUN: %check %s --checks 'cl-*' --fix --fixed-prefix SAFE --compile-with none

//--- faults.cl
#define HALF 0.5 // EXPECT: warning cl-double-literal '0.5'
// FIXED: #define HALF 0.5f
#define SHARED 0.1
// FIXED: #define SHARED 0.1{{$}}
__constant float weights[2] = {0.25, 0.75f}; // EXPECT: warning cl-double-literal
// FIXED: {0.25f, 0.75f}
static float third(void) { return 1.0 / 3; } // EXPECT: warning cl-double-literal
// FIXED: return 1.0f / 3;

__kernel void faults(__global float *v, __global float4 *q, __global double *d, __global int *n) {
  v[0] *= HALF; // EXPECT: note used here
  v[1] = M_PI * v[1]; // EXPECT: warning cl-double-literal 'M_PI'
  // FIXED: M_PI_F * v[1]
  v[2] = pow(v[2], 2.2); // EXPECT: error cl-double-literal
  // FIXED: pow(v[2], 2.2f)
  q[0] = q[0] * 0.9; // EXPECT: error cl-double-literal
  // FIXED: q[0] * 0.9f
  v[3] = v[3] * 1e300; // EXPECT: warning cl-double-literal
  // FIXED: 1e300;
  v[4] *= SHARED; // EXPECT: warning cl-double-literal
  d[0] *= SHARED;
  n[0] = v[5] * 0x1.8p1; // EXPECT: warning cl-double-literal
  // FIXED: 0x1.8p1f;
  v[6] = 0.1; // EXPECT: warning cl-double-literal
  v[7] = v[7] + -1.5; // EXPECT: warning cl-double-literal
  n[1] = v[8] < 2.0; // EXPECT: warning cl-double-literal
}
// Only the suffixes that preserve every result are safe.
// SAFE: #define HALF 0.5f
// SAFE: {0.25f, 0.75f}
// SAFE: return 1.0 / 3;
// SAFE: M_PI * v[1]
// SAFE: pow(v[2], 2.2f)
// SAFE: q[0] * 0.9f
// SAFE: 0x1.8p1;
// SAFE: v[6] = 0.1f;
// SAFE: v[7] + -1.5f;
// SAFE: v[8] < 2.0f;

//--- either-precision.cl
#ifdef WIDE
typedef double real;
#else
typedef float real;
#endif
__kernel void scale(__global real *v) {
  v[0] = v[0] * 0.5; // EXPECT: warning cl-double-literal
  // FIXED: v[0] * 0.5f;
  v[1] = v[1] * 0.1; // EXPECT: warning cl-double-literal
  // FIXED: v[1] * 0.1;
  v[2] = 1.0 / 3; // EXPECT: warning cl-double-literal
  // FIXED: 1.0 / 3;
  v[3] = fmax(v[3], 2.0); // EXPECT: error cl-double-literal
  // FIXED: fmax(v[3], 2.0);
}

//--- only-without-fp64.cl
#ifdef cl_khr_fp64
typedef double real;
#define LIMIT 1e-12
#else
typedef float real;
#define LIMIT 1e-6 // EXPECT: warning cl-double-literal
#endif
__kernel void settle(__global real *v) {
  v[0] = v[0] < LIMIT ? 0 : v[0] * 0.1;
}

//--- clean.cl
#define UNUSED 0.3
typedef struct { float narrow; double wide; } Pair;
static double widen(double x) { return x * 0.1; }
__kernel void clean(__global float *v, __global double *d, __global long *bits) {
  double sum = 0.1 + v[0];
  Pair pair = {0.5f, 0.1};
  v[1] = widen(0.3) + (double)v[1] * 0.7;
  v[2] = v[2] < DBL_EPSILON * 2.0;
  bits[0] = as_long(1.0);
  d[0] = sum + pair.wide + M_PI;
#if 0
  v[3] *= 0.1;
#endif
}
