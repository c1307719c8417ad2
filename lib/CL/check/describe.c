/* Puts a launch's faults into words. */
#include "check/inspection.h"
#include "findings/findings.h"
#include "findings/lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

struct describer {
  const struct weir_inspection *inspection;
  struct weir_fault_seen fault;
  const struct weir_checked_object *object; /* NULL if it is not known */
  FILE *out;
};

static struct weir_line line_at(const struct weir_inspection *inspection,
                                struct weir_source_place place) {
  const char *file = inspection->text + place.file;
  return (struct weir_line){file, place.line, place.column,
                            weir_find_line(inspection->watch->container, file, place.line)};
}

static void print_ids(const struct describer *d, const char *before, const uint64_t ids[3]) {
  uint64_t dimensions = d->inspection->launch->work_dim;
  fprintf(d->out, "%s%s", before, dimensions > 1 ? "(" : "");
  for (uint64_t axis = 0; axis < dimensions && axis < 3; axis++)
    fprintf(d->out, "%s%" PRIu64, axis ? "," : "", ids[axis]);
  fputs(dimensions > 1 ? ")" : "", d->out);
}

static void print_actor(const struct describer *d, struct weir_actor actor) {
  uint64_t group[3];
  uint64_t size[3];
  weir_group_shape(d->inspection->launch, actor.group, group, size);
  const uint64_t item[3] = {actor.item % size[0], actor.item / size[0] % size[1],
                            actor.item / size[0] / size[1]};
  print_ids(d, "work-item ", item);
  print_ids(d, " of group ", group);
}

static const char *verb(const struct describer *d, struct weir_actor actor) {
  uint32_t flags = d->inspection->sites[actor.site].flags;
  if (flags & WEIR_SITE_ATOMIC && !(flags & WEIR_SITE_POLLS))
    return flags & WEIR_SITE_WRITES ? "atomically updates" : "atomically reads";
  return flags & WEIR_SITE_WRITES ? "writes" : "reads";
}

static const char *object_name(const struct describer *d) {
  const struct weir_kernel_info *kernel = d->inspection->watch->kernel;
  if (!d->object)
    return "";
  return d->fault.object < kernel->argument_count ? kernel->arguments[d->fault.object].name
                                                  : d->inspection->text + d->object->name;
}

static int64_t element_bytes(const struct describer *d) {
  return d->object->element_bytes ? d->object->element_bytes
                                  : d->inspection->sites[d->fault.actor.site].element_bytes;
}

