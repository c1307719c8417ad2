/* Names work-items, objects and their elements as the source does. */
#include "check/names.h"

#include <inttypes.h>

static void print_ids(const struct weir_describer *d, const char *before, const uint64_t ids[3]) {
  uint64_t dimensions = d->inspection->launch->work_dim;
  fprintf(d->out, "%s%s", before, dimensions > 1 ? "(" : "");
  for (uint64_t axis = 0; axis < dimensions && axis < 3; axis++)
    fprintf(d->out, "%s%" PRIu64, axis ? "," : "", ids[axis]);
  fputs(dimensions > 1 ? ")" : "", d->out);
}

void weir_print_actor(const struct weir_describer *d, struct weir_actor actor) {
  uint64_t group[3];
  uint64_t size[3];
  weir_group_shape(d->inspection->launch, actor.group, group, size);
  const uint64_t item[3] = {actor.item % size[0], actor.item / size[0] % size[1],
                            actor.item / size[0] / size[1]};
  print_ids(d, "work-item ", item);
  print_ids(d, " of group ", group);
}

const char *weir_verb_of(const struct weir_describer *d, struct weir_actor actor) {
  uint32_t flags = d->inspection->sites[actor.site].flags;
  if (flags & WEIR_SITE_ASYNC)
    return flags & WEIR_SITE_WRITES ? "starts a copy that writes" : "starts a copy that reads";
  if (flags & WEIR_SITE_ATOMIC && !(flags & WEIR_SITE_POLLS))
    return flags & WEIR_SITE_WRITES ? "atomically updates" : "atomically reads";
  return flags & WEIR_SITE_WRITES ? "writes" : "reads";
}

const char *weir_object_name(const struct weir_describer *d) {
  const struct weir_kernel_info *kernel = d->inspection->watch->kernel;
  if (!d->object)
    return "";
  return d->fault.object < kernel->argument_count ? kernel->arguments[d->fault.object].name
                                                  : d->inspection->text + d->object->name;
}

int64_t weir_element_bytes(const struct weir_describer *d) {
  return d->object->element_bytes ? d->object->element_bytes
                                  : d->inspection->sites[d->fault.actor.site].element_bytes;
}

static int64_t rounded_down(int64_t dividend, int64_t divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

static void print_indices(const struct weir_describer *d, int64_t index, unsigned inner) {
  int64_t length = inner < 2 ? d->object->inner[inner] : 0;
  if (length) {
    print_indices(d, rounded_down(index, length), inner + 1);
    index -= rounded_down(index, length) * length;
  }
  fprintf(d->out, "[%" PRId64 "]", index);
}

static bool is_plain_variable(const struct weir_describer *d) {
  return d->object->bytes && d->object->bytes == (uint64_t)weir_element_bytes(d) &&
         (uint64_t)d->fault.offset < d->object->bytes;
}

const struct weir_extent *weir_image_of(const struct weir_describer *d) {
  const struct weir_watch *watch = d->inspection->watch;
  bool is_argument = d->object && d->fault.object < watch->kernel->argument_count;
  return is_argument && watch->extents[d->fault.object].pixel_bytes
             ? &watch->extents[d->fault.object]
             : NULL;
}

void weir_print_coordinates(const struct weir_describer *d, const int64_t at[3],
                            const char *between) {
  cl_mem_object_type type = d->inspection->watch->kernel->arguments[d->fault.object].image_type;
  bool has_both = type == CL_MEM_OBJECT_IMAGE2D_ARRAY || type == CL_MEM_OBJECT_IMAGE3D;
  fprintf(d->out, "%" PRId64, at[0]);
  if (has_both || type == CL_MEM_OBJECT_IMAGE2D)
    fprintf(d->out, "%s%" PRId64, between, at[1]);
  if (has_both || type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    fprintf(d->out, "%s%" PRId64, between, at[2]);
}

static void print_pixel(const struct weir_describer *d, const struct weir_extent *extent) {
  const struct weir_image *image = &extent->image;
  int64_t index = d->fault.offset / extent->pixel_bytes;
  int64_t in_layer = image->depth > 1 ? index % image->slice_pixels : index;
  int64_t at[3] = {image->height > 1 ? in_layer % image->row_pixels : in_layer,
                   image->height > 1 ? in_layer / image->row_pixels : 0,
                   image->depth > 1 ? index / image->slice_pixels : 0};
  if (d->fault.fault == WEIR_FAULT_IMAGE_BOUNDS) {
    const int32_t *given = d->fault.coordinates;
    bool has_layers_in_y = d->inspection->watch->kernel->arguments[d->fault.object].image_type ==
                           CL_MEM_OBJECT_IMAGE1D_ARRAY;
    memcpy(at, (int64_t[]){given[0], given[1], given[has_layers_in_y ? 1 : 2]}, sizeof at);
  }
  fputs("pixel (", d->out);
  weir_print_coordinates(d, at, ",");
  fprintf(d->out, ") of %s", weir_object_name(d));
}

void weir_print_access(const struct weir_describer *d, struct weir_actor actor) {
  static const char *const spaces[] = {"private", "global", "constant", "local"};
  weir_print_actor(d, actor);
  fprintf(d->out, " %s ", weir_verb_of(d, actor));
  if (weir_is_indirect(d->fault.object)) {
    fprintf(d->out, "byte %" PRId64 " of an SVM or USM allocation", d->fault.offset);
    return;
  }
  if (!d->object) {
    fprintf(d->out,
            d->fault.object == WEIR_UNKNOWN_OBJECT ? "address 0x%" PRIx64
                                                   : "byte %" PRId64 " of the program's variables",
            d->fault.offset);
    return;
  }
  if (weir_image_of(d)) {
    print_pixel(d, weir_image_of(d));
    return;
  }
  fprintf(d->out, "%s %s", spaces[d->object->space], weir_object_name(d));
  if (!is_plain_variable(d))
    print_indices(d, rounded_down(d->fault.offset, weir_element_bytes(d)), 0);
}
