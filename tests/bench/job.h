/* A job: one kernel's launch, its data, and the results that plain C gives for it. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  MAX_ARGUMENTS = 8
};

enum role {
  INPUT,
  OUTPUT,
  SCRATCH,
  NUMBER
};
enum element {
  BYTE,
  WORD,
  FLOAT,
  DOUBLE
};

struct argument {
  enum role role;
  enum element element;
  size_t count;
  void *data;         /* of an output, what it must hold */
  void *initial;      /* of an output that the kernel also reads, what it holds before a launch */
  size_t image_width; /* if it is an image, of four bytes a pixel */
};

struct job {
  const char *name, *source, *options;
  unsigned dimensions;
  size_t global[2], local[2];
  bool starts_unsized; /* an untimed first launch leaves the local size to the platform */
  /* The error allowed, relative to the expected value or to 1 if that is larger; for bytes, the
   * difference allowed. */
  double tolerance;
  struct argument arguments[MAX_ARGUMENTS];
  unsigned argument_count;
  unsigned short random_state[3];
};

struct workload {
  const char *name; /* of the kernel, and of its file */
  void (*prepare)(struct job *job);
};

/* Each list ends with an empty entry. */
extern const struct workload barrier_workloads[], flat_workloads[], feature_workloads[],
    cliff_workloads[];

/* A range is rounded up to whole groups. A local size of 0 leaves it to the platform. */
void launch_1d(struct job *job, size_t global, size_t local);
void launch_2d(struct job *job, size_t width, size_t height, size_t local_x, size_t local_y);

/* Each adds the kernel's next argument. */
void *add_argument(struct job *job, enum role role, enum element element, size_t count);
void add_number(struct job *job, int32_t value);
uint8_t *random_bytes(struct job *job, size_t count, unsigned limit);
uint32_t *random_words(struct job *job, size_t count, uint32_t limit);
float *random_floats(struct job *job, size_t count);
double *random_doubles(struct job *job, size_t count, double least, double most);
/* Random floats that the kernel updates in place. The caller does the same to those returned. */
float *updated_floats(struct job *job, size_t count);

/* Shared by workloads of different groups. */
void add_sparse_product(struct job *job, unsigned rows, unsigned longest_row);
void add_block_scan(struct job *job, size_t count, size_t block);

size_t argument_bytes(const struct argument *argument);
/* The index of the first element of an output that is wrong, or its count. */
size_t first_wrong(const struct job *job, const struct argument *output, const void *actual);
void free_job(struct job *job);

static inline int clamped(int value, int least, int most) {
  if (value < least)
    return least;
  return value > most ? most : value;
}

#endif
