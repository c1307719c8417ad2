/* What all OpenCL objects share: a slot, a kind and a count of who needs them.
 *
 * The loader reads a handle's dispatch pointer before the driver can check the handle. So objects
 * live in slots that are never unmapped and keep that pointer, and a released slot is reused only
 * after WEIR_HANDLE_QUARANTINE others of its kind. */
#ifndef WEIR_OBJECT_H
#define WEIR_OBJECT_H

#include "api.h"

#include <stdatomic.h>

struct weir_object;
struct weir_origin;

struct weir_kind {
  const char *name;
  cl_int invalid; /* the error for a handle that is not of this kind */
  const char *invalid_name;
  size_t size;
  /* Frees what the object owns. It also gets objects that were only partly set up. */
  void (*destroy)(void *object);
  /* Released slots, the oldest first. */
  struct weir_object *oldest;
  struct weir_object *newest;
  size_t released;
  uint32_t created;
};

#define WEIR_KIND(noun, type, error, destructor)                                                   \
  {.name = (noun),                                                                                 \
   .invalid = (error),                                                                             \
   .invalid_name = #error,                                                                         \
   .size = sizeof(type),                                                                           \
   .destroy = (destructor)}

/* The first member of every object. */
struct weir_object {
  const struct weir_dispatch_table *dispatch;
  struct weir_kind *_Atomic kind; /* NULL once released */
  /* The application's references in the high half, and the driver's holds in the low half. */
  _Atomic uint64_t counts;
  /* Tells apart the objects that have lived in this slot. */
  uint64_t generation;
  struct weir_object *next_released;
  /* Counts the objects of its kind from 1, for reports. */
  uint32_t number;
  struct weir_origin *origin; /* NULL unless leaks are looked for */
};

/* A zeroed object with one reference, or NULL. */
void *weir_new_object(struct weir_kind *kind);
/* Gives up the reference of an object that the application never got. */
void weir_discard(void *object);

static inline bool weir_is(const void *handle, const struct weir_kind *kind) {
  const struct weir_object *object = handle;
  return object && object->dispatch == &weir_dispatch &&
         atomic_load_explicit(&object->kind, memory_order_relaxed) == kind;
}

void weir_explain_handle(const void *handle, const struct weir_kind *kind) __attribute__((cold));

/* Returns the kind's error from the calling function unless `handle` is a live object of it. */
#define WEIR_CHECK(handle, kind)                                                                   \
  do {                                                                                             \
    if (!(handle) || !weir_is(handle, &(kind))) {                                                  \
      weir_explain_handle(handle, &(kind));                                                        \
      return weir_invalid(&(kind));                                                                \
    }                                                                                              \
  } while (0)

static inline cl_int weir_invalid(const struct weir_kind *kind) {
  return kind->invalid < 0 ? kind->invalid : CL_INVALID_VALUE;
}

/* The application's side: these check the handle. */
cl_int weir_retain(void *handle, const struct weir_kind *kind);
cl_int weir_release(void *handle, const struct weir_kind *kind);
cl_uint weir_reference_count(const void *object);
/* Whether only the driver's holds are left. */
bool weir_is_released(const void *object);

/* Defines the two entry points of a kind that needs nothing else of them. */
#define WEIR_RETAIN_AND_RELEASE(retain, release, type, kind)                                       \
  cl_int retain(type handle) {                                                                     \
    WEIR_ENTER();                                                                                  \
    return weir_retain(handle, &(kind));                                                           \
  }                                                                                                \
  cl_int release(type handle) {                                                                    \
    WEIR_ENTER();                                                                                  \
    return weir_release(handle, &(kind));                                                          \
  }

/* The driver's side. Both take NULL, and weir_hold returns its argument. */
void *weir_hold(void *object);
void weir_drop(void *object);

/* A stack of functions to call when an object is destroyed. */
struct weir_destructor {
  void (*function)(void);
  void *user_data;
  struct weir_destructor *next;
};

cl_int weir_push_destructor(struct weir_destructor *_Atomic *stack, void (*function)(void),
                            void *user_data);
bool weir_pop_destructor(struct weir_destructor *_Atomic *stack, struct weir_destructor *top);

/* A copy of `size` bytes, or NULL if there is no memory. */
void *weir_duplicate(const void *bytes, size_t size);

#endif
