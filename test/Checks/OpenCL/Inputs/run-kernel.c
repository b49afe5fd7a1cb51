// run-kernel FILE [OPTIONS]: runs the kernel `run(in, out)` on 16 work-items, with in[i] = i, and
// prints out[0..7].
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

int main(int argc, char **argv) {
  static char text[65536];
  static float data[128];
  const char *source = text;
  FILE *file = fopen(argv[1], "r");
  cl_platform_id platform;
  cl_device_id device;
  if (!file || !fread(text, 1, sizeof text - 1, file) || clGetPlatformIDs(1, &platform, NULL) ||
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
    return 2;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, argc > 2 ? argv[2] : "", NULL, NULL)) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL);
    printf("build failed: %s\n", text);
    return 1;
  }
  for (int i = 0; i < 128; i++)
    data[i] = i;
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_kernel kernel = clCreateKernel(program, "run", NULL);
  cl_mem buffers[2];
  for (int i = 0; i < 2; i++) {
    buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof data, data, NULL);
    clSetKernelArg(kernel, i, sizeof buffers[i], &buffers[i]);
  }
  const size_t items = 16;
  if (clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, &items, 0, NULL, NULL) ||
      clEnqueueReadBuffer(queue, buffers[1], CL_TRUE, 0, sizeof data, data, 0, NULL, NULL))
    return 2;
  printf("result:");
  for (int i = 0; i < 8; i++)
    printf(" %g", data[i]);
  printf("\n");
  return 0;
}
