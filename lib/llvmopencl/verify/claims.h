/* The tests that a verifying build makes as the kernel runs. Wherever a pass acts on what an
 * analysis claims, it also has each work-item compare the claim with its own value. A false claim
 * is printed, with the work-item's global id, and aborts the process. */
#ifndef WEIR_CLAIMS_H
#define WEIR_CLAIMS_H

#include "llvmopencl/unit/unit.h"

/* The text "kernel 'k', line 7: 'sum' CLAIM", about an instruction, as a constant. */
LLVMValueRef weir_claim_text(struct weir_unit *unit, LLVMValueRef subject, const char *claim);

/* Whether two values differ in any bit; for vectors, by component. */
LLVMValueRef weir_bits_differ(struct weir_ir *ir, LLVMValueRef first, LLVMValueRef second);

/* In a work-item's code: claims that two values have the same bits. */
void weir_claim_equal(struct weir_unit *unit, LLVMValueRef first, LLVMValueRef second,
                      LLVMValueRef text);

/* Fails if `wrong`, an integer, has a bit set. Bit i is for the work-item i further along x than
 * the one with these ids. The builder must be at the end of a block, and moves to a new one. */
void weir_fail_lanes(struct weir_unit *unit, LLVMValueRef wrong, LLVMValueRef text,
                     const LLVMValueRef ids[3]);
/* Turns the WEIR_CLAIM calls of a function that stays scalar into such tests. */
void weir_expand_claims(struct weir_unit *unit, LLVMValueRef function);

/* Notes the running group's first global id and size, by dimension, for the report. */
void weir_note_group(struct weir_unit *unit, const LLVMValueRef first[3],
                     const LLVMValueRef size[3]);

#endif
