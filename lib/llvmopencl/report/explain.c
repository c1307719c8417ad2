/* The text of --explain. */
#include "llvmopencl/analysis/accesses.h"
#include "llvmopencl/report/report.h"

#include <limits.h>
#include <string.h>

/* The innermost place in the user's source. Built-ins have none of their own. */
static unsigned line_of(LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  return location ? LLVMDILocationGetLine(location) : 0;
}

/* A recomputed value keeps the line that first computed it, so only accesses and tests count. */
const char *weir_describe_lines(struct weir_ir *ir, const struct weir_region *region) {
  unsigned first = UINT_MAX;
  unsigned last = 0;
  foreach_value (instruction, weir_instructions(ir, region->function)) {
    bool decides = LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction);
    unsigned line = decides || weir_touches_memory(instruction) ? line_of(instruction) : 0;
    first = line && line < first ? line : first;
    last = line > last ? line : last;
  }
  if (!last)
    return "no lines";
  return first == last ? weir_format(ir->pool, "line %u", first)
                       : weir_format(ir->pool, "lines %u-%u", first, last);
}

const char *weir_describe_plan(struct weir_ir *ir, const struct weir_plan *plan) {
  const struct weir_version *version = main_version(plan);
  if (plan->runs_once)
    return "once for the group";
  return weir_format(ir->pool, "%u %s x %u %s%s", version->lanes,
                     version->lanes == 1 ? "lane" : "lanes", version->copies,
                     version->copies == 1 ? "copy" : "copies",
                     plan->copies_along_y ? " of neighbouring rows" : "");
}

static const char *describe_storage(struct weir_unit *unit, const struct weir_carried *carried,
                                    bool with_bytes) {
  static const char *const words[] = {
      [WEIR_KEPT_ONCE] = "uniform", [WEIR_REMATERIALISED] = "recomputed", [WEIR_SAVED] = "saved"};
  if (!with_bytes || !carried->slot)
    return words[carried->storage];
  const unsigned *size = unit->geometry.size;
  unsigned items = carried->slot->per_item ? size[WEIR_X] * size[WEIR_Y] * size[WEIR_Z] : 1;
  unsigned long long bytes = size_of(unit->ir, carried->slot->type);
  return weir_format(unit->ir->pool, "%s, %llu bytes per %s", words[carried->storage],
                     items ? bytes * items : bytes, items ? "group" : "work-item");
}

static void add_once(struct weir_pool *pool, weir_texts *texts, const char *text) {
  foreach_item (known, *texts)
    if (strcmp(known, text) == 0)
      return;
  weir_push(pool, *texts, text);
}

weir_texts weir_describe_carried(struct weir_unit *unit, const struct weir_region *region,
                                 bool with_bytes) {
  struct weir_pool *pool = unit->ir->pool;
  weir_texts texts = {0};
  foreach_item (carried, unit->regions->carried) {
    /* A temporary is worth a mention only if it costs memory for each work-item. */
    if (!weir_has_bit(carried->live, region->index) ||
        (!*carried->name && carried->storage != WEIR_SAVED))
      continue;
    add_once(pool, &texts,
             weir_format(pool, "%s: %s", *carried->name ? carried->name : "a temporary",
                         describe_storage(unit, carried, with_bytes)));
  }
  return texts;
}

static const char *describe_access(struct weir_ir *ir, const struct weir_shapes *shapes,
                                   LLVMValueRef access) {
  static const char *const words[] = {
      [WEIR_UNIFORM_ACCESS] = "uniform",
      [WEIR_CONTIGUOUS] = "contiguous",
      [WEIR_PERMUTED] = "contiguous, but permuted",
      [WEIR_STRIDED] = "strided, by varying distances",
      [WEIR_TESTED] = "gathered, unless found contiguous at run time",
      [WEIR_GATHERED] = "gathered",
      [WEIR_SERIAL] = "lane by lane",
  };
  enum weir_access_kind kind = weir_classify_access(ir, shapes, access).kind;
  bool is_linear = weir_shape_of(shapes, weir_address(access)).kind == WEIR_LINEAR;
  if (!is_linear || (kind != WEIR_STRIDED && kind != WEIR_PERMUTED))
    return words[kind];
  return weir_format(ir->pool, "strided, by %lld bytes",
                     (long long)weir_shape_of(shapes, weir_address(access)).stride);
}

/* A tag is an area, or an area with a variable's name and a number. */
static const char *describe_memory(struct weir_ir *ir, LLVMValueRef access) {
  const char *tag = weir_tag_name(ir, access);
  LLVMValueRef base = weir_base_of(weir_address(access));
  if (tag && strchr(tag, '#')) {
    const char *name = strchr(tag, ' ') + 1;
    const char *end = strrchr(name, ' ');
    /* Clang calls a kernel's local variable KERNEL.NAME. */
    const char *dot = strncmp(tag, "local", strlen("local")) == 0 ? strchr(name, '.') : NULL;
    name = dot ? dot + 1 : name;
    return weir_format(ir->pool, "%.*s",
                       (int)strcspn(weir_format(ir->pool, "%.*s", (int)(end - name), name), "."),
                       name);
  }
  return LLVMIsAInstruction(base) ? "memory" : weir_name(base);
}

