/* The relational functions that test floating-point values. True is 1 in a scalar, and -1 in a
 * component of a vector. */
#ifndef T
#include "real.h"

#define TEST(name, parameters, condition)                                                          \
  BUILTIN int name parameters {                                                                    \
    return condition;                                                                              \
  }                                                                                                \
  BUILTIN SIGNED(T) name##_component parameters {                                                  \
    return (condition) ? -1 : 0;                                                                   \
  }

#define TEMPLATE "comparison.cl"
#include "each/any_real.h"
#else

TEST(isequal, (T x, T y), x == y)
TEST(isnotequal, (T x, T y), x != y)
TEST(isgreater, (T x, T y), x > y)
TEST(isgreaterequal, (T x, T y), x >= y)
TEST(isless, (T x, T y), x < y)
TEST(islessequal, (T x, T y), x <= y)
TEST(islessgreater, (T x, T y), __builtin_islessgreater(x, y))
TEST(isordered, (T x, T y), !__builtin_isunordered(x, y))
TEST(isunordered, (T x, T y), __builtin_isunordered(x, y))
TEST(isfinite, (T x), is_finite(x))
TEST(isinf, (T x), is_infinite(x))
TEST(isnan, (T x), is_nan(x))
TEST(isnormal, (T x), is_finite(x) && MAGNITUDE(x) >= SMALLEST_NORMAL(T))
TEST(signbit, (T x), bits_of(x) < 0)

#endif
