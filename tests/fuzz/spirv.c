/* The SPIR-V reader: any module gives valid IR, or else an error in the log. */
#include "llvmopencl/spirv/spirv.h"
#include "format/spirv.h"
#include "fuzz.h"

#include <llvm-c/Core.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

/* Most changes to bytes only break the frame, so most of these keep it: an instruction gets the
 * opcode of another, or an operand becomes a small number, as ids and enumerants are. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  uint32_t *words = (uint32_t *)data;
  if (rand_r(&seed) % 8 == 0 || weir_spirv_frame_fault((struct weir_bytes){data, size}))
    return LLVMFuzzerMutate(data, size, max_size);
  size_t count = size / sizeof *words, at = WEIR_SPIRV_HEADER_WORDS;
  for (size_t goal = rand_r(&seed) % count; at + spirv_length(&words[at]) <= goal;)
    at += spirv_length(&words[at]);
  uint32_t index = rand_r(&seed) % spirv_length(&words[at]);
  if (index == 0)
    words[at] = (words[at] & ~SpvOpCodeMask) | rand_r(&seed) % (SpvOpPtrDiff + 1);
  else if (rand_r(&seed) % 2)
    words[at + index] += rand_r(&seed) % 9 - 4;
  else
    words[at + index] = rand_r(&seed) % (words[WEIR_SPIRV_BOUND_WORD] | 1);
  return size;
}

static void ignore_file(void *context, const char *path, const char *text) {
  (void)context, (void)path, (void)text;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint32_t *words = malloc(size);
  char *log = NULL;
  size_t log_size = 0;
  assert(words);
  struct weir_spirv_job job = {.module = {memcpy(words, data, size), size},
                               .name = "fuzzed.spv",
                               .log = open_memstream(&log, &log_size),
                               .note_file = ignore_file};
  if (!weir_spirv_frame_fault(job.module))
    weir_spirv_specialise(words, size / sizeof *words, 1, (struct weir_bytes){"weir", 4});
  LLVMContextRef context = LLVMContextCreate();
  LLVMModuleRef module = weir_read_spirv(context, &job);
  fclose(job.log);
  assert(!module == (log_size > 0));
  LLVMContextDispose(context);
  free(log);
  free(words);
  return 0;
}
