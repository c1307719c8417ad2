/* The pseudo-random data that a case writes as `~SEED`. It is part of the case format. */
#ifndef BARRIERS_NOISE_H
#define BARRIERS_NOISE_H

#include <stdint.h>

/* Output `index` of SplitMix64, counting from 0. */
static inline uint64_t noise(uint64_t seed, uint64_t index) {
  uint64_t z = seed + ((index + 1) * UINT64_C(0x9e3779b97f4a7c15));
  z = (z ^ (z >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  z = (z ^ (z >> 27)) * UINT64_C(0x94d049bb133111eb);
  return z ^ (z >> 31);
}

#endif
