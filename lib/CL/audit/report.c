/* Puts the faults between commands into words. */
#include "audit/record.h"

#include "findings/lines.h"
#include "settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <weir/variant.h>

static atomic_bool has_given_up;

__attribute__((format(printf, 2, 3))) static void say(struct weir_remark *remark,
                                                      const char *format, ...) {
  size_t length = strlen(remark->message);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(remark->message + length, sizeof remark->message - length, format, arguments);
  va_end(arguments);
}

static const char *name_of(const struct weir_record *record) {
  return record->kernel ? record->kernel : record->call;
}

static struct weir_finding finding_about(const struct weir_record *record, const char *kind) {
  return (struct weir_finding){.kind = kind,
                               .kernel = name_of(record),
                               .object = "",
                               .is_in_call = !record->kernel,
                               .count = 1};
}

static void place_at_call(struct weir_remark *remark, const struct weir_record *record) {
  weir_locate_callers(&record->callers, &remark->line, &remark->call);
}

static struct weir_line line_at(const struct weir_record *record, struct weir_kernel_place place) {
  return (struct weir_line){place.file, place.line, place.column,
                            weir_find_line(record->container, place.file, place.line)};
}

/* A launch is placed at the first access of its kind that reaches round the bytes. */
static void place_remark(struct weir_remark *remark, struct weir_party party,
                         struct weir_span common) {
  const struct weir_record *record = party.record;
  place_at_call(remark, record);
  for (size_t i = 0; i < record->site_count; i++) {
    const struct weir_kernel_site *site = &record->sites[i];
    if (site->use == party.region->use &&
        weir_spans_overlap(site->hull, (struct weir_span){common.start, common.start + 1})) {
      remark->enqueued = remark->line.number ? remark->line : (struct weir_line){0};
      remark->line = line_at(record, site->place);
      remark->call = site->call.line ? line_at(record, site->call) : (struct weir_line){0};
      return;
    }
  }
}

static const char *verb_of(struct weir_party party) {
  static const char *const verbs[] = {"reads", "writes", "atomically reads", "atomically updates"};
  if (party.record->is_map)
    return "maps";
  return verbs[party.region->use & (WEIR_USE_WRITES | WEIR_USE_ATOMIC)];
}

static void say_label(struct weir_remark *remark, const struct weir_label *label) {
  say(remark, "%s", label->noun);
  if (label->number)
    say(remark, " %u", label->number);
}

static void say_purpose(struct weir_remark *remark, struct weir_party party) {
  if (party.record->is_map)
    say(remark, " for %s", party.region->use & WEIR_USE_WRITES ? "writing" : "reading");
}

/* All but the end of the second remark. */
static struct weir_finding describe(const char *kind, struct weir_party one,
                                    struct weir_party other, struct weir_span common) {
  struct weir_finding finding = finding_about(one.record, kind);
  finding.other_kernel = name_of(other.record);
  finding.object = one.region->label.noun;
  struct weir_remark *remark = &finding.remarks[0];
  place_remark(remark, one, common);
  uintptr_t origin = one.region->label.origin;
  say(remark, "a %s on queue %u %s bytes %td to %td of ", one.record->kernel ? "launch" : "command",
      one.record->queue, verb_of(one), (ptrdiff_t)(common.start - origin),
      (ptrdiff_t)(common.end - 1 - origin));
  say_label(remark, &one.region->label);
  say_purpose(remark, one);
  remark++;
  place_remark(remark, other, common);
  say(remark, other.record->kernel ? "kernel '%s'" : "%s", name_of(other.record));
  say(remark, " on queue %u %s them", other.record->queue, verb_of(other));
  say_purpose(remark, other);
  say(remark, ", in ");
  say_label(remark, &other.region->label);
  return finding;
}

static bool looks_for(uint32_t check) {
  return weir_settings()->checks & check && !has_given_up;
}

void weir_report_race(struct weir_party one, struct weir_party other, struct weir_span common) {
  if (!looks_for(WEIR_CHECK_RACE))
    return;
  struct weir_finding finding = describe("race", one, other, common);
  say(&finding.remarks[1],
      one.record->queue == other.record->queue
          ? ", and no event or barrier orders the two in that out-of-order queue"
          : ", and no event orders the two commands");
  weir_submit_findings(&finding, 1);
}

void weir_report_mapped(struct weir_party user, struct weir_party map,
                        const struct weir_record *unmap, struct weir_span common) {
  bool follows_map = weir_precedes(map.record, user.record);
  bool is_mapped = follows_map && !unmap;
  if (!looks_for(is_mapped ? WEIR_CHECK_ACCESS : WEIR_CHECK_RACE))
    return;
  struct weir_finding finding = describe(is_mapped ? "access" : "race", user, map, common);
  if (is_mapped)
    say(&finding.remarks[1], ", and they are still mapped");
  else if (unmap && !weir_precedes(unmap, user.record))
    say(&finding.remarks[1], ", and no event makes the command wait for the unmap on queue %u",
        unmap->queue);
  else
    say(&finding.remarks[1], ", and no event orders the command and the map");
  weir_submit_findings(&finding, 1);
}

void weir_report_changed_source(const struct weir_record *record, size_t bytes, bool is_freed) {
  if (!looks_for(WEIR_CHECK_RACE))
    return;
  struct weir_finding finding = finding_about(record, "race");
  place_at_call(&finding.remarks[0], record);
  say(&finding.remarks[0],
      "a non-blocking command on queue %u reads %zu bytes of an array that the host %s before it "
      "waits for the command",
      record->queue, bytes, is_freed ? "frees" : "changes");
  weir_submit_findings(&finding, 1);
}

void weir_record_unchecked(const struct weir_record *record, const char *reason) {
  struct weir_finding finding = finding_about(record, "unchecked");
  finding.object = reason;
  place_at_call(&finding.remarks[0], record);
  say(&finding.remarks[0], "a %s was not checked to its end: %s",
      record->kernel ? "launch" : "command", reason);
  weir_submit_findings(&finding, 1);
}

void weir_report_refused_launch(const char *kernel, const char *reason) {
  struct weir_record record = {.kernel = kernel};
  weir_note_callers(&record.callers);
  weir_record_unchecked(&record, reason);
}

void weir_give_up_audit(const struct weir_record *record) {
  if (!atomic_exchange(&has_given_up, true))
    weir_record_unchecked(record, "there is no memory to follow it or any later command");
}
