#include <gpulint/runtime.h>
#include <gpulint/api_cuda.h>
