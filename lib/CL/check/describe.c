/* Puts a launch's faults into words. */
#include "check/names.h"
#include "findings/findings.h"
#include "findings/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static struct weir_line line_at(const struct weir_inspection *inspection,
                                struct weir_source_place place) {
  const char *file = inspection->text + place.file;
  return (struct weir_line){file, place.line, place.column,
                            weir_find_line(inspection->watch->container, file, place.line)};
}

static void print_bounds(const struct weir_describer *d) {
  int64_t extent = (int64_t)d->fault.extent;
  weir_print_access(d, d->fault.actor);
  if (weir_is_indirect(d->fault.object)) {
    fprintf(d->out, ", which has %" PRId64 " bytes", extent);
  } else if (!d->object) {
    fputs(", outside every object", d->out);
  } else if (extent == 0) {
    fprintf(d->out, ", but %s is a null pointer", weir_object_name(d));
  } else if (extent % weir_element_bytes(d) || (d->fault.offset >= 0 && d->fault.offset < extent)) {
    fprintf(d->out, ", %" PRIu64 " bytes at byte %" PRId64 " of only %" PRId64, d->fault.bytes,
            d->fault.offset, extent);
  } else {
    fprintf(d->out, ", %s of its %" PRId64 " element%s",
            d->fault.offset < 0 ? "before the start" : "past the end",
            extent / weir_element_bytes(d), extent == weir_element_bytes(d) ? "" : "s");
  }
}

static void print_inner_bounds(const struct weir_describer *d) {
  weir_print_access(d, d->fault.actor);
  fprintf(d->out, ", through index %" PRId64 " of an inner array of %" PRIu64, d->fault.inner.index,
          d->fault.inner.length);
}

static void print_image_bounds(const struct weir_describer *d) {
  weir_print_access(d, d->fault.actor);
  if (!weir_image_of(d))
    return;
  const struct weir_image *image = &weir_image_of(d)->image;
  fputs(", outside its ", d->out);
  weir_print_coordinates(d, (int64_t[]){image->width, image->height, image->depth}, " x ");
}

static void print_uninit(const struct weir_describer *d) {
  uint32_t space = d->object ? d->object->space : WEIR_OBJECT_GLOBAL;
  weir_print_access(d, d->fault.actor);
  fputs(space == WEIR_OBJECT_LOCAL     ? ", which the group has not written"
        : space == WEIR_OBJECT_PRIVATE ? ", which it has not written"
                                       : ", which nothing has written",
        d->out);
}

static void print_division(const struct weir_describer *d) {
  weir_print_actor(d, d->fault.actor);
  fputs(d->inspection->sites[d->fault.actor.site].flags & WEIR_SITE_OVERFLOWS
            ? " divides the least value of its type by -1"
            : " divides by zero",
        d->out);
}

static void print_forbidden(const struct weir_describer *d) {
  weir_print_access(d, d->fault.actor);
  fprintf(d->out, ", which was created with CL_MEM_%s_ONLY",
          d->inspection->watch->extents[d->fault.object].forbidden == WEIR_SITE_WRITES ? "READ"
                                                                                       : "WRITE");
}

static void print_misaligned(const struct weir_describer *d) {
  weir_print_access(d, d->fault.actor);
  fprintf(d->out, " at byte %" PRId64 ", which is not aligned to %u bytes", d->fault.offset,
          d->inspection->sites[d->fault.actor.site].alignment);
}

static void print_racing(const struct weir_describer *d) {
  weir_print_access(d, d->fault.actor);
}

static const char *missing_fence(const struct weir_describer *d) {
  if (weir_image_of(d))
    return "IMAGE";
  return d->object && d->object->space == WEIR_OBJECT_LOCAL ? "LOCAL" : "GLOBAL";
}

static void print_other_access(const struct weir_describer *d) {
  weir_print_actor(d, d->fault.other);
  fprintf(d->out, " %s %s", weir_verb_of(d, d->fault.other),
          d->fault.fault == WEIR_FAULT_SAME_VALUE ? "the same value" : "it");
  if (d->fault.actor.group != d->fault.other.group)
    fputs(", and no barrier orders different groups", d->out);
  else
    fprintf(d->out, ", with no barrier(CLK_%s_MEM_FENCE) between them", missing_fence(d));
}

