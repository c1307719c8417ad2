/* The kernels with a pattern that is easy to compile badly: their data, and results in plain C. */
#include "job.h"

#include <math.h>
#include <string.h>

static void row_recurrence(struct job *job) {
  enum {
    ROWS = 512,
    PITCH = 1024,
    COUNT = ROWS * PITCH
  };
  float *samples = updated_floats(job, COUNT);
  const float *feedback = random_floats(job, COUNT);
  for (int i = 0; i < COUNT; i++)
    if (i % PITCH != 0)
      samples[i] += feedback[i] * samples[i - 1];
  job->tolerance = 1e-5;
  launch_1d(job, ROWS, 256);
}

static void unsized_outer(struct job *job) {
  enum {
    SIDE = 1024
  };
  float (*matrix)[SIDE] = (void *)updated_floats(job, (size_t)SIDE * SIDE);
  const float *left = random_floats(job, SIDE);
  const float *right = random_floats(job, SIDE);
  add_number(job, SIDE);
  for (int line = 0; line < SIDE; line++)
    for (int at = 0; at < SIDE; at++)
      matrix[line][at] += left[line] * right[at];
  job->tolerance = 1e-6;
  launch_2d(job, SIDE, SIDE, 0, 0);
}

static void resized_centring(struct job *job) {
  enum {
    SIDE = 1024
  };
  float (*table)[SIDE] = (void *)updated_floats(job, (size_t)SIDE * SIDE);
  const float *means = random_floats(job, SIDE);
  const float *weights = random_floats(job, SIDE);
  add_number(job, SIDE);
  for (int line = 0; line < SIDE; line++)
    for (int at = 0; at < SIDE; at++)
      table[line][at] = (table[line][at] - means[line]) * weights[at];
  job->tolerance = 1e-6;
  job->starts_unsized = true;
  launch_2d(job, SIDE, SIDE, 16, 16);
}

static void private_horner(struct job *job) {
  enum {
    ITEMS = 1 << 14,
    GROUP = 64,
    POINTS = 10
  };
  float (*points)[ITEMS] = (void *)random_floats(job, (size_t)POINTS * ITEMS);
  float (*coefficients)[GROUP] = (void *)random_floats(job, ITEMS);
  float *sums = add_argument(job, OUTPUT, FLOAT, ITEMS);
  add_number(job, POINTS);
  for (int item = 0; item < ITEMS; item++) {
    for (int point = 0; point < POINTS; point++) {
      float value = 0;
      for (int term = 0; term < GROUP; term++)
        value = (value * points[point][item]) + coefficients[item / GROUP][term];
      sums[item] += value;
    }
  }
  job->tolerance = 1e-4;
  launch_1d(job, ITEMS, GROUP);
}

static void stored_matvec(struct job *job) {
  enum {
    SIDE = 1024
  };
  float (*matrix)[SIDE] = (void *)random_floats(job, (size_t)SIDE * SIDE);
  const float *guess = random_floats(job, SIDE);
  float *residual = updated_floats(job, SIDE);
  add_number(job, SIDE);
  for (int equation = 0; equation < SIDE; equation++)
    for (int unknown = 0; unknown < SIDE; unknown++)
      residual[equation] -= matrix[equation][unknown] * guess[unknown];
  job->tolerance = 1e-4;
  launch_1d(job, SIDE, 256);
}

enum {
  FEATURES = 512
};

static void pitched_distances(struct job *job) {
  enum {
    POINTS = 192
  };
  float (*points)[FEATURES] = (void *)random_floats(job, (size_t)POINTS * FEATURES);
  float (*distances)[POINTS] = (void *)updated_floats(job, (size_t)POINTS * POINTS);
  for (int from = 0; from < POINTS; from++)
    for (int to = 0; to < POINTS; to++)
      for (int feature = 0; feature < FEATURES; feature++)
        distances[from][to] += powf(points[from][feature] - points[to][feature], 2);
  job->tolerance = 1e-5;
  launch_2d(job, POINTS, POINTS, 32, 8);
}

static void stored_distances(struct job *job) {
  pitched_distances(job);
  add_number(job, FEATURES);
}

static void density_estimate(struct job *job) {
  enum {
    PLACES = 4096,
    SAMPLES = 1000
  };
  const float *places = random_floats(job, PLACES);
  const float *samples = random_floats(job, SAMPLES);
  float *density = add_argument(job, OUTPUT, FLOAT, PLACES);
  add_number(job, SAMPLES);
  for (int place = 0; place < PLACES; place++) {
    for (int sample = 0; sample < SAMPLES; sample++)
      density[place] += expf(-8 * powf(places[place] - samples[sample], 2));
    density[place] /= SAMPLES;
  }
  job->tolerance = 1e-5;
  launch_1d(job, PLACES, 128);
}

static void periodogram(struct job *job) {
  enum {
    FREQUENCIES = 4096,
    SAMPLES = 500
  };
  const float *frequencies = random_floats(job, FREQUENCIES);
  float (*samples)[2] = (void *)random_floats(job, (size_t)SAMPLES * 2);
  float *power = add_argument(job, OUTPUT, FLOAT, FREQUENCIES);
  add_number(job, SAMPLES);
  for (int i = 0; i < FREQUENCIES; i++) {
    float even = 0;
    float odd = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
      float angle = 256 * frequencies[i] * samples[sample][0];
      even += samples[sample][1] * cosf(angle);
      odd += samples[sample][1] * sinf(angle);
    }
    power[i] = ((even * even) + (odd * odd)) / SAMPLES;
  }
  job->tolerance = 1e-4;
  launch_1d(job, FREQUENCIES, 128);
}

