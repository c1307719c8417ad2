/* The kernels that use optional features: their data, and their results in plain C. */
#include "job.h"

static void image_filter(struct job *job) {
  enum {
    WIDTH = 1280,
    HEIGHT = 720,
    BYTES = WIDTH * HEIGHT * 4
  };
  uint8_t (*in)[WIDTH][4] = (void *)random_bytes(job, BYTES, 256);
  uint8_t (*out)[WIDTH][4] = add_argument(job, OUTPUT, BYTE, BYTES);
  job->arguments[0].image_width = job->arguments[1].image_width = WIDTH;
  for (int y = 0; y < HEIGHT; y++) {
    const int rows[] = {clamped(y - 1, 0, y), y, y, clamped(y + 1, y, HEIGHT - 1)};
    for (int x = 0; x < WIDTH; x++) {
      const int columns[] = {clamped(x - 1, 0, x), x, x, clamped(x + 1, x, WIDTH - 1)};
      for (int channel = 0; channel < 4; channel++) {
        int sum = 8;
        for (int i = 0; i < 16; i++)
          sum += in[rows[i / 4]][columns[i % 4]][channel];
        out[y][x][channel] = (uint8_t)(sum / 16);
      }
    }
  }
  job->tolerance = 1;
  launch_2d(job, WIDTH, HEIGHT, 0, 0);
}

static void sub_group_sum(struct job *job) {
  enum {
    COUNT = 1 << 21,
    GROUP = 256
  };
  const uint32_t *in = random_words(job, COUNT, 1000);
  uint32_t *out = add_argument(job, OUTPUT, WORD, COUNT / GROUP);
  for (int i = 0; i < COUNT; i++)
    out[i / GROUP] += in[i];
  job->options = "-cl-std=CL3.0";
  launch_1d(job, COUNT, GROUP);
}

static void work_group_scan(struct job *job) {
  enum {
    COUNT = 1 << 20,
    BLOCK = 1024,
    GROUP = 256
  };
  add_block_scan(job, COUNT, BLOCK);
  job->options = "-cl-std=CL3.0";
  launch_1d(job, (size_t)COUNT / BLOCK * GROUP, GROUP);
}

const struct workload feature_workloads[] = {
    {"image_filter", image_filter},
    {"sub_group_sum", sub_group_sum},
    {"work_group_scan", work_group_scan},
    {0},
};
