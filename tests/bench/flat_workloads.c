/* The kernels with no barrier: their data, and their results in plain C. */
#include "job.h"

#include <math.h>
#include <string.h>

static void sparse_rows(struct job *job) {
  const unsigned rows = 100001;
  add_sparse_product(job, rows, 16);
  launch_1d(job, rows, 128);
}

static uint32_t rotated(uint32_t word, unsigned bits) {
  return word << bits | word >> (32 - bits);
}

static uint32_t sha1_digest(const uint32_t block[16]) {
  static const uint32_t constants[] = {0x5a827999, 0x6ed9eba1, 0x8f1bbcdc, 0xca62c1d6};
  uint32_t s[5] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
  uint32_t w[80];
  for (int i = 0; i < 80; i++) {
    w[i] = i < 16 ? block[i] : rotated(w[i - 3] ^ w[i - 8] ^ w[i - 14] ^ w[i - 16], 1);
    uint32_t parity = s[1] ^ s[2] ^ s[3];
    const uint32_t mixes[] = {(s[1] & s[2]) | (~s[1] & s[3]), parity,
                              (s[1] & s[2]) | (s[1] & s[3]) | (s[2] & s[3]), parity};
    const uint32_t next[5] = {rotated(s[0], 5) + mixes[i / 20] + constants[i / 20] + s[4] + w[i],
                              s[0], rotated(s[1], 30), s[2], s[3]};
    memcpy(s, next, sizeof s);
  }
  return s[0] ^ s[1] ^ s[2] ^ s[3] ^ s[4];
}

static void sha1(struct job *job) {
  const size_t count = 1 << 16;
  const uint32_t *blocks = random_words(job, count * 16, UINT32_MAX);
  uint32_t *digests = add_argument(job, OUTPUT, WORD, count);
  for (size_t i = 0; i < count; i++)
    digests[i] = sha1_digest(blocks + (i * 16));
  launch_1d(job, count, 64);
}

static void lone_hash(struct job *job) {
  enum {
    BASES = 2048,
    SUFFIXES = 512
  };
  const uint32_t *bases = random_words(job, BASES, UINT32_MAX);
  const uint32_t *suffixes = random_words(job, SUFFIXES, UINT32_MAX);
  uint32_t *best = add_argument(job, OUTPUT, WORD, BASES);
  add_number(job, SUFFIXES);
  for (int i = 0; i < BASES; i++) {
    for (int j = 0; j < SUFFIXES; j++) {
      uint32_t a = bases[i];
      uint32_t b = suffixes[j];
      for (uint32_t round = 0; round < 12; round++) {
        a = (rotated(a, 24) + b) ^ round;
        b = rotated(b, 3) ^ a;
      }
      best[i] = j == 0 || a < best[i] ? a : best[i];
    }
  }
  launch_1d(job, BASES, 1);
}

static void blend_pixels(struct job *job) {
  enum {
    WIDTH = 1366,
    HEIGHT = 768,
    BYTES = WIDTH * HEIGHT * 4
  };
  const uint8_t *front = random_bytes(job, BYTES, 256);
  const uint8_t *back = random_bytes(job, BYTES, 256);
  uint8_t *out = add_argument(job, OUTPUT, BYTE, BYTES);
  add_number(job, WIDTH);
  add_number(job, HEIGHT);
  for (int i = 0; i < BYTES; i++) {
    int alpha = front[i | 3];
    int mixed = ((front[i] * alpha) + (back[i] * (255 - alpha)) + 127) / 255;
    out[i] = (uint8_t)clamped((mixed * 5 / 4) - 32, 0, 255);
  }
  launch_2d(job, WIDTH, HEIGHT, 16, 16);
}

/* The largest value that has at most four smaller ones. */
static uint8_t median_of_nine(const uint8_t values[9]) {
  uint8_t result = 0;
  for (int i = 0; i < 9; i++) {
    int smaller = 0;
    for (int j = 0; j < 9; j++)
      smaller += values[j] < values[i];
    result = smaller <= 4 && values[i] > result ? values[i] : result;
  }
  return result;
}

