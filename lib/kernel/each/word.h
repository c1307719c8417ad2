/* Includes TEMPLATE with T as each type that has atomics and work-group collectives. */

#include "each/large_integer.h"

#include "each/any_real.h"
