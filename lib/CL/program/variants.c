/* Which variant of a kernel a launch gets.
 *
 * Code that knows its local size is faster, but each size costs a build. So a kernel's first few
 * sizes get their own code, and later ones share generic code until one has run for longer than a
 * build takes. A program that tries 500 sizes then waits for a handful of builds, and a size that
 * matters loses at most about the time of one. Each set of strides that are 1 counts as a size. */
#include "program/executable.h"

#include "waiting.h"

#include <stdlib.h>
#include <string.h>

enum {
  EAGER_SIZES = 3,
  /* Launches of further sizes are not told apart. */
  MAX_CHOICES = 1024,
  LEAST_BUILD_NS = 20000000,
  /* Specialised code saves only a part of the time, so it takes several builds' worth to repay. */
  BUDGET_IN_BUILDS = 4,
};

struct weir_variant_code {
  struct weir_variant variant;
  struct weir_loaded_code loaded;
  struct weir_variant_code *next;
};

struct search {
  const struct weir_container *container;
  struct weir_routine *routine;
  char **log;
  struct weir_ticket *ticket; /* or NULL */
};

static bool same(const struct weir_variant *one, const struct weir_variant *other) {
  return memcmp(one, other, offsetof(struct weir_variant, known[one->known_count])) == 0;
}

/* A copy that can be hashed. */
static struct weir_variant cleared_beyond_count(const struct weir_variant *variant) {
  struct weir_variant copy = {0};
  memcpy(&copy, variant, offsetof(struct weir_variant, known[variant->known_count]));
  return copy;
}

static struct weir_variant generic_of(const struct weir_variant *variant) {
  struct weir_variant generic = *variant;
  memset(generic.local_size, 0, sizeof generic.local_size);
  generic.ones = 0;
  return generic;
}

static bool same_but_for_size(const struct weir_variant *one, const struct weir_variant *other) {
  struct weir_variant generic_one = generic_of(one);
  struct weir_variant generic_other = generic_of(other);
  return same(&generic_one, &generic_other);
}

static bool serves(const struct weir_variant_code *code, const struct weir_variant *wanted) {
  if (same(&code->variant, wanted))
    return true;
  /* Code that was made for uniform groups is not trusted with others. */
  return (code->loaded.code->flags & WEIR_CODE_ANY_LOCAL_SIZE) && wanted->local_size[0] &&
         code->variant.ones == wanted->ones && same_but_for_size(&code->variant, wanted);
}

static const struct weir_code *find_code(const struct weir_routine *routine,
                                         const struct weir_variant *wanted) {
  for (const struct weir_variant_code *code = routine->codes; code; code = code->next)
    if (serves(code, wanted))
      return code->loaded.code;
  return NULL;
}

static unsigned count_sizes(const struct weir_routine *routine, const struct weir_variant *wanted) {
  unsigned count = 0;
  for (const struct weir_variant_code *code = routine->codes; code; code = code->next)
    count += code->variant.local_size[0] && same_but_for_size(&code->variant, wanted);
  return count;
}

/* *found is NULL if there is only a ticket so far. */
static cl_int load_code(const struct search *search, const struct weir_variant *variant,
                        const struct weir_code **found) {
  struct weir_routine *routine = search->routine;
  *found = NULL;
  struct weir_variant_code *code = malloc(sizeof *code);
  if (!code)
    return WEIR_NO_MEMORY();
  code->loaded = (struct weir_loaded_code){0};
  uint64_t started = weir_now_ns();
  cl_int error = weir_code_load(search->container, routine->info->name, variant, search->ticket,
                                &code->loaded, search->log);
  if (error != CL_SUCCESS || !code->loaded.code) {
    free(code);
    return error;
  }
  uint64_t took = weir_now_ns() - started;
  routine->build_ns = took > LEAST_BUILD_NS ? took : LEAST_BUILD_NS;
  code->variant = *variant;
  code->next = routine->codes;
  routine->codes = code;
  *found = code->loaded.code;
  return CL_SUCCESS;
}

static cl_int get_code(const struct search *search, const struct weir_variant *variant,
                       const struct weir_code **found) {
  *found = find_code(search->routine, variant);
  return *found ? CL_SUCCESS : load_code(search, variant, found);
}

