/* A variant: everything besides the program and the target that decides a kernel's code. */
#ifndef WEIR_VARIANT_H
#define WEIR_VARIANT_H

#include <stdint.h>

enum weir_method {
  WEIR_METHOD_SIMD,
  WEIR_METHOD_REPLICATE,
  WEIR_METHOD_LOOPS,
};

enum weir_variant_flags {
  /* The caller promises that every global id, and the size of the memory behind every pointer and
   * image argument, is below WEIR_COMPACT_LIMIT. Indices then cannot wrap round within a vector. */
  WEIR_VARIANT_COMPACT = 1,
  /* Work-items run one at a time, in the launch's item_order. */
  WEIR_VARIANT_ORDERED = 2,
  /* -cl-opt-disable or -O0. */
  WEIR_VARIANT_UNOPTIMISED = 4,
  /* -g: the code keeps its debug information. */
  WEIR_VARIANT_DEBUG = 8,
  /* The compiler checks the IR after each pass, and the code tests the analyses' claims. */
  WEIR_VARIANT_VERIFY = 16,
  /* The caller promises that the memory behind one pointer argument is behind no other. */
  WEIR_VARIANT_DISJOINT = 32,
  /* The same, of the arguments that are declared `restrict`. */
  WEIR_VARIANT_RESTRICT = 64,
  /* The caller heeds WEIR_CODE_LANES_ALONG_Y, and the range is long enough along y for that. */
  WEIR_VARIANT_RETILED = 128,
  /* The range is too short along x to fill a vector. */
  WEIR_VARIANT_NARROW = 256,
  /* The same code, with line tables for profilers. */
  WEIR_VARIANT_LINES = 512,
  /* The caller heeds WEIR_CODE_LONE_ITEMS, and the range has only a work-item or two for each
   * thread, as in programs that are written for CPUs. */
  WEIR_VARIANT_FEW = 1024,
};

enum weir_checks {
  WEIR_CHECK_RACE = 1,
  WEIR_CHECK_BARRIER = 2,
  WEIR_CHECK_BOUNDS = 4,
  WEIR_CHECK_UNINIT = 8,
  WEIR_CHECK_ACCESS = 16,
  WEIR_CHECK_ARITHMETIC = 32,
  WEIR_ALL_KERNEL_CHECKS = 63,
};

#define WEIR_COMPACT_LIMIT UINT64_C(0x7ff00000)

enum {
  WEIR_MAX_KNOWN_ARGUMENTS = 64
};

/* An image argument's format word, or a sampler argument's bits. */
struct weir_known_argument {
  uint32_t index;
  uint32_t value;
};

/* It has no padding, so a zeroed one can be compared and hashed as bytes. */
struct weir_variant {
  /* A bit for each of the first 64 arguments that the caller promises to be the integer 1. */
  uint64_t ones;
  /* All 0 for code that takes any local size, and groups that are not uniform. Otherwise every
   * group has exactly this size. */
  uint32_t local_size[3];
  uint32_t method; /* enum weir_method */
  uint32_t lanes;  /* a power of two up to 64, or 0 to leave it to the cost model */
  uint32_t flags;  /* enum weir_variant_flags */
  uint32_t checks; /* enum weir_checks */
  /* Each run of this many linear local ids advances in step wherever it touches volatile or local
   * memory: 32, 64, or 0 for no such promise. */
  uint32_t warp;
  /* For a kernel that requires none, or 0 for WEIR_DEFAULT_SUB_GROUP_SIZE. */
  uint32_t sub_group_size;
  /* Unless 0, what the planner must choose where it can: 1 plus the dimension that gives the lanes,
   * and the number of copies. */
  uint32_t forced_axis;
  uint32_t forced_copies;
  uint32_t known_count;
  struct weir_known_argument known[WEIR_MAX_KNOWN_ARGUMENTS];
};

#endif
