// RUN: %check %s --checks 'cl-*,-cl-header-path' --unsafe-fixes -- -std=gnu11
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <assert.h>
#include <stdio.h>
#include <string.h>

cl_platform_id platform;
cl_device_id device;
char text[4096];
void explain(cl_program program);
static void show_log(cl_program program) {
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
}

// cl-missing-build-log

// FIXED: #include <stdlib.h>
void asserts_first(cl_program program) {
  cl_int status = clBuildProgram(program, 1, &device, "", NULL, NULL); // EXPECT: warning cl-missing-build-log
  // FIXED: if (status != CL_SUCCESS) {
  // FIXED: clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &build_log_size);
  if (status)
    puts("failed");
  assert(status == CL_SUCCESS);
  if (status)
    show_log(program);
}

// FIXED: void stays_silent
// FIXED-NOT: build_log
// FIXED: void logs_only_on_success
void stays_silent(cl_program program) {
  cl_int status = clBuildProgram(program, 1, &device, "", NULL, NULL); // EXPECT: warning cl-missing-build-log
  assert(!status);
}

void logs_only_on_success(cl_program program) {
  if (clBuildProgram(program, 0, NULL, "", NULL, NULL) == CL_SUCCESS) // EXPECT: warning cl-missing-build-log
    show_log(program);
}

static cl_int build(cl_program program, const char *options) {
  return clBuildProgram(program, 1, &device, options, NULL, NULL);
}

void falls_back(cl_program binary, cl_program source) {
  if (clBuildProgram(binary, 1, &device, NULL, NULL, NULL) == CL_SUCCESS)
    return;
  switch (clBuildProgram(source, 1, &device, NULL, NULL, NULL)) {
  case CL_BUILD_PROGRAM_FAILURE:
    explain(source);
  }
}

// cl-build-option

static void append(char *all, const char *one) { strcat(all, one); }
static int has_extension(const char *name) {
  clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL);
  return strstr(text, name) != NULL;
}

void options(cl_program program, int verbose) {
  char all[256], command[256] = "cc";
  snprintf(all, sizeof all, "-I /opt/x-g -D MODE=%s %s", "-g", "-cl-mad-enabled"); // EXPECT: warning cl-build-option '-cl-mad-enabled'
  if (verbose)
    append(all, " -cl-nv-verbose"); // EXPECT: warning cl-build-option
  if (has_extension("cl_nv_compiler_options"))
    append(all, " -cl-nv-maxrregcount=32 -g"); // EXPECT: warning cl-build-option '-g'
  // FIXED: " -cl-nv-maxrregcount=32");
  append(command, " -g -O2");
  puts("usage: -g  build with -cl-opt-disable");
  if (build(program, all) != CL_SUCCESS)
    show_log(program);
}

void debug_from_2_0(cl_program program) {
  clBuildProgram(program, 1, &device, "-cl-std=CL2.0 -g", NULL, NULL);
  show_log(program);
}

// cl-device-type

int gives_up(void) {
  cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL); // EXPECT: warning cl-device-type
  // FIXED: if (status == CL_DEVICE_NOT_FOUND)
  // FIXED-NEXT: status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  return status;
}

int in_condition(void) {
  const cl_device_type type = CL_DEVICE_TYPE_CPU;
  if (clGetDeviceIDs(platform, type, 1, &device, NULL)) // EXPECT: warning cl-device-type CL_DEVICE_TYPE_CPU
    // FIXED: == CL_SUCCESS ? CL_SUCCESS : clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL
    return 1;
  return 0;
}

#define SHOW(call) printf("%s: %d\n", #call, call)
void in_macro(void) {
  SHOW(clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL)); // EXPECT: warning cl-device-type
  // FIXED: SHOW((clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL) == CL_SUCCESS ?
}

cl_context from_type(void) {
  return clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL); // EXPECT: warning cl-device-type
}

static int try_gpu(void) { return clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL); }
static int try_cpu(void) { return clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL); }
int tries_both(void) { return try_gpu() == CL_SUCCESS || try_cpu() == CL_SUCCESS; }

int has_gpu(void) {
  cl_device_id gpu;
  cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &gpu, NULL);
  return status == CL_SUCCESS;
}

cl_uint counts(void) {
  cl_uint count = 0;
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, NULL, &count);
  return count;
}

void as_told(int gpu) {
  if (gpu)
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 1, &device, NULL);
  else
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL);
}

cl_program from_cache(cl_context in, size_t size, const unsigned char *binary) {
  cl_program cached = clCreateProgramWithBinary(in, 1, &device, &size, &binary, NULL, NULL);
  if (clBuildProgram(cached, 1, &device, "", NULL, NULL) != CL_SUCCESS) {
    clReleaseProgram(cached);
    return NULL;
  }
  return cached;
}
