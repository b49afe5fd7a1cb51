// Pragmas, braces and plain inline: Clang accepts all of these, and other compilers do not.
// RUN: %check %s --checks 'cl-*' --fix

//--- common.h
#ifndef COMMON_H
#define COMMON_H
#pragma OPENCL EXTENSION cl_intel_printf : enable // EXPECT: warning cl-unguarded-extension
// FIXED: #ifdef cl_intel_printf
#endif

//--- amd-only.h
#pragma OPENCL EXTENSION cl_amd_fp64 : enable

//--- main.cl
#include "common.h"
#ifndef ON_NVIDIA
#include "amd-only.h"
#pragma OPENCL EXTENSION cl_amd_popcnt : enable
#endif
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_nv_pragma_unroll : disable
/* #pragma OPENCL EXTENSION cl_amd_vec3 : enable */
#pragma OPENCL EXTENSION cl_amd_printf:enable // EXPECT: warning cl-unguarded-extension
// FIXED: #ifdef cl_amd_printf
// FIXED-NEXT: #pragma OPENCL EXTENSION cl_amd_printf:enable
// FIXED-NEXT: #endif
_Pragma("OPENCL EXTENSION cl_arm_printf : enable") // EXPECT: warning cl-unguarded-extension
// FIXED: #ifdef cl_arm_printf

inline int deep(int x);
// FIXED: static inline int deep(int x);
inline int deep(int x) { return x + 1; } // EXPECT: warning cl-plain-inline
// FIXED: static inline int deep(int x) {
inline int shallow(int x) { return deep(x); } // EXPECT: warning cl-plain-inline
inline int never_called(int x) { return x; }
inline int has_definition(int x) { return x; }
extern int has_definition(int x);
inline __attribute__((always_inline)) int forced(int x) { return x; }

__kernel void rows(__global int *v) {
  int zero[2][2] = {0}; // EXPECT: warning cl-missing-braces
  // FIXED: zero[2][2] = {{[{][{]0[}][}];}}
  int cube[2][1][2] = {1, 2, 3}; // EXPECT: warning cl-missing-braces
  // FIXED: cube[2][1][2] = {{[{][{][{]1, 2[}][}], [{][{]3[}][}][}];}}
  int part[2][2] = {{1, 2}, 3, 4}; // EXPECT: warning cl-missing-braces
  // FIXED: {1, 2}, {3, 4}};
  struct { int m[2][2], n; } inner = {1, 2, 3, 4, 5}; // EXPECT: warning cl-missing-braces
  // FIXED: inner = {{[{][{][{]1, 2[}], [{]3, 4[}][}], 5[}];}}
  int whole[2][2] = {{1}, {2}}, flat[4] = {0}, named[2][2] = {[1][1] = 5};
  char words[2][4] = {"ab", "cd"};
  v[0] = shallow(zero[0][0]) + has_definition(cube[1][0][0]) + forced(part[1][1]);
}
