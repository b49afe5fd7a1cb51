#include <gpulint/thrust.h>
