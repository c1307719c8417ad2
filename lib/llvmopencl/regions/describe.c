/* The remarks of the pass "regions": where each starts, who runs it, and what it is handed. */
#include "llvmopencl/regions/regions.h"
#include "llvmopencl/unit/remarks.h"

static const char *describe_size(struct weir_unit *unit, const struct weir_slot *slot) {
  if (!slot)
    return "";
  unsigned items = slot->per_item ? group_items(unit) : 1;
  unsigned long long bytes = size_of(unit->ir, slot->type);
  return weir_format(unit->ir->pool, ", %llu bytes per %s", items ? bytes * items : bytes,
                     items ? "group" : "work-item");
}

static void describe_carried(struct weir_unit *unit, const struct weir_region *region,
                             const struct weir_carried *carried) {
  static const char *const words[] = {[WEIR_KEPT_ONCE] = "uniform",
                                      [WEIR_REMATERIALISED] = "rematerialised",
                                      [WEIR_SAVED] = "saved"};
  /* A temporary is worth a mention only if it costs memory for each work-item. */
  if (!*carried->name && carried->storage != WEIR_SAVED)
    return;
  const char *text =
      weir_format(unit->ir->pool, "%s: %s", *carried->name ? carried->name : "a temporary",
                  words[carried->storage]);
  weir_add_once(unit, &weir_notes_on(unit, region->function)->carried, text);
  weir_remark(unit, region->function, "carried %s%s", text, describe_size(unit, carried->slot));
}

void weir_describe_region(struct weir_unit *unit, const struct weir_region *region) {
  struct weir_notes *notes = weir_notes_on(unit, region->function);
  notes->lines = weir_describe_lines(unit->ir, region->function);
  notes->cut = region->cut;
  struct weir_map seen = {0};
  foreach_item (exit, region->exits)
    if (weir_insert(unit->ir->pool, &seen, exit->target ? (void *)exit->target : (void *)unit))
      weir_push(unit->ir->pool, notes->successors,
                exit->target ? (int)exit->target->index : WEIR_RETURNED);
  if (region->is_masked)
    weir_remark(unit, region->function, "masked, because some work-items may %s",
                region->active == WEIR_NOT_RETURNED ? "have returned" : "go another way");
  foreach_item (carried, unit->regions->carried)
    if (weir_has_bit(carried->live, region->index))
      describe_carried(unit, region, carried);
}
