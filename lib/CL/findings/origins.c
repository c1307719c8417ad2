/* Keeps a ring of the living objects, and reports it at exit. */
#include "findings/origins.h"

#include "findings/callers.h"
#include "locks.h"
#include "settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <weir/check.h>

struct weir_origin {
  const char *call, *noun;
  const _Atomic uint64_t *counts;
  pid_t process; /* a forked child need not release what it inherits */
  struct weir_callers callers;
  struct weir_origin *older, *newer;
};

/* Under WEIR_LOCK_ORIGINS. */
static struct weir_origin ring = {.older = &ring, .newer = &ring};

struct weir_origin *weir_note_origin(const char *call, const char *noun,
                                     const _Atomic uint64_t *counts) {
  struct weir_origin *origin =
      weir_settings()->checks & WEIR_CHECK_LEAK ? malloc(sizeof *origin) : NULL;
  if (!origin)
    return NULL;
  *origin = (struct weir_origin){call, noun, counts, getpid(), .newer = &ring};
  weir_note_callers(&origin->callers);
  weir_lock(WEIR_LOCK_ORIGINS);
  origin->older = ring.older;
  ring.older = ring.older->newer = origin;
  weir_unlock(WEIR_LOCK_ORIGINS);
  return origin;
}

void weir_forget_origin(struct weir_origin *origin) {
  if (!origin)
    return;
  weir_lock(WEIR_LOCK_ORIGINS);
  origin->older->newer = origin->newer;
  origin->newer->older = origin->older;
  weir_unlock(WEIR_LOCK_ORIGINS);
  free(origin);
}

static void report_leak(const struct weir_origin *origin, uint32_t references) {
  struct weir_finding finding = {.kind = "leak",
                                 .kernel = origin->call,
                                 .object = origin->noun,
                                 .is_in_call = true,
                                 .count = 1};
  struct weir_remark *remark = &finding.remarks[0];
  weir_locate_callers(&origin->callers, &remark->line, &remark->call);
  if (references > 1)
    snprintf(remark->message, sizeof remark->message,
             "%s is made that still has %u references at exit", origin->noun, references);
  else
    snprintf(remark->message, sizeof remark->message, "%s is made that is never released",
             origin->noun);
  weir_submit_findings(&finding, 1);
}

/* What only a leaked object keeps alive is no leak of its own. */
__attribute__((destructor)) static void report_leaks(void) {
  weir_lock(WEIR_LOCK_ORIGINS);
  for (const struct weir_origin *origin = ring.newer; origin != &ring; origin = origin->newer) {
    uint32_t references = origin->counts ? (uint32_t)(*origin->counts >> 32) : 1;
    if (references && origin->process == getpid())
      report_leak(origin, references);
  }
  weir_unlock(WEIR_LOCK_ORIGINS);
}
