/* Writes the cache for the atomic sums that plan/defer.c has chosen. It is direct-mapped, and lies
 * on the stack of the function that runs groups:
 *
 *   atomic *p += v    =>    e = hash(p);
 *                           if (tag[e] == p) sum[e] += v;
 *                           else { if (tag[e]) atomic *tag[e] += sum[e]; else list e;
 *                                  tag[e] = p; sum[e] = v; }
 *
 * A hit takes no locked instruction, and no cache line from another core. But an eviction costs
 * more than the atomic would, so where they are many the rest of the range goes round the cache. */
#include "llvmopencl/finish/finish.h"

enum {
  ENTRY_BITS = 11,
  ENTRIES = 1 << ENTRY_BITS,
  /* 2^32 over the golden ratio, for addresses that step by 4. Neighbours then never collide. */
  HASH_FACTOR = 0x278dde6d,
  /* Each hit earns one. */
  FIRST_CREDIT = 1024,
  EVICTION_DEBIT = 6,
};

struct cache {
  struct weir_ir *ir;
  LLVMTypeRef tag_type, sum_type, entry_type;
  /* Variables. `listed` has the `count` entries that are in use. */
  LLVMValueRef tags, sums, listed, count, credit;
};

static LLVMValueRef element(struct cache *c, LLVMValueRef array, LLVMValueRef index) {
  index = resize(c->ir, index, c->ir->i64);
  return LLVMBuildGEP2(c->ir->builder, LLVMGetElementType(LLVMGetAllocatedType(array)), array,
                       &index, 1, "");
}

static LLVMValueRef get(struct cache *c, LLVMValueRef array, LLVMValueRef index) {
  return LLVMBuildLoad2(c->ir->builder, LLVMGetElementType(LLVMGetAllocatedType(array)),
                        element(c, array, index), "");
}

static void set(struct cache *c, LLVMValueRef array, LLVMValueRef index, LLVMValueRef value) {
  LLVMBuildStore(c->ir->builder, value, element(c, array, index));
}

static struct cache open_cache(struct weir_unit *unit, LLVMValueRef first_sum) {
  struct weir_ir *ir = unit->ir;
  struct cache c = {ir, LLVMTypeOf(operand(first_sum, 0)), LLVMTypeOf(first_sum),
                    LLVMInt16TypeInContext(ir->context), .count = NULL};
  build_before(ir, LLVMGetBasicBlockTerminator(LLVMGetEntryBasicBlock(unit->kernel)));
  c.tags = weir_new_variable(ir, LLVMArrayType2(c.tag_type, ENTRIES), "tags");
  c.sums = weir_new_variable(ir, LLVMArrayType2(c.sum_type, ENTRIES), "sums");
  c.listed = weir_new_variable(ir, LLVMArrayType2(c.entry_type, ENTRIES), "listed");
  c.count = weir_new_variable(ir, ir->i32, "listed.count");
  c.credit = weir_new_variable(ir, ir->i64, "credit");
  LLVMValueRef start = c.tags;
  while (LLVMIsAAllocaInst(start))
    start = LLVMGetNextInstruction(start);
  build_before(ir, start);
  LLVMBuildMemSet(ir->builder, c.tags, integer(ir->i8, 0),
                  integer(ir->i64, (int64_t)size_of(ir, LLVMGetAllocatedType(c.tags))), 8);
  LLVMBuildStore(ir->builder, integer(ir->i32, 0), c.count);
  LLVMBuildStore(ir->builder, integer(ir->i64, FIRST_CREDIT), c.credit);
  return c;
}

static void add_to(struct weir_ir *ir, LLVMValueRef variable, int64_t amount) {
  LLVMBuildStore(ir->builder, weir_add_constant(ir, weir_read_variable(ir, variable), amount),
                 variable);
}

static void evict(struct cache *c, LLVMValueRef tag, LLVMValueRef entry) {
  LLVMBuildAtomicRMW(c->ir->builder, LLVMAtomicRMWBinOpAdd, tag, get(c, c->sums, entry),
                     LLVMAtomicOrderingMonotonic, false);
}

