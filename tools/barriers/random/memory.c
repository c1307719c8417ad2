/* The oracle's memory: finds the cell that a place names, and whether touching it is a race. */
#include "oracle.h"

#include <limits.h>
#include <stddef.h>

#define SEVERAL UINT_MAX

struct location {
  const struct object *object;
  uint64_t cell;
};

/* A pointer is its object's number plus one, above an element's index. Null is 0. */
uint64_t address_of(const struct object *object) {
  return (uint64_t)(object->number + 1) << 32;
}

static const struct object *pointee(const struct machine *machine, uint64_t pointer) {
  return &machine->program->objects[(pointer >> 32) - 1];
}

bool move_pointer(const struct machine *machine, uint64_t pointer, int64_t distance,
                  uint64_t *result) {
  *result = pointer + (uint64_t)distance;
  return pointer != 0 &&
         (uint32_t)pointer + (uint64_t)distance <= object_cells(pointee(machine, pointer));
}

static uint64_t checked_index(struct machine *machine, struct expression *index, unsigned limit) {
  uint64_t value = evaluate(machine, index, 0);
  if (value >= limit)
    note_flaw(machine, (struct flaw){.kind = FLAW_BOUNDS, .expression = index, .limit = limit});
  return value;
}

static struct location locate_through_pointer(struct machine *machine, struct expression *place) {
  uint64_t pointer = machine->item->private_cells[machine->private_start[place->object->number]];
  int64_t distance = (int64_t)evaluate(machine, place->operand[0], 0);
  if (move_pointer(machine, pointer, distance, &pointer) &&
      (uint32_t)pointer < object_cells(pointee(machine, pointer)))
    return (struct location){pointee(machine, pointer), (uint32_t)pointer};
  note_flaw(machine, (struct flaw){.kind = FLAW_EXPRESSION, .expression = place});
  return (struct location){place->object, 0};
}

static struct location locate(struct machine *machine, struct expression *place) {
  const struct object *object = place->object;
  struct location location = {object, 0};
  if (place->operand[0] && is_pointer(object->type.base))
    return locate_through_pointer(machine, place);
  if (place->operand[0]) {
    unsigned beyond = object->type.cells == 1 ? place->type.cells - 1 : 0;
    location.cell =
        checked_index(machine, place->operand[0], object->count - beyond) * object->type.cells;
  }
  if (place->field != WHOLE && object->type.base != RECORD) {
    location.cell += (unsigned)place->field;
  } else if (place->field != WHOLE) {
    const struct field *field = &machine->program->fields[place->field];
    location.cell += field->first_cell;
    if (place->operand[1])
      location.cell += checked_index(machine, place->operand[1], field->count) * field->type.cells;
  }
  return location;
}

/* Atomic updates commute only with those of the same operator. */
static bool conflict(enum access earlier, const struct trace *trace, enum access access,
                     const struct statement *statement) {
  if (earlier == ATOMIC_UPDATE && access == ATOMIC_UPDATE)
    return trace->statement->operation != statement->operation;
  return earlier != READ || access != READ;
}

static void trace_access(struct machine *machine, enum space space, struct cell *cell,
                         enum access access) {
  struct trace now = {machine->item->at, machine->group, machine->item->number,
                      space == LOCAL ? machine->local_epoch : machine->global_epoch};
  enum fence fence = space == LOCAL ? FENCE_LOCAL : FENCE_GLOBAL;
  for (enum access earlier = READ; earlier < ACCESS_KINDS; earlier++) {
    const struct trace *trace = &cell->traces[earlier];
    if (!trace->statement || !conflict(earlier, trace, access, now.statement))
      continue;
    if (trace->group != now.group || (trace->epoch == now.epoch && trace->item != now.item))
      note_flaw(machine, (struct flaw){.kind = FLAW_RACE,
                                       .statement = access == READ ? trace->statement : NULL,
                                       .other = access == READ ? now.statement : trace->statement,
                                       .fence = trace->group == now.group ? fence : 0});
  }
  struct trace *own = &cell->traces[access];
  if (!own->statement || (own->group == now.group && own->epoch != now.epoch))
    *own = now;
  else if (own->item != now.item || own->group != now.group)
    own->item = SEVERAL;
}

/* One trace stands for all of a cell's atomic updates, so a change of operator is a write too. */
static void trace_update(struct machine *machine, enum space space, struct cell *cell) {
  struct trace *trace = &cell->traces[ATOMIC_UPDATE];
  if (trace->statement && trace->statement->operation != machine->item->at->operation)
    trace_access(machine, space, cell, WRITE);
  trace_access(machine, space, cell, ATOMIC_UPDATE);
}

static uint64_t access_at(struct machine *machine, struct expression *place,
                          struct location location, unsigned cell, enum access access,
                          uint64_t value) {
  const struct object *object = location.object;
  if (access != READ && object->is_read_only)
    note_flaw(machine, (struct flaw){.kind = FLAW_STATEMENT});
  if (machine->flaw.kind != NO_FLAW)
    return 0;
  location.cell += cell;
  if (object->space == PRIVATE) {
    uint64_t *own =
        &machine->item->private_cells[machine->private_start[object->number] + location.cell];
    if (access == WRITE)
      *own = value;
    else if (object->contents == UNDEFINED && *own == UNDEFINED_CELL)
      note_flaw(machine, (struct flaw){.kind = FLAW_EXPRESSION, .expression = place});
    return *own;
  }
  if (object->original)
    object = object->original;
  struct cell *shared = &machine->shared[object->number][location.cell];
  uint64_t old = shared->value;
  if (access != WRITE && !shared->is_defined)
    note_flaw(machine, (struct flaw){.kind = FLAW_EXPRESSION, .expression = place});
  if (access == ATOMIC_UPDATE) {
    trace_update(machine, object->space, shared);
    calculate(machine->item->at->operation, place->type, old, value, &shared->value);
    return old;
  }
  trace_access(machine, object->space, shared, access);
  if (access == WRITE) {
    shared->value = value;
    shared->is_defined = true;
  }
  return old;
}

uint64_t access_cell(struct machine *machine, struct expression *place, unsigned cell,
                     enum access access, uint64_t value) {
  return access_at(machine, place, locate(machine, place), cell, access, value);
}

/* The place is found once, since its index may read the very cells that are written. */
void write_cells(struct machine *machine, struct expression *place, const uint64_t *cells) {
  struct location location = locate(machine, place);
  for (unsigned i = 0; i < place->type.cells; i++)
    access_at(machine, place, location, i, WRITE, cells[i]);
}
