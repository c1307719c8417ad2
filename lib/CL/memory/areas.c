/* From places and boxes to the checker's areas, with the names that reports give them. */
#include "memory/areas.h"

#include "memory/blocks.h"

static struct weir_block block_at(const struct weir_command *command, struct weir_place place) {
  return place.memory ? (struct weir_block){0}
                      : weir_find_block(command->queue->context, place.start);
}

static struct weir_label label_of(const struct weir_command *command, struct weir_place place) {
  cl_mem memory = place.memory;
  if (memory)
    return (struct weir_label){memory->type == CL_MEM_OBJECT_BUFFER ? "buffer" : "image",
                               memory->object.number, (uintptr_t)memory->data};
  struct weir_block block = block_at(command, place);
  if (!block.size)
    return (struct weir_label){"the host's array", 0, (uintptr_t)place.start};
  return (struct weir_label){block.type == WEIR_SVM_BLOCK ? "an SVM allocation"
                                                          : "a USM allocation",
                             0, (uintptr_t)block.storage.data};
}

static struct weir_area area_of(const struct weir_command *command, struct weir_place place,
                                struct weir_box box) {
  return (struct weir_area){.start = place.start,
                            .row_bytes = box.row_bytes,
                            .rows = box.rows,
                            .slices = box.slices,
                            .row_pitch = place.row_pitch,
                            .slice_pitch = place.slice_pitch,
                            .label = label_of(command, place)};
}

/* SVM's own commands reach an allocation as a kernel does. */
static unsigned side_of(const struct weir_command *command, struct weir_place place) {
  bool is_of_svm =
      command->type == CL_COMMAND_SVM_MEMCPY || command->type == CL_COMMAND_SVM_MEMFILL;
  return place.memory || (is_of_svm && block_at(command, place).size) ? 0 : WEIR_USE_HOST;
}

void weir_record_source(const struct weir_command *command, struct weir_place place,
                        struct weir_box box, bool blocks) {
  struct weir_area area = area_of(command, place, box);
  weir_record_touch(command->record, &area, WEIR_USE_READS | side_of(command, place));
  struct weir_block block = block_at(command, place);
  if (!blocks && !place.memory && (!block.size || block.type == CL_MEM_TYPE_HOST_INTEL))
    weir_record_borrow(command->record, &area);
}

void weir_record_target(const struct weir_command *command, struct weir_place place,
                        struct weir_box box) {
  struct weir_area area = area_of(command, place, box);
  weir_record_touch(command->record, &area, WEIR_USE_WRITES | side_of(command, place));
}

struct weir_area weir_mapped_area(const struct weir_command *command, cl_mem memory,
                                  const struct weir_map_region *region) {
  struct weir_place place = {.start = (char *)region->pointer, .memory = memory};
  struct weir_box box = {region->size[0], region->size[1], region->size[2]};
  if (memory && memory->type != CL_MEM_OBJECT_BUFFER) {
    box.row_bytes *= memory->pixel_bytes;
    place.slice_pitch = (size_t)memory->image.slice_pixels * memory->pixel_bytes;
    place.row_pitch = memory->type == CL_MEM_OBJECT_IMAGE1D_ARRAY
                          ? place.slice_pitch
                          : (size_t)memory->image.row_pixels * memory->pixel_bytes;
  }
  return area_of(command, place, box);
}

void weir_record_mapped(const struct weir_command *command, cl_mem memory,
                        const struct weir_map_region *region) {
  /* The host shares fine-grained memory with kernels, mapped or not. */
  struct weir_block block =
      block_at(command, (struct weir_place){(char *)region->pointer, .memory = memory});
  if (!memory && (block.type != WEIR_SVM_BLOCK || block.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
    return;
  struct weir_area area = weir_mapped_area(command, memory, region);
  weir_record_map(command->record, memory, &area,
                  region->access & WEIR_HOST_WRITES ? WEIR_USE_WRITES : WEIR_USE_READS);
}