static void print_copy(const struct weir_describer *d) {
  fprintf(d->out, "this copy %s it, and has not been waited for",
          d->fault.fault == WEIR_FAULT_COPY_WRITES ? "writes" : "reads");
}

/* An atomic operation is its own use. */
static void print_use(const struct weir_describer *d) {
  static const char *const uses[] = {
      [WEIR_SINK_BRANCH] = "branches on",
      [WEIR_SINK_ADDRESS] = "computes an address from",
      [WEIR_SINK_STORE] = "stores",
      [WEIR_SINK_ARGUMENT] = "passes on",
  };
  if (d->fault.sink == WEIR_SINK_ATOMIC)
    return;
  weir_print_actor(d, d->fault.other);
  fprintf(d->out, " %s the undefined value", uses[d->fault.sink]);
}

/* One of a finding's two remarks: a function, or what follows the work-item's name, or nothing. */
struct wording {
  void (*print)(const struct weir_describer *);
  const char *words;
};

static const char UNMET[] = " waits at a barrier that not all reach";

static const struct {
  const char *kind;
  struct wording first, second;
} wordings[] = {
    [WEIR_FAULT_RACE] = {"race", {.print = print_racing}, {.print = print_other_access}},
    [WEIR_FAULT_SAME_VALUE] = {"race", {.print = print_racing}, {.print = print_other_access}},
    [WEIR_FAULT_COPY_WRITES] = {"race", {.print = print_racing}, {.print = print_copy}},
    [WEIR_FAULT_COPY_READS] = {"race", {.print = print_racing}, {.print = print_copy}},
    [WEIR_FAULT_OTHER_BARRIER] = {"barrier",
                                  {.words = UNMET},
                                  {.words = " waits at this one instead"}},
    [WEIR_FAULT_OTHER_FLAGS] = {"barrier",
                                {.words =
                                     " waits at a barrier to which others give different flags"},
                                {.words = " is one of them"}},
    [WEIR_FAULT_RETURNED] = {"barrier", {.words = UNMET}, {.words = " has returned here"}},
    [WEIR_FAULT_SUB_GROUP] = {"barrier",
                              {.words = UNMET},
                              {.words =
                                   ", of the same sub-group, reaches fewer sub-group barriers"}},
    [WEIR_FAULT_COPY_DIFFERS] =
        {"barrier",
         {.words = " starts an async copy to which others give different arguments"},
         {.words = " is one of them"}},
    [WEIR_FAULT_COPY_NOT_BY_ALL] = {"barrier",
                                    {.words = " starts an async copy that not all start"},
                                    {.words = " does not"}},
    [WEIR_FAULT_COPY_NOT_AWAITED] =
        {"barrier", .first = {.words = " starts an async copy that is never waited for"}},
    [WEIR_FAULT_WAIT_DIFFERS] = {"barrier",
                                 {.words = " waits for other async copies than others do"},
                                 {.words = " is one of them"}},
    [WEIR_FAULT_WAIT_FOR_NOTHING] =
        {"barrier",
         .first = {.words = " waits for an event that belongs to no async copy under way"}},
    [WEIR_FAULT_BOUNDS] = {"bounds", .first = {.print = print_bounds}},
    [WEIR_FAULT_INNER_BOUNDS] = {"bounds", .first = {.print = print_inner_bounds}},
    [WEIR_FAULT_IMAGE_BOUNDS] = {"bounds", .first = {.print = print_image_bounds}},
    [WEIR_FAULT_UNINIT] = {"uninit", {.print = print_uninit}, {.print = print_use}},
    [WEIR_FAULT_DIVISION] = {"arithmetic", {.print = print_division}, {.print = print_use}},
    [WEIR_FAULT_FORBIDDEN] = {"access", .first = {.print = print_forbidden}},
    [WEIR_FAULT_MISALIGNED] = {"access", .first = {.print = print_misaligned}},
};