static int64_t rounded_down(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

static void print_indices(const struct describer *d, int64_t index, unsigned inner) {
  int64_t length = inner < 2 ? d->object->inner[inner] : 0;
  if (length) {
    print_indices(d, rounded_down(index, length), inner + 1);
    index -= rounded_down(index, length) * length;
  }
  fprintf(d->out, "[%" PRId64 "]", index);
}

static bool is_plain_variable(const struct describer *d) {
  return d->object->bytes && d->object->bytes == (uint64_t)element_bytes(d) &&
         (uint64_t)d->fault.offset < d->object->bytes;
}

/* The extent of the fault's object, if that is an image. */
static const struct weir_extent *image_of(const struct describer *d) {
  const struct weir_watch *watch = d->inspection->watch;
  bool is_argument = d->object && d->fault.object < watch->kernel->argument_count;
  return is_argument && watch->extents[d->fault.object].pixel_bytes
             ? &watch->extents[d->fault.object]
             : NULL;
}

/* With the coordinates that the kernel gives: an array's layer comes last. */
static void print_pixel(const struct describer *d, const struct weir_extent *extent) {
  const struct weir_image *image = &extent->image;
  cl_mem_object_type type = d->inspection->watch->kernel->arguments[d->fault.object].image_type;
  bool has_layers = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                    type == CL_MEM_OBJECT_IMAGE3D;
  bool has_rows = type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY ||
                  type == CL_MEM_OBJECT_IMAGE3D;
  int64_t index = d->fault.offset / extent->pixel_bytes;
  int64_t in_layer = has_layers ? index % image->slice_pixels : index;
  fprintf(d->out, "pixel (%" PRId64, has_rows ? in_layer % image->row_pixels : in_layer);
  if (has_rows)
    fprintf(d->out, ",%" PRId64, in_layer / image->row_pixels);
  if (has_layers)
    fprintf(d->out, ",%" PRId64, index / image->slice_pixels);
  fprintf(d->out, ") of %s", object_name(d));
}

static void print_access(const struct describer *d, struct weir_actor actor) {
  static const char *const spaces[] = {"private", "global", "constant", "local"};
  print_actor(d, actor);
  fprintf(d->out, " %s ", verb(d, actor));
  if (!d->object) {
    fprintf(d->out,
            d->fault.object == WEIR_UNKNOWN_OBJECT ? "address 0x%" PRIx64
                                                   : "byte %" PRId64 " of the program's variables",
            d->fault.offset);
    return;
  }
  if (image_of(d)) {
    print_pixel(d, image_of(d));
    return;
  }
  fprintf(d->out, "%s %s", spaces[d->object->space], object_name(d));
  if (!is_plain_variable(d))
    print_indices(d, rounded_down(d->fault.offset, element_bytes(d)), 0);
}

static void print_bounds(const struct describer *d) {
  int64_t extent = (int64_t)d->fault.extent;
  print_access(d, d->fault.actor);
  if (!d->object) {
    fputs(", outside every object", d->out);
  } else if (extent == 0) {
    fprintf(d->out, ", but %s is a null pointer", object_name(d));
  } else if (extent % element_bytes(d) || (d->fault.offset >= 0 && d->fault.offset < extent)) {
    fprintf(d->out, ", %" PRIu64 " bytes at byte %" PRId64 " of only %" PRId64, d->fault.bytes,
            d->fault.offset, extent);
  } else {
    fprintf(d->out, ", %s of its %" PRId64 " element%s",
            d->fault.offset < 0 ? "before the start" : "past the end", extent / element_bytes(d),
            extent == element_bytes(d) ? "" : "s");
  }
}

static void print_first(const struct describer *d) {
  switch (d->fault.fault) {
  case WEIR_FAULT_BOUNDS:
    print_bounds(d);
    break;
  case WEIR_FAULT_UNINIT:
    print_access(d, d->fault.actor);
    fputs(", which the group has not written", d->out);
    break;
  case WEIR_FAULT_RACE:
  case WEIR_FAULT_SAME_VALUE:
    print_access(d, d->fault.actor);
    break;
  default:
    print_actor(d, d->fault.actor);
    fputs(" waits at a barrier that not all reach", d->out);
  }
}

static const char *missing_fence(const struct describer *d) {
  if (image_of(d))
    return "IMAGE";
  return d->object && d->object->space == WEIR_OBJECT_LOCAL ? "LOCAL" : "GLOBAL";
}

static void print_second(const struct describer *d) {
  static const char *const absences[] = {
      [WEIR_FAULT_OTHER_BARRIER] = " waits at this one instead",
      [WEIR_FAULT_RETURNED] = " has returned here",
      [WEIR_FAULT_SUB_GROUP] = ", of the same sub-group, reaches fewer sub-group barriers",
  };
  if (d->fault.fault == WEIR_FAULT_BOUNDS || d->fault.fault == WEIR_FAULT_UNINIT)
    return;
  print_actor(d, d->fault.other);
  if (absences[d->fault.fault]) {
    fputs(absences[d->fault.fault], d->out);
    return;
  }
  fprintf(d->out, " %s %s", verb(d, d->fault.other),
          d->fault.fault == WEIR_FAULT_SAME_VALUE ? "the same value" : "it");
  if (d->fault.actor.group != d->fault.other.group)
    fputs(", and no barrier orders different groups", d->out);
  else
    fprintf(d->out, ", with no barrier(CLK_%s_MEM_FENCE) between them", missing_fence(d));
}

static void make_remark(struct describer *d, struct weir_remark *remark, struct weir_actor actor,
                        void (*print)(const struct describer *)) {
  const struct weir_site *site = &d->inspection->sites[actor.site];
  d->out = fmemopen(remark->message, sizeof remark->message - 1, "w");
  if (d->out) {
    print(d);
    fclose(d->out);
  }
  if (!remark->message[0] && print == print_second)
    return;
  remark->line = line_at(d->inspection, site->place);
  if (site->call.line)
    remark->call = line_at(d->inspection, site->call);
}

static uint64_t position(const struct weir_site *site) {
  struct weir_source_place place = site->call.line ? site->call : site->place;
  return (uint64_t)place.line << 32 | place.column;
}

/* The other access may have come to the same memory through another argument. */
static void rename_object(struct describer *d) {
  const struct weir_watch *watch = d->inspection->watch;
  uint32_t object = d->inspection->sites[d->fault.actor.site].object;
  if (object >= watch->kernel->argument_count || d->fault.object >= watch->kernel->argument_count)
    return;
  d->fault.offset +=
      (int64_t)(watch->extents[d->fault.object].pointer - watch->extents[object].pointer);
  d->fault.object = object;
}

/* A race is reported at its later line and two barriers at the earlier, whoever ran first. */
static void settle_order(struct describer *d) {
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

static void describe(struct describer *d, struct weir_finding *finding) {
  static const char *const kinds[] = {
      [WEIR_FAULT_RACE] = "race",
      [WEIR_FAULT_SAME_VALUE] = "race",
      [WEIR_FAULT_OTHER_BARRIER] = "barrier",
      [WEIR_FAULT_RETURNED] = "barrier",
      [WEIR_FAULT_SUB_GROUP] = "barrier",
      [WEIR_FAULT_BOUNDS] = "bounds",
      [WEIR_FAULT_UNINIT] = "uninit",
  };
  settle_order(d);
  if (d->fault.bytes && d->fault.object < d->inspection->table->object_count)
    d->object = &d->inspection->objects[d->fault.object];
  finding->kind = kinds[d->fault.fault];
  finding->kernel = d->inspection->watch->kernel->name;
  finding->object = object_name(d);
  finding->count = d->fault.count;
  make_remark(d, &finding->remarks[0], d->fault.actor, print_first);
  make_remark(d, &finding->remarks[1], d->fault.other, print_second);
}

/* A read that races with the first write may come before it. The race is the one fault. */
static bool follows_from_race(const struct weir_inspection *inspection,
                              const struct weir_fault_seen *fault) {
  for (uint32_t i = 0; fault->fault == WEIR_FAULT_UNINIT && i < inspection->fault_count; i++) {
    const struct weir_fault_seen *race = &inspection->faults[i];
    if (race->fault == WEIR_FAULT_RACE && race->object == fault->object &&
        race->other.site == fault->actor.site)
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
    if (!follows_from_race(inspection, &inspection->faults[i]))
      describe(&(struct describer){.inspection = inspection, .fault = inspection->faults[i]},
               &findings[count++]);
  weir_submit_findings(findings, count);
  free(findings);
}
