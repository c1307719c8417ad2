/* An executable: the result of a successful build, with the code made for it so far. Launches hold
 * it, so a program may be built anew or released while they run. */
#ifndef WEIR_EXECUTABLE_H
#define WEIR_EXECUTABLE_H

#include "compiler/compiler.h"
#include "context.h"

#include <pthread.h>

struct weir_variant_code;

/* The code that serves one wanted variant: specialised for its local size, or else generic. */
struct weir_choice {
  struct weir_variant wanted;
  const struct weir_code *_Atomic code;
  /* Unless the choice is final: the time that launches may still spend before a build pays. */
  _Atomic int64_t budget_ns;
  atomic_bool is_final;
  struct weir_choice *next;
};

/* What is known of one kernel function. Its lists only grow, under `lock`, and are read without. */
struct weir_routine {
  struct weir_executable *executable;
  const struct weir_kernel_info *info;
  struct weir_choice *_Atomic last_choice;
  struct weir_choice *_Atomic choices;
  /* What a work-item took lately, or 0 before the first launch. */
  _Atomic uint64_t item_picoseconds;
  pthread_mutex_t lock;
  unsigned choice_count;
  struct weir_variant_code *codes;
  uint64_t build_ns;
};

struct weir_executable {
  struct weir_object object;
  struct weir_container *container;
  /* The program-scope variables of each device of the context, from its first launch on. */
  void *_Atomic *variables;
  cl_uint device_count;
  struct weir_routine *routines;
};

/* Takes over the container, also if it fails for want of memory and returns NULL. The caller gets a
 * hold. Objects and libraries are kept in this form too, and have no routines. */
struct weir_executable *weir_executable_create(struct weir_container *container,
                                               cl_context context);

/* For a launch on the context's device with this index. *variables is NULL if there are none. */
cl_int weir_program_variables(struct weir_executable *executable, cl_uint device, void **variables);

/* Finds, or builds, code for a variant. On failure *log is the reason, to be freed, or NULL. Given
 * a blank ticket, it may fill that in and leave *choice NULL, if the routine has no code yet. */
cl_int weir_choose_code(struct weir_routine *routine, const struct weir_variant *wanted,
                        struct weir_ticket *ticket, struct weir_choice **choice, char **log);

/* The rest of such a call. *code is the ticket's own, whatever other threads have built since. */
cl_int weir_redeem_code(struct weir_routine *routine, const struct weir_variant *wanted,
                        struct weir_ticket *ticket, struct weir_choice **choice,
                        const struct weir_code **code, char **log);

void weir_unload_routine(struct weir_routine *routine);

#endif
