/* What a region asks of the processor: profile.c finds that out, and cost.c turns it into cycles.
 */
#ifndef WEIR_PROFILE_H
#define WEIR_PROFILE_H

#include "llvmopencl/plan/cost.h"

enum {
  MAX_PRESSURE = 64
};

/* A line from the second level of cache, and a step too long for the prefetcher to follow. */
static const double LINE = 2.5;
static const double JUMP = 8;

/* What is spent once for the bundle, and for each copy. */
struct amount {
  double shared, each;
};

/* The parts of the processor that work side by side. */
enum port {
  SCALAR_PORT,
  VECTOR_PORT,
  MEMORY_PORT,
  DIVIDER_PORT,
  PORT_COUNT
};

struct segment {
  double runs;
  /* If it lies in a loop that lanes leave at different times: DIVERGENT_TRIPS, or the like. */
  double divergence;
  struct amount cycles[PORT_COUNT];
  /* The part of those that is spent in arms which only some lanes take. */
  double in_arms;
  double chain, recurrence;
  /* Accesses that are contiguous across copies but step far on each trip, as down a column. */
  double columns, column_bytes;
  /* Some access steps far on each trip, so a work-item's own trips make no vector. */
  bool jumps;
  /* Some index comes from data, and may lead anywhere in a buffer. */
  bool reaches_far;
  /* Rows that lanes walk along: how many share a cache set, and how many lines a trip touches. */
  struct amount rows_in_set, row_lines;
  /* The objects whose rows, or whose lines, have been counted. */
  struct weir_map walked, streamed;
  /* Of one copy: the registers for what comes in from outside, and for its own values so far. */
  unsigned inputs, live;
  /* By the registers that one copy has live: how many values are defined meanwhile. */
  double definitions[MAX_PRESSURE + 1];
};

struct weir_profile {
  unsigned lanes, size;
  bool is_masked;
  WEIR_LIST(struct segment *) segments;
};

#endif
