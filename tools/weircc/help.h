/* The text of --help. */
#ifndef WEIRCC_HELP_H
#define WEIRCC_HELP_H

void weircc_print_help(void);

#endif
