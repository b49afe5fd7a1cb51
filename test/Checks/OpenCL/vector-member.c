// RUN: %check %s --checks cl-vector-member --rejected-by gcc --fix -- -std=c99
// RUN: %check %s --checks cl-vector-member --prefix NONE --accepted-by gcc --unchanged -- -std=gnu99
// RUN: %check %s --checks cl-vector-member --prefix NONE --accepted-by gcc --unchanged -- -std=c11
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef cl_float2 Complex;
typedef struct { float x, y; } Point;
const cl_int2 unit = {.y = 1}; // EXPECT: error cl-vector-member
// FIXED: {.s[1] = 1};

float sum(Complex z, const cl_uchar16 *bytes, Point p) {
  float total = z.y + z.s[0] + p.x; // EXPECT: error cl-vector-member 'cl_float2' has no member 'y'
  // FIXED: z.s[1] + z.s[0] + p.x;
#if CL_HAS_NAMED_VECTOR_FIELDS && defined(__clang__)
  total += z.x;
#endif
  return total + bytes->sA; // EXPECT: error cl-vector-member
  // FIXED: bytes->s[10];
}
