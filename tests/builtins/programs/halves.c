/* Prints a digest of the results of halves.cl. */
#include "halves.h"

#include <stdio.h>

enum {
  COUNT = 1 << 16,
  ONE = 0x3c00,
  TWO = 0x4000,
  THREE = 0x4200,
  SEVEN = 0x4700
};

int main(void) {
  static uint16_t out[COUNT][2];
  const uint16_t weights[4] = {0, 0, 0, ONE};
  struct weir_range range = {.dimensions = 1, .global_size = {COUNT}, .local_size = {32}};
  if (halves_run(&range, THREE, weights, *out) != 0 || out[TWO][0] != SEVEN)
    return EXIT_FAILURE;
  unsigned digest = 0;
  for (int i = 0; i < COUNT; i++)
    digest = (digest * 31 + out[i][0]) * 31 + out[i][1];
  printf("%x\n", digest);
  return EXIT_SUCCESS;
}
