/* Runs a module that has been through every pass, and writes each word that it changed to the file
 * "changed". The kernel's arguments are (global uint *a, global uint *b, uint five). Both pointers
 * are the same, with 16 words for each work-item. There are 2 x 2 groups, of the size X x Y.
 * Usage: host X Y */
#include <stdio.h>
#include <stdlib.h>
#include <weir/launch.h>

enum {
  GROUPS = 2,
  WORDS_PER_ITEM = 16,
  MEMORY_BYTES = 1 << 20
};

extern const struct weir_code weir_code;

static _Alignas(4096) char local_memory[MEMORY_BYTES], private_memory[MEMORY_BYTES];
static _Alignas(4096) uint32_t words[MEMORY_BYTES];

static uint32_t first_value(uint32_t index) {
  return (index + 1) * 2654435761U >> 7;
}

int main(int count, char **arguments) {
  if (count != 3)
    return 2;
  uint64_t x = strtoul(arguments[1], NULL, 10);
  uint64_t y = strtoul(arguments[2], NULL, 10);
  uint64_t used = x * y * GROUPS * GROUPS * WORDS_PER_ITEM;
  for (uint32_t i = 0; i < used; i++)
    words[i] = first_value(i);
  struct {
    uint32_t *a, *b, five;
  } block = {words, words, 5};
  struct weir_launch launch = {.global_size = {GROUPS * x, GROUPS * y, 1},
                               .local_size = {x, y, 1},
                               .num_groups = {GROUPS, GROUPS, 1},
                               .work_dim = 2,
                               .arguments = &block,
                               .local_bytes = weir_code.local_bytes,
                               .private_bytes = weir_private_bytes(&weir_code, x * y)};
  weir_code.run(&launch, local_memory + MEMORY_BYTES / 2, private_memory + MEMORY_BYTES / 2, 0,
                (uint64_t)GROUPS * GROUPS);
  FILE *changed = fopen("changed", "w");
  if (!changed)
    return 1;
  for (uint32_t i = 0; i < used; i++)
    if (words[i] != first_value(i))
      fprintf(changed, "%u: %u\n", i, words[i]);
  return fclose(changed) != 0;
}
