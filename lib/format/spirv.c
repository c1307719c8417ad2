/* Checks the frame of a SPIR-V module, and sets its specialisation constants in place. */
#include "format/spirv.h"

#include <byteswap.h>
#include <string.h>
#include <weir/spirv.h>

bool weir_is_spirv(struct weir_bytes bytes) {
  uint32_t magic = 0;
  if (bytes.size >= sizeof magic)
    memcpy(&magic, bytes.data, sizeof magic);
  return magic == SpvMagicNumber || magic == bswap_32(SpvMagicNumber);
}

#define IS_VERSION(minor) || version == (1 << 16 | (minor) << 8)

const char *weir_spirv_frame_fault(struct weir_bytes module) {
  const uint32_t *words = module.data;
  size_t count = module.size / sizeof *words;
  if (!weir_is_spirv(module))
    return "does not start with SPIR-V's magic number";
  if (words[0] != SpvMagicNumber)
    return "has its bytes in another order than the host's";
  if (module.size % sizeof *words != 0 || count <= WEIR_SPIRV_HEADER_WORDS)
    return "is cut short";
  uint32_t version = words[1];
  if (!(false WEIR_SPIRV_VERSIONS(IS_VERSION)))
    return "is of a version that CL_DEVICE_IL_VERSION does not list";
  for (size_t at = WEIR_SPIRV_HEADER_WORDS; at < count; at += spirv_length(&words[at])) {
    if (spirv_length(&words[at]) == 0)
      return "has an instruction of no words";
    if (spirv_length(&words[at]) > count - at)
      return "is cut short";
  }
  return NULL;
}

struct module {
  uint32_t *first, *end;
};

#define foreach_spirv(name, module)                                                                \
  for (uint32_t *(name) = (module).first; (name) < (module).end; (name) += spirv_length(name))

static bool is_instruction(const uint32_t *words, SpvOp opcode, uint32_t least_length) {
  return spirv_opcode(words) == opcode && spirv_length(words) >= least_length;
}

static size_t size_of_number(struct module module, uint32_t type) {
  foreach_spirv(each, module) if ((is_instruction(each, SpvOpTypeInt, 3) ||
                                   is_instruction(each, SpvOpTypeFloat, 3)) &&
                                  each[1] == type) return each[2] /
      8;
  return 0;
}

static enum weir_specialisation set(struct module module, uint32_t id, struct weir_bytes value) {
  foreach_spirv(each, module) {
    if (is_instruction(each, SpvOpSpecConstant, 4) && each[2] == id) {
      size_t room = (spirv_length(each) - 3) * sizeof *each;
      if (value.size != size_of_number(module, each[1]) || value.size > room)
        return WEIR_WRONG_CONSTANT_SIZE;
      memcpy(memset(&each[3], 0, room), value.data, value.size);
      return WEIR_SPECIALISED;
    }
    if ((is_instruction(each, SpvOpSpecConstantTrue, 3) ||
         is_instruction(each, SpvOpSpecConstantFalse, 3)) &&
        each[2] == id) {
      if (value.size != 1)
        return WEIR_WRONG_CONSTANT_SIZE;
      *each = spirv_length(each) << SpvWordCountShift |
              (*(const char *)value.data ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
      return WEIR_SPECIALISED;
    }
  }
  return WEIR_NO_SUCH_CONSTANT;
}

enum weir_specialisation weir_spirv_specialise(uint32_t *words, size_t count, uint32_t spec_id,
                                               struct weir_bytes value) {
  struct module module = {words + WEIR_SPIRV_HEADER_WORDS, words + count};
  enum weir_specialisation outcome = WEIR_NO_SUCH_CONSTANT;
  foreach_spirv(each, module) {
    if (spirv_opcode(each) == SpvOpFunction || outcome == WEIR_WRONG_CONSTANT_SIZE)
      break;
    if (is_instruction(each, SpvOpDecorate, 4) && each[2] == SpvDecorationSpecId &&
        each[3] == spec_id)
      outcome = set(module, each[1], value);
  }
  return outcome;
}
