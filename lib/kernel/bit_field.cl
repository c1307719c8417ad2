/* The extended bit operations. A field may be empty, or as wide as its type. */
#ifndef T
#include "builtin.h"

#define U UNSIGNED(T)
#define LOW_BITS(count) ((count) < BITS(T) ? (U)(((U)1 << (count)) - 1) : (U)~0)

#define TEMPLATE "bit_field.cl"
#include "each/integer.h"
#else

BUILTIN T bitfield_insert(T base, T inserted, uint offset, uint count) {
  U field = LOW_BITS(count) << offset;
  return (base & ~field) | ((U)inserted << offset & field);
}

BUILTIN U bitfield_extract_unsigned(T base, uint offset, uint count) {
  return (U)base >> offset & LOW_BITS(count);
}

BUILTIN SIGNED(T) bitfield_extract_signed(T base, uint offset, uint count) {
  U sign = LOW_BITS(count) ^ LOW_BITS(count) >> 1;
  return (bitfield_extract_unsigned(base, offset, count) ^ sign) - sign;
}

BUILTIN T bit_reverse(T x) {
  return __builtin_elementwise_bitreverse(x);
}

#endif
