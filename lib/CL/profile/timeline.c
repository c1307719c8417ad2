/* Writes the events that Perfetto draws, and names their tracks. */
#include "profile/timeline.h"

#include "cancellation.h"
#include "profile/text.h"
#include "profile/trace.h"
#include "waiting.h"

#include <errno.h>
#include <search.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>

enum {
  /* For each process. Viewers grow slow on much more. */
  MAX_MEGABYTES = 64,
  /* Above every thread's id on Linux. */
  FIRST_QUEUE_TRACK = 10000000,
  NS_DECIMALS = 3,
  NAME_BYTES = 32,
};

#define BEFORE_START "{\"ph\":\"X\",\"ts\":"
#define BEFORE_DURATION BEFORE_START WEIR_NUMBER ",\"dur\":"

struct weir_track {
  uint32_t queue;
  int id;
  bool is_taken;
  struct weir_track *next;
};

static struct timeline {
  void *queues; /* a tree of each one's first track */
  int track_count;
  bool has_begun, is_full;
} timeline;

/* The calling thread's id, once its track is named. */
static _Thread_local int own_track;

static void add_name(const char *kind, int track, const char *name) {
  char *printable = weir_printable(name);
  char *escaped = weir_escaped(printable);
  if (escaped)
    weir_trace_add(
        "{\"ph\":\"M\",\"name\":\"%s\",\"pid\":%d,\"tid\":%d,\"args\":{\"name\":\"%s\"}}", kind,
        weir_trace_process(), track, escaped);
  free(escaped);
  free(printable);
}

static bool has_room(void) {
  if (!timeline.has_begun)
    add_name("process_name", weir_trace_process(), program_invocation_short_name);
  timeline.has_begun = true;
  if (!timeline.is_full && weir_trace_bytes() > (uint64_t)MAX_MEGABYTES << 20) {
    WEIR_DEFER_CANCELLATION();
    timeline.is_full = true;
    fprintf(stderr, "weir: the timeline is full at %d MiB; the table goes on counting\n",
            MAX_MEGABYTES);
  }
  return !timeline.is_full;
}

static int by_queue(const void *first, const void *second) {
  uint32_t a = ((const struct weir_track *)first)->queue;
  uint32_t b = ((const struct weir_track *)second)->queue;
  return (a > b) - (a < b);
}

static struct weir_track *add_track(uint32_t queue, struct weir_track *last) {
  struct weir_track *track = malloc(sizeof *track);
  if (!track)
    return NULL;
  *track = (struct weir_track){queue, FIRST_QUEUE_TRACK + timeline.track_count++, true, NULL};
  if (last) {
    last->next = track;
  } else if (!tsearch(track, &timeline.queues, by_queue)) {
    free(track);
    return NULL;
  }
  char name[NAME_BYTES];
  snprintf(name, sizeof name, "queue %u", queue);
  add_name("thread_name", track->id, name);
  return track;
}

struct weir_track *weir_take_track(uint32_t queue) {
  if (!has_room())
    return NULL;
  struct weir_track **first =
      (struct weir_track **)tfind(&(struct weir_track){.queue = queue}, &timeline.queues, by_queue);
  struct weir_track *track = first ? *first : NULL;
  while (track && track->is_taken && track->next)
    track = track->next;
  if (!track || track->is_taken)
    return add_track(queue, track);
  track->is_taken = true;
  return track;
}

void weir_leave_track(struct weir_track *track) {
  if (track)
    track->is_taken = false;
}

static int track_of_thread(void) {
  if (!own_track) {
    char name[NAME_BYTES] = "";
    prctl(PR_GET_NAME, name);
    own_track = (int)syscall(SYS_gettid);
    add_name("thread_name", own_track, name);
  }
  return own_track;
}

char *weir_add_slice(const struct weir_track *track, const char *category, const char *name,
                     const char *details) {
  if (!has_room())
    return NULL;
  int id = track ? track->id : track_of_thread();
  char *slice =
      weir_trace_add(BEFORE_DURATION WEIR_NUMBER
                     ",\"pid\":%d,\"tid\":%d,\"cat\":\"%s\",\"name\":\"%s\",\"args\":{%s}}",
                     weir_trace_process(), id, category, name, details);
  uint64_t now = weir_now_ns();
  weir_place_slice(slice, now, now);
  return slice;
}

void weir_place_slice(char *slice, uint64_t start_ns, uint64_t end_ns) {
  if (!slice)
    return;
  weir_trace_set(slice + sizeof BEFORE_START - 1, start_ns, NS_DECIMALS);
  weir_trace_set(slice + sizeof BEFORE_DURATION - 1, end_ns - start_ns, NS_DECIMALS);
}

static void free_tracks(void *first) {
  for (struct weir_track *track = first, *next; track; track = next) {
    next = track->next;
    free(track);
  }
}

void weir_forget_timeline(void) {
  tdestroy(timeline.queues, free_tracks);
  timeline = (struct timeline){0};
  own_track = 0;
}