static void filter_bank(struct job *job) {
  enum {
    SAMPLES = 1 << 13,
    FILTERS = 16,
    LENGTH = 512
  };
  const float *signal = random_floats(job, SAMPLES + LENGTH);
  float (*taps)[FILTERS] = (void *)random_floats(job, (size_t)LENGTH * FILTERS);
  float (*bands)[SAMPLES] = add_argument(job, OUTPUT, FLOAT, (size_t)FILTERS * SAMPLES);
  add_number(job, LENGTH);
  for (int filter = 0; filter < FILTERS; filter++)
    for (int tap = 0; tap < LENGTH; tap++)
      for (int at = 0; at < SAMPLES; at++)
        bands[filter][at] += taps[tap][filter] * signal[at + tap];
  job->tolerance = 1e-4;
  launch_2d(job, FILTERS, SAMPLES / FILTERS, FILTERS, 4);
}

static void volatile_kahan(struct job *job) {
  enum {
    WIDTH = 1600,
    HEIGHT = 500
  };
  float (*table)[WIDTH] = (void *)random_floats(job, (size_t)WIDTH * HEIGHT);
  float *totals = add_argument(job, OUTPUT, FLOAT, WIDTH);
  add_number(job, HEIGHT);
  for (int column = 0; column < WIDTH; column++) {
    double total = 0;
    for (int row = 0; row < HEIGHT; row++)
      total += table[row][column];
    totals[column] = (float)total;
  }
  /* A sum without the compensation is further off than this. */
  job->tolerance = 2e-6;
  launch_1d(job, WIDTH, 32);
}

static void ragged_scale(struct job *job) {
  enum {
    ROWS = 2048,
    LONGEST = 4096,
    USUAL_LIMIT = 512
  };
  uint32_t *offsets = random_words(job, ROWS + 1, USUAL_LIMIT);
  offsets[0] = 0;
  offsets[1] = LONGEST;
  for (int row = 0; row < ROWS; row++)
    offsets[row + 1] += offsets[row];
  const float *values = random_floats(job, offsets[ROWS]);
  const float *factors = random_floats(job, ROWS);
  float *scaled = add_argument(job, OUTPUT, FLOAT, offsets[ROWS]);
  for (int row = 0; row < ROWS; row++)
    for (uint32_t at = offsets[row]; at < offsets[row + 1]; at++)
      scaled[at] = factors[row] * values[at];
  launch_2d(job, LONGEST, ROWS, 256, 1);
}

enum {
  PLANE_SIDE = 336, /* a multiple of each tile's width and height */
  STEPS = 16
};

/* Gives a point's next level from the last levels of the whole plane. */
typedef float tile_step(float (*levels)[PLANE_SIDE], int x, int y);

static void add_tile_steps(struct job *job, tile_step *next_level) {
  static float last[PLANE_SIDE][PLANE_SIDE];
  const size_t count = (size_t)PLANE_SIDE * PLANE_SIDE;
  const float *in = random_floats(job, count);
  float (*out)[PLANE_SIDE] = memcpy(add_argument(job, OUTPUT, FLOAT, count), in, sizeof last);
  add_number(job, STEPS);
  for (int step = 0; step < STEPS; step++) {
    memcpy(last, out, sizeof last);
    for (int y = 0; y < PLANE_SIDE; y++)
      for (int x = 0; x < PLANE_SIDE; x++)
        out[y][x] = next_level(last, x, y);
  }
  job->tolerance = 1e-6;
}

static int next_in_eight(int index) {
  return index % 8 == 7 ? index - 7 : index + 1;
}

static float diffused(float (*levels)[PLANE_SIDE], int x, int y) {
  return ((6 * levels[y][x]) + levels[y][next_in_eight(x)] + levels[next_in_eight(y)][x]) / 8;
}

static void tile_diffusion(struct job *job) {
  add_tile_steps(job, diffused);
  launch_2d(job, PLANE_SIDE, PLANE_SIDE, 8, 8);
}

static float advected(float (*levels)[PLANE_SIDE], int x, int y) {
  float left = x % 14 ? levels[y][x - 1] : 0;
  float above = y % 3 ? levels[y - 1][x] : 0;
  return ((13 * levels[y][x]) + (2 * left) + above) / 16;
}

static void strip_advection(struct job *job) {
  add_tile_steps(job, advected);
  launch_2d(job, PLANE_SIDE, PLANE_SIDE, 14, 3);
}

const struct workload cliff_workloads[] = {
    {"row_recurrence", row_recurrence},
    {"unsized_outer", unsized_outer},
    {"resized_centring", resized_centring},
    {"private_horner", private_horner},
    {"stored_matvec", stored_matvec},
    {"stored_distances", stored_distances},
    {"pitched_distances", pitched_distances},
    {"density_estimate", density_estimate},
    {"periodogram", periodogram},
    {"filter_bank", filter_bank},
    {"volatile_kahan", volatile_kahan},
    {"ragged_scale", ragged_scale},
    {"tile_diffusion", tile_diffusion},
    {"strip_advection", strip_advection},
    {0},
};
