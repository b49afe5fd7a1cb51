#include <gpulint/small_floats.h>
