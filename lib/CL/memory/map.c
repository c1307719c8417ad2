/* Mapping and unmapping. They move no data, and only keep the books and the order of commands. */
#include "memory/areas.h"

#include "memory/defined.h"
#include "settings.h"

#include <stdlib.h>

struct weir_mapping {
  struct weir_map_region region;
  struct weir_mapping *next;
};

cl_int weir_check_map_flags(cl_map_flags flags, enum weir_host_access *access) {
  const cl_map_flags keeping = CL_MAP_READ | CL_MAP_WRITE;
  WEIR_REQUIRE(!(flags & ~keeping) || flags == CL_MAP_WRITE_INVALIDATE_REGION, CL_INVALID_VALUE,
               "0x%lx is no valid set of map flags", flags);
  *access = (flags & CL_MAP_READ ? WEIR_HOST_READS : WEIR_HOST_NONE) |
            (flags & ~(cl_map_flags)CL_MAP_READ ? WEIR_HOST_WRITES : WEIR_HOST_NONE);
  return CL_SUCCESS;
}

static void add_mapping(cl_mem memory, struct weir_mapping *mapping) {
  pthread_mutex_lock(&memory->lock);
  mapping->next = memory->mappings;
  memory->mappings = mapping;
  memory->map_count++;
  pthread_mutex_unlock(&memory->lock);
}

static struct weir_mapping *take_mapping(cl_mem memory, const void *pointer) {
  pthread_mutex_lock(&memory->lock);
  struct weir_mapping **link = &memory->mappings;
  while (*link && (*link)->region.pointer != pointer)
    link = &(*link)->next;
  struct weir_mapping *mapping = *link;
  if (mapping) {
    *link = mapping->next;
    memory->map_count--;
  }
  pthread_mutex_unlock(&memory->lock);
  return mapping;
}

void weir_forget_mappings(cl_mem memory) {
  while (memory->mappings)
    free(take_mapping(memory, memory->mappings->region.pointer));
}

static bool conflict(const struct weir_map_region *one, const struct weir_map_region *other) {
  bool overlap = true;
  for (int axis = 0; axis < 3; axis++)
    overlap &= one->origin[axis] < other->origin[axis] + other->size[axis] &&
               other->origin[axis] < one->origin[axis] + one->size[axis];
  return overlap && (one->access & other->access & WEIR_HOST_WRITES);
}

static bool conflicts_with_mappings(cl_mem memory, const struct weir_map_region *region) {
  pthread_mutex_lock(&memory->lock);
  const struct weir_mapping *mapping = memory->mappings;
  while (mapping && !conflict(&mapping->region, region))
    mapping = mapping->next;
  pthread_mutex_unlock(&memory->lock);
  return mapping != NULL;
}

static void lend_area(struct weir_command *command, uint64_t first, uint64_t end) {
  (void)first;
  (void)end;
  const struct weir_area *area = command->payload;
  for (size_t slice = 0; slice < area->slices; slice++)
    for (size_t row = 0; row < area->rows; row++)
      weir_lend_to_host((const char *)area->start + slice * area->slice_pitch +
                            row * area->row_pitch,
                        area->row_bytes);
}

/* A map has a region, and an unmap none. */
static cl_int enqueue(const struct weir_submission *submission, cl_mem memory, const void *pointer,
                      const struct weir_map_region *region) {
  static const struct weir_action nothing = {0};
  static const struct weir_action lending = {.run = lend_area};
  bool lends = weir_settings()->checks && region && region->access & WEIR_HOST_WRITES;
  struct weir_command *command =
      weir_new_command(submission, lends ? &lending : &nothing, sizeof(struct weir_area), 1);
  if (!command)
    return WEIR_NO_MEMORY();
  weir_command_hold(command, memory);
  if (lends)
    *(struct weir_area *)command->payload = weir_mapped_area(command, memory, region);
  if (command->record && region)
    weir_record_mapped(command, memory, region);
  else if (command->record)
    weir_record_unmap(command->record, memory, pointer);
  return weir_enqueue(submission, command);
}

cl_int weir_enqueue_address_map(const struct weir_submission *submission,
                                const struct weir_map_region *region) {
  return enqueue(submission, NULL, region->pointer, region);
}

cl_int weir_enqueue_address_unmap(const struct weir_submission *submission, const void *pointer) {
  return enqueue(submission, NULL, pointer, NULL);
}

cl_int weir_enqueue_map(const struct weir_submission *submission, cl_mem memory,
                        const struct weir_map_region *region) {
  WEIR_TOLERATE(!(weir_settings()->debug || weir_settings()->checks) ||
                    !conflicts_with_mappings(memory, region),
                CL_INVALID_OPERATION, "the region overlaps one that is mapped for writing");
  struct weir_mapping *mapping = malloc(sizeof *mapping);
  if (!mapping)
    return WEIR_NO_MEMORY();
  mapping->region = *region;
  add_mapping(memory, mapping);
  cl_int error = enqueue(submission, memory, region->pointer, region);
  if (error != CL_SUCCESS)
    free(take_mapping(memory, region->pointer));
  return error;
}

static cl_int map_buffer(const struct weir_submission *submission, cl_mem buffer,
                         cl_map_flags flags, size_t offset, size_t size) {
  WEIR_TRY(weir_check_submission(submission));
  enum weir_host_access access = WEIR_HOST_NONE;
  WEIR_TRY(weir_check_map_flags(flags, &access));
  WEIR_TRY(weir_check_buffer(submission->queue, buffer, access));
  WEIR_REQUIRE(size, CL_INVALID_VALUE, "the size is 0");
  WEIR_TRY(weir_check_range(buffer, offset, size));
  struct weir_map_region region = {buffer->data + offset, {offset}, {size, 1, 1}, access};
  return weir_enqueue_map(submission, buffer, &region);
}

void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                         cl_event *event, cl_int *errcode_ret) {
  WEIR_ENTER();
  cl_int error = map_buffer(WEIR_SUBMISSION(CL_COMMAND_MAP_BUFFER, blocking_map), buffer, map_flags,
                            offset, size);
  weir_set_error(errcode_ret, error);
  return error == CL_SUCCESS ? buffer->data + offset : NULL;
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void *mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event *event_wait_list,
                               cl_event *event) {
  WEIR_ENTER();
  const struct weir_submission *submission = WEIR_SUBMISSION(CL_COMMAND_UNMAP_MEM_OBJECT, false);
  WEIR_TRY(weir_check_submission(submission));
  WEIR_TRY(weir_check_memory(command_queue, memobj, WEIR_HOST_NONE));
  struct weir_mapping *mapping = take_mapping(memobj, mapped_ptr);
  WEIR_REQUIRE(mapping, CL_INVALID_VALUE, "%p is not a mapping of this object", mapped_ptr);
  cl_int error = enqueue(submission, memobj, mapped_ptr, NULL);
  if (error == CL_SUCCESS)
    free(mapping);
  else
    add_mapping(memobj, mapping);
  return error;
}
