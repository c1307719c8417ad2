/* The frame of a SPIR-V module: its header, and the lengths of its instructions. That is all the
 * driver reads, with the specialisation constants; the compiler has the rest. */
#ifndef WEIR_FORMAT_SPIRV_H
#define WEIR_FORMAT_SPIRV_H

#include <spirv/unified1/spirv.h>
#include <weir/container.h>

enum {
  WEIR_SPIRV_HEADER_WORDS = 5,
  WEIR_SPIRV_BOUND_WORD = 3,
};

static inline SpvOp spirv_opcode(const uint32_t *instruction) {
  return (SpvOp)(*instruction & SpvOpCodeMask);
}

/* In words, with the first. */
static inline uint32_t spirv_length(const uint32_t *instruction) {
  return *instruction >> SpvWordCountShift;
}

/* Whether the bytes start with SPIR-V's magic number, in either order. */
bool weir_is_spirv(struct weir_bytes bytes);

/* What is wrong with the frame, or NULL. The module must be aligned for words. */
const char *weir_spirv_frame_fault(struct weir_bytes module);

enum weir_specialisation {
  WEIR_SPECIALISED,
  WEIR_NO_SUCH_CONSTANT,
  WEIR_WRONG_CONSTANT_SIZE,
};

/* Makes `value` the default of the constants with this SpecId, in a module whose frame is sound. */
enum weir_specialisation weir_spirv_specialise(uint32_t *words, size_t count, uint32_t spec_id,
                                               struct weir_bytes value);

#endif
