/* One kernel on its way through the pipeline, and the passes that it meets. */
#ifndef WEIR_UNIT_H
#define WEIR_UNIT_H

#include "llvmopencl/analysis/shapes.h"
#include "llvmopencl/pipeline.h"

/* The parameters of the function for one work-item, after those of enum weir_id. Those that come
 * in threes are by dimension. */
enum weir_parameter {
  /* The number of elements of an array that WEIR_ITEM indexes. */
  WEIR_CAPACITY = WEIR_ID_COUNT,
  WEIR_LOCAL_SIZE,
  WEIR_ENQUEUED_SIZE = WEIR_LOCAL_SIZE + 3,
  WEIR_GROUP_ID = WEIR_ENQUEUED_SIZE + 3,
  WEIR_FIRST_ID = WEIR_GROUP_ID + 3, /* the global id of the group's first work-item */
  WEIR_GLOBAL_SIZE = WEIR_FIRST_ID + 3,
  WEIR_GLOBAL_OFFSET = WEIR_GLOBAL_SIZE + 3,
  WEIR_NUM_GROUPS = WEIR_GLOBAL_OFFSET + 3,
  WEIR_WORK_DIM = WEIR_NUM_GROUPS + 3,
  WEIR_LAUNCH,
  WEIR_LOCAL_MEMORY,
  WEIR_PRIVATE_MEMORY,
  /* The kernel's own follow. A local pointer has become an offset into local memory. */
  WEIR_ARGUMENTS,
};

/* How the work-items of a group lie along the axes x, y and z. */
struct weir_geometry {
  unsigned dimension[3]; /* of the NDRange, for each axis */
  unsigned size[3];      /* 0 where it is not known */
  /* Neighbouring groups along x run as one, since the kernel cannot tell. */
  bool merged;
  /* The group's rows lie end to end along x, which is then the linear local id. */
  bool flattened;
  /* Unless 0, every vector has this many lanes and is one sub-group. */
  unsigned sub_group_lanes;
};

/* Where an argument lies in the launch's block. */
struct weir_argument {
  uint64_t offset;
  LLVMTypeRef type;
  unsigned struct_alignment; /* unless 0, the function takes the address of a copy */
};

struct weir_unit {
  struct weir_ir *ir;
  const struct weir_job *job;
  struct weir_code *code;
  /* The job's method, unless checking, ordering or debugging demands `loops`. */
  enum weir_method method;
  bool optimise;
  bool compact;
  /* Variables stay in memory, where a debugger finds them. */
  bool keep_variables;

  /* The kernel; from "ids" on, the function for one work-item. */
  LLVMValueRef kernel;
  struct weir_geometry geometry;
  WEIR_LIST(struct weir_argument) arguments;
  WEIR_LIST(const char *) variable_names; /* as the source has them */
  unsigned sub_group_size;
  /* Private memory is a series of arrays of WEIR_CAPACITY elements. This is their sum for one. */
  uint64_t private_bytes;
  struct weir_regions *regions;
  /* A `simd` region that stayed scalar has a loop, which LLVM's own vectoriser might take. */
  bool has_scalar_loops;
  bool failed;
};

__attribute__((format(printf, 2, 3))) void weir_fail(struct weir_unit *unit, const char *format,
                                                     ...);
/* Runs LLVM's own passes, named as for `opt -passes`. */
void weir_run_stock_passes(struct weir_unit *unit, const char *names);
void weir_run_stock_passes_on(struct weir_unit *unit, LLVMValueRef function, const char *names);

static inline LLVMValueRef parameter(const struct weir_unit *unit, unsigned index) {
  return LLVMGetParam(unit->kernel, index);
}

/* Adds an array to private memory, and returns its offset in units of WEIR_CAPACITY bytes. */
static inline uint64_t reserve_private(struct weir_unit *unit, uint64_t bytes, uint64_t align) {
  uint64_t offset = round_up(unit->private_bytes, align);
  unit->private_bytes = offset + bytes;
  return offset;
}

/* The lanes that fill one vector register with 32-bit elements. */
static inline unsigned native_lanes(const struct weir_unit *unit) {
  return unit->job->target->vector_bits / 32;
}

void weir_link(struct weir_unit *unit);
void weir_relax_old_atomics(struct weir_unit *unit);
void weir_inline(struct weir_unit *unit);
void weir_insert_checks(struct weir_unit *unit);
void weir_define_arithmetic(struct weir_unit *unit);
void weir_guard_divisions(struct weir_unit *unit);
void weir_promote(struct weir_unit *unit);
void weir_tag_memory(struct weir_unit *unit);
void weir_choose_geometry(struct weir_unit *unit);
void weir_lower_ids(struct weir_unit *unit);
void weir_answer_queries(struct weir_unit *unit);
void weir_mark_unrolling(struct weir_unit *unit);
void weir_simplify(struct weir_unit *unit);
void weir_expand_copies(struct weir_unit *unit);
bool weir_vectors_are_better_whole(struct weir_unit *unit);
void weir_split_vectors(struct weir_unit *unit);
void weir_normalise(struct weir_unit *unit);
/* Keeps the form that weir_normalise leaves. */
void weir_drop_dead_code(struct weir_unit *unit);
void weir_rebase_pointers(struct weir_unit *unit);
void weir_place_private(struct weir_unit *unit);
void weir_lower_sub_groups(struct weir_unit *unit);
void weir_split_inductions(struct weir_unit *unit);
void weir_cut_regions(struct weir_unit *unit);
void weir_replicate(struct weir_unit *unit);
void weir_lower_operations(struct weir_unit *unit);
void weir_widen_masks(struct weir_unit *unit);
void weir_finish(struct weir_unit *unit);

#endif
