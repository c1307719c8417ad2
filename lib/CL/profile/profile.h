/* The profiler, as the rest of the driver sees it. Call it only if the settings name a profile.
 * docs/profiling.md says what it records. If memory runs out, something goes unrecorded. */
#ifndef WEIR_PROFILE_H
#define WEIR_PROFILE_H

#include <stdbool.h>
#include <weir/container.h>
#include <weir/launch.h>

/* These note a build that has just ended: of a program, by the current call, or of a kernel's code.
 * `code` is NULL if that failed, and `explanation` is the text of WEIR_EXPLAIN. */
void weir_profile_program(uint64_t started_ns, bool is_cached);
void weir_profile_code(uint64_t started_ns, bool is_cached, const struct weir_container *program,
                       const char *kernel, const struct weir_code *code, const char *explanation);

/* The times of one command. */
struct weir_timing;

/* For a command that the current call puts into the queue of that number. May return NULL. */
struct weir_timing *weir_timing_create(uint32_t queue);
/* Counts it under its kernel, and not under the call. */
void weir_timing_launches(struct weir_timing *timing, const struct weir_code *code,
                          const struct weir_launch *launch, const uint64_t local_size[3]);
/* Frees it. A command that never ran leaves no trace. */
void weir_timing_end(struct weir_timing *timing);

/* A thread's run of neighbouring chunks of one command. */
struct weir_stint {
  char *event;
  uint64_t command; /* its serial number */
  uint64_t started_ns, chunk_started_ns;
};

/* Around each chunk. */
struct weir_stint weir_chunk_begin(struct weir_timing *timing);
void weir_chunk_end(struct weir_timing *timing, struct weir_stint stint);

/* For a forked child, with WEIR_LOCK_PROFILE held: it starts a profile of its own. */
void weir_forget_profile(void);

#endif
