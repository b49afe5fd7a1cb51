// The host checks on C++-only constructs.
// RUN: %check %s --checks 'cl-*,-cl-header-path' --fix -- -std=c++17
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

static void check(cl_int status) {
  if (status != CL_SUCCESS)
    throw std::runtime_error("OpenCL failed");
}
struct Guard {
  explicit Guard(cl_event &event) : event(event) {}
  ~Guard() { clReleaseEvent(event); }
  cl_event &event;
};

void owned(cl_command_queue q, std::vector<cl_event> &pending) {
  cl_event guarded, captured, stored;
  Guard guard(guarded);
  auto release = [&] { clReleaseEvent(captured); };
  std::vector<cl_event> events(2);
  check(clEnqueueMarkerWithWaitList(q, 0, nullptr, &guarded));
  check(clEnqueueMarkerWithWaitList(q, 0, nullptr, &captured));
  release();
  check(clEnqueueMarkerWithWaitList(q, 0, nullptr, &stored));
  pending.push_back(stored);
  check(clEnqueueMarkerWithWaitList(q, 0, nullptr, &events[1]));
  for (cl_event event : events)
    clReleaseEvent(event);
}

void dropped(cl_command_queue q) {
  std::vector<cl_event> events(2);
  check(clEnqueueMarkerWithWaitList(q, 0, nullptr, &events[0])); // EXPECT: warning cl-event-leak
  check(clWaitForEvents(1, events.data()));
  auto later = [q] {
    cl_event event;
    check(clEnqueueMarkerWithWaitList(q, 0, nullptr, &event)); // EXPECT: warning cl-event-leak
    check(clWaitForEvents(1, &event));
    // FIXED: check(clWaitForEvents(1, &event));
    // FIXED-NEXT: clReleaseEvent(event);
  };
  later();
}

void throwsFirst(cl_program program, cl_device_id device, int rows) {
  std::ostringstream options;
  options << "-DROWS=" << rows << " -O3"; // EXPECT: warning cl-build-option '-O3'
  std::string all = options.str() + " -g -w"; // EXPECT: warning cl-build-option '-g'
  // FIXED: options.str() + " -w";
  cl_int status = clBuildProgram(program, 1, &device, all.c_str(), nullptr, nullptr); // EXPECT: warning cl-missing-build-log
  // FIXED: CL_PROGRAM_BUILD_LOG
  if (status != CL_SUCCESS) {
    std::cerr << "no kernels\n";
    throw std::runtime_error("build");
  }
}

class Builder {
public:
  Builder() : options_("-cl-nv-verbose") {} // EXPECT: warning cl-build-option
  void build() {
    if (clBuildProgram(program_, 0, nullptr, options_.c_str(), nullptr, nullptr))
      explain();
  }

private:
  void explain() const;
  cl_program program_;
  std::string options_;
};

void catches(cl_program program, cl_device_id device, char *log) {
  try {
    check(clBuildProgram(program, 1, &device, "", nullptr, nullptr));
  } catch (const std::exception &) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 100, log, nullptr);
  }
}

template <class T> float first(T v) { return v.x; } // EXPECT: error cl-vector-member
// FIXED: return v.x;
#ifdef __clang__
float use(cl_float2 v) { return first(v); }
#endif
