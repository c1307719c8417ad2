/* Includes TEMPLATE with T as float and as double. */

#define T float
#include TEMPLATE
#undef T

#define T double
#include TEMPLATE
#undef T
