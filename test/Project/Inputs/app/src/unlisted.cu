#include <app/scale.h>

__global__ void twice(float *v) { v[0] *= FACTOR; }
