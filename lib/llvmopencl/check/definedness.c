/* Follows undefined values from where they arise to where they matter.
 *
 * They arise in a read of unwritten memory and in a division that has no result. Each value that
 * may hold one gets a shadow (masks.h), which passes through the transit on its way to and from
 * memory. The driver hears of the origin where a value decides a branch or an address:
 *
 *   %v = load i32, ptr %p              %v = load i32, ptr %p
 *   %c = icmp sgt i32 %v, 0     =>     %v.origin = load i32, ptr %transit.origin
 *   br i1 %c, ...                      call check_event(USE, site, item, %v.origin)
 *
 * A built-in's own branches decide nothing in the program, so `exp(v)` may have idle components. */
#include "llvmopencl/analysis/primitives.h"
#include "llvmopencl/check/masks.h"

/* Tells an origin that has been shuffled from what a work-item that takes no part gives. */
static const uint32_t SHUFFLED_ORIGIN = 0x9e3779b1;

struct follower {
  struct weir_checker *checker;
  struct weir_ir *ir;
  struct weir_map doubtful, shadows;
  weir_values phis;
};

static struct weir_shadow shadow_of(const struct follower *follower, LLVMValueRef value) {
  return weir_shadow_of(follower->ir, &follower->shadows, value);
}

static bool is_doubtful(const struct follower *follower, LLVMValueRef value) {
  return weir_get(&follower->doubtful, value);
}

static struct weir_checked_access *access_of(const struct follower *follower, LLVMValueRef each) {
  return weir_get(&follower->checker->access_of, each);
}

static bool fits_transit(const struct follower *follower, LLVMValueRef value) {
  return size_of(follower->ir, LLVMTypeOf(value)) <= WEIR_WIDEST_ACCESS;
}

static bool reads_mask(const struct follower *follower, LLVMValueRef instruction) {
  const struct weir_checked_access *access = access_of(follower, instruction);
  return access && weir_address(instruction) && LLVMGetFirstUse(instruction) &&
         !(access->site.flags & WEIR_SITE_COMBINES) && fits_transit(follower, instruction);
}

static bool is_source(const struct follower *follower, LLVMValueRef instruction) {
  const struct weir_checker *checker = follower->checker;
  return reads_mask(follower, instruction) ||
         (checker->checks & WEIR_CHECK_UNINIT && weir_get(&checker->unwritten, instruction)) ||
         (checker->checks & WEIR_CHECK_ARITHMETIC && calls(instruction, WEIR_DIVIDE));
}

static bool passes_on(const struct follower *follower, LLVMValueRef user) {
  return kind_of(user) != LLVMVoidTypeKind && !access_of(follower, user) &&
         !calls(user, WEIR_BALLOT) && !weir_calls_family(user, WEIR_MARKER_FAMILY);
}

static void find_doubtful(struct follower *follower, weir_values instructions) {
  struct weir_pool *pool = follower->ir->pool;
  weir_values reached = {0};
  foreach_item (instruction, instructions)
    if (is_source(follower, instruction) && weir_insert(pool, &follower->doubtful, instruction))
      weir_push(pool, reached, instruction);
  foreach_item (value, reached)
    foreach_use (use, value)
      if (passes_on(follower, LLVMGetUser(use)) &&
          weir_insert(pool, &follower->doubtful, LLVMGetUser(use)))
        weir_push(pool, reached, LLVMGetUser(use));
}

static LLVMValueRef origin_at(const struct follower *follower, LLVMValueRef instruction,
                              struct weir_site site) {
  return integer(follower->ir->i32,
                 WEIR_SITE_ORIGINS + weir_add_site(follower->checker, instruction, site));
}

static struct weir_shadow read_variable(const struct follower *follower, LLVMValueRef read,
                                        const char *name) {
  struct weir_checker *checker = follower->checker;
  struct weir_ir *ir = follower->ir;
  struct weir_checked_object variable = {
      .bytes = 1, .element_bytes = 1, .name = weir_add_text(checker, name, strlen(name))};
  weir_push(ir->pool, checker->objects, variable);
  LLVMValueRef here =
      origin_at(follower, read,
                (struct weir_site){.flags = WEIR_SITE_READS, .object = checker->objects.count - 1});
  struct weir_shadow shadow = shadow_of(follower, operand(read, 1));
  LLVMValueRef origin = weir_exact_origin(ir, shadow);
  shadow.origin =
      choose(ir, compare(ir, LLVMIntEQ, origin, integer(ir->i32, WEIR_UNREAD)), here, origin);
  return shadow;
}

