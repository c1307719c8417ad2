/* The kernels with barriers: their data, and their results in plain C. */
#include "job.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_words(const void *a, const void *b) {
  uint32_t left = *(const uint32_t *)a;
  uint32_t right = *(const uint32_t *)b;
  return (left > right) - (left < right);
}

static void add_block_sort(struct job *job, size_t count, uint32_t limit) {
  enum {
    BLOCK = 256
  };
  const uint32_t *in = random_words(job, count, limit);
  uint32_t *out = memcpy(add_argument(job, OUTPUT, WORD, count), in, count * sizeof *in);
  for (size_t start = 0; start < count; start += BLOCK)
    qsort(out + start, BLOCK, sizeof *out, compare_words);
  launch_1d(job, count, BLOCK);
}

static void radix_sort(struct job *job) {
  add_block_sort(job, 1 << 17, 256);
}

static void merge_sort(struct job *job) {
  add_block_sort(job, 1 << 17, 100000);
  add_argument(job, SCRATCH, WORD, 256);
}

static void sweep_scan(struct job *job) {
  enum {
    COUNT = 1 << 20,
    BLOCK = 512
  };
  add_block_scan(job, COUNT, BLOCK);
  add_argument(job, SCRATCH, WORD, BLOCK);
  launch_1d(job, COUNT / 2, BLOCK / 2);
}

enum {
  POINTS = 256
};

static void transform(const float complex *in, float complex *out, size_t count,
                      const float complex *twiddles) {
  size_t stride = POINTS / count;
  size_t half = count / 2;
  if (count == 1) {
    *out = *in;
    return;
  }
  transform(in, out, half, twiddles);
  transform(in + stride, out + half, half, twiddles);
  for (size_t k = 0; k < half; k++) {
    float complex odd = out[half + k] * twiddles[k * stride];
    out[half + k] = out[k] - odd;
    out[k] += odd;
  }
}

static void fft(struct job *job) {
  const size_t count = 1 << 19;
  const float complex *in = (const void *)random_floats(job, 2 * count);
  float complex *twiddles = add_argument(job, INPUT, FLOAT, POINTS);
  float complex *out = add_argument(job, OUTPUT, FLOAT, 2 * count);
  for (int k = 0; k < POINTS / 2; k++)
    twiddles[k] = (float complex)cexp(-2 * M_PI * I * k / POINTS);
  for (size_t start = 0; start < count; start += POINTS)
    transform(in + start, out + start, POINTS, twiddles);
  job->tolerance = 1e-4;
  launch_1d(job, count / 2, POINTS / 2);
}

static uint32_t least_of(uint32_t a, uint32_t b, uint32_t c) {
  uint32_t lesser = a < b ? a : b;
  return lesser < c ? lesser : c;
}

enum {
  LETTERS = 64
};

static uint32_t edit_distance(const uint8_t *left, const uint8_t *top) {
  uint32_t costs[LETTERS + 1];
  for (uint32_t x = 0; x <= LETTERS; x++)
    costs[x] = x;
  for (size_t y = 0; y < LETTERS; y++) {
    uint32_t diagonal = costs[0]++;
    for (size_t x = 0; x < LETTERS; x++) {
      uint32_t above = costs[x + 1];
      costs[x + 1] = least_of(diagonal + (left[y] != top[x]), above + 1, costs[x] + 1);
      diagonal = above;
    }
  }
  return costs[LETTERS];
}

static void wavefront(struct job *job) {
  const size_t pairs = 1024;
  const uint8_t *left = random_bytes(job, pairs * LETTERS, 4);
  const uint8_t *top = random_bytes(job, pairs * LETTERS, 4);
  uint32_t *distances = add_argument(job, OUTPUT, WORD, pairs);
  for (size_t i = 0; i < pairs; i++)
    distances[i] = edit_distance(left + (i * LETTERS), top + (i * LETTERS));
  launch_1d(job, pairs * LETTERS, LETTERS);
}

static void lu_blocks(struct job *job) {
  enum {
    SIDE = 16
  };
  const size_t rows = (size_t)2048 * SIDE;
  float (*in)[SIDE] = (void *)random_floats(job, rows * SIDE);
  float (*out)[SIDE] = add_argument(job, OUTPUT, FLOAT, rows * SIDE);
  for (size_t row = 0; row < rows; row++) {
    size_t y = row % SIDE;
    in[row][y] += SIDE;
    memcpy(out[row], in[row], sizeof *in);
    for (size_t k = 0; k < y; k++) {
      const float *pivot_row = out[row - y + k];
      out[row][k] /= pivot_row[k];
      for (size_t x = k + 1; x < SIDE; x++)
        out[row][x] -= out[row][k] * pivot_row[x];
    }
  }
  job->tolerance = 1e-4;
  launch_2d(job, SIDE, rows, SIDE, SIDE);
}

static void sparse_teams(struct job *job) {
  const unsigned rows = 16001;
  add_sparse_product(job, rows, 128);
  launch_1d(job, (size_t)rows * 32, 128);
}

static void block_dct(struct job *job) {
  enum {
    SIDE = 1024
  };
  float (*in)[SIDE] = (void *)random_floats(job, (size_t)SIDE * SIDE);
  float (*basis)[8] = add_argument(job, INPUT, FLOAT, 64);
  float (*out)[SIDE] = add_argument(job, OUTPUT, FLOAT, (size_t)SIDE * SIDE);
  add_number(job, SIDE);
  for (int k = 0; k < 8; k++)
    for (int u = 0; u < 8; u++)
      basis[k][u] = (float)(cos((k + 0.5) * u * M_PI / 8) * (u ? 0.5 : sqrt(0.125)));
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      for (int j = 0; j < 8; j++)
        for (int i = 0; i < 8; i++)
          out[y][x] += in[(y & ~7) + j][(x & ~7) + i] * basis[i][x & 7] * basis[j][y & 7];
  job->tolerance = 1e-4;
  launch_2d(job, SIDE, SIDE, 8, 8);
}

