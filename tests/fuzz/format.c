/* printf's formats, against arguments of any types: the text keeps to its limit. The input is two
 * bytes for each argument, and then the format. */
#include "format/printf.h"

#include "fuzz.h"

enum {
  ARGUMENTS = 4,
  MAX_COMPONENTS = 16,
  LIMIT = 4096
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const uint8_t COMPONENTS[] = {1, 1, 1, 2, 3, 4, 8, 16};
  if (size < 2 * (size_t)ARGUMENTS)
    return 0;
  struct weir_print_type types[ARGUMENTS + 1] = {{0}};
  uint64_t values[ARGUMENTS * MAX_COMPONENTS];
  uint64_t *value = values;
  for (int i = 0; i < ARGUMENTS; i++, data += 2, size -= 2) {
    types[i] = (struct weir_print_type){.kind = data[0] % (WEIR_PRINT_POINTER + 1),
                                        .component_bytes = 1 << (data[0] >> 3) % 4,
                                        .components = COMPONENTS[data[0] >> 5]};
    for (int c = 0; c < types[i].components; c++)
      *value++ =
          types[i].kind == WEIR_PRINT_POINTER ? (uintptr_t)"text" : (uint64_t)(int8_t)data[1];
  }
  char *format = strndup((const char *)data, size);
  struct weir_printf_text text = weir_format_printf(format, types, values, LIMIT);
  assert(text.length <= LIMIT);
  free(text.text);
  free(format);
  return 0;
}
