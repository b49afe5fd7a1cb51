#include <gpulint/runtime.h>
#include <gpulint/api_hip.h>
