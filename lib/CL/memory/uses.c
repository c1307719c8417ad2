/* The uses are one array, from which those of ended commands go when it is full or searched. A
 * process without USM blocks notes nothing. */
#include "memory/uses.h"

#include "locks.h"

#include <stdlib.h>

enum {
  LEAST_CAPACITY = 16
};

struct use {
  struct weir_command *command; /* retained */
  cl_context context;
  const void *address;
};

/* Under WEIR_LOCK_STORAGE. */
static struct use *uses;
static size_t use_count;
static size_t capacity;

static void drop_ended(void) {
  size_t kept = 0;
  for (size_t index = 0; index < use_count; index++) {
    if (atomic_load(&uses[index].command->status) > CL_COMPLETE)
      uses[kept++] = uses[index];
    else
      weir_command_release(uses[index].command);
  }
  use_count = kept;
}

static bool make_room(void) {
  if (use_count < capacity)
    return true;
  drop_ended();
  size_t wanted = 2 * use_count + LEAST_CAPACITY;
  struct use *resized = wanted == capacity ? uses : reallocarray(uses, wanted, sizeof *uses);
  if (resized) {
    uses = resized;
    capacity = wanted;
  }
  return use_count < capacity;
}

void weir_note_use(struct weir_command *command, const void *address) {
  if (!weir_has_usm_blocks())
    return;
  weir_lock(WEIR_LOCK_STORAGE);
  bool has_room = make_room();
  if (has_room)
    uses[use_count++] =
        (struct use){weir_command_retain(command), command->queue->context, address};
  weir_unlock(WEIR_LOCK_STORAGE);
  if (!has_room)
    atomic_store(&command->error, WEIR_NO_MEMORY());
}

static bool is_use_of(const struct use *use, const struct weir_block *block) {
  return use->context == block->context &&
         (!use->address || (uintptr_t)use->address - (uintptr_t)block->storage.data <= block->size);
}

static void free_storage(struct weir_command *command) {
  weir_free_storage(*(struct weir_storage *)command->payload);
}

/* With the lock held. A command of no queue, which follows the block's `count` uses. */
static struct weir_command *create_freeing(const struct weir_block *block, size_t count) {
  static const struct weir_action action = {.end = free_storage};
  struct weir_command *freeing =
      weir_command_create(&action, (struct weir_room){sizeof block->storage, 0, count});
  if (!freeing)
    return NULL;
  freeing->work.owner = freeing;
  for (size_t index = 0; index < use_count; index++)
    if (is_use_of(&uses[index], block))
      weir_command_follow(freeing, uses[index].command, false);
  return freeing;
}

cl_int weir_free_usm_block(cl_context context, const void *pointer, bool waits) {
  struct weir_block block = weir_find_block(context, pointer);
  WEIR_REQUIRE(block.storage.data == pointer && block.type != WEIR_SVM_BLOCK, CL_INVALID_VALUE,
               "%p is not the start of an allocation", pointer);
  weir_lock(WEIR_LOCK_STORAGE);
  drop_ended();
  size_t count = 0;
  for (size_t index = 0; index < use_count; index++)
    count += is_use_of(&uses[index], &block);
  struct weir_command *freeing = count ? create_freeing(&block, count) : NULL;
  weir_unlock(WEIR_LOCK_STORAGE);
  if (count && !freeing)
    return WEIR_NO_MEMORY();
  struct weir_storage storage = weir_take_block(context, pointer, false).storage;
  if (!freeing) {
    weir_free_storage(storage);
    return CL_SUCCESS;
  }
  *(struct weir_storage *)freeing->payload = storage;
  weir_command_start(weir_command_retain(freeing));
  if (waits)
    weir_command_wait(freeing);
  weir_command_release(freeing);
  return CL_SUCCESS;
}
