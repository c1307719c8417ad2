/* The functions that pick bits and components: select, bitselect, any, all and the shuffles. */
#ifndef T
#include "builtin.h"

#define SIGN_TESTS_OF(n, type)                                                                     \
  BUILTIN int any(type##n x) {                                                                     \
    type bits = 0;                                                                                 \
    UNROLLED for (int i = 0; i < n; i++) bits |= x[i];                                             \
    return bits < 0;                                                                               \
  }                                                                                                \
  BUILTIN int all(type##n x) {                                                                     \
    return !any(~x);                                                                               \
  }

#define SIGN_TESTS(type)                                                                           \
  BUILTIN int any(type x) {                                                                        \
    return x < 0;                                                                                  \
  }                                                                                                \
  BUILTIN int all(type x) {                                                                        \
    return x < 0;                                                                                  \
  }                                                                                                \
  FOR_WIDTHS(SIGN_TESTS_OF, type)

SIGN_TESTS(char)
SIGN_TESTS(short)
SIGN_TESTS(int)
SIGN_TESTS(long)

#define SELECT(condition_type)                                                                     \
  BUILTIN T select(T a, T b, condition_type condition) {                                           \
    return condition ? b : a;                                                                      \
  }                                                                                                \
  BUILTIN T select_component(T a, T b, condition_type condition) {                                 \
    return (SIGNED(T))condition < 0 ? b : a;                                                       \
  }

#define SHUFFLE(from, to)                                                                          \
  BUILTIN JOIN(T, to) shuffle(JOIN(T, from) x, JOIN(UNSIGNED(T), to) mask) {                       \
    JOIN(T, to) result;                                                                            \
    UNROLLED for (int i = 0; i < to; i++) result[i] = pick(x, x, (uint)mask[i] % from);            \
    return result;                                                                                 \
  }                                                                                                \
  BUILTIN JOIN(T, to) shuffle2(JOIN(T, from) x, JOIN(T, from) y, JOIN(UNSIGNED(T), to) mask) {     \
    JOIN(T, to) result;                                                                            \
    UNROLLED for (int i = 0; i < to; i++) result[i] = pick(x, y, (uint)mask[i]);                   \
    return result;                                                                                 \
  }

#define SHUFFLES(from)                                                                             \
  SHARED T pick(JOIN(T, from) x, JOIN(T, from) y, uint index) {                                    \
    T first = x[index % from], second = y[index % from];                                           \
    return index & from ? second : first;                                                          \
  }                                                                                                \
  SHUFFLE(from, 2) SHUFFLE(from, 4) SHUFFLE(from, 8) SHUFFLE(from, 16)

#define TEMPLATE "selection.cl"
#include "each/scalar.h"
#else

SELECT(SIGNED(T))
SELECT(UNSIGNED(T))

BUILTIN T bitselect(T a, T b, T mask) {
  typedef UNSIGNED(T) bits;
  bits chosen = BIT_CAST(bits, mask);
  return BIT_CAST(T, (bits)((BIT_CAST(bits, a) & ~chosen) | (BIT_CAST(bits, b) & chosen)));
}

SHUFFLES(2)
SHUFFLES(4)
SHUFFLES(8)
SHUFFLES(16)

#endif
