/* Includes TEMPLATE with T as each floating-point type. */

#define T float
#include TEMPLATE
#undef T

#define T double
#include TEMPLATE
#undef T
