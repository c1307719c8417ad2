/* Kernels that check facts about built-ins. Each work-item counts its checks and keeps the line of
 * one that failed. test_facts.c runs every kernel of this folder under every method. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* Each work-item has 64 words of `scratch` for itself, which start as 0. */
#define FACTS(name)                                                                                \
  kernel void name(global const ulong *zeros, global int *failed, global int *checked,             \
                   global ulong *scratch)

#define ITEM ((int)get_global_linear_id())
#define OWN(type) ((global type *)(scratch + 64 * ITEM))

#define CHECK(condition) (failed[ITEM] = (condition) ? failed[ITEM] : __LINE__, checked[ITEM]++)

/* Values that the compiler can neither fold nor take for uniform. */
#define CHAR(x) ((char)LONG(x))
#define UCHAR(x) ((uchar)LONG(x))
#define SHORT(x) ((short)LONG(x))
#define USHORT(x) ((ushort)LONG(x))
#define INT(x) ((int)LONG(x))
#define UINT(x) ((uint)LONG(x))
#define LONG(x) ((long)ULONG(x))
#define ULONG(x) ((ulong)(x) ^ zeros[ITEM])
#define HALF(x) as_half(USHORT(as_ushort((half)(x))))
#define FLOAT(x) as_float(UINT(as_uint((float)(x))))
#define DOUBLE(x) as_double(ULONG(as_ulong((double)(x))))

/* Unlike ==, these tell the zeros apart. */
#define SAME_FLOAT(a, b) (as_uint(a) == as_uint((float)(b)))
#define SAME_DOUBLE(a, b) (as_ulong(a) == as_ulong((double)(b)))
