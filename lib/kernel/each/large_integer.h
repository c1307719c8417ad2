/* Includes TEMPLATE with T as each integer type of 32 or 64 bits. */

#define T int
#include TEMPLATE
#undef T

#define T uint
#include TEMPLATE
#undef T

#define T long
#include TEMPLATE
#undef T

#define T ulong
#include TEMPLATE
#undef T