static struct weir_choice *find_choice(struct weir_routine *routine,
                                       const struct weir_variant *wanted) {
  struct weir_choice *choice = atomic_load(&routine->choices);
  while (choice && !same(&choice->wanted, wanted))
    choice = choice->next;
  return choice;
}

static cl_int add_choice(const struct search *search, const struct weir_variant *wanted,
                         struct weir_choice **added) {
  struct weir_routine *routine = search->routine;
  struct weir_variant generic = generic_of(wanted);
  if (routine->choice_count >= MAX_CHOICES)
    wanted = &generic;
  *added = find_choice(routine, wanted);
  if (*added)
    return CL_SUCCESS;
  bool is_final = same(wanted, &generic) || find_code(routine, wanted) ||
                  count_sizes(routine, wanted) < EAGER_SIZES;
  const struct weir_code *code = NULL;
  WEIR_TRY(get_code(search, is_final ? wanted : &generic, &code));
  if (!code)
    return CL_SUCCESS;
  struct weir_choice *choice = malloc(sizeof *choice);
  if (!choice)
    return WEIR_NO_MEMORY();
  *choice = (struct weir_choice){.wanted = *wanted,
                                 .code = code,
                                 .budget_ns = (int64_t)routine->build_ns * BUDGET_IN_BUILDS,
                                 .is_final = is_final,
                                 .next = atomic_load(&routine->choices)};
  atomic_store(&routine->choices, choice);
  routine->choice_count++;
  *added = choice;
  return CL_SUCCESS;
}

static bool is_due(const struct weir_choice *choice) {
  return !atomic_load(&choice->is_final) && atomic_load(&choice->budget_ns) <= 0;
}

/* If the build fails, the generic code stays. */
static void promote(struct search search, struct weir_choice *choice) {
  char *log = NULL;
  search.log = &log;
  const struct weir_code *code = NULL;
  if (get_code(&search, &choice->wanted, &code) == CL_SUCCESS)
    atomic_store(&choice->code, code);
  free(log);
  atomic_store(&choice->is_final, true);
}

cl_int weir_choose_code(struct weir_routine *routine, const struct weir_variant *wanted,
                        struct weir_ticket *ticket, struct weir_choice **choice, char **log) {
  *choice = atomic_load(&routine->last_choice);
  if (*choice && same(&(*choice)->wanted, wanted) && !is_due(*choice))
    return CL_SUCCESS;
  *choice = find_choice(routine, wanted);
  if (!*choice || is_due(*choice)) {
    struct weir_variant whole = cleared_beyond_count(wanted);
    pthread_mutex_lock(&routine->lock);
    struct search search = {routine->executable->container, routine, log,
                            routine->codes ? NULL : ticket};
    cl_int error = add_choice(&search, &whole, choice);
    if (error == CL_SUCCESS && *choice && is_due(*choice))
      promote(search, *choice);
    pthread_mutex_unlock(&routine->lock);
    WEIR_TRY(error);
  }
  atomic_store_explicit(&routine->last_choice, *choice, memory_order_release);
  return CL_SUCCESS;
}

cl_int weir_redeem_code(struct weir_routine *routine, const struct weir_variant *wanted,
                        struct weir_ticket *ticket, struct weir_choice **choice,
                        const struct weir_code **code, char **log) {
  struct search search = {routine->executable->container, routine, log, ticket};
  struct weir_variant whole = cleared_beyond_count(wanted);
  pthread_mutex_lock(&routine->lock);
  cl_int error = load_code(&search, &whole, code);
  search.ticket = NULL;
  if (error == CL_SUCCESS)
    error = add_choice(&search, &whole, choice);
  pthread_mutex_unlock(&routine->lock);
  return error;
}

void weir_unload_routine(struct weir_routine *routine) {
  for (struct weir_choice *choice = routine->choices, *next; choice; choice = next) {
    next = choice->next;
    free(choice);
  }
  for (struct weir_variant_code *code = routine->codes, *next; code; code = next) {
    next = code->next;
    weir_code_unload(&code->loaded);
    free(code);
  }
}
