/* This process's totals, in memory and in the profile's file. They last until it ends. Callers hold
 * WEIR_LOCK_PROFILE. A function that returns a tally returns NULL if memory ran out. */
#ifndef WEIR_TALLY_H
#define WEIR_TALLY_H

#include "format/profile.h"

#include <weir/container.h>

struct weir_tally;

/* `call` is a function's __func__. */
struct weir_tally *weir_tally_of_call(const char *call);
/* For a kernel's build. From now on `code`, unless it is NULL, means this one. */
struct weir_tally *weir_tally_new_code(const void *code, const char *kernel,
                                       struct weir_digest program, const char *explanation);
struct weir_tally *weir_tally_of_launch(const void *code, const char *local_size);

/* Escaped for JSON. */
const char *weir_tally_name(const struct weir_tally *tally);
void weir_tally_add(struct weir_tally *tally, enum weir_counter counter, uint64_t amount);

/* For a forked child: all counters start again from 0. */
void weir_forget_tallies(void);

#endif
