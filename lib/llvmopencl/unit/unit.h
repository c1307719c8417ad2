/* One kernel on its way through the pipeline. */
#ifndef WEIR_UNIT_H
#define WEIR_UNIT_H

#include "llvmopencl/analysis/legality.h"
#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/analysis/shapes.h"
#include "llvmopencl/base/marks.h"
#include "llvmopencl/unit/job.h"

#include <weir/launch.h>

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
  /* The kernel can tell the order of its work-items, through sub-groups, so the axes stay. */
  bool pinned;
  /* Unless 0, every vector has this many lanes and is one sub-group. */
  unsigned sub_group_lanes;
};

/* On each of the kernel's own parameters: where it lies in the launch's block and, if the function
 * takes the address of a copy, that copy's size and alignment. */
#define WEIR_OFFSET_MARK "weir-offset"
#define WEIR_COPY_BYTES_MARK "weir-copy-bytes"
#define WEIR_COPY_ALIGNMENT_MARK "weir-copy-alignment"
/* On a region's function: its index. */
#define WEIR_REGION_MARK "weir-region"
/* On a region's function once it is planned, and on its wide versions. */
#define WEIR_LANES_MARK "weir-lanes"
#define WEIR_COPIES_MARK "weir-copies"
/* The suffixes that name a region's wide versions. See vectorise/vectorise.h. */
#define WEIR_FAST "fast"
#define WEIR_GENERAL "general"

struct weir_unit {
  struct weir_ir *ir;
  const struct weir_job *job;
  /* The job's method, unless checking, ordering or debugging demands `loops`. */
  enum weir_method method;
  bool optimise;
  /* Variables stay in memory, where a debugger finds them. */
  bool keep_variables;
  bool verify;

  /* The kernel. From "ids" on it is the function for one work-item, from "regions" on the flow
   * between regions, and from "replicate" on the function that runs groups. */
  LLVMValueRef kernel;

  /* The state that passes hand on. weir_save_state writes it into the module. */
  const char *name;
  const char *variables; /* the source's names, each with a space before and after it */
  bool compact;
  uint32_t local_size[3];
  struct weir_geometry geometry;
  unsigned sub_group_size; /* 0 until "ids" */
  struct weir_code code;
  /* Private memory is a series of arrays of WEIR_CAPACITY elements. This is their sum for one. */
  uint64_t private_bytes;
  unsigned region_count;
  /* The group may come apart, so a dispatcher chooses among the regions. */
  bool dispatches;
  /* A `simd` region has a loop that stayed scalar, which LLVM's own vectoriser might take. */
  bool has_scalar_loops;
  /* A loop over work-items has the hint to unroll it. */
  bool unrolls_items;

  struct weir_regions *regions;         /* while the pass "regions" runs */
  WEIR_LIST(struct weir_notes *) notes; /* on the kernel, then on each region */
  bool failed;
};

__attribute__((format(printf, 2, 3))) void weir_fail(struct weir_unit *unit, const char *format,
                                                     ...);
/* Runs LLVM's own passes, named as for `opt -passes`, on a function or, for NULL, on the module. */
void weir_run_stock_passes(struct weir_unit *unit, LLVMValueRef function, const char *names);

/* These move the state to marks on the kernel, and back. */
void weir_save_state(struct weir_unit *unit);
void weir_load_state(struct weir_unit *unit);

/* The regions' functions, in order. */
weir_values weir_regions_of(const struct weir_unit *unit);

/* The function of a region's name with that suffix, or NULL. */
static inline LLVMValueRef companion_of(const struct weir_unit *unit, LLVMValueRef region,
                                        const char *suffix) {
  return LLVMGetNamedFunction(unit->ir->module,
                              weir_format(unit->ir->pool, "%s.%s", weir_name(region), suffix));
}

/* Whether debug information, or its line tables alone, is to be part of the output. */
static inline bool keeps_debug_info(const struct weir_unit *unit) {
  return unit->job->variant.flags & (WEIR_VARIANT_DEBUG | WEIR_VARIANT_LINES);
}

/* Before the code is widened: whether a function is one that a work-item runs. */
static inline bool is_work_item_code(const struct weir_unit *unit, LLVMValueRef function) {
  return function != unit->kernel || !unit->region_count;
}

static inline LLVMValueRef parameter(const struct weir_unit *unit, unsigned index) {
  return LLVMGetParam(unit->kernel, index);
}

static inline bool is_saved_slot(struct weir_ir *ir, LLVMValueRef alloca) {
  return LLVMGetMetadata(alloca, metadata_kind(ir->context, WEIR_SAVED_MARK));
}

/* Of the function that is being built in. */
static inline LLVMValueRef own_parameter(struct weir_ir *ir, unsigned index) {
  return LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->builder)), index);
}

/* The work-items of a group, or 0 if that is not known. */
static inline unsigned group_items(const struct weir_unit *unit) {
  const unsigned *size = unit->geometry.size;
  return size[WEIR_X] * size[WEIR_Y] * size[WEIR_Z];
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

/* The bundle for questions about a whole group. */
struct weir_bundle weir_whole_group(const struct weir_unit *unit, const struct weir_flow *flow);

#endif
