/* Coalescing: joins a work-item's accesses to neighbouring fields, as splitting a vector or a
 * struct leaves them, into one access to a record:
 *
 *   x = p[i].x;  y = p[i].y    =>    r = load <2 x float> from p[i];  x = r[0];  y = r[1]
 *
 * The lanes' records then make one contiguous access, or one gather in the place of several. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/plan/plan.h"
#include "llvmopencl/unit/remarks.h"

enum {
  MAX_FIELDS = 16,
  /* Keeps the search linear in a long block. */
  MAX_LOOK_AHEAD = 400,
  MAX_LOOK_BACK = 60,
};

/* The accesses around a leader, which is at index MAX_FIELDS. */
struct record {
  LLVMValueRef fields[2 * MAX_FIELDS];
  unsigned first, last;
  /* The fields that a store on the way has changed. */
  bool is_stale[2 * MAX_FIELDS];
  weir_values in_order; /* as they stand in the block */
};

static bool is_like(struct weir_ir *ir, LLVMValueRef access, LLVMValueRef other) {
  return LLVMGetInstructionOpcode(other) == LLVMGetInstructionOpcode(access) &&
         weir_is_number(weir_accessed_type(other)) &&
         size_of(ir, weir_accessed_type(other)) == size_of(ir, weir_accessed_type(access)) &&
         weir_tags_equal(ir, access, other);
}

/* Loads move up to the first of them, and stores down to the last. */
static bool conflicts(struct weir_ir *ir, LLVMValueRef access, LLVMValueRef other) {
  bool matters =
      has_opcode(access, LLVMLoad) ? weir_has_side_effects(other) : weir_touches_memory(other);
  return matters && (!weir_is_plain_access(other) || !weir_tags_differ(ir, access, other));
}

/* Whether each varying index moves by several elements at a time. */
static bool skips_elements(struct weir_ir *ir, const struct weir_shapes *shapes,
                           LLVMValueRef access, unsigned size) {
  struct weir_offset offset = weir_expand_offset(ir, weir_address(access));
  foreach_item (term, offset.terms)
    if (weir_shape_of(shapes, term.index).kind != WEIR_UNIFORM && term.scale <= size &&
        term.scale >= -(int64_t)size)
      return false;
  return true;
}

/* The most fields that a record may have. Neighbours that are contiguous each, as in a stencil, are
 * better left alone. */
static unsigned room_for_fields(struct weir_ir *ir, const struct weir_shapes *shapes,
                                LLVMValueRef instruction) {
  if (!weir_is_plain_access(instruction) || !weir_is_number(weir_accessed_type(instruction)))
    return 1;
  struct weir_access access = *weir_classify_access(ir, shapes, instruction);
  struct weir_shape shape = weir_shape_of(shapes, weir_address(instruction));
  if (access.kind < WEIR_PERMUTED || access.kind == WEIR_SERIAL)
    return 1;
  if (shape.kind == WEIR_LINEAR) {
    uint64_t fields = magnitude(shape.stride) / access.size;
    return fields < MAX_FIELDS ? (unsigned)fields : MAX_FIELDS;
  }
  return access.kind == WEIR_GATHERED || access.kind == WEIR_STRIDED ||
                 skips_elements(ir, shapes, instruction, access.size)
             ? MAX_FIELDS
             : 1;
}

/* A load may skip fields. A store may not, and must not pass another to the same field. */
static bool add_field(struct record *record, LLVMValueRef access, int64_t distance, unsigned room) {
  if (distance <= -MAX_FIELDS || distance >= MAX_FIELDS)
    return false;
  unsigned at = (unsigned)(MAX_FIELDS + distance);
  unsigned first = at < record->first ? at : record->first;
  unsigned last = at > record->last ? at : record->last;
  unsigned most_added = has_opcode(access, LLVMLoad) ? 3 : 1;
  if (record->fields[at] || record->is_stale[at] || last - first >= room ||
      last - first > record->last - record->first + most_added)
    return false;
  record->fields[at] = access;
  record->first = first;
  record->last = last;
  return true;
}

/* Whether the record's accesses can move past another to the same object, which covers these bytes.
 */
static bool can_pass(struct record *record, int64_t size, int64_t start, int64_t length) {
  bool loads = has_opcode(record->fields[MAX_FIELDS], LLVMLoad);
  for (int64_t at = 0; at < 2 * MAX_FIELDS; at++) {
    int64_t field = (at - MAX_FIELDS) * size;
    bool overlaps = start < field + size && start > field - length;
    if (overlaps && !loads && record->fields[at])
      return false;
    record->is_stale[at] |= overlaps && loads;
  }
  return true;
}

static struct record find_record(struct weir_ir *ir, LLVMValueRef leader, unsigned room) {
  struct record record = {.first = MAX_FIELDS, .last = MAX_FIELDS};
  record.fields[MAX_FIELDS] = leader;
  weir_push(ir->pool, record.in_order, leader);
  LLVMValueRef next = LLVMGetNextInstruction(leader);
  for (unsigned seen = 0; next && seen < MAX_LOOK_AHEAD && record.in_order.count < room; seen++) {
    int64_t size = (int64_t)size_of(ir, weir_accessed_type(leader));
    int64_t bytes = 0;
    bool is_near = weir_bytes_apart(ir, leader, next, &bytes);
    if (is_near && is_like(ir, leader, next) && bytes % size == 0 &&
        add_field(&record, next, bytes / size, room))
      weir_push(ir->pool, record.in_order, next);
    else if (conflicts(ir, leader, next) &&
             !(is_near &&
               can_pass(&record, size, bytes, (int64_t)size_of(ir, weir_accessed_type(next)))))
      break;
    next = LLVMGetNextInstruction(next);
  }
  return record;
}