/* If an operand is undefined, that is the cause, whatever its bits are. */
static struct weir_shadow divide(const struct follower *follower, LLVMValueRef division) {
  struct weir_ir *ir = follower->ir;
  LLVMTypeRef type = LLVMTypeOf(division);
  LLVMValueRef dividend = LLVMBuildFreeze(ir->builder, operand(division, 0), "");
  LLVMValueRef divisor = LLVMBuildFreeze(ir->builder, operand(division, 1), "");
  LLVMValueRef defined = integer(ir->i32, WEIR_DEFINED);
  LLVMValueRef own = defined;
  if (is_signed_division(weir_division_of(division))) {
    LLVMValueRef least =
        binary(ir, LLVMShl, integer(type, 1), integer(type, width_of(divisor) - 1));
    own = choose(ir,
                 binary(ir, LLVMAnd, compare(ir, LLVMIntEQ, dividend, least),
                        compare(ir, LLVMIntEQ, divisor, integer(type, -1))),
                 origin_at(follower, division, (struct weir_site){.flags = WEIR_SITE_OVERFLOWS}),
                 own);
  }
  own = choose(
      ir, compare(ir, LLVMIntEQ, divisor, integer(type, 0)),
      origin_at(follower, division, (struct weir_site){.flags = WEIR_SITE_DIVIDES_BY_ZERO}), own);
  LLVMValueRef given = weir_derive_shadow(ir, &follower->shadows, division).origin;
  return weir_whole_shadow(ir, type,
                           choose(ir, compare(ir, LLVMIntEQ, given, defined), own, given));
}

static struct weir_shadow shuffle(const struct follower *follower, LLVMValueRef call) {
  struct weir_ir *ir = follower->ir;
  LLVMValueRef origin = shadow_of(follower, operand(call, 0)).origin;
  if (!LLVMIsNull(origin)) {
    LLVMValueRef tag = integer(ir->i64, (int64_t)((uint64_t)SHUFFLED_ORIGIN << 32));
    LLVMValueRef arguments[] = {binary(ir, LLVMXor, resize(ir, origin, ir->i64), tag),
                                operand(call, 1)};
    LLVMValueRef wide = weir_declare(
        ir, weir_format(ir->pool, "%s64", primitive_name(WEIR_SHUFFLE)), ir->i64, arguments, 2);
    weir_add_function_attribute(ir, wide, "convergent");
    LLVMValueRef got = binary(ir, LLVMXor, weir_call(ir, wide, arguments), tag);
    origin = choose(ir, compare(ir, LLVMIntULE, got, integer(ir->i64, UINT32_MAX)),
                    resize(ir, got, ir->i32), integer(ir->i32, WEIR_DEFINED));
  }
  return weir_whole_shadow(
      ir, LLVMTypeOf(call),
      weir_join_origins(ir, origin, shadow_of(follower, operand(call, 1)).origin));
}

static struct weir_shadow make_shadow(struct follower *follower, LLVMValueRef instruction) {
  struct weir_checker *checker = follower->checker;
  struct weir_ir *ir = follower->ir;
  LLVMTypeRef type = weir_mask_type(ir, LLVMTypeOf(instruction));
  if (LLVMIsAPHINode(instruction)) {
    weir_push(ir->pool, follower->phis, instruction);
    LLVMValueRef mask = LLVMBuildPhi(ir->builder, type, "");
    return (struct weir_shadow){mask, LLVMBuildPhi(ir->builder, ir->i32, "")};
  }
  if (reads_mask(follower, instruction)) {
    build_before(ir, LLVMGetNextInstruction(instruction));
    LLVMValueRef mask = weir_load(ir, type, TRANSIT(checker, mask), 1);
    return (struct weir_shadow){mask, weir_load(ir, ir->i32, TRANSIT(checker, origin), 4)};
  }
  if (weir_get(&checker->unwritten, instruction))
    return weir_whole_shadow(ir, type, integer(ir->i32, WEIR_UNREAD));
  if (weir_get(&checker->reads, instruction))
    return read_variable(follower, instruction, weir_get(&checker->reads, instruction));
  if (checker->checks & WEIR_CHECK_ARITHMETIC && calls(instruction, WEIR_DIVIDE))
    return divide(follower, instruction);
  return calls(instruction, WEIR_SHUFFLE) ? shuffle(follower, instruction)
                                          : weir_derive_shadow(ir, &follower->shadows, instruction);
}

static void use(const struct follower *follower, LLVMValueRef user, unsigned index,
                enum weir_sink how) {
  struct weir_ir *ir = follower->ir;
  if (!is_doubtful(follower, operand(user, index)))
    return;
  LLVMValueRef origin = weir_exact_origin(ir, shadow_of(follower, operand(user, index)));
  weir_tell(follower->checker, WEIR_EVENT_USE,
            integer(ir->i32, weir_add_site(follower->checker, user, (struct weir_site){0})),
            binary(ir, LLVMOr, resize(ir, origin, ir->i64), integer(ir->i64, (int64_t)how << 32)));
}

