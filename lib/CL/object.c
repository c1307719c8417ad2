/* Slots and reference counts. */
#include "object.h"

#include "bounds.h"
#include "findings/origins.h"
#include "locks.h"

#include <stdlib.h>
#include <string.h>

static const uint64_t ONE_REFERENCE = UINT64_C(1) << 32;

static struct weir_object *reuse_slot(struct weir_kind *kind, uint32_t *number) {
  struct weir_object *slot = NULL;
  weir_lock(WEIR_LOCK_SLOTS);
  *number = ++kind->created;
  if (kind->released > WEIR_HANDLE_QUARANTINE) {
    slot = kind->oldest;
    kind->oldest = slot->next_released;
    kind->released--;
  }
  weir_unlock(WEIR_LOCK_SLOTS);
  return slot;
}

void *weir_new_object(struct weir_kind *kind) {
  uint32_t number = 0;
  struct weir_object *object = reuse_slot(kind, &number);
  if (object) {
    memset(object + 1, 0, kind->size - sizeof *object);
    object->generation++;
  } else {
    object = calloc(1, kind->size);
    if (!object)
      return NULL;
    object->dispatch = &weir_dispatch;
  }
  object->number = number;
  atomic_store_explicit(&object->counts, ONE_REFERENCE, memory_order_relaxed);
  atomic_store_explicit(&object->kind, kind, memory_order_relaxed);
  object->origin = weir_note_origin(weir_current_call, kind->name, &object->counts);
  return object;
}

static void destroy(struct weir_object *object) {
  struct weir_kind *kind = atomic_load_explicit(&object->kind, memory_order_relaxed);
  atomic_store_explicit(&object->kind, NULL, memory_order_relaxed);
  weir_forget_origin(object->origin);
  kind->destroy(object);
  object->next_released = NULL;
  weir_lock(WEIR_LOCK_SLOTS);
  if (kind->released++ == 0)
    kind->oldest = object;
  else
    kind->newest->next_released = object;
  kind->newest = object;
  weir_unlock(WEIR_LOCK_SLOTS);
}

static void subtract(struct weir_object *object, uint64_t amount) {
  if (atomic_fetch_sub(&object->counts, amount) == amount)
    destroy(object);
}

void weir_discard(void *object) {
  subtract(object, ONE_REFERENCE);
}

void weir_explain_handle(const void *handle, const struct weir_kind *kind) {
  const struct weir_object *object = handle;
  const char *found = "NULL";
  if (object && object->dispatch != &weir_dispatch) {
    found = "another platform's object";
  } else if (object) {
    const struct weir_kind *actual = atomic_load(&object->kind);
    found = actual ? actual->name : "a released object";
  }
  weir_explain_failure(kind->invalid_name, "expected %s, but got %s", kind->name, found);
}

cl_int weir_retain(void *handle, const struct weir_kind *kind) {
  WEIR_CHECK(handle, *kind);
  struct weir_object *object = handle;
  atomic_fetch_add_explicit(&object->counts, ONE_REFERENCE, memory_order_relaxed);
  return CL_SUCCESS;
}

cl_int weir_release(void *handle, const struct weir_kind *kind) {
  WEIR_CHECK(handle, *kind);
  struct weir_object *object = handle;
  uint64_t counts = atomic_load_explicit(&object->counts, memory_order_relaxed);
  do {
    if (counts < ONE_REFERENCE) {
      weir_explain_failure(kind->invalid_name, "it was released more often than retained");
      return kind->invalid;
    }
  } while (!atomic_compare_exchange_weak(&object->counts, &counts, counts - ONE_REFERENCE));
  if (counts == ONE_REFERENCE)
    destroy(object);
  return CL_SUCCESS;
}

cl_uint weir_reference_count(const void *object) {
  const struct weir_object *header = object;
  cl_uint references = (cl_uint)(atomic_load(&header->counts) / ONE_REFERENCE);
  /* An object that only other objects keep alive still has a reference, as far as callers see. */
  return references ? references : 1;
}

bool weir_is_released(const void *object) {
  const struct weir_object *header = object;
  return atomic_load(&header->counts) < ONE_REFERENCE;
}

void *weir_hold(void *object) {
  struct weir_object *header = object;
  if (header)
    atomic_fetch_add_explicit(&header->counts, 1, memory_order_relaxed);
  return object;
}

void weir_drop(void *object) {
  if (object)
    subtract(object, 1);
}

cl_int weir_push_destructor(struct weir_destructor *_Atomic *stack, void (*function)(void),
                            void *user_data) {
  WEIR_REQUIRE(function, CL_INVALID_VALUE, "the callback is NULL");
  struct weir_destructor *top = malloc(sizeof *top);
  if (!top)
    return WEIR_NO_MEMORY();
  *top = (struct weir_destructor){.function = function, .user_data = user_data};
  weir_lock(WEIR_LOCK_CALLBACKS);
  top->next = atomic_exchange(stack, top);
  weir_unlock(WEIR_LOCK_CALLBACKS);
  return CL_SUCCESS;
}

bool weir_pop_destructor(struct weir_destructor *_Atomic *stack, struct weir_destructor *top) {
  struct weir_destructor *popped = atomic_load(stack);
  if (!popped)
    return false;
  *top = *popped;
  atomic_store(stack, popped->next);
  free(popped);
  return true;
}

void *weir_duplicate(const void *bytes, size_t size) {
  void *copy = malloc(size ? size : 1);
  if (copy && size)
    memcpy(copy, bytes, size);
  return copy;
}
