/* Checks waves.cl against the C library's sine. */
#include "waves.h"

#include <math.h>

enum {
  GROUP = 48,
  COUNT = 4 * GROUP
};

static double from_half(uint16_t bits) {
  int exponent = bits >> 10 & 31;
  int fraction = bits & 1023;
  double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
  return bits >> 15 ? -size : size;
}

int main(void) {
  float angles[COUNT];
  uint16_t out[COUNT];
  for (int i = 0; i < COUNT; i++)
    angles[i] = 0.37F * (float)i;
  struct weir_range range = {.dimensions = 1, .global_size = {COUNT}, .local_size = {GROUP}};
  if (waves_run(&range, angles, out, GROUP * sizeof(float)) != 0)
    return EXIT_FAILURE;
  for (int i = 0; i < COUNT; i++) {
    int mirrored = i / GROUP * GROUP + GROUP - 1 - i % GROUP;
    if (!(fabs(from_half(out[i]) - 2.5 * sin((double)angles[mirrored])) < 0.001))
      return EXIT_FAILURE;
  }
  return EXIT_SUCCESS;
}
