/* Builds a job's arguments, and compares results. */
#include "job.h"

#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t rounded_up(size_t global, size_t local) {
  return local ? (global + local - 1) / local * local : global;
}

void launch_2d(struct job *job, size_t width, size_t height, size_t local_x, size_t local_y) {
  job->dimensions = 2;
  job->global[0] = rounded_up(width, local_x);
  job->global[1] = rounded_up(height, local_y);
  job->local[0] = local_x;
  job->local[1] = local_y;
}

void launch_1d(struct job *job, size_t global, size_t local) {
  launch_2d(job, global, 1, local, 1);
  job->dimensions = 1;
}

size_t argument_bytes(const struct argument *argument) {
  static const size_t sizes[] = {[BYTE] = 1, [WORD] = 4, [FLOAT] = 4, [DOUBLE] = 8};
  return argument->count * sizes[argument->element];
}

static void *allocate_data(const struct argument *argument) {
  void *data = calloc(1, argument_bytes(argument));
  if (!data)
    err(2, "preparing a job");
  return data;
}

void *add_argument(struct job *job, enum role role, enum element element, size_t count) {
  struct argument *argument = &job->arguments[job->argument_count++];
  *argument = (struct argument){.role = role, .element = element, .count = count};
  if (role != SCRATCH)
    argument->data = allocate_data(argument);
  return argument->data;
}

void add_number(struct job *job, int32_t value) {
  *(int32_t *)add_argument(job, NUMBER, WORD, 1) = value;
}

static uint32_t random_below(struct job *job, uint32_t limit) {
  return (uint32_t)(erand48(job->random_state) * limit);
}

uint8_t *random_bytes(struct job *job, size_t count, unsigned limit) {
  uint8_t *data = add_argument(job, INPUT, BYTE, count);
  for (size_t i = 0; i < count; i++)
    data[i] = (uint8_t)random_below(job, limit);
  return data;
}

uint32_t *random_words(struct job *job, size_t count, uint32_t limit) {
  uint32_t *data = add_argument(job, INPUT, WORD, count);
  for (size_t i = 0; i < count; i++)
    data[i] = random_below(job, limit);
  return data;
}

float *random_floats(struct job *job, size_t count) {
  float *data = add_argument(job, INPUT, FLOAT, count);
  for (size_t i = 0; i < count; i++)
    data[i] = (float)((2 * erand48(job->random_state)) - 1);
  return data;
}

double *random_doubles(struct job *job, size_t count, double least, double most) {
  double *data = add_argument(job, INPUT, DOUBLE, count);
  for (size_t i = 0; i < count; i++)
    data[i] = least + ((most - least) * erand48(job->random_state));
  return data;
}

float *updated_floats(struct job *job, size_t count) {
  float *data = random_floats(job, count);
  struct argument *argument = &job->arguments[job->argument_count - 1];
  argument->role = OUTPUT;
  argument->initial = memcpy(allocate_data(argument), data, argument_bytes(argument));
  return data;
}

void add_sparse_product(struct job *job, unsigned rows, unsigned longest_row) {
  uint32_t *starts = random_words(job, rows + 1, longest_row);
  starts[0] = 0;
  for (unsigned row = 0; row < rows; row++)
    starts[row + 1] += starts[row] + 1;
  const uint32_t *columns = random_words(job, starts[rows], rows);
  const float *values = random_floats(job, starts[rows]);
  const float *x = random_floats(job, rows);
  float *y = add_argument(job, OUTPUT, FLOAT, rows);
  add_number(job, (int32_t)rows);
  job->tolerance = 1e-4;
  for (unsigned row = 0; row < rows; row++)
    for (uint32_t i = starts[row]; i < starts[row + 1]; i++)
      y[row] += values[i] * x[columns[i]];
}

void add_block_scan(struct job *job, size_t count, size_t block) {
  const uint32_t *in = random_words(job, count, 1000);
  uint32_t *out = add_argument(job, OUTPUT, WORD, count);
  for (size_t i = 0; i < count; i++)
    out[i] = i % block ? out[i - 1] + in[i - 1] : 0;
}

static double element_at(enum element element, const void *data, size_t index) {
  switch (element) {
  case BYTE:
    return ((const uint8_t *)data)[index];
  case WORD:
    return ((const uint32_t *)data)[index];
  case FLOAT:
    return ((const float *)data)[index];
  default:
    return ((const double *)data)[index];
  }
}

size_t first_wrong(const struct job *job, const struct argument *output, const void *actual) {
  for (size_t i = 0; i < output->count; i++) {
    double expected = element_at(output->element, output->data, i);
    double scale = output->element == BYTE || fabs(expected) < 1 ? 1 : fabs(expected);
    double error = fabs(element_at(output->element, actual, i) - expected);
    if (isnan(error) || error > job->tolerance * scale)
      return i;
  }
  return output->count;
}

void free_job(struct job *job) {
  for (unsigned i = 0; i < job->argument_count; i++) {
    free(job->arguments[i].data);
    free(job->arguments[i].initial);
  }
}
