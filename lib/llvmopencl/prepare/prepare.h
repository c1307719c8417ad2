/* The passes that leave one scalar function for one work-item, ready to be cut. */
#ifndef WEIR_PREPARE_H
#define WEIR_PREPARE_H

#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/unit/unit.h"

/* In their order. */
void weir_link(struct weir_unit *unit);
void weir_define_arithmetic(struct weir_unit *unit);
void weir_inline(struct weir_unit *unit);
void weir_step_warps(struct weir_unit *unit);
void weir_promote(struct weir_unit *unit);
void weir_tag_memory(struct weir_unit *unit);
void weir_describe_work_item(struct weir_unit *unit);
void weir_lower_ids(struct weir_unit *unit);
void weir_simplify(struct weir_unit *unit);
void weir_recognise_sums(struct weir_unit *unit);
void weir_unroll_loops(struct weir_unit *unit);
/* Whether a loop's back edge has the hint of `#pragma unroll`. */
bool weir_asks_to_unroll(struct weir_ir *ir, LLVMValueRef branch);
void weir_split_vectors(struct weir_unit *unit);
void weir_normalise(struct weir_unit *unit);
void weir_rebase_pointers(struct weir_unit *unit);
void weir_place_private(struct weir_unit *unit);
void weir_lower_sub_groups(struct weir_unit *unit);
void weir_split_inductions(struct weir_unit *unit);
void weir_insert_prefetches(struct weir_unit *unit);

/* Runs LLVM's passes on the code of a work-item: on one function, or for NULL on all. Then it mends
 * what they may do that is right for one thread only, and leaves the form WEIR_NORMAL. Until the
 * code is widened, no pass runs them in another way. */
void weir_optimise(struct weir_unit *unit, LLVMValueRef function, const char *passes);

/* On a parameter of the kernel that the source declares `restrict`. */
#define WEIR_RESTRICT_MARK "weir-restrict"

#define WEIR_COMBINE "instcombine<no-verify-fixpoint>"

/* The most work-items that must be in step: a sub-group or a warp. */
static inline unsigned widest_step(const struct weir_unit *unit) {
  unsigned warp = unit->job->variant.warp;
  return warp > unit->sub_group_size ? warp : unit->sub_group_size;
}

/* Parts of the passes. */
void weir_guard_divisions(struct weir_ir *ir, LLVMValueRef function);
bool weir_steps_warp(LLVMValueRef instruction);
/* Leaves the phi with no use. */
void weir_split_induction(struct weir_ir *ir, LLVMValueRef phi,
                          const struct weir_induction *induction);
void weir_unroll_whole(struct weir_ir *ir, const struct weir_loop *loop);
/* Before and after the unrolling. */
void weir_mark_indexing_loops(struct weir_unit *unit);
void weir_choose_elements(struct weir_unit *unit);
void weir_forward_structs(struct weir_unit *unit);
/* Of a struct that is passed by value. */
unsigned weir_struct_alignment(struct weir_ir *ir, LLVMValueRef parameter);
void weir_choose_geometry(struct weir_unit *unit);
void weir_answer_queries(struct weir_unit *unit);
/* Lets a debugger follow a variable that is about to leave the stack. */
void weir_show_by_address(struct weir_ir *ir, LLVMValueRef variable);
/* What a call says of a pointer that it passes. */
unsigned weir_argument_alignment(LLVMValueRef call, unsigned index);
void weir_expand_copies(struct weir_ir *ir, LLVMValueRef function);
void weir_scalarise(struct weir_unit *unit, LLVMValueRef function);
bool weir_has_serial_vectors(struct weir_ir *ir, LLVMValueRef function);
bool weir_vectors_are_better_whole(struct weir_unit *unit);

#endif
