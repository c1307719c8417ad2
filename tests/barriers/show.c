/* Prints random kernels of every kind, so that two builds of the generator can be compared. */
#include "../../tools/barriers/random/random.h"

#include <stdio.h>
#include <stdlib.h>

int main(void) {
  for (unsigned seed = 0; seed < 80; seed++) {
    struct program program;
    generate_program(&program, seed, (struct features){seed & 1, seed & 2, seed & 4});
    char *text = case_text(&program, "");
    fputs(text, stdout);
    free(text);
    free_program(&program);
  }
  return 0;
}
