/* What libFuzzer calls in each harness, with an input that it has made up. */
#ifndef WEIR_FUZZ_H
#define WEIR_FUZZ_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
