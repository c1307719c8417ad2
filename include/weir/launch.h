/* The launch ABI: the contract between a compiled kernel and its caller.
 *
 * Compiled code holds no mutable data. The caller supplies the arguments, the local memory and the
 * private memory, and may run disjoint ranges of work-groups on any number of threads at once. */
#ifndef WEIR_LAUNCH_H
#define WEIR_LAUNCH_H

#include <stdint.h>

enum {
  WEIR_LAUNCH_ABI = 1,
  WEIR_MAX_GROUP_SIZE = 4096,
  WEIR_DEFAULT_SUB_GROUP_SIZE = 16,
  /* Local and private memory start at a multiple of this. */
  WEIR_MEMORY_ALIGNMENT = 4096,
  /* This many bytes before and after local and private memory must belong to the calling thread:
   * a vector access may read them, and write back what it read. */
  WEIR_MEMORY_PADDING = 4096,
  /* Each argument starts at the next multiple of this in the argument block. */
  WEIR_ARGUMENT_ALIGNMENT = 8,
  /* What recursion may take of the calling thread's stack. */
  WEIR_MAX_RECURSION_BYTES = 1 << 20,
};

/* What a kernel may ask of its caller. */
struct weir_host;

struct weir_launch {
  /* Unused dimensions have offset 0 and sizes 1. The last group of a dimension is smaller where
   * local_size does not divide global_size. */
  uint64_t global_offset[3];
  uint64_t global_size[3];
  uint64_t local_size[3];
  uint64_t num_groups[3];
  uint64_t work_dim;
  /* The arguments in order. A value is its bytes (a 3-vector has the size of a 4-vector), a global
   * or constant pointer is an address, a local pointer is a uint64_t offset into local memory, an
   * image is the address of its descriptor, and a sampler is a uint64_t of its CLK_ bits. */
  const void *arguments;
  /* The sizes of the two blocks given to `run`, without padding. */
  uint64_t local_bytes;
  uint64_t private_bytes;
  /* The program-scope variables, shared by all kernels of a program. */
  void *program_data;
  const struct weir_host *host;
  /* For WEIR_VARIANT_ORDERED: a permutation of the linear local ids of a whole group. */
  const uint32_t *item_order;
};

/* Runs the groups first to end - 1, numbered with x fastest. */
typedef void weir_run_groups(const struct weir_launch *launch, void *local_memory,
                             void *private_memory, uint64_t first, uint64_t end);

enum weir_code_flags {
  /* The code is right, and as fast, for every local size, whichever it was compiled for. */
  WEIR_CODE_ANY_LOCAL_SIZE = 1,
  /* Comes with that flag. The kernel cannot see its groups, and runs best if they are long in y. */
  WEIR_CODE_LANES_ALONG_Y = 2,
  /* Private memory is too large to be rounded up: see weir_private_bytes. */
  WEIR_CODE_EXACT_ITEMS = 4,
  /* See weir_ran_too_deep. */
  WEIR_CODE_RECURSES = 8,
  /* The kernel cannot see its groups, and must be run in groups of one work-item. */
  WEIR_CODE_LONE_ITEMS = 16,
};

/* A kernel's shared object exports one of these as WEIR_CODE_SYMBOL. */
struct weir_code {
  uint32_t abi;
  uint32_t flags;
  /* The start of local memory that the kernel itself uses. Local arguments go after it. */
  uint64_t local_bytes;
  /* See weir_private_bytes. */
  uint64_t private_fixed_bytes;
  uint64_t private_item_bytes;
  /* A range of groups fills its vectors when it holds at least this many work-items along x. */
  uint64_t items_at_once;
  weir_run_groups *run;
};

#define WEIR_CODE_SYMBOL "weir_code"

/* After `run`: whether it gave up, because recursion needed more stack. The byte before local
 * memory says so. */
static inline int weir_ran_too_deep(const struct weir_code *code, const void *local_memory) {
  return code->flags & WEIR_CODE_RECURSES && ((const char *)local_memory)[-1];
}

/* Arrays with an element for each work-item have a multiple of this many elements. */
enum {
  WEIR_ITEM_ROUNDING = 16
};

/* The private memory that one thread needs for groups of `items` work-items. */
static inline uint64_t weir_private_bytes(const struct weir_code *code, uint64_t items) {
  uint64_t rounded = (items + WEIR_ITEM_ROUNDING - 1) / WEIR_ITEM_ROUNDING * WEIR_ITEM_ROUNDING;
  return code->private_fixed_bytes +
         code->private_item_bytes * (code->flags & WEIR_CODE_EXACT_ITEMS ? items : rounded);
}

#endif
