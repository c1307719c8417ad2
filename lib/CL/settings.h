/* The driver's settings, read from the environment once. docs/settings.md describes them. */
#ifndef WEIR_SETTINGS_H
#define WEIR_SETTINGS_H

#include "api.h"

#include <stdbool.h>
#include <weir/variant.h>

enum weir_order {
  WEIR_ORDER_NATURAL,
  WEIR_ORDER_REVERSE,
  WEIR_ORDER_RANDOM,
};

/* NULL or 0 asks for the default. */
struct weir_compiler_settings {
  const char *cache_dir;     /* WEIR_CACHE_DIR */
  const char *cache_home;    /* XDG_CACHE_HOME */
  const char *home;          /* HOME */
  const char *cpu;           /* WEIR_CPU: an LLVM name such as haswell, in place of the host's */
  const char *build_options; /* WEIR_BUILD_OPTIONS: follows the options of every build */
  uint64_t cache_megabytes;  /* WEIR_CACHE_MB */
  uint64_t build_seconds;    /* WEIR_BUILD_SECONDS: the longest that one request may take */
  bool shows_symbols;        /* WEIR_SYMBOLS: code has line tables, in a file that tools can read */
  bool explain;              /* WEIR_EXPLAIN: loading code prints what the compiler did to stderr */
};

struct weir_settings {
  bool debug;
  enum weir_method method;
  /* 0 leaves these to the cost model and to the machine. */
  unsigned lanes;
  /* As in struct weir_variant. */
  unsigned forced_axis, forced_copies;
  bool verify;
  unsigned threads;
  bool is_gpu; /* the device presents itself as one */
  /* As in a variant. */
  uint32_t warp;
  uint32_t sub_group_size;
  /* WEIR_WARP is set, so the checker takes what one warp does as ordered. */
  bool trusts_warps;
  uint32_t checks; /* as weir_parse_checks gives them */
  const char *check_log;
  const char *check_suppress;
  const char *profile;    /* its file, or NULL */
  bool is_under_profiler; /* weir-profile runs the process, and will print the table */
  enum weir_order order;
  uint64_t order_seed;
  struct weir_compiler_settings compiler;
};

const struct weir_settings *weir_settings(void);

/* The size of a kernel's sub-groups, from the one that it requires, or 0. */
uint32_t weir_sub_group_size(uint32_t required);

#endif
