#include <gpulint/half.h>
