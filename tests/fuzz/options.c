/* Build options: any string is split or refused, and Clang gets only options that are on the list.
 */
#include "llvmopencl/frontend/options.h"

#include "fuzz.h"
#include "llvmopencl/base/checked.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static FILE *log;
  if (!log)
    log = weir_checked(fopen("/dev/null", "w"));
  char *text = weir_checked(strndup((const char *)data, size));
  struct weir_options options = {0};
  weir_options_parse(&options, text, size % 2, log);
  for (size_t i = 0; i < options.clang_argument_count; i++)
    assert(options.clang_arguments[i][0] == '-' &&
           strchr("DUIWwci", options.clang_arguments[i][1]));
  weir_options_release(&options);
  free(text);
  return 0;
}
