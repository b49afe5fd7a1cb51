// The code that prints the build log does not depend on a conditional include, a member named
// `free`, or the precedence of the device list expression.
// RUN: %check %s --checks cl-missing-build-log --fix -- -std=c++17
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#ifndef MINIMAL
#include <stdlib.h>
#endif
// FIXED: #endif
// FIXED-NEXT: #include <stdlib.h>

struct Builder {
  void free(void *buffer);
  void buildProgram(cl_program program, void *devices) {
    cl_int status = clBuildProgram(program, 1, (cl_device_id *)devices, "", NULL, NULL); // EXPECT: warning cl-missing-build-log
    // FIXED: clGetProgramBuildInfo(program, *((cl_device_id *)devices),
    // FIXED: ::free(build_log);
    if (status != CL_SUCCESS)
      puts("build failed");
  }
};
