/* The state that the vectoriser's files share. */
#ifndef WEIR_WIDENER_H
#define WEIR_WIDENER_H

#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/vectorise/vectorise.h"

/* A value in each copy. What no one needs is left for dead-code elimination. */
struct weir_wide {
  LLVMValueRef first[WEIR_MAX_COPIES];  /* in lane 0, if the value follows from the ids */
  LLVMValueRef vector[WEIR_MAX_COPIES]; /* in all lanes, unless it is uniform */
};

/* Which lanes of each copy are active. All are NULL if every lane is. */
struct weir_mask {
  LLVMValueRef of[WEIR_MAX_COPIES];
};

struct weir_widener {
  struct weir_unit *unit;
  struct weir_ir *ir;
  const struct weir_shapes *shapes;
  unsigned lanes;
  unsigned copies;
  struct weir_map values;
  /* The code is optimised, and small enough for a gather to have more ways than two. */
  bool has_room;

  /* Of the block being written. It has an active lane, though not in every copy. */
  struct weir_mask mask;
  bool first_lane_active;
  bool may_be_sparse; /* data have had a say in it */
  LLVMValueRef dummy;
};

static inline struct weir_shape shape_of(const struct weir_widener *w, LLVMValueRef value) {
  return weir_shape_of(w->shapes, value);
}

/* How many of the copies of a value can differ. The rest repeat the first. */
static inline unsigned distinct_copies(const struct weir_widener *w, struct weir_shape shape) {
  bool along_x = !w->shapes->bundle.copies_along_y;
  return shape.per_copy || (along_x && shape.kind != WEIR_UNIFORM) ? w->copies : 1;
}

/* vectorise.c: declares one of the functions of vectorise.h, and builds in its first block. */
LLVMValueRef weir_begin_companion(struct weir_ir *ir, LLVMValueRef region, const char *suffix,
                                  LLVMTypeRef result);
/* linearise.c: writes on in that function. Only if `partial` may the row end inside the vector. */
void weir_widen(struct weir_unit *unit, const struct weir_shapes *shapes, LLVMValueRef function,
                bool partial);
/* versioning.c: these write the tests, if the shapes call for any. */
void weir_write_assumptions(struct weir_unit *unit, const struct weir_shapes *shapes);
void weir_write_guard(struct weir_unit *unit, const struct weir_shapes *shapes);
void weir_write_period(struct weir_unit *unit, const struct weir_shapes *shapes);

/* values.c */

struct weir_wide *weir_define_wide(struct weir_widener *w, LLVMValueRef value);
LLVMValueRef weir_first_lane(struct weir_widener *w, LLVMValueRef value, unsigned copy);
LLVMValueRef weir_all_lanes(struct weir_widener *w, LLVMValueRef value, unsigned copy);
/* A struct's wide form is a struct of vectors. A vector's is the lanes' vectors end to end. */
LLVMTypeRef weir_wide_type(struct weir_widener *w, LLVMTypeRef type);
LLVMValueRef weir_splat(struct weir_widener *w, LLVMValueRef scalar);
/* The constant 0, step, 2 * step, ... */
LLVMValueRef weir_steps(struct weir_widener *w, LLVMTypeRef type, int64_t step);
LLVMValueRef weir_ramp(struct weir_widener *w, LLVMValueRef first, int64_t stride);
LLVMValueRef weir_get_lane(struct weir_widener *w, LLVMValueRef wide, LLVMValueRef lane);
/* The same, where each lane has a vector of that many. */
LLVMValueRef weir_get_components(struct weir_widener *w, LLVMValueRef wide, LLVMValueRef lane,
                                 unsigned count);
LLVMValueRef weir_set_lane(struct weir_widener *w, LLVMValueRef wide, LLVMValueRef lane,
                           LLVMValueRef scalar);
LLVMValueRef weir_blend(struct weir_widener *w, LLVMValueRef mask, LLVMValueRef if_set,
                        LLVMValueRef if_clear);
/* Element i of the result is element picks[i] of the two vectors side by side; -1 is any. */
LLVMValueRef weir_shuffle(struct weir_widener *w, LLVMValueRef first, LLVMValueRef second,
                          const int *picks, unsigned count);
int *weir_new_picks(struct weir_widener *w, unsigned count);
/* Repeats each lane of a vector, or NULL, until it has that length. */
LLVMValueRef weir_spread(struct weir_widener *w, LLVMValueRef vector, unsigned length);
LLVMValueRef weir_slice(struct weir_widener *w, LLVMValueRef vector, unsigned first,
                        unsigned count);
/* The count is a power of two. */
LLVMValueRef weir_concatenate(struct weir_widener *w, const LLVMValueRef *parts, unsigned count);
/* A mask as an integer with a bit for each lane. */
LLVMValueRef weir_mask_bits(struct weir_widener *w, LLVMValueRef mask);
LLVMValueRef weir_any_lane(struct weir_widener *w, LLVMValueRef mask);
LLVMValueRef weir_every_lane(struct weir_widener *w, LLVMValueRef mask);

/* instructions.c */

void weir_widen_instruction(struct weir_widener *w, LLVMValueRef instruction);

/* components.c: extractelement, insertelement and shufflevector. Returns NULL if only a later
 * insertelement uses the result. */

