/* Which object each pointer belongs to. An access is in bounds only within that object, so an index
 * that happens to land in a neighbour is still found.
 *
 * A pointer's origin follows it through offsets, casts, selects and phis. It is lost where the
 * pointer is kept in memory; the driver then looks the loaded pointer up among the objects. */
#include "llvmopencl/base/arguments.h"
#include "llvmopencl/check/checker.h"

/* The front end puts !{name, offset, bytes} on each load of the program's data. */
static LLVMValueRef program_variable(LLVMValueRef root) {
  static const char name[] = "weir.variable";
  if (!LLVMIsALoadInst(root))
    return NULL;
  return LLVMGetMetadata(
      root, LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(root)), name, strlen(name)));
}

bool weir_is_internal(LLVMValueRef root) {
  if (!LLVMIsALoadInst(root) || program_variable(root))
    return weir_primitive_called(root);
  return weir_is_internal(weir_base_of(operand(root, 0)));
}

bool weir_address_escapes(struct weir_ir *ir, LLVMValueRef root) {
  weir_values reached = {0};
  struct weir_map seen = {0};
  weir_push(ir->pool, reached, root);
  foreach_item (pointer, reached) {
    foreach_value (user, weir_users(ir, pointer)) {
      if (weir_pointer_before(user) || weir_merges_pointers(user)) {
        if (weir_insert(ir->pool, &seen, user))
          weir_push(ir->pool, reached, user);
      } else if (has_opcode(user, LLVMStore) ? operand(user, 0) == pointer
                                             : !weir_address(user) && !LLVMIsACallInst(user)) {
        return true;
      }
    }
  }
  return false;
}

/* Clang names a variable of a function "function.name", and inlining adds suffixes. */
static uint32_t source_name(struct weir_checker *checker, const char *name, bool has_prefix) {
  if (has_prefix && name[0] != '.' && strchr(name, '.'))
    name = strchr(name, '.') + 1;
  return weir_add_text(checker, name, strcspn(name, "."));
}

static struct weir_checked_object object_of_type(struct weir_ir *ir, LLVMTypeRef type) {
  struct weir_checked_object object = {.bytes = size_of(ir, type)};
  for (unsigned depth = 0; LLVMGetTypeKind(type) == LLVMArrayTypeKind; depth++) {
    object.inner[1] = object.inner[0];
    object.inner[0] = depth ? (uint32_t)LLVMGetArrayLength2(type) : 0;
    type = LLVMGetElementType(type);
  }
  object.element_bytes = (uint32_t)size_of(ir, type);
  return object;
}

static void add_object(struct weir_checker *checker, LLVMValueRef root,
                       struct weir_checked_object object, uint32_t name) {
  struct weir_pool *pool = checker->ir->pool;
  object.name = name;
  object.space = kind_of(root) == LLVMPointerTypeKind ? space_of(root) : WEIR_OBJECT_PRIVATE;
  weir_push(pool, checker->objects, object);
  weir_push(pool, checker->roots, root);
  weir_put(pool, &checker->numbers, root, (void *)(uintptr_t)checker->objects.count);
}

/* A pointer has no type of its own, but the offsets from it may agree on one. */
static uint32_t indexed_bytes(struct weir_ir *ir, LLVMValueRef pointer) {
  uint32_t agreed = 0;
  foreach_value (user, weir_users(ir, pointer)) {
    if (!has_opcode(user, LLVMGetElementPtr) || operand(user, 0) != pointer)
      continue;
    uint32_t bytes = object_of_type(ir, LLVMGetGEPSourceElementType(user)).element_bytes;
    /* Built-ins count in bytes. */
    if (bytes > 1 && agreed && bytes != agreed)
      return 0;
    agreed = bytes > 1 ? bytes : agreed;
  }
  return agreed;
}

static void add_argument(struct weir_checker *checker, unsigned index) {
  LLVMValueRef argument = parameter(checker->unit, index);
  struct weir_checked_object object = {.element_bytes = indexed_bytes(checker->ir, argument)};
  if (weir_struct_passed(argument))
    object = object_of_type(checker->ir, weir_struct_passed(argument));
  add_object(checker, argument, object, source_name(checker, weir_name(argument), false));
}

static void add_program_variable(struct weir_checker *checker, LLVMValueRef load) {
  LLVMValueRef variable = program_variable(load);
  unsigned length = 0;
  const char *name = LLVMGetMDString(operand(variable, 0), &length);
  struct weir_checked_object object = {.bytes = LLVMConstIntGetZExtValue(operand(variable, 2))};
  name = weir_format(checker->ir->pool, "%.*s", (int)length, name);
  add_object(checker, load, object, source_name(checker, name, true));
}

