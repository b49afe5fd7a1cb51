// Another configuration may define a macro differently, so no fix qualifies or replaces its name.
// RUN: %check %s --checks overload-drift,std-call --targets nvcc,gcc5 --unchanged --unsafe-fixes
#include <algorithm>
#include <math.h>
#ifdef OWN_MATHS
#define LN own_log
#define LARGER own_max
#else
#define LN log
#define LARGER std::max
#endif
float ln(float x) { return LN(x); } // EXPECT: warning overload-drift
__global__ void clamp(float* v) { *v = LARGER(*v, 0.0f); } // EXPECT: error std-call
