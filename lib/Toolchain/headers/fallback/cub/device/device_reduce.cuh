#include <gpulint/cub.h>