void weir_list_objects(struct weir_checker *checker) {
  struct weir_ir *ir = checker->ir;
  LLVMValueRef kernel = checker->unit->kernel;
  for (unsigned i = 0; i < LLVMCountParams(kernel); i++)
    add_argument(checker, i);
  for (LLVMValueRef global = LLVMGetFirstGlobal(ir->module); global;
       global = LLVMGetNextGlobal(global)) {
    if (!LLVMGetFirstUse(global) || LLVMIsDeclaration(global))
      continue;
    weir_expand_constant_users(global, kernel);
    struct weir_checked_object object = object_of_type(ir, LLVMGlobalGetValueType(global));
    add_object(checker, global, object, source_name(checker, weir_name(global), true));
    /* A const variable of the global space stays in the code, like a constant. */
    if (space_of(global) != WEIR_LOCAL_SPACE)
      checker->objects.at[checker->objects.count - 1].space = WEIR_OBJECT_CONSTANT;
  }
  foreach_value (root, weir_instructions(ir, kernel)) {
    if (LLVMIsAAllocaInst(root))
      add_object(checker, root, object_of_type(ir, LLVMGetAllocatedType(root)),
                 source_name(checker, weir_name(root), false));
    else if (program_variable(root))
      add_program_variable(checker, root);
  }
}

struct weir_checked_object *weir_object_at(struct weir_checker *checker, LLVMValueRef root) {
  uintptr_t number = (uintptr_t)weir_get(&checker->numbers, root);
  return number ? &checker->objects.at[number - 1] : NULL;
}

static void build_after(struct weir_checker *checker, LLVMValueRef value) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(checker->unit->kernel);
  build_before(checker->ir, LLVMIsAInstruction(value) ? LLVMGetNextInstruction(value)
                                                      : LLVMGetFirstInstruction(entry));
}

static struct weir_origin origin_of_root(struct weir_checker *checker, LLVMValueRef root) {
  struct weir_ir *ir = checker->ir;
  const struct weir_checked_object *object = weir_object_at(checker, root);
  build_after(checker, root);
  LLVMValueRef base = LLVMBuildPtrToInt(ir->builder, root, ir->i64, "base");
  if (program_variable(root))
    base = binary(ir, LLVMAdd, base, operand(program_variable(root), 1));
  return (struct weir_origin){
      integer(ir->i32, object ? object - checker->objects.at : WEIR_UNKNOWN_OBJECT), base};
}

static struct weir_origin origin_of_select(struct weir_checker *checker, LLVMValueRef select) {
  struct weir_ir *ir = checker->ir;
  struct weir_origin first = weir_origin_of(checker, operand(select, 1));
  struct weir_origin second = weir_origin_of(checker, operand(select, 2));
  build_before(ir, select);
  return (struct weir_origin){choose(ir, operand(select, 0), first.object, second.object),
                              choose(ir, operand(select, 0), first.base, second.base)};
}

static void join_origins(struct weir_checker *checker, LLVMValueRef phi, struct weir_origin *own) {
  struct weir_ir *ir = checker->ir;
  build_before(ir, phi);
  own->object = LLVMBuildPhi(ir->builder, ir->i32, "object");
  own->base = LLVMBuildPhi(ir->builder, ir->i64, "base");
  /* A loop leads back here. */
  weir_put(ir->pool, &checker->origins, phi, own);
  foreach_operand (i, phi) {
    struct weir_origin incoming = weir_origin_of(checker, operand(phi, i));
    weir_add_incoming(own->object, incoming.object, LLVMGetIncomingBlock(phi, i));
    weir_add_incoming(own->base, incoming.base, LLVMGetIncomingBlock(phi, i));
  }
}

/* Moves the builder. */
struct weir_origin weir_origin_of(struct weir_checker *checker, LLVMValueRef pointer) {
  pointer = weir_base_of(pointer);
  struct weir_origin *origin = weir_get(&checker->origins, pointer);
  if (origin)
    return *origin;
  origin = weir_new(checker->ir->pool, struct weir_origin, 1);
  if (has_opcode(pointer, LLVMPHI))
    join_origins(checker, pointer, origin);
  else
    *origin = has_opcode(pointer, LLVMSelect) ? origin_of_select(checker, pointer)
                                              : origin_of_root(checker, pointer);
  weir_put(checker->ir->pool, &checker->origins, pointer, origin);
  return *origin;
}