static void show_mask(const struct follower *follower, struct weir_checked_access *access,
                      LLVMValueRef value) {
  struct weir_ir *ir = follower->ir;
  if (!is_doubtful(follower, value) || !fits_transit(follower, value))
    return;
  struct weir_shadow shadow = shadow_of(follower, value);
  LLVMValueRef place = TRANSIT(follower->checker, mask);
  /* The padding counts as defined. */
  if (is_aggregate(LLVMTypeOf(value)))
    LLVMBuildMemSet(ir->builder, place, integer(ir->i8, 0), access->bytes, 1);
  weir_store(ir, shadow.mask, place, 1);
  weir_store(ir, shadow.origin, TRANSIT(follower->checker, origin), 4);
  access->site.flags |= WEIR_SITE_CARRIES;
}

static void use_in_access(const struct follower *follower, struct weir_checked_access *access) {
  LLVMValueRef instruction = access->instruction;
  LLVMValueRef pointer = operand(instruction, access->index);
  if (!weir_address(instruction)) {
    foreach_operand (i, instruction)
      use(follower, instruction, i,
          LLVMIsAMemSetInst(instruction) && i == 1 ? WEIR_SINK_STORE : WEIR_SINK_ADDRESS);
    return;
  }
  if (is_doubtful(follower, pointer)) {
    weir_store(follower->ir, shadow_of(follower, pointer).origin,
               TRANSIT(follower->checker, address_origin), 4);
    access->site.flags |= WEIR_SITE_DOUBTS_ADDRESS;
  }
  if (access->site.flags & WEIR_SITE_COMBINES)
    for (unsigned i = 1; i < weir_operand_count(instruction); i++)
      use(follower, instruction, i, WEIR_SINK_ARGUMENT);
  else if (access->site.flags & WEIR_SITE_WRITES)
    show_mask(follower, access, operand(instruction, !access->index));
}

static bool decides(LLVMValueRef instruction) {
  return (has_opcode(instruction, LLVMSwitch) ||
          (has_opcode(instruction, LLVMBr) && LLVMIsConditional(instruction))) &&
         !note_on(instruction, WEIR_BUILTIN_NOTE);
}

static void follow(struct follower *follower, LLVMValueRef instruction) {
  struct weir_ir *ir = follower->ir;
  build_before(ir, instruction);
  if (access_of(follower, instruction))
    use_in_access(follower, access_of(follower, instruction));
  else if (decides(instruction))
    use(follower, instruction, 0, WEIR_SINK_BRANCH);
  else if (calls(instruction, WEIR_BALLOT) || weir_calls_function(instruction, WEIR_USE_MARKER))
    use(follower, instruction, 0, WEIR_SINK_ARGUMENT);
  if (is_doubtful(follower, instruction)) {
    struct weir_shadow *shadow = weir_new(ir->pool, struct weir_shadow, 1);
    *shadow = make_shadow(follower, instruction);
    weir_put(ir->pool, &follower->shadows, instruction, shadow);
  }
}

/* Breadth first, so that each value comes before all its users but phis. */
static weir_values in_order_of_dominance(struct weir_ir *ir, LLVMValueRef kernel) {
  WEIR_LIST(LLVMBasicBlockRef) blocks = {0};
  struct weir_map seen = {0};
  weir_values instructions = {0};
  weir_push(ir->pool, blocks, LLVMGetEntryBasicBlock(kernel));
  foreach_item (block, blocks) {
    foreach_instruction (instruction, block)
      weir_push(ir->pool, instructions, instruction);
    LLVMValueRef jump = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(jump); i++)
      if (weir_insert(ir->pool, &seen, LLVMGetSuccessor(jump, i)))
        weir_push(ir->pool, blocks, LLVMGetSuccessor(jump, i));
  }
  return instructions;
}

void weir_follow_values(struct weir_checker *checker) {
  struct follower follower = {.checker = checker, .ir = checker->ir};
  weir_values instructions = in_order_of_dominance(checker->ir, checker->unit->kernel);
  find_doubtful(&follower, instructions);
  foreach_item (instruction, instructions)
    follow(&follower, instruction);
  foreach_item (phi, follower.phis) {
    foreach_operand (i, phi) {
      struct weir_shadow own = shadow_of(&follower, phi);
      struct weir_shadow incoming = shadow_of(&follower, operand(phi, i));
      weir_add_incoming(own.mask, incoming.mask, LLVMGetIncomingBlock(phi, i));
      weir_add_incoming(own.origin, incoming.origin, LLVMGetIncomingBlock(phi, i));
    }
  }
}
