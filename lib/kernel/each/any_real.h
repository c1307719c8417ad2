/* Includes TEMPLATE with T as each floating-point type. */

#include "each/real.h"

#define T half
#include TEMPLATE
#undef T
