/* The first pass over a module: where each <id> is defined, and its name and decorations. */
#define SPV_ENABLE_UTILITY_CODE
#include "llvmopencl/spirv/reader.h"

/* The header has an inline definition only. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType);

void weir_spirv_has_result(SpvOp opcode, bool *has_result, bool *has_type) {
  SpvHasResultAndType(opcode, has_result, has_type);
}

const char *weir_spirv_name(const struct spirv_name *table, uint32_t number) {
  while (table->name && table->number != number)
    table++;
  return table->name;
}

struct spirv_id *weir_spirv_id(struct spirv_reader *reader, uint32_t number) {
  const void *key = (const void *)((uintptr_t)number + 1);
  struct spirv_id *id = weir_get(&reader->ids, key);
  if (!id) {
    id = weir_new(&reader->pool, struct spirv_id, 1);
    *id = (struct spirv_id){.number = number, .name = ""};
    weir_put(&reader->pool, &reader->ids, key, id);
  }
  return id;
}

const char *weir_spirv_text(const uint32_t *words, uint32_t index) {
  if (!words || index >= spirv_length(words))
    return NULL;
  const char *text = (const char *)&words[index];
  return memchr(text, '\0', (spirv_length(words) - index) * sizeof *words) ? text : NULL;
}

/* `after` becomes NULL once it has been passed. */
static const uint32_t *search(spirv_instructions decorations, uint32_t kind,
                              const uint32_t **after) {
  foreach_item (decoration, decorations) {
    if (!*after && decoration[2] == kind)
      return decoration;
    if (*after == decoration)
      *after = NULL;
  }
  return NULL;
}

const uint32_t *weir_spirv_decoration(const struct spirv_id *id, uint32_t kind,
                                      const uint32_t *after) {
  const uint32_t *found = search(id->decorations, kind, &after);
  for (unsigned i = 0; !found && i < id->groups.count; i++)
    found = search(id->groups.at[i]->decorations, kind, &after);
  return found;
}

const char *weir_spirv_link_name(struct spirv_reader *reader, const struct spirv_id *id,
                                 SpvLinkageType *linkage) {
  const uint32_t *words = weir_spirv_decoration(id, SpvDecorationLinkageAttributes, NULL);
  if (!words)
    return NULL;
  const char *name = weir_spirv_text(words, 3);
  spirv_require(reader, name && *name, "its linkage has no name");
  *linkage = (SpvLinkageType)words[spirv_length(words) - 1];
  return name;
}

static struct spirv_id *next_id(struct spirv_reader *reader) {
  return weir_spirv_id(reader, weir_spirv_next_word(reader));
}

static void apply_group(struct spirv_reader *reader) {
  struct spirv_id *group = next_id(reader);
  while (spirv_has_more(reader)) {
    struct spirv_id *target = next_id(reader);
    bool is_new = true;
    foreach_item (known, target->groups)
      is_new &= known != group;
    if (is_new && target != group)
      weir_push(&reader->pool, target->groups, group);
  }
}

static void check_models(struct spirv_reader *reader) {
  uint32_t addressing = weir_spirv_next_word(reader);
  spirv_require(reader, weir_spirv_next_word(reader) == SpvMemoryModelOpenCL,
                "the module is not for OpenCL; it may be a shader");
  spirv_require(reader, addressing == SpvAddressingModelPhysical64,
                "the device has 64-bit addresses: compile for spir64 or spirv64");
}

static void note(struct spirv_reader *reader) {
  struct weir_pool *pool = &reader->pool;
  const uint32_t *words = reader->at.words;
  struct spirv_id *target = NULL;
  switch (reader->at.opcode) {
  case SpvOpMemoryModel:
    check_models(reader);
    break;
  case SpvOpName:
    target = next_id(reader);
    target->name = weir_spirv_next_text(reader);
    break;
  case SpvOpDecorate:
  case SpvOpDecorateId:
  case SpvOpDecorateString:
    target = next_id(reader);
    weir_spirv_next_word(reader);
    weir_push(pool, target->decorations, words);
    break;
  case SpvOpGroupDecorate:
    apply_group(reader);
    break;
  case SpvOpEntryPoint:
    weir_push(pool, reader->entry_points, words);
    break;
  case SpvOpExecutionMode:
  case SpvOpExecutionModeId:
    weir_push(pool, reader->execution_modes, words);
    break;
  case SpvOpSource:
    weir_push(pool, reader->sources, words);
    break;
  case SpvOpFunction:
    weir_push(pool, reader->functions, reader->at.result);
    break;
  default:
    break;
  }
}

void weir_spirv_index(struct spirv_reader *reader) {
  uint32_t bound = ((const uint32_t *)reader->job->module.data)[WEIR_SPIRV_BOUND_WORD];
  const uint32_t *function = NULL;
  bool has_models = false;
  for (const uint32_t *words = reader->first; words < reader->end; words += spirv_length(words)) {
    weir_spirv_seek(reader, words);
    struct spirv_id *result = reader->at.result;
    if (result) {
      spirv_require(reader, result->number > 0 && result->number < bound,
                    "the id is not within the module's bound of %u", bound);
      spirv_require(reader, !result->words, "the id is defined twice");
      result->words = words;
      result->function = function;
    }
    note(reader);
    has_models |= reader->at.opcode == SpvOpMemoryModel;
    if (reader->at.opcode == SpvOpFunction) {
      spirv_require(reader, !function, "the function before it has no OpFunctionEnd");
      function = words;
    } else if (reader->at.opcode == SpvOpFunctionEnd) {
      spirv_require(reader, function, "it ends no function");
      function = NULL;
    }
  }
  spirv_require(reader, !function, "the module ends here, within a function");
  spirv_require(reader, has_models, "the module ends here, and has no OpMemoryModel");
}
