/* What the built-in library takes from the compiler. Every other built-in is written with these.
 *
 * Besides them the library may call LLVM intrinsics that work element by element, and functions
 * named __weir_math_*, which take and return scalars and touch no memory. Both kinds widen. A call
 * to anything else, or through a pointer, runs lane by lane. */
#ifndef WEIR_PRIMITIVES_H
#define WEIR_PRIMITIVES_H

#define WEIR_QUERY __attribute__((const))
#define WEIR_COLLECTIVE __attribute__((convergent))

/* The work-item functions of the same names. Any dimension is allowed. */
WEIR_QUERY ulong __weir_local_id(uint dimension);
WEIR_QUERY ulong __weir_global_id(uint dimension);
WEIR_QUERY ulong __weir_group_id(uint dimension);
WEIR_QUERY ulong __weir_local_size(uint dimension);
WEIR_QUERY ulong __weir_enqueued_local_size(uint dimension);
WEIR_QUERY ulong __weir_global_size(uint dimension);
WEIR_QUERY ulong __weir_global_offset(uint dimension);
WEIR_QUERY ulong __weir_num_groups(uint dimension);
WEIR_QUERY uint __weir_work_dim(void);
WEIR_QUERY uint __weir_local_linear_id(void);

/* The struct weir_launch, and the two blocks of memory that came with it. Every local variable
 * lies in the first, and every private variable whose address is looked at lies in the second. */
WEIR_QUERY global const void *__weir_launch(void);
WEIR_QUERY local void *__weir_local_memory(void);
WEIR_QUERY private void *__weir_private_memory(void);

/* Local memory for collectives: 8 bytes for each work-item of the group, and 64 more. */
WEIR_QUERY local void *__weir_exchange(void);

WEIR_COLLECTIVE void __weir_barrier(uint flags);

/* A sub-group is a run of this many consecutive linear local ids; the group's last may be short.
 * The result is a constant. */
WEIR_QUERY uint __weir_max_sub_group_size(void);
WEIR_QUERY uint __weir_sub_group_id(void);
WEIR_QUERY uint __weir_sub_group_local_id(void);
WEIR_COLLECTIVE void __weir_sub_group_barrier(uint flags);
/* The value that work-item `from`, modulo the maximum size, passes to the same call. It is
 * arbitrary, but harmless, if that work-item does not take part. */
WEIR_COLLECTIVE uint __weir_shuffle_32(uint value, uint from);
WEIR_COLLECTIVE ulong __weir_shuffle_64(ulong value, uint from);
/* Bit i is set if work-item i of the sub-group takes part and passes a value other than 0. */
WEIR_COLLECTIVE uint __weir_ballot(int predicate);

/* The first 32 bits of an image's descriptor: a constant where the variant knows the argument. */
WEIR_QUERY uint __weir_image_format(global const void *descriptor);

#endif
