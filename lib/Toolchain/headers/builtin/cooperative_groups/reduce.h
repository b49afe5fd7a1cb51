#include <gpulint/cooperative_groups.h>
