#include <app/scale.h>

__global__ void scale(float *v) {
#ifdef WIDE
  v[0] = widen(v[0]);
#endif
}
