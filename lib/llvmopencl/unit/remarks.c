#include "llvmopencl/unit/remarks.h"

#include "llvmopencl/analysis/objects.h"
#include "llvmopencl/base/checked.h"

#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>

struct weir_notes *weir_notes_on(struct weir_unit *unit, LLVMValueRef function) {
  uint64_t index = weir_marked(function, WEIR_REGION_MARK)
                       ? 1 + weir_marked_number(function, WEIR_REGION_MARK)
                       : 0;
  while (unit->notes.count <= index)
    weir_push(unit->ir->pool, unit->notes, weir_new(unit->ir->pool, struct weir_notes, 1));
  return unit->notes.at[index];
}

void weir_add_once(struct weir_unit *unit, weir_texts *texts, const char *text) {
  foreach_item (known, *texts)
    if (strcmp(known, text) == 0)
      return;
  weir_push(unit->ir->pool, *texts, text);
}

void weir_remark(struct weir_unit *unit, LLVMValueRef subject, const char *format, ...) {
  if (!unit->job->explain)
    return;
  va_list arguments;
  va_start(arguments, format);
  char *text = NULL;
  if (vasprintf(&text, format, arguments) < 0)
    weir_out_of_memory();
  va_end(arguments);
  unsigned line = LLVMIsAInstruction(subject) ? weir_line_of(subject) : 0;
  LLVMValueRef function = LLVMIsAInstruction(subject) ? function_of(subject) : subject;
  weir_add_once(unit, &weir_notes_on(unit, function)->remarks,
                line ? weir_format(unit->ir->pool, "line %u: %s", line, text)
                     : weir_format(unit->ir->pool, "%s", text));
  free(text);
}

unsigned weir_line_of(LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  return location ? LLVMDILocationGetLine(location) : 0;
}

/* A rematerialised value keeps the line that first computed it, so only accesses and tests count.
 */
const char *weir_describe_lines(struct weir_ir *ir, LLVMValueRef function) {
  unsigned first = UINT_MAX;
  unsigned last = 0;
  foreach_value (instruction, weir_instructions(ir, function)) {
    bool decides = LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction);
    unsigned line = decides || weir_touches_memory(instruction) ? weir_line_of(instruction) : 0;
    first = line && line < first ? line : first;
    last = line > last ? line : last;
  }
  if (!last)
    return "no lines";
  return first == last ? weir_format(ir->pool, "line %u", first)
                       : weir_format(ir->pool, "lines %u-%u", first, last);
}

const char *weir_variable_of(const struct weir_unit *unit, LLVMValueRef value) {
  const char *stem = weir_stem(unit->ir->pool, value);
  return strstr(unit->variables, weir_format(unit->ir->pool, " %s ", stem)) ? stem : "";
}

/* A tag is an area, or an area with a variable's name and a number. */
const char *weir_describe_memory(struct weir_ir *ir, LLVMValueRef access) {
  const char *tag = weir_tag_name(ir, access);
  LLVMValueRef base = weir_base_of(weir_address(access));
  if (!tag || !strchr(tag, '#'))
    return LLVMIsAInstruction(base) ? "memory" : weir_stem(ir->pool, base);
  const char *name = strchr(tag, ' ') + 1;
  /* Clang calls a kernel's local variable KERNEL.NAME. */
  const char *dot = strncmp(tag, "local", strlen("local")) == 0 ? strchr(name, '.') : NULL;
  name = dot ? dot + 1 : name;
  return weir_format(ir->pool, "%.*s", (int)strcspn(name, ". "), name);
}
