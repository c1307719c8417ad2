/* The rules of pow for signs and for 1. */
#ifndef WEIR_POWER_H
#define WEIR_POWER_H

#include "real.h"

/* x^y, given 2^(y * log2|x|). The tests of y fold where it is constant, and are made once where it
 * is uniform. */
HELPER float signed_power(float x, float y, float magnitude) {
  bool is_whole = TRUNCATED(y) == y, is_odd = is_whole & (TRUNCATED(y / 2) * 2 != y);
  bool is_one = (y == 0) | ((MAGNITUDE(x) == 1) & is_infinite(y)) | ((x == 1) & is_nan(y));
  bool is_complex = (x < 0) & (x > -INFINITY) & !is_whole;
  float power = as_float(bits_of(is_one ? 1 : magnitude) | (bits_of(x) & (is_odd ? INT_MIN : 0)));
  return is_complex ? NAN : power;
}

#endif
