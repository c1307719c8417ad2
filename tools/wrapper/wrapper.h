/* What the commands share that run another program on Weir alone. Each function ends the process
 * with a message if it fails. */
#ifndef TOOLS_WRAPPER_H
#define TOOLS_WRAPPER_H

#include <stdio.h>

/* As in the shell. */
enum {
  WRONG_CALL = 2,
  CANNOT_RUN = 126,
  NOT_FOUND = 127,
  SIGNALLED = 128
};

/* Points the ICD loader at the driver that belongs to this command. Returns the path of an empty
 * file, for the driver to report in, which is removed at exit. */
const char *select_driver(void);

/* For the program. */
void set_variable(const char *name, const char *value);

/* Call it before the run, so that a bad path shows at once. NULL for no path. */
FILE *open_output(const char *path, const char *mode);

/* To be freed. */
char *joined(const char *first, const char *second);

/* Returns its status, as the shell would. */
int run_program(char **command);

#endif