LLVMValueRef weir_widen_components(struct weir_widener *w, LLVMValueRef instruction, unsigned copy);

/* products.c */

bool weir_is_high_product(LLVMValueRef instruction);
LLVMValueRef weir_widen_high_product(struct weir_widener *w, LLVMValueRef instruction,
                                     unsigned copy);

/* addresses.c */

/* The 32-bit offset of a pointer from its base, in lane 0 or in all lanes. */
LLVMValueRef weir_narrow_offset(struct weir_widener *w, LLVMValueRef pointer, unsigned copy,
                                bool in_all_lanes);
/* The same offset as a scalar that the lanes share, plus a vector. */
struct weir_split_offset {
  LLVMValueRef shared, own;
};
struct weir_split_offset weir_split_offset(struct weir_widener *w, LLVMValueRef pointer,
                                           unsigned copy);
/* The pointer's base plus such an offset. */
LLVMValueRef weir_from_base(struct weir_widener *w, LLVMValueRef pointer, LLVMValueRef offset);
/* The same for the shared part and one lane's own, also if that lane is inactive. */
LLVMValueRef weir_from_split(struct weir_widener *w, LLVMValueRef pointer, LLVMValueRef shared,
                             LLVMValueRef own);
/* Where lane 0 would access through a pointer that follows from the ids, also if it is inactive. */
LLVMValueRef weir_first_address(struct weir_widener *w, LLVMValueRef pointer, unsigned copy);
/* Somewhere harmless for inactive lanes to access instead. */
LLVMValueRef weir_dummy_address(struct weir_widener *w, LLVMValueRef pointer);

enum {
  /* No target has smaller pages. */
  WEIR_PAGE_BYTES = 4096
};

/* Whether so many bytes from an address do. If one of them can be read, all can. */
LLVMValueRef weir_lies_in_one_page(struct weir_ir *ir, LLVMValueRef address, unsigned bytes);

/* memory.c, tested.c, windowed.c and gather.c */

/* One copy of a load or store. */
struct weir_move {
  LLVMValueRef instruction;
  LLVMValueRef pointer;
  struct weir_access access;
  unsigned copy;
  LLVMValueRef mask;   /* NULL if every lane is active */
  LLVMValueRef stored; /* NULL for a load */
};

void weir_widen_access(struct weir_widener *w, LLVMValueRef instruction);
/* Loads a value of that type, or stores `stored`, as a part of the move. The mask may be NULL, and
 * the address may be a vector. Like the next, it returns NULL for a store. */
LLVMValueRef weir_move_vector(struct weir_widener *w, const struct weir_move *move,
                              LLVMTypeRef type, LLVMValueRef address, LLVMValueRef stored,
                              LLVMValueRef mask);
LLVMValueRef weir_move_contiguous(struct weir_widener *w, const struct weir_move *move,
                                  LLVMValueRef address);
LLVMValueRef weir_move_tested(struct weir_widener *w, const struct weir_move *move);
/* For a load that has a window. */
LLVMValueRef weir_load_windowed(struct weir_widener *w, const struct weir_move *move);
/* Makes the move wherever its lanes lie. */
LLVMValueRef weir_move_scattered(struct weir_widener *w, const struct weir_move *move);

static inline const struct weir_target *target_of(const struct weir_widener *w) {
  return w->unit->job->target;
}

/* prefetch.c */

void weir_widen_prefetch(struct weir_widener *w, LLVMValueRef call);
/* Asks for what the next trip or bundle of an access will want, where that depends on data. */
void weir_prefetch_for(struct weir_widener *w, const struct weir_move *move, unsigned copies);

/* calls.c: returns false unless the call is of a function that has clones. */

bool weir_widen_call(struct weir_widener *w, LLVMValueRef call);

/* serial.c */

/* Runs an instruction for each active lane of a copy in turn. Returns the wide result, if any. */
LLVMValueRef weir_run_lanes(struct weir_widener *w, LLVMValueRef instruction, unsigned copy);
/* The same for the lanes of `mask`, or with NULL for all. */
LLVMValueRef weir_run_lanes_of(struct weir_widener *w, LLVMValueRef instruction, unsigned copy,
                               LLVMValueRef mask);

/* atomics.c: returns false unless this is an atomic whose lanes may be combined. */

bool weir_widen_atomic(struct weir_widener *w, LLVMValueRef atomic);

/* verify.c */

/* Reports the claim about `subject` if any lane of `mask`, which may be NULL, is `wrong`. */
void weir_fail_if(struct weir_widener *w, LLVMValueRef wrong, LLVMValueRef mask, unsigned copy,
                  LLVMValueRef subject, const char *claim);
void weir_fail_with(struct weir_widener *w, LLVMValueRef wrong, LLVMValueRef mask, unsigned copy,
                    LLVMValueRef text);
/* What stands for an instruction that was just written for lane 0. */
LLVMValueRef weir_expose_poison(struct weir_ir *ir, LLVMValueRef scalar);
/* Tests a uniform or linear value against the lanes' own. */
void weir_verify_shape(struct weir_widener *w, LLVMValueRef instruction, unsigned copy,
                       LLVMValueRef own);
/* Tests a move whose offsets are known. */
void weir_verify_addresses(struct weir_widener *w, const struct weir_move *move);

#endif
