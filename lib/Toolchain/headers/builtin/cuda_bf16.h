#include <gpulint/bfloat16.h>
