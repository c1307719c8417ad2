/* The oracle: an interpreter that gives a kernel's results, or the reason why it has none.
 *
 * It refuses races, barriers that not all reach on the same trips, accesses out of bounds, reads of
 * unwritten memory and undefined arithmetic. The generator and the shrinker may therefore propose
 * anything: only what the oracle accepts reaches a platform. */
#ifndef BARRIERS_ORACLE_H
#define BARRIERS_ORACLE_H

#include "tree.h"

enum flaw_kind {
  NO_FLAW,
  FLAW_STATEMENT,  /* a stray jump, a divergent barrier, an endless loop, a bad pointer */
  FLAW_EXPRESSION, /* undefined arithmetic, or a read of unwritten memory */
  FLAW_BOUNDS,     /* `expression` is an index, which must be below `limit` */
  FLAW_RACE,       /* `statement` writes, and `other` is not ordered with it */
};

struct flaw {
  enum flaw_kind kind;
  struct statement *statement, *other;
  struct expression *expression;
  unsigned limit;
  enum fence fence; /* what would order a race, or 0 between groups */
};

enum access {
  READ,
  WRITE,
  ATOMIC_UPDATE,
  ACCESS_KINDS
};

/* The accesses of one kind to a cell that may still be unordered with a later one. */
struct trace {
  struct statement *statement;
  unsigned group, item, epoch;
};

struct cell {
  uint64_t value;
  bool is_defined;
  struct trace traces[ACCESS_KINDS];
};

/* What a private cell without an initialiser holds until it is written. */
#define UNDEFINED_CELL UINT64_C(0xbad0bad0bad0bad0)

struct item {
  unsigned number;
  unsigned steps;
  struct statement *at; /* NULL once it has returned */
  uint64_t *private_cells;
  unsigned trips[MAX_LOOPS];
  /* With no recursion, a function's variables need only one place among the private cells. */
  const struct statement *calls[MAX_FUNCTIONS];
  unsigned depth;
};

struct machine {
  struct program *program;
  unsigned launch;
  struct flaw flaw;
  /* By object: its cells if it is shared, or else where it starts in private_cells. */
  struct cell *shared[MAX_OBJECTS];
  unsigned private_start[MAX_OBJECTS];
  unsigned private_count;
  unsigned group;
  unsigned group_id[3], local_size[3], item_count;
  unsigned local_epoch, global_epoch;
  struct item *item;
};

/* Afterwards `machine` holds the flaw or the global buffers, until free_machine. */
bool interpret(struct program *program, unsigned launch, struct machine *machine);
void free_machine(struct machine *machine);

/* Between the oracle's own files. */
void note_flaw(struct machine *machine, struct flaw flaw);
bool link_statements(struct machine *machine);
/* Carries out the collective at which all these work-items wait. */
void run_collective(struct machine *machine, struct item *items, unsigned count);
uint64_t evaluate(struct machine *machine, struct expression *expression, unsigned cell);
bool calculate(enum operation operation, struct type type, uint64_t a, uint64_t b,
               uint64_t *result);
uint64_t address_of(const struct object *object);
bool move_pointer(const struct machine *machine, uint64_t pointer, int64_t distance,
                  uint64_t *result);
void write_cells(struct machine *machine, struct expression *place, const uint64_t *cells);
uint64_t access_cell(struct machine *machine, struct expression *place, unsigned cell,
                     enum access access, uint64_t value);

#endif
