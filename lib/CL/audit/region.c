/* A region is one span for as long as it can be, and a bitmap from its first gap on. */
#include "audit/region.h"

#include <stdlib.h>
#include <string.h>

enum {
  WORD_BITS = 64
};

static uintptr_t end_word(struct weir_span span) {
  return (span.end - 1) / WORD_BITS + 1;
}

/* The span's bits in one of the words that it touches. */
static uint64_t mask_of(struct weir_span span, uintptr_t word) {
  uintptr_t base = word * WORD_BITS;
  uint64_t mask = span.start > base ? UINT64_MAX << (span.start - base) : UINT64_MAX;
  return span.end - base < WORD_BITS ? mask & ~(UINT64_MAX << (span.end - base)) : mask;
}

static uint64_t word_of(const struct weir_region *region, uintptr_t word) {
  return region->bits ? region->bits[word - region->first_word] : mask_of(region->hull, word);
}

static void set_bits(struct weir_region *region, struct weir_span span) {
  for (uintptr_t word = span.start / WORD_BITS; word < end_word(span); word++)
    region->bits[word - region->first_word] |= mask_of(span, word);
}

bool weir_add_to_region(struct weir_region *region, struct weir_span span, struct weir_span limit) {
  if (span.start >= span.end)
    return true;
  if (!region->bits && region->hull.end &&
      (span.start > region->hull.end || span.end < region->hull.start)) {
    region->first_word = limit.start / WORD_BITS;
    region->bits = calloc(end_word(limit) - region->first_word, sizeof *region->bits);
    if (!region->bits)
      return false;
    set_bits(region, region->hull);
  }
  if (region->bits)
    set_bits(region, span);
  weir_widen_span(&region->hull, span);
  return true;
}

void weir_trim_region(struct weir_region *region) {
  if (!region->bits)
    return;
  uintptr_t first = region->hull.start / WORD_BITS;
  uintptr_t end = end_word(region->hull);
  uintptr_t gap = first;
  while (gap < end && word_of(region, gap) == mask_of(region->hull, gap))
    gap++;
  uint64_t *kept = NULL;
  if (gap < end) {
    kept = malloc((end - first) * sizeof *kept);
    if (!kept)
      return;
    memcpy(kept, region->bits + (first - region->first_word), (end - first) * sizeof *kept);
  }
  free(region->bits);
  region->bits = kept;
  region->first_word = first;
}

bool weir_regions_are_equal(const struct weir_region *one, const struct weir_region *other) {
  if (one->use != other->use || one->hull.start != other->hull.start ||
      one->hull.end != other->hull.end)
    return false;
  for (uintptr_t word = one->hull.start / WORD_BITS;
       (one->bits || other->bits) && word < end_word(one->hull); word++)
    if (word_of(one, word) != word_of(other, word))
      return false;
  return true;
}

/* The first address of `span` that is in both regions, or is not, or else the span's end. */
static uintptr_t find_first(const struct weir_region *one, const struct weir_region *other,
                            struct weir_span span, bool in_both) {
  for (uintptr_t word = span.start / WORD_BITS; word < end_word(span); word++) {
    uint64_t both = word_of(one, word) & word_of(other, word);
    uint64_t found = (in_both ? both : ~both) & mask_of(span, word);
    if (found)
      return word * WORD_BITS + (uintptr_t)__builtin_ctzll(found);
  }
  return span.end;
}

bool weir_regions_conflict(const struct weir_region *one, const struct weir_region *other,
                           struct weir_span *common) {
  if (!((one->use | other->use) & WEIR_USE_WRITES) || one->use & other->use & WEIR_USE_ATOMIC)
    return false;
  common->start = one->hull.start > other->hull.start ? one->hull.start : other->hull.start;
  common->end = one->hull.end < other->hull.end ? one->hull.end : other->hull.end;
  if (common->start < common->end && (one->bits || other->bits)) {
    common->start = find_first(one, other, *common, true);
    common->end = find_first(one, other, *common, false);
  }
  return common->start < common->end;
}