/* The record that these stores copy field for field, or NULL. */
static LLVMValueRef copied_record(const struct record *record, LLVMTypeRef type) {
  LLVMValueRef source = NULL;
  for (unsigned at = record->first; at <= record->last; at++) {
    LLVMValueRef field = operand(record->fields[at], 0);
    int64_t index = 0;
    if (!LLVMIsAExtractElementInst(field) || !weir_is_integer(operand(field, 1), &index) ||
        index != at - record->first || (source && source != operand(field, 0)))
      return NULL;
    source = operand(field, 0);
  }
  return LLVMTypeOf(source) == type ? source : NULL;
}

static void join(struct weir_ir *ir, const struct record *record) {
  LLVMValueRef leader = record->fields[MAX_FIELDS];
  bool stores = has_opcode(leader, LLVMStore);
  LLVMTypeRef field_type = weir_accessed_type(leader);
  unsigned size = (unsigned)size_of(ir, field_type);
  LLVMTypeRef type = LLVMVectorType(field_type, record->last - record->first + 1);
  unsigned align = LLVMGetAlignment(leader) < size ? LLVMGetAlignment(leader) : size;
  build_before(ir, stores ? record->in_order.at[record->in_order.count - 1] : leader);
  LLVMValueRef start =
      weir_add_constant(ir, weir_address(leader), -(int64_t)size * (MAX_FIELDS - record->first));
  LLVMValueRef copied = stores ? copied_record(record, type) : NULL;
  LLVMValueRef all = copied   ? copied
                     : stores ? LLVMGetPoison(type)
                              : weir_load(ir, type, start, align);
  for (unsigned at = record->first; at <= record->last && !copied; at++) {
    LLVMValueRef field = record->fields[at];
    LLVMValueRef index = integer(ir->i32, at - record->first);
    if (stores)
      all = LLVMBuildInsertElement(ir->builder, all,
                                   LLVMBuildBitCast(ir->builder, operand(field, 0), field_type, ""),
                                   index, "");
    else if (field)
      LLVMReplaceAllUsesWith(
          field, LLVMBuildBitCast(ir->builder, LLVMBuildExtractElement(ir->builder, all, index, ""),
                                  LLVMTypeOf(field), ""));
  }
  weir_copy_tag(ir, stores ? weir_store(ir, all, start, align) : all, leader);
}

/* A load need not be gathered if the work-item has just stored or loaded that very element. */
static bool forward_to(struct weir_ir *ir, LLVMValueRef load) {
  int64_t size = (int64_t)size_of(ir, LLVMTypeOf(load));
  LLVMValueRef earlier = LLVMGetPreviousInstruction(load);
  for (unsigned seen = 0; earlier && seen < MAX_LOOK_BACK;
       seen++, earlier = LLVMGetPreviousInstruction(earlier)) {
    int64_t bytes = 0;
    bool is_near = weir_bytes_apart(ir, load, earlier, &bytes);
    if (is_near && !bytes && weir_accessed_type(earlier) == LLVMTypeOf(load)) {
      weir_replace(load, LLVMIsALoadInst(earlier) ? earlier : operand(earlier, 0));
      return true;
    }
    if (conflicts(ir, load, earlier) &&
        !(is_near &&
          (bytes >= size || bytes <= -(int64_t)size_of(ir, weir_accessed_type(earlier)))))
      break;
  }
  return false;
}

void weir_coalesce_in(struct weir_unit *unit, const struct weir_shapes *shapes) {
  struct weir_ir *ir = unit->ir;
  weir_values leaders = {0};
  WEIR_LIST(unsigned) rooms = {0};
  foreach_value (instruction, weir_instructions(ir, shapes->flow->function)) {
    unsigned room = room_for_fields(ir, shapes, instruction);
    if (room > 1 && !(LLVMIsALoadInst(instruction) && !LLVMGetVolatile(instruction) &&
                      unit->optimise && forward_to(ir, instruction))) {
      weir_push(ir->pool, leaders, instruction);
      weir_push(ir->pool, rooms, room);
    }
  }
  struct weir_map joined = {0};
  foreach_item (leader, leaders) {
    if (weir_get(&joined, leader))
      continue;
    struct record record = find_record(ir, leader, rooms.at[leader_index]);
    /* Longer records turn well only in powers of two. */
    unsigned length = record.last - record.first + 1;
    if (length > 4 && !is_power_of_two(length) && length != rooms.at[leader_index])
      record = find_record(ir, leader, length > 8 ? 8 : 4);
    if (record.in_order.count == 1)
      continue;
    if (weir_marked(shapes->flow->function, WEIR_REGION_MARK))
      weir_remark(unit, leader, "coalesced: %u %s %s are one", record.in_order.count,
                  LLVMIsALoadInst(leader) ? "loads from" : "stores to",
                  weir_describe_memory(ir, leader));
    join(ir, &record);
    foreach_item (field, record.in_order) {
      weir_insert(ir->pool, &joined, field);
      LLVMInstructionEraseFromParent(field);
    }
  }
}

void weir_coalesce_accesses(struct weir_unit *unit) {
  foreach_value (region, weir_regions_of(unit)) {
    const struct weir_shapes *shapes = weir_likely_shapes(unit, region);
    if (shapes)
      weir_coalesce_in(unit, shapes);
  }
}