static void make_remark(struct weir_describer *d, struct weir_remark *remark,
                        struct weir_actor actor, struct wording wording) {
  const struct weir_site *site = &d->inspection->sites[actor.site];
  d->out = fmemopen(remark->message, sizeof remark->message - 1, "w");
  if (d->out) {
    if (wording.print) {
      wording.print(d);
    } else if (wording.words) {
      weir_print_actor(d, actor);
      fputs(wording.words, d->out);
    }
    fclose(d->out);
  }
  remark->line = line_at(d->inspection, site->place);
  if (site->call.line)
    remark->call = line_at(d->inspection, site->call);
}

static uint64_t position(const struct weir_site *site) {
  struct weir_source_place place = site->call.line ? site->call : site->place;
  return (uint64_t)place.line << 32 | place.column;
}

/* The other access may have come to the same memory through another argument. */
static void rename_object(struct weir_describer *d) {
  const struct weir_watch *watch = d->inspection->watch;
  uint32_t object = d->inspection->sites[d->fault.actor.site].object;
  if (object >= watch->kernel->argument_count || d->fault.object >= watch->kernel->argument_count)
    return;
  d->fault.offset +=
      (int64_t)(watch->extents[d->fault.object].pointer - watch->extents[object].pointer);
  d->fault.object = object;
}

/* A race is reported at its later line and two barriers at the earlier, whoever ran first. */
static void settle_order(struct weir_describer *d) {
  struct weir_actor actor = d->fault.actor;
  struct weir_actor other = d->fault.other;
  bool is_race = d->fault.fault == WEIR_FAULT_RACE || d->fault.fault == WEIR_FAULT_SAME_VALUE;
  if (!is_race && d->fault.fault != WEIR_FAULT_OTHER_BARRIER)
    return;
  uint64_t own = position(&d->inspection->sites[actor.site]);
  uint64_t theirs = position(&d->inspection->sites[other.site]);
  if ((own == theirs ? actor.site < other.site : own < theirs) == is_race) {
    d->fault.actor = other;
    d->fault.other = actor;
    if (is_race)
      rename_object(d);
  }
}

static void describe(struct weir_describer *d, struct weir_finding *finding) {
  settle_order(d);
  if (d->fault.bytes && d->fault.object < d->inspection->table->object_count)
    d->object = &d->inspection->objects[d->fault.object];
  finding->kind = wordings[d->fault.fault].kind;
  finding->kernel = d->inspection->watch->kernel->source_name;
  finding->object = weir_object_name(d);
  finding->count = d->fault.count;
  make_remark(d, &finding->remarks[0], d->fault.actor, wordings[d->fault.fault].first);
  make_remark(d, &finding->remarks[1], d->fault.other, wordings[d->fault.fault].second);
  if (!finding->remarks[1].message[0])
    finding->remarks[1] = (struct weir_remark){0};
}

/* A read that races with the first write may come before it, and a write that goes astray leaves a
 * gap. That is the one fault. */
static bool is_symptom(const struct weir_inspection *inspection,
                       const struct weir_fault_seen *fault) {
  for (uint32_t i = 0; fault->fault == WEIR_FAULT_UNINIT && i < inspection->fault_count; i++) {
    const struct weir_fault_seen *cause = &inspection->faults[i];
    bool strays = cause->fault == WEIR_FAULT_BOUNDS || cause->fault == WEIR_FAULT_INNER_BOUNDS;
    if (cause->object == fault->object &&
        (strays ? inspection->sites[cause->actor.site].flags & WEIR_SITE_WRITES
                : cause->fault == WEIR_FAULT_RACE && cause->other.site == fault->actor.site))
      return true;
  }
  return false;
}

void weir_report_faults(const struct weir_inspection *inspection) {
  if (!inspection->fault_count)
    return;
  struct weir_finding *findings = calloc(inspection->fault_count, sizeof *findings);
  if (!findings) {
    fputs("weir: the checker has findings, and no memory to report them\n", stderr);
    return;
  }
  uint32_t count = 0;
  for (uint32_t i = 0; i < inspection->fault_count; i++)
    if (!is_symptom(inspection, &inspection->faults[i]))
      describe(&(struct weir_describer){.inspection = inspection, .fault = inspection->faults[i]},
               &findings[count++]);
  weir_submit_findings(findings, count);
  free(findings);
}
