/* The timeline: slices on a track for each thread, and on tracks for each queue. Callers hold
 * WEIR_LOCK_PROFILE. */
#ifndef WEIR_TIMELINE_H
#define WEIR_TIMELINE_H

#include <stdint.h>

/* Slices of one track must nest, so a queue has as many as it runs commands at once. */
struct weir_track;

/* A track of the queue that no running command has, or NULL. */
struct weir_track *weir_take_track(uint32_t queue);
void weir_leave_track(struct weir_track *track);

/* Adds a slice to a track or, for NULL, to the calling thread's. `name` is escaped, and `details`
 * are the members of an object. Returns NULL if the timeline is full. */
char *weir_add_slice(const struct weir_track *track, const char *category, const char *name,
                     const char *details);
/* Accepts NULL, and needs no lock. */
void weir_place_slice(char *slice, uint64_t start_ns, uint64_t end_ns);

/* For a forked child. */
void weir_forget_timeline(void);

#endif