static void vacate(struct cache *c, LLVMValueRef tag, LLVMValueRef entry) {
  struct weir_ir *ir = c->ir;
  struct weir_fork fork = weir_begin_fork(ir, LLVMBuildIsNotNull(ir->builder, tag, ""));
  evict(c, tag, entry);
  add_to(ir, c->credit, -EVICTION_DEBIT);
  weir_switch_fork(ir, &fork, NULL);
  set(c, c->listed, weir_read_variable(ir, c->count), resize(ir, entry, c->entry_type));
  add_to(ir, c->count, 1);
  weir_end_fork(ir, &fork, NULL);
}

static void collect(struct cache *c, LLVMValueRef atomic) {
  struct weir_ir *ir = c->ir;
  LLVMValueRef address = operand(atomic, 0);
  LLVMValueRef added = operand(atomic, 1);
  if (LLVMGetAtomicRMWBinOp(atomic) == LLVMAtomicRMWBinOpSub)
    added = LLVMBuildNeg(ir->builder, added, "");
  LLVMValueRef hash =
      weir_scale(ir, LLVMBuildPtrToInt(ir->builder, address, ir->i32, ""), HASH_FACTOR);
  LLVMValueRef entry = binary(ir, LLVMLShr, hash, integer(ir->i32, 32 - ENTRY_BITS));
  LLVMValueRef tag = get(c, c->tags, entry);
  struct weir_fork fork = weir_begin_fork(ir, compare(ir, LLVMIntEQ, tag, address));
  set(c, c->sums, entry, binary(ir, LLVMAdd, get(c, c->sums, entry), added));
  add_to(ir, c->credit, 1);
  weir_switch_fork(ir, &fork, NULL);
  vacate(c, tag, entry);
  set(c, c->tags, entry, address);
  set(c, c->sums, entry, added);
  weir_end_fork(ir, &fork, NULL);
}

static void collect_if_it_pays(struct cache *c, LLVMValueRef atomic) {
  struct weir_ir *ir = c->ir;
  struct weir_fork fork = weir_begin_fork(
      ir, in_order(ir, true, integer(ir->i64, 0), weir_read_variable(ir, c->credit)));
  collect(c, atomic);
  weir_switch_fork(ir, &fork, NULL);
  weir_clone(ir, atomic);
  weir_end_fork(ir, &fork, NULL);
}

static void flush(struct cache *c) {
  struct weir_ir *ir = c->ir;
  LLVMBasicBlockRef done = weir_new_block(ir, "flushed");
  LLVMBasicBlockRef body = weir_new_block(ir, "flush.entry");
  LLVMBasicBlockRef test = weir_new_block(ir, "flush");
  LLVMBuildBr(ir->builder, test);
  build_in(ir, test);
  LLVMValueRef count = weir_read_variable(ir, c->count);
  LLVMBuildCondBr(ir->builder, LLVMBuildIsNull(ir->builder, count, ""), done, body);
  build_in(ir, body);
  count = weir_add_constant(ir, count, -1);
  LLVMBuildStore(ir->builder, count, c->count);
  LLVMValueRef entry = get(c, c->listed, count);
  evict(c, get(c, c->tags, entry), entry);
  set(c, c->tags, entry, LLVMConstNull(c->tag_type));
  LLVMBuildBr(ir->builder, test);
  build_in(ir, done);
}

void weir_cache_sums(struct weir_unit *unit) {
  struct weir_ir *ir = unit->ir;
  weir_values instructions = weir_instructions(ir, unit->kernel);
  struct cache cache = {0};
  foreach_item (instruction, instructions)
    if (!cache.ir && is_deferred(instruction))
      cache = open_cache(unit, instruction);
  foreach_item (instruction, instructions) {
    bool flushes = calls(instruction, WEIR_FLUSH_SUMS);
    bool is_sum = is_deferred(instruction);
    if (cache.ir && (is_sum || flushes || LLVMIsAReturnInst(instruction))) {
      LLVMBasicBlockRef rest = weir_open_before(ir, instruction);
      LLVMSetCurrentDebugLocation2(ir->builder, LLVMInstructionGetDebugLoc(instruction));
      if (is_sum)
        collect_if_it_pays(&cache, instruction);
      else
        flush(&cache);
      weir_close_before(ir, rest);
    }
    if (is_sum || flushes)
      LLVMInstructionEraseFromParent(instruction);
  }
  if (cache.ir)
    weir_run_stock_passes(unit, unit->kernel, "mem2reg");
}
