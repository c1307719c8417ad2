/* cl_khr_subgroup_ballot's masks. A sub-group fits the first component of one. */
#include "sub_group.h"

HELPER uint4 mask_of(uint bits) {
  return (uint4)(bits, 0, 0, 0);
}

HELPER uint own_bit(void) {
  return 1u << __weir_sub_group_local_id();
}

HELPER uint bits_below(void) {
  return own_bit() - 1;
}

HELPER uint bits_up_to(void) {
  return own_bit() | bits_below();
}

HELPER uint possible_members(void) {
  return UINT_MAX >> (LARGEST_SUB_GROUP - __weir_max_sub_group_size());
}

COLLECTIVE uint4 sub_group_ballot(int predicate) {
  return mask_of(__weir_ballot(predicate));
}

BUILTIN int sub_group_inverse_ballot(uint4 mask) {
  return (mask.x & own_bit()) != 0;
}

BUILTIN int sub_group_ballot_bit_extract(uint4 mask, uint index) {
  uint2 pair = index & 64 ? mask.hi : mask.lo;
  return (index & 32 ? pair.y : pair.x) >> index & 1;
}

BUILTIN uint sub_group_ballot_bit_count(uint4 mask) {
  return __builtin_popcount(mask.x & possible_members());
}

BUILTIN uint sub_group_ballot_inclusive_scan(uint4 mask) {
  return __builtin_popcount(mask.x & bits_up_to());
}

BUILTIN uint sub_group_ballot_exclusive_scan(uint4 mask) {
  return __builtin_popcount(mask.x & bits_below());
}

BUILTIN uint sub_group_ballot_find_lsb(uint4 mask) {
  return __builtin_ctzg(mask.x & possible_members(), BITS(uint));
}

BUILTIN uint sub_group_ballot_find_msb(uint4 mask) {
  return BITS(uint) - 1 - __builtin_clzg(mask.x & possible_members(), BITS(uint));
}

#define MASK(relation, bits)                                                                       \
  BUILTIN uint4 get_sub_group_##relation##_mask(void) {                                            \
    return mask_of(bits);                                                                          \
  }

MASK(eq, own_bit())
MASK(lt, bits_below())
MASK(le, bits_up_to())
MASK(gt, possible_members() & ~bits_up_to())
MASK(ge, possible_members() & ~bits_below())
