/* The first soundness rule: a value has its shape because of its operands, never because of a
 * poison flag.
 *
 * The shape analysis reads no flag, so it describes arithmetic that wraps round. LLVM, though,
 * moves an `add nsw` out of a branch with its flag, and in a work-item that would not have taken
 * the branch the result may be poison. That is harmless until this work-item's value stands for
 * those of others. */
#ifndef WEIR_POISON_H
#define WEIR_POISON_H

#include "llvmopencl/analysis/shapes.h"

/* Drops the flags of every instruction of which one work-item's value will stand for others'.
 * Whoever acts on shapes calls this first. The shapes stay valid. */
void weir_drop_shared_poison(struct weir_ir *ir, const struct weir_shapes *shapes);

#endif
