/* Times builds and commands, for the totals and the timeline. The clock is read inside the
 * bookkeeping, so that a short launch is not charged for it. */
#include "profile/profile.h"

#include "api.h"
#include "locks.h"
#include "profile/tally.h"
#include "profile/timeline.h"
#include "profile/trace.h"
#include "waiting.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  SIZE_BYTES = 3 * 21,
  DETAIL_BYTES = 2 * SIZE_BYTES + 32
};

struct weir_timing {
  uint32_t queue;
  const char *call;
  const struct weir_code *code; /* NULL unless it is a launch */
  char global_size[SIZE_BYTES], local_size[SIZE_BYTES];
  /* These are set when it starts to run. */
  _Atomic uint64_t serial;
  struct weir_tally *tally;
  struct weir_track *track;
  char *slice;
  /* Of its chunks. */
  _Atomic uint64_t first_ns, last_ns, busy_ns;
};

static uint64_t last_serial;
/* Commands up to this one were started by a parent process. */
static uint64_t inherited_serial;
static _Thread_local struct weir_stint last_stint;

static void note_build(struct weir_tally *tally, uint64_t started_ns, uint64_t ended_ns,
                       bool is_cached) {
  if (!tally)
    return;
  weir_tally_add(tally, is_cached ? WEIR_CACHED : WEIR_COMPILED, 1);
  weir_tally_add(tally, WEIR_BUILD_NS, ended_ns - started_ns);
  char *name = NULL;
  if (asprintf(&name, "build: %s", weir_tally_name(tally)) < 0)
    return;
  weir_place_slice(
      weir_add_slice(NULL, "build", name, is_cached ? "\"cached\":true" : "\"cached\":false"),
      started_ns, ended_ns);
  free(name);
}

void weir_profile_program(uint64_t started_ns, bool is_cached) {
  uint64_t now = weir_now_ns();
  weir_lock(WEIR_LOCK_PROFILE);
  note_build(weir_tally_of_call(weir_current_call), started_ns, now, is_cached);
  weir_unlock(WEIR_LOCK_PROFILE);
}

void weir_profile_code(uint64_t started_ns, bool is_cached, const struct weir_container *program,
                       const char *kernel, const struct weir_code *code, const char *explanation) {
  uint64_t now = weir_now_ns();
  const struct weir_kernel_info *info = weir_container_kernel(program, kernel);
  weir_lock(WEIR_LOCK_PROFILE);
  note_build(
      weir_tally_new_code(code, info ? info->source_name : kernel, program->digest, explanation),
      started_ns, now, is_cached);
  weir_unlock(WEIR_LOCK_PROFILE);
}

struct weir_timing *weir_timing_create(uint32_t queue) {
  struct weir_timing *timing = malloc(sizeof *timing);
  if (timing)
    *timing =
        (struct weir_timing){.queue = queue, .call = weir_current_call, .first_ns = UINT64_MAX};
  return timing;
}

static void spell_size(char text[SIZE_BYTES], const uint64_t size[3], uint64_t dimensions) {
  static const char *const formats[] = {"%" PRIu64, "%" PRIu64 "x%" PRIu64,
                                        "%" PRIu64 "x%" PRIu64 "x%" PRIu64};
  snprintf(text, SIZE_BYTES, formats[dimensions - 1], size[0], size[1], size[2]);
}

void weir_timing_launches(struct weir_timing *timing, const struct weir_code *code,
                          const struct weir_launch *launch, const uint64_t local_size[3]) {
  timing->code = code;
  spell_size(timing->global_size, launch->global_size, launch->work_dim);
  spell_size(timing->local_size, local_size, launch->work_dim);
}

static void start_command(struct weir_timing *timing) {
  timing->serial = ++last_serial;
  timing->tally = timing->code ? weir_tally_of_launch(timing->code, timing->local_size)
                               : weir_tally_of_call(timing->call);
  if (!timing->tally)
    return;
  weir_tally_add(timing->tally, WEIR_STARTED, 1);
  timing->track = weir_take_track(timing->queue);
  if (!timing->track)
    return;
  char details[DETAIL_BYTES] = "";
  if (timing->code)
    snprintf(details, sizeof details, "\"global size\":\"%s\",\"local size\":\"%s\"",
             timing->global_size, timing->local_size);
  timing->slice = weir_add_slice(timing->track, "command", weir_tally_name(timing->tally), details);
}

static bool is_recorded(const struct weir_timing *timing) {
  return timing->serial > inherited_serial && timing->tally;
}

struct weir_stint weir_chunk_begin(struct weir_timing *timing) {
  struct weir_stint stint = last_stint;
  if (stint.command && stint.command == timing->serial) {
    stint.chunk_started_ns = weir_now_ns();
    return stint;
  }
  weir_lock(WEIR_LOCK_PROFILE);
  if (!timing->serial)
    start_command(timing);
  stint = (struct weir_stint){.command = timing->serial};
  if (is_recorded(timing))
    stint.event = weir_add_slice(NULL, "thread", weir_tally_name(timing->tally), "");
  weir_unlock(WEIR_LOCK_PROFILE);
  stint.started_ns = stint.chunk_started_ns = weir_now_ns();
  return stint;
}

void weir_chunk_end(struct weir_timing *timing, struct weir_stint stint) {
  uint64_t now = weir_now_ns();
  timing->busy_ns += now - stint.chunk_started_ns;
  for (uint64_t seen = timing->first_ns; stint.started_ns < seen;)
    atomic_compare_exchange_weak(&timing->first_ns, &seen, stint.started_ns);
  for (uint64_t seen = timing->last_ns; now > seen;)
    atomic_compare_exchange_weak(&timing->last_ns, &seen, now);
  if (stint.command > inherited_serial) {
    weir_place_slice(stint.event, stint.started_ns, now);
    last_stint = stint;
  }
}

void weir_timing_end(struct weir_timing *timing) {
  if (is_recorded(timing)) {
    weir_lock(WEIR_LOCK_PROFILE);
    weir_tally_add(timing->tally, WEIR_WALL_NS, timing->last_ns - timing->first_ns);
    weir_tally_add(timing->tally, WEIR_BUSY_NS, timing->busy_ns);
    weir_tally_add(timing->tally, WEIR_ENDED, 1);
    weir_place_slice(timing->slice, timing->first_ns, timing->last_ns);
    weir_leave_track(timing->track);
    weir_unlock(WEIR_LOCK_PROFILE);
  }
  free(timing);
}

void weir_forget_profile(void) {
  inherited_serial = last_serial;
  weir_forget_trace();
  weir_forget_timeline();
  weir_forget_tallies();
}
