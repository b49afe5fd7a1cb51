// RUN: %check %s --checks cl-header-path --unchanged
// RUN: %check %s --prefix NONE
#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif
#include <CL/cl_ext.h> // EXPECT: warning cl-header-path
