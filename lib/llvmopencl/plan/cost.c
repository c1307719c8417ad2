/* A region is a set of segments: each loop's own blocks, and those outside all loops. One run of a
 * segment takes the longer of two times: that to issue its instructions, with its spills and cache
 * misses, and that of its longest chain of dependent instructions. Copies add to the first and
 * share the second, and so do successive runs, as far as the processor looks ahead. */
#include "llvmopencl/plan/profile.h"

#include <math.h>

/* The cycles' worth of instructions that the processor keeps in flight. */
static const double WINDOW = 50;
/* An arm runs if any lane takes it: so much more often for each doubling of the bundle. */
static const double DIVERGENT_ARMS = 0.08;
/* The share of the other ports' time that the busiest does not hide. */
static const double CONTENTION = 0.4;
/* A line that its neighbours in the set have evicted, which nothing has prefetched. */
static const double CONFLICT = 18;
/* The wait for a gather from far, where the next lies beyond the processor's window. */
static const double FAR_STALL = 40;

static double total(struct amount amount, unsigned copies) {
  return amount.shared + amount.each * copies;
}

static double spill_cycles(const struct weir_target *target, const struct segment *segment,
                           unsigned copies) {
  /* Two are needed for constants and for what passes at once from one instruction to the next. */
  double room = target->vector_registers - 2;
  double spilled = 0;
  for (unsigned live = 1; live <= MAX_PRESSURE; live++)
    spilled += segment->definitions[live] * copies * fmax(0, 1 - room / (live * copies));
  return spilled * (target->cost.store + 2 * target->cost.load);
}

static double memory_cycles(const struct weir_target *target, const struct segment *segment,
                            unsigned copies) {
  double cycles =
      spill_cycles(target, segment, copies) + JUMP * segment->columns +
      LINE * fmax(segment->columns, segment->column_bytes * copies / target->line_bytes);
  /* Beyond the ways of the first level every line is fetched again. */
  double crowding = total(segment->rows_in_set, copies) / target->ways;
  return cycles +
         (crowding > 1 ? CONFLICT * total(segment->row_lines, copies) * (1 - 1 / crowding) : 0);
}

static double segment_cycles(const struct weir_target *target, const struct segment *segment,
                             unsigned lanes, unsigned copies) {
  double busiest = 0;
  double all = 0;
  for (enum port port = 0; port < PORT_COUNT; port++) {
    double cycles = total(segment->cycles[port], copies) +
                    (port == MEMORY_PORT ? memory_cycles(target, segment, copies) : 0);
    busiest = fmax(busiest, cycles);
    all += cycles;
  }
  double doublings = log2(lanes * copies);
  double issue = busiest + CONTENTION * (all - busiest) +
                 segment->in_arms * copies * DIVERGENT_ARMS * doublings;
  double cycles = fmax(issue, fmax(segment->recurrence, segment->chain / fmax(1, WINDOW / issue)));
  double registers = copies * fmax(1, 32.0 * lanes / target->vector_bits);
  if (segment->reaches_far && issue > WINDOW * registers)
    cycles += FAR_STALL * registers;
  return cycles * (1 + segment->divergence * doublings);
}

double weir_cycles(const struct weir_unit *unit, const struct weir_profile *profile,
                   unsigned copies) {
  double cycles = 0;
  foreach_item (segment, profile->segments)
    cycles += segment->runs * segment_cycles(unit->job->target, segment, profile->lanes, copies);
  return cycles;
}