static void median(struct job *job) {
  enum {
    WIDTH = 1280,
    HEIGHT = 720
  };
  uint8_t (*in)[WIDTH] = (void *)random_bytes(job, (size_t)WIDTH * HEIGHT, 256);
  uint8_t (*out)[WIDTH] = add_argument(job, OUTPUT, BYTE, (size_t)WIDTH * HEIGHT);
  add_number(job, WIDTH);
  add_number(job, HEIGHT);
  for (int y = 0; y < HEIGHT; y++) {
    for (int x = 0; x < WIDTH; x++) {
      uint8_t near[9];
      for (int i = 0; i < 9; i++)
        near[i] =
            in[clamped(y + (i / 3) - 1, 0, HEIGHT - 1)][clamped(x + (i % 3) - 1, 0, WIDTH - 1)];
      out[y][x] = median_of_nine(near);
    }
  }
  launch_2d(job, WIDTH, HEIGHT, 0, 0);
}

static double normal_below(double x) {
  return 0.5 * (1 + erf(x / M_SQRT2));
}

static void option_prices(struct job *job) {
  enum {
    COUNT = 1 << 18
  };
  const double rate = 0.03;
  const double volatility = 0.25;
  const double *spot = random_doubles(job, COUNT, 10, 100);
  const double *strike = random_doubles(job, COUNT, 10, 100);
  const double *years = random_doubles(job, COUNT, 0.25, 10);
  double *price = add_argument(job, OUTPUT, DOUBLE, COUNT);
  for (int i = 0; i < COUNT; i++) {
    double discounted = strike[i] * exp(-rate * years[i]);
    double spread = volatility * sqrt(years[i]);
    double d = (log(spot[i] / discounted) / spread) + (spread / 2);
    price[i] = (spot[i] * normal_below(d)) - (discounted * normal_below(d - spread));
  }
  job->tolerance = 1e-10;
  launch_1d(job, COUNT, 0);
}

static void grid_stride(struct job *job) {
  enum {
    COUNT = 2000000
  };
  const float *in = random_floats(job, COUNT);
  float *out = add_argument(job, OUTPUT, FLOAT, COUNT);
  add_number(job, COUNT);
  for (int i = 0; i < COUNT; i++) {
    float x = in[i];
    out[i] = (x * x * x / 2) + (2 * x * x) - (3 * x) + 1;
  }
  job->tolerance = 1e-5;
  launch_1d(job, 8192, 256);
}

static void heat_step(struct job *job) {
  enum {
    SIDE = 1200
  };
  float (*in)[SIDE] = (void *)random_floats(job, (size_t)SIDE * SIDE);
  float (*out)[SIDE] =
      memcpy(add_argument(job, OUTPUT, FLOAT, (size_t)SIDE * SIDE), in, SIDE * sizeof *in);
  add_number(job, SIDE);
  add_number(job, SIDE);
  for (int y = 1; y < SIDE - 1; y++)
    for (int x = 1; x < SIDE - 1; x++)
      out[y][x] = (in[y][x - 1] + in[y][x + 1] + in[y - 1][x] + in[y + 1][x]) / 4;
  job->tolerance = 1e-5;
  launch_2d(job, SIDE, SIDE, 8, 8);
}

static void binary_search(struct job *job) {
  enum {
    ENTRIES = 50000,
    KEYS = 1 << 18,
    SPACING = 16
  };
  uint32_t *table = random_words(job, ENTRIES, SPACING);
  const uint32_t *keys = random_words(job, KEYS, ENTRIES * SPACING);
  uint32_t *ranks = add_argument(job, OUTPUT, WORD, KEYS);
  add_number(job, ENTRIES);
  for (uint32_t i = 0; i < ENTRIES; i++)
    table[i] += i * SPACING;
  for (int i = 0; i < KEYS; i++)
    ranks[i] = (keys[i] / SPACING) + (table[keys[i] / SPACING] < keys[i]);
  launch_1d(job, KEYS, 128);
}

const struct workload flat_workloads[] = {
    {"sparse_rows", sparse_rows},
    {"sha1", sha1},
    {"lone_hash", lone_hash},
    {"blend_pixels", blend_pixels},
    {"median", median},
    {"option_prices", option_prices},
    {"grid_stride", grid_stride},
    {"heat_step", heat_step},
    {"binary_search", binary_search},
    {0},
};