static bool is_slot_access(const struct weir_region *region, LLVMValueRef access) {
  foreach_item (input, region->inputs)
    if (LLVMIsAAllocaInst(input) &&
        weir_base_of(weir_address(access)) == LLVMGetParam(region->function, input_index))
      return true;
  return false;
}

static void explain_accesses(struct weir_unit *unit, const struct weir_plan *plan) {
  struct weir_ir *ir = unit->ir;
  const struct weir_shapes *shapes =
      main_version(plan)->shapes ? main_version(plan)->shapes : plan->shapes;
  weir_texts texts = {0};
  foreach_value (access, weir_instructions(ir, plan->region->function)) {
    if (!weir_address(access) || is_slot_access(plan->region, access) || !line_of(access))
      continue;
    const char *verb = LLVMIsALoadInst(access) ? "load from" : "store to";
    add_once(ir->pool, &texts,
             weir_format(ir->pool, "line %u: %s %s: %s", line_of(access),
                         LLVMIsAtomic(access) ? "atomic on" : verb, describe_memory(ir, access),
                         describe_access(ir, shapes, access)));
  }
  foreach_item (text, texts)
    fprintf(unit->job->explain, "    %s\n", text);
}

static const char *describe_why_scalar(struct weir_ir *ir, const struct weir_plan *plan) {
  if (!plan->culprit || !line_of(plan->culprit))
    return plan->why_scalar;
  return weir_format(ir->pool, "%s (line %u)", plan->why_scalar, line_of(plan->culprit));
}

static void explain_region(struct weir_unit *unit, const struct weir_plan *plan) {
  static const char *const starts[] = {[WEIR_JOIN_CUT] = "",
                                       [WEIR_SUB_GROUP_CUT] = ", after a sub-group barrier",
                                       [WEIR_BARRIER_CUT] = ", after a barrier"};
  struct weir_ir *ir = unit->ir;
  FILE *out = unit->job->explain;
  const struct weir_region *region = plan->region;
  fprintf(out, "  region %u, %s%s: %s\n", region->index, weir_describe_lines(ir, region),
          starts[region->cut], weir_describe_plan(ir, plan));
  if (plan->why_scalar)
    fprintf(out, "    scalar, because %s\n", describe_why_scalar(ir, plan));
  if (region->active != WEIR_WHOLE_GROUP && !plan->runs_once)
    fprintf(out, "    masked, because some work-items may %s\n",
            region->active == WEIR_NOT_RETURNED ? "have returned" : "go another way");
  if (plan->guard)
    fprintf(out, "    line %u: the id test bounds the loop over work-items\n",
            line_of(plan->guard));
  weir_texts carried = weir_describe_carried(unit, region, true);
  foreach_item (text, carried)
    fprintf(out, "    carried %s\n", text);
  explain_accesses(unit, plan);
}

static void explain_kernel(struct weir_unit *unit, struct weir_plan **plans) {
  static const char *const methods[] = {[WEIR_METHOD_SIMD] = "simd",
                                        [WEIR_METHOD_REPLICATE] = "replicate",
                                        [WEIR_METHOD_LOOPS] = "loops"};
  FILE *out = unit->job->explain;
  const uint32_t *size = unit->job->variant.local_size;
  fprintf(out, "kernel %s: method %s, ", unit->job->kernel, methods[unit->method]);
  if (size[0] && !(unit->code->flags & WEIR_CODE_ANY_LOCAL_SIZE))
    fprintf(out, "local size %u,%u,%u", size[0], size[1], size[2]);
  else
    fputs("any local size", out);
  if (unit->geometry.merged)
    fputs(", lanes from neighbouring groups", out);
  else if (unit->geometry.flattened)
    fputs(", lanes from rows laid end to end", out);
  else if (unit->geometry.dimension[WEIR_X])
    fprintf(out, ", lanes from dimension %u", unit->geometry.dimension[WEIR_X]);
  fputc('\n', out);
  foreach_item (region, unit->regions->all)
    explain_region(unit, plans[region->index]);
}

void weir_report(struct weir_unit *unit, struct weir_plan **plans) {
  if (unit->job->explain)
    explain_kernel(unit, plans);
  if (unit->job->graph)
    weir_draw_graph(unit, plans);
  foreach_item (region, unit->regions->all) {
    const struct weir_plan *plan = plans[region->index];
    if (unit->job->require_simd && !plan->runs_once && main_version(plan)->lanes == 1)
      weir_fail(unit, "region %u (%s) is scalar, because %s", region->index,
                weir_describe_lines(unit->ir, region),
                plan->why_scalar ? describe_why_scalar(unit->ir, plan) : "the method is not simd");
  }
}
