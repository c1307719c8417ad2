/* Turns strided accesses to the fields of neighbouring records into one wide access and shuffles:
 *
 *   x = p[i].x;  y = p[i].y    =>    all = load 2 * lanes from p[i];  x = evens;  y = odds
 */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/replicate/widener.h"

enum {
  MAX_ELEMENTS = WEIR_MAX_LANES * WEIR_MAX_INTERLEAVE
};

/* The lanes' mask, spread over the fields that have a member. */
static LLVMValueRef spread_mask(struct weir_widener *w, const struct weir_interleaving *group,
                                LLVMValueRef mask) {
  int picks[MAX_ELEMENTS];
  LLVMTypeRef type = weir_wide_type(w, w->ir->i1);
  for (unsigned i = 0; i < w->lanes * group->fields; i++)
    picks[i] = (int)(group->members[i % group->fields] ? i / group->fields : w->lanes);
  return weir_shuffle(w, mask ? mask : LLVMConstAllOnes(type), LLVMConstNull(type), picks,
                      w->lanes * group->fields);
}

static LLVMValueRef start_of(struct weir_widener *w, const struct weir_interleaving *group,
                             unsigned copy) {
  LLVMValueRef leader = group->members[group->leader];
  int64_t size = (int64_t)size_of(w->ir, weir_accessed_type(leader));
  return weir_add_constant(w->ir, weir_first_address(w, weir_address(leader), copy),
                           -size * group->leader);
}

/* Without a mask, the load ends at the last lane's last member: what lies between two members is
 * in the same object, and what follows may not be. */
static void load_copy(struct weir_widener *w, const struct weir_interleaving *group,
                      unsigned copy) {
  LLVMValueRef first = group->members[0];
  bool masked =
      w->mask.of[copy] || (group->extent < group->fields && weir_has_masked_access(w, first));
  unsigned length = w->lanes * group->fields - (masked ? 0 : group->fields - group->extent);
  LLVMValueRef all = weir_vector_access(w, first, LLVMVectorType(LLVMTypeOf(first), length),
                                        start_of(w, group, copy), NULL,
                                        masked ? spread_mask(w, group, w->mask.of[copy]) : NULL);
  for (unsigned field = 0; field < group->extent; field++) {
    int picks[WEIR_MAX_LANES];
    for (unsigned lane = 0; lane < w->lanes; lane++)
      picks[lane] = (int)(lane * group->fields + field);
    if (group->members[field])
      weir_define_wide(w, group->members[field])->vector[copy] =
          weir_shuffle(w, all, NULL, picks, w->lanes);
  }
}

/* The fields first to first + count - 1 one after another; the count is a power of two. */
static LLVMValueRef concatenate(struct weir_widener *w, const struct weir_interleaving *group,
                                unsigned copy, unsigned first, unsigned count) {
  if (count == 1 && group->members[first])
    return weir_all_lanes(w, operand(group->members[first], 0), copy);
  if (count == 1)
    return LLVMGetPoison(weir_wide_type(w, weir_accessed_type(group->members[0])));
  int picks[MAX_ELEMENTS];
  for (unsigned i = 0; i < count * w->lanes; i++)
    picks[i] = (int)i;
  LLVMValueRef low = concatenate(w, group, copy, first, count / 2);
  LLVMValueRef high = concatenate(w, group, copy, first + count / 2, count / 2);
  return weir_shuffle(w, low, high, picks, count * w->lanes);
}

static void store_copy(struct weir_widener *w, const struct weir_interleaving *group,
                       unsigned copy) {
  unsigned padded = 1;
  while (padded < group->fields)
    padded *= 2;
  int picks[MAX_ELEMENTS];
  unsigned length = w->lanes * group->fields;
  for (unsigned i = 0; i < length; i++)
    picks[i] = (int)(i % group->fields * w->lanes + i / group->fields);
  LLVMValueRef all = weir_shuffle(w, concatenate(w, group, copy, 0, padded), NULL, picks, length);
  bool masked = w->mask.of[copy] || group->count < group->fields;
  weir_vector_access(w, group->members[0], LLVMTypeOf(all), start_of(w, group, copy), all,
                     masked ? spread_mask(w, group, w->mask.of[copy]) : NULL);
}

static const struct weir_interleaving *group_of(struct weir_widener *w, LLVMValueRef access) {
  struct weir_interleaving *group = weir_get(&w->interleavings, access);
  if (group)
    return group;
  group = weir_find_interleaving(w->ir, w->shapes, access, &w->interleavings);
  if (!group)
    return NULL;
  bool needs_mask =
      w->mask.of[0] || (has_opcode(access, LLVMStore) && group->count < group->fields);
  if (needs_mask && !weir_has_masked_access(w, access))
    return NULL;
  for (unsigned field = 0; field < group->extent; field++)
    if (group->members[field])
      weir_put(w->ir->pool, &w->interleavings, group->members[field], group);
  return group;
}

bool weir_widen_interleaved(struct weir_widener *w, LLVMValueRef access, unsigned copies) {
  const struct weir_interleaving *group = group_of(w, access);
  if (!group)
    return false;
  bool stores = has_opcode(access, LLVMStore);
  for (unsigned c = 0; c < copies; c++) {
    if (stores && access == group->last)
      store_copy(w, group, c);
    else if (!stores && access == group->members[group->leader])
      load_copy(w, group, c);
  }
  return true;
}
