/* Lanes from the trips of a loop, for regions that take none from their work-items.
 *
 * The loop is distributed. Its *front* is what no earlier trip has a say in, and runs for a strip
 * of trips at once, in vectors. The rest follows trip by trip, so sums and stores keep their order:
 *
 *   for (j = 0; j < n; j++)             for each strip of trips:
 *     if (r[j] < limit)          =>       busy = r[strip] < limit;  e[busy] = exp(r[strip])
 *       sum += exp(r[j]);                 for each j in busy:  sum += e[j]
 */
#ifndef WEIR_DISTRIBUTION_H
#define WEIR_DISTRIBUTION_H

#include "llvmopencl/analysis/induction.h"
#include "llvmopencl/unit/unit.h"

/* On the front's last parameter, which points to its results. Any lane may be written there. */
#define WEIR_STRIP_MARK "weir-strip"

/* The room for one component of a result, in all trips of a strip. */
enum {
  WEIR_STRIP_BYTES = 8 * WEIR_MAX_LANES
};

struct weir_counter {
  LLVMValueRef phi;
  struct weir_induction induction;
};

struct weir_distribution {
  struct weir_unit *unit;
  const struct weir_flow *flow;
  const struct weir_loop *loop;
  LLVMBasicBlockRef exit;
  /* The latch's comparison of a counter with an invariant, and whether it holds to go on. */
  LLVMValueRef test;
  bool goes_on;
  WEIR_LIST(struct weir_counter) counters;
  /* The front lies in the nodes from the header to this one, and has these instructions. */
  const struct weir_node *last;
  struct weir_map front;
  /* A trip changes nothing unless it goes to the header's successor `busy_side`. */
  bool is_guarded;
  unsigned busy_side;
  /* What the rest takes from the front. */
  weir_values results;
};

/* distribution.c: fails unless the loop is innermost and counted, and its front is of use. */
bool weir_find_distribution(struct weir_distribution *d);
const struct weir_counter *weir_counter_of(const struct weir_distribution *d, LLVMValueRef value);

/* front.c */

/* The front as a scalar function. Its x is the trip within a strip. It takes the ids, the inputs,
 * and the strip's memory, which has the guard's bytes first and then the results' components. */
struct weir_front {
  LLVMValueRef function;
  weir_values inputs; /* values from before the loop, and the counters' phis */
  uint64_t bytes;
};

struct weir_front weir_outline_front(const struct weir_distribution *d);
/* Loads a trip's value of a result from that memory. */
LLVMValueRef weir_read_result(const struct weir_distribution *d, unsigned index,
                              LLVMValueRef memory, LLVMValueRef trip);
/* What a counter is so many trips after it had that value. Inputs go through the map, if any. */
LLVMValueRef weir_count_on(struct weir_ir *ir, const struct weir_counter *counter,
                           const struct weir_map *inputs, LLVMValueRef value, LLVMValueRef trips);

#endif
