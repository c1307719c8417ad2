/* Includes TEMPLATE with T as each scalar type. */

#include "each/integer.h"

#include "each/any_real.h"
