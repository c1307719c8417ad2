/* The primitives: the operations that stand in the IR as calls between the passes that make and
 * remove them. lib/kernel/primitives.h declares those that the built-ins are written with. */
#ifndef WEIR_PRIMITIVES_H
#define WEIR_PRIMITIVES_H

#include "llvmopencl/base/ir.h"

enum weir_primitive {
  WEIR_NO_PRIMITIVE,
  WEIR_BARRIER,
  /* With sub-group scope: all of a sub-group that come this way wait here for each other. */
  WEIR_SUB_GROUP_BARRIER,
  WEIR_SHUFFLE,
  WEIR_BALLOT,
  WEIR_MATH,
  /* A division that cannot trap. */
  WEIR_DIVIDE,
  /* (test, result): true only if an id test gives that result in all lanes. See plan/peel.c. */
  WEIR_ALL,
  /* (anyone_returned, present): the second, which is true in every lane unless the first is. */
  WEIR_PRESENT,
  /* (wrong, text): ends the process if the first is true. See verify/claims.h. */
  WEIR_CLAIM,
  /* Between regions: the sums that the thread has collected must arrive. See plan/defer.c. */
  WEIR_FLUSH_SUMS,

  WEIR_ASK_EXCHANGE,
  WEIR_ASK_IMAGE_FORMAT,
  WEIR_ASK_LOCAL_ID,
  WEIR_ASK_GLOBAL_ID,
  WEIR_ASK_GROUP_ID,
  WEIR_ASK_LOCAL_SIZE,
  WEIR_ASK_ENQUEUED_SIZE,
  WEIR_ASK_GLOBAL_SIZE,
  WEIR_ASK_GLOBAL_OFFSET,
  WEIR_ASK_NUM_GROUPS,
  WEIR_ASK_WORK_DIM,
  WEIR_ASK_LAUNCH,
  WEIR_ASK_LOCAL_MEMORY,
  WEIR_ASK_PRIVATE_MEMORY,
  WEIR_ASK_LINEAR_ID,
  WEIR_ASK_SUB_GROUP_SIZE,
  WEIR_ASK_SUB_GROUP_ID,
  WEIR_ASK_SUB_GROUP_LOCAL_ID,
  WEIR_PRIMITIVE_COUNT
};

/* How much of its group a kernel can observe. Each implies the ones before it. */
enum weir_visibility {
  WEIR_SEES_NO_GROUP,
  WEIR_SEES_GROUP_IDS,
  WEIR_SHARES_WITH_GROUP,
  WEIR_SEES_SUB_GROUPS,
  WEIR_SHARES_WITH_SUB_GROUP,
};

/* Why a region starts where it does. When work-items wait at several regions, the first kind here
 * goes first, so a barrier opens only when no one else can move. */
enum weir_cut {
  WEIR_NO_CUT,
  WEIR_JOIN_CUT,
  WEIR_SUB_GROUP_CUT,
  WEIR_BARRIER_CUT,
};

struct weir_primitive_row {
  const char *name;
  bool is_family; /* the name goes on, with an operation or a type */
  bool is_query;  /* the pass "ids" answers it */
  enum weir_visibility visibility;
  enum weir_cut cut;
};

extern const struct weir_primitive_row weir_primitives[WEIR_PRIMITIVE_COUNT];

enum weir_primitive weir_primitive_called(LLVMValueRef value);

static inline const struct weir_primitive_row *primitive_row(LLVMValueRef value) {
  return &weir_primitives[weir_primitive_called(value)];
}

static inline bool calls(LLVMValueRef value, enum weir_primitive primitive) {
  return weir_primitive_called(value) == primitive;
}

static inline const char *primitive_name(enum weir_primitive primitive) {
  return weir_primitives[primitive].name;
}

/* On an atomic whose sum the thread collects. */
#define WEIR_DEFERRED_MARK "weir-deferred"

static inline bool is_deferred(LLVMValueRef instruction) {
  return has_opcode(instruction, LLVMAtomicRMW) && note_on(instruction, WEIR_DEFERRED_MARK);
}

/* Whether this is an atomic that takes no locked instruction. */
static inline bool weir_is_unlocked(LLVMValueRef instruction) {
  return weir_address(instruction) && LLVMIsAtomic(instruction) &&
         (LLVMIsAtomicSingleThread(instruction) || is_deferred(instruction));
}

static inline bool is_sub_group_operation(LLVMValueRef instruction) {
  return primitive_row(instruction)->visibility == WEIR_SHARES_WITH_SUB_GROUP;
}

/* Calls a primitive that has effects and no result, declaring it if need be. */
LLVMValueRef weir_call_primitive(struct weir_ir *ir, enum weir_primitive primitive,
                                 LLVMValueRef *arguments, unsigned count);

/* The opcode of an integer division, whether an instruction or a WEIR_DIVIDE call, else 0. */
LLVMOpcode weir_division_of(LLVMValueRef instruction);
/* Whether a division by this cannot trap. */
bool weir_is_safe_divisor(LLVMOpcode opcode, LLVMValueRef divisor);
/* Builds the WEIR_DIVIDE call for that opcode. */
LLVMValueRef weir_build_division(struct weir_ir *ir, LLVMOpcode opcode, LLVMValueRef dividend,
                                 LLVMValueRef divisor);

static inline bool is_signed_division(LLVMOpcode opcode) {
  return opcode == LLVMSDiv || opcode == LLVMSRem;
}

static inline bool is_remainder(LLVMOpcode opcode) {
  return opcode == LLVMURem || opcode == LLVMSRem;
}

/* The comparison by which a call of llvm.smin, smax, umin or umax takes its first argument. */
bool weir_is_min_or_max(LLVMValueRef instruction, LLVMIntPredicate *predicate);

#endif
