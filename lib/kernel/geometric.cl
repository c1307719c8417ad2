/* The geometric functions. */
#ifndef T
#include "half.h"

#define CROSS_TERM(a, b, i, j) multiply_add(a.i, b.j, -(a.j * b.i))

#define GEOMETRIC(V)                                                                               \
  BUILTIN T length(V v) {                                                                          \
    T scale = safe_scale(dot(v, v));                                                               \
    return SQUARE_ROOT(dot(v * scale, v * scale)) * inverse_of_scale(scale);                       \
  }                                                                                                \
  BUILTIN T distance(V a, V b) {                                                                   \
    return length(a - b);                                                                          \
  }                                                                                                \
  BUILTIN V normalize(V v) {                                                                       \
    T scale = safe_scale(dot(v, v));                                                               \
    if (is_infinite(dot(v * scale, v * scale))) {                                                  \
      v = WITH_SIGN(MAGNITUDE(v) == (V)INFINITY ? (V)1 : (V)0, v);                                 \
      scale = 1;                                                                                   \
    }                                                                                              \
    /* Scaling down comes last, or it would lose the small components. */                          \
    return v * (scale > 1 ? scale : 1) * inverse_length(v * scale) * (scale < 1 ? scale : 1);      \
  }                                                                                                \
  BUILTIN T fast_length(V v) {                                                                     \
    return SQUARE_ROOT(dot(v, v));                                                                 \
  }                                                                                                \
  BUILTIN T fast_distance(V a, V b) {                                                              \
    return fast_length(a - b);                                                                     \
  }                                                                                                \
  BUILTIN V fast_normalize(V v) {                                                                  \
    return v * inverse_length(v);                                                                  \
  }

/* It is 1 for the zero vector, which normalises to itself. */
#define INVERSE_LENGTH(V)                                                                          \
  HELPER T inverse_length(V v) {                                                                   \
    T square = dot(v, v);                                                                          \
    return square == 0 ? 1 : 1 / SQUARE_ROOT(square);                                              \
  }

#define T2 JOIN(T, 2)
#define T3 JOIN(T, 3)
#define T4 JOIN(T, 4)
#define FOR_POINTS(X) X(T) X(T2) X(T3) X(T4)

#define TEMPLATE "geometric.cl"
#include "each/real.h"

/* The squares of halves neither overflow nor vanish in floats. */
#define OF_HALVES(n, floats, halves)                                                               \
  BUILTIN half dot(half##n a, half##n b) {                                                         \
    return dot(floats(a), floats(b));                                                              \
  }                                                                                                \
  BUILTIN half length(half##n v) {                                                                 \
    return fast_length(floats(v));                                                                 \
  }                                                                                                \
  BUILTIN half distance(half##n a, half##n b) {                                                    \
    return fast_distance(floats(a), floats(b));                                                    \
  }                                                                                                \
  BUILTIN half##n normalize(half##n v) {                                                           \
    return halves(normalize(floats(v)));                                                           \
  }

#define CROSS_OF_HALVES(n)                                                                         \
  BUILTIN half##n cross(half##n a, half##n b) {                                                    \
    return narrowed(cross(widened(a), widened(b)));                                                \
  }

OF_HALVES(, (float), (half))
OF_HALVES(2, widened, narrowed)
OF_HALVES(3, widened, narrowed)
OF_HALVES(4, widened, narrowed)
CROSS_OF_HALVES(3)
CROSS_OF_HALVES(4)

#else

BUILTIN T dot(T a, T b) {
  return a * b;
}

BUILTIN T dot(T2 a, T2 b) {
  return multiply_add(a.y, b.y, a.x * b.x);
}

BUILTIN T dot(T3 a, T3 b) {
  return multiply_add(a.z, b.z, dot(a.xy, b.xy));
}

BUILTIN T dot(T4 a, T4 b) {
  return multiply_add(a.w, b.w, dot(a.xyz, b.xyz));
}

BUILTIN T3 cross(T3 a, T3 b) {
  return (T3)(CROSS_TERM(a, b, y, z), CROSS_TERM(a, b, z, x), CROSS_TERM(a, b, x, y));
}

BUILTIN T4 cross(T4 a, T4 b) {
  return (T4)(cross(a.xyz, b.xyz), 0);
}

/* A power of two that keeps a vector's squares from overflowing or vanishing, given their sum. */
HELPER T safe_scale(T square) {
  T up = (T)BY_PRECISION(T, 0x1p100, 0x1p700);
  T down = (T)BY_PRECISION(T, 0x1p-70, 0x1p-600);
  return square < SMALLEST_NORMAL(T) * (T)0x1p26f ? up : square > LARGEST_FINITE(T) ? down : 1;
}

HELPER T inverse_of_scale(T scale) {
  return BIT_CAST(T, 2 * bits_of((T)1) - bits_of(scale));
}

FOR_POINTS(INVERSE_LENGTH)
FOR_POINTS(GEOMETRIC)

#endif
