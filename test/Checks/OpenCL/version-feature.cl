// RUN: %check %s --checks 'cl-*' --prefix EXPECT,OLD --rejected-by opencl --unchanged
// RUN: %check %s --checks 'cl-*' --prefix EXPECT,NEW --unchanged -- -cl-std=CL3.0
// RUN: %check %s --checks 'cl-*' --prefix NONE --accepted-by opencl --unchanged -- -cl-std=CL2.0

__global int calls; // EXPECT: error cl-version-feature program-scope

__kernel void features(__global int *v) {
  v[0] = work_group_reduce_add(v[0]); // EXPECT: error cl-version-feature 'work_group_reduce_add'
  v[1] = get_global_linear_id(); // OLD: error cl-version-feature not part of OpenCL C 1.2
#if __OPENCL_C_VERSION__ >= 200
  v[2] = work_group_all(v[2]);
  // OLD-1: warning cl-version-feature __opencl_c_work_group_collective_functions
  // NEW-2: error cl-version-feature optional in OpenCL C 3.0
#endif
#ifdef __opencl_c_work_group_collective_functions
  v[3] = work_group_any(v[3]);
#endif
}