static void register_matmul(struct job *job) {
  enum {
    N = 512
  };
  float (*a)[N] = (void *)random_floats(job, (size_t)N * N);
  float (*b)[N] = (void *)random_floats(job, (size_t)N * N);
  float (*c)[N] = add_argument(job, OUTPUT, FLOAT, (size_t)N * N);
  add_number(job, N);
  for (int y = 0; y < N; y++)
    for (int k = 0; k < N; k++)
      for (int x = 0; x < N; x++)
        c[y][x] += a[y][k] * b[k][x];
  job->tolerance = 1e-3;
  launch_2d(job, N / 4, N / 4, 16, 16);
}

static void double_dot(struct job *job) {
  enum {
    COUNT = 1000000,
    GROUPS = 64,
    GROUP = 256
  };
  const double *a = random_doubles(job, COUNT, -1, 1);
  const double *b = random_doubles(job, COUNT, -1, 1);
  double *shares = add_argument(job, OUTPUT, DOUBLE, GROUPS);
  add_argument(job, SCRATCH, DOUBLE, GROUP);
  add_number(job, COUNT);
  for (int i = 0; i < COUNT; i++)
    shares[i / GROUP % GROUPS] += a[i] * b[i];
  job->tolerance = 1e-10;
  launch_1d(job, (size_t)GROUPS * GROUP, GROUP);
}

static void cheapest_path(struct job *job) {
  enum {
    WIDTH = 100000,
    STEPS = 20,
    GROUP = 256,
    KEPT = GROUP - (2 * STEPS)
  };
  uint32_t (*costs)[WIDTH] = (void *)random_words(job, (size_t)(STEPS + 1) * WIDTH, 10);
  uint32_t *totals = memcpy(add_argument(job, OUTPUT, WORD, WIDTH), costs, sizeof *costs);
  add_number(job, WIDTH);
  add_number(job, STEPS);
  for (int step = 1; step <= STEPS; step++) {
    uint32_t left = UINT32_MAX;
    for (int x = 0; x < WIDTH; x++) {
      uint32_t above = totals[x];
      totals[x] = least_of(left, above, totals[clamped(x + 1, 0, WIDTH - 1)]) + costs[step][x];
      left = above;
    }
  }
  launch_1d(job, (size_t)((WIDTH / KEPT) + 1) * GROUP, GROUP);
}

static void row_filter(struct job *job) {
  enum {
    SIDE = 1024,
    RADIUS = 8,
    TAPS = (2 * RADIUS) + 1
  };
  float (*in)[SIDE] = (void *)random_floats(job, (size_t)SIDE * SIDE);
  const float *taps = random_floats(job, TAPS);
  float (*out)[SIDE] = add_argument(job, OUTPUT, FLOAT, (size_t)SIDE * SIDE);
  add_number(job, SIDE);
  for (int y = 0; y < SIDE; y++)
    for (int x = 0; x < SIDE; x++)
      for (int k = 0; k < TAPS; k++)
        out[y][x] += taps[k] * in[y][clamped(x + k - RADIUS, 0, SIDE - 1)];
  job->tolerance = 1e-4;
  launch_2d(job, SIDE, SIDE, 32, 8);
}

/* Coordinates are whole numbers, so that no platform's rounding changes a choice. */
static float *whole_floats(struct job *job, size_t count) {
  float *data = random_floats(job, count);
  for (size_t i = 0; i < count; i++)
    data[i] = truncf(data[i] * 100);
  return data;
}

static void nearest_centre(struct job *job) {
  enum {
    COUNT = 100000,
    CENTRES = 32,
    FEATURES = 8,
    GROUP = 128
  };
  float (*points)[COUNT] = (void *)whole_floats(job, (size_t)FEATURES * COUNT);
  float (*centres)[FEATURES] = (void *)whole_floats(job, (size_t)CENTRES * FEATURES);
  uint32_t (*counts)[CENTRES] =
      add_argument(job, OUTPUT, WORD, (size_t)((COUNT / GROUP) + 1) * CENTRES);
  add_number(job, COUNT);
  for (int i = 0; i < COUNT; i++) {
    float squared[CENTRES] = {0};
    int nearest = 0;
    for (int centre = 0; centre < CENTRES; centre++) {
      for (int f = 0; f < FEATURES; f++)
        squared[centre] += powf(points[f][i] - centres[centre][f], 2);
      nearest = squared[centre] < squared[nearest] ? centre : nearest;
    }
    counts[i / GROUP][nearest]++;
  }
  launch_1d(job, COUNT, GROUP);
}

const struct workload barrier_workloads[] = {
    {"radix_sort", radix_sort},
    {"merge_sort", merge_sort},
    {"sweep_scan", sweep_scan},
    {"fft", fft},
    {"wavefront", wavefront},
    {"lu_blocks", lu_blocks},
    {"sparse_teams", sparse_teams},
    {"block_dct", block_dct},
    {"register_matmul", register_matmul},
    {"double_dot", double_dot},
    {"cheapest_path", cheapest_path},
    {"row_filter", row_filter},
    {"nearest_centre", nearest_centre},
    {0},
};
