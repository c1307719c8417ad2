/* The profile's file. Events are written into shared mappings of it, and their numbers are updated
 * in place, so it is whole and current however the process ends. Each process adds blocks of its
 * own. Callers hold WEIR_LOCK_PROFILE. */
#ifndef WEIR_TRACE_H
#define WEIR_TRACE_H

#include <stdbool.h>
#include <stdint.h>

/* Adds an event, and returns where its text lies from then on. NULL if there is no file. */
__attribute__((format(printf, 1, 2))) char *weir_trace_add(const char *format, ...);

/* Room for a number in an event. */
#define WEIR_NUMBER "                   0"
enum {
  WEIR_NUMBER_BYTES = sizeof WEIR_NUMBER - 1
};

/* Writes value / 10^decimals over a WEIR_NUMBER. This needs no lock. */
void weir_trace_set(char *number, uint64_t value, unsigned decimals);

/* Of this process's events. */
uint64_t weir_trace_bytes(void);
int weir_trace_process(void);

/* For a forked child. */
void weir_forget_trace(void);

#endif
