/* What the generator's files share.
 *
 * The generator aims at valid kernels but does not prove them so. It writes the indices, guards and
 * barriers that a programmer might, and repair_program mends what the oracle then refuses. So a
 * guard is often all that keeps an access in bounds, and a barrier all that orders two accesses. */
#ifndef BARRIERS_GENERATOR_H
#define BARRIERS_GENERATOR_H

#include "tree.h"

enum {
  MAX_MEMBERS = 12,
  MAX_OPEN_LABELS = 4
};

struct set {
  struct object *members[MAX_MEMBERS];
  unsigned count;
};

/* An array that work-items write, and an index that differs for each of them. */
struct claim {
  struct object *object;
  struct expression *index;
};

struct open_label {
  int number;
  bool is_convergent;
};

struct generator {
  struct program *program;
  struct function *function; /* the one being made, or NULL for the kernel */
  bool has_barriers;
  /* A few idioms and little else, as in most real kernels. */
  bool is_small;
  /* It asks only for global ids, and `lid`, `group` and `size` are made up from those. */
  bool ignores_groups;
  bool uses_sub_groups;
  int budget; /* statements still to make */
  int call_budget;

  /* Linear ids and sizes: in the group, and in the whole range. */
  struct expression *lid, *gid, *size, *total, *group;
  /* Arguments: a bound near the range's size, one within the group's, 0, and nearly 2^32. */
  struct expression *n, *k, *zero, *huge;
  struct object *alike; /* a buffer whose elements are all the same */

  struct set uniforms;  /* private scalars, assigned the same value by all */
  struct set variables; /* private scalars, vectors, arrays and structs */
  struct set pointers;
  struct set inputs;          /* read-only global and constant arrays */
  struct set locals;          /* local arrays */
  struct set counters;        /* local and global arrays for atomics */
  struct object *out;         /* a row for each variable that is kept at the end */
  struct object *cells;       /* global: a few elements for each work-item */
  struct object *cells_alias; /* the same buffer as another argument, or NULL */
  struct object *tiles;       /* global: tile_size elements for each group */
  unsigned tile_size;
  struct type record;

  int label_count;
  struct open_label open_labels[MAX_OPEN_LABELS];
  unsigned open_label_count;
};

/* What holds at the place where code is being made. */
struct scope {
  unsigned depth;
  bool is_convergent; /* the group is together, and barriers may stand here */
  bool is_uniform;    /* every branch on the way was uniform */
  bool splits_sub_groups;
  bool in_loop, in_switch;
  bool loop_is_convergent;
  struct expression *counter; /* of the innermost loop, if any */
  bool counter_is_uniform;
  struct claim claim;
};

/* generate.c */
void define_ids(struct generator *g, struct statement **list);
/* sum * 31 + each number in `part`, in turn. `sum` may be NULL. */
struct expression *digest(struct generator *g, struct expression *sum, struct expression *part);

/* launch.c */
void choose_launch(struct program *p, bool is_small);
unsigned kept_offset(const struct program *p);

/* objects.c */
struct object *new_object(struct generator *g, const char *prefix, enum space space,
                          struct type type, unsigned count);
/* Whether another object would still leave enough for the end of the kernel. */
bool has_room(const struct generator *g);
struct object *any_of(struct generator *g, const struct set *set);
struct object *add_member(struct set *set, struct object *object);
struct type any_number_type(struct generator *g, unsigned vector_percent);
struct expression *new_variable(struct generator *g, const char *prefix, struct type type);
/* A global buffer with data in it. */
struct object *new_buffer(struct generator *g, const char *prefix, struct type type, unsigned count,
                          bool is_read_only);
/* Another argument for the same buffer. */
struct object *new_alias(struct generator *g, struct object *original);
struct expression *scalar_argument(struct generator *g, const char *name, enum base base,
                                   uint64_t value);
/* The value as a literal, or as an argument that the compiler cannot know. */
struct expression *literal_or_argument(struct generator *g, const char *name, unsigned value);
void declare_objects(struct generator *g);
void declare_variables(struct generator *g);

/* indices.c */
enum base index_base(struct generator *g);
struct expression *any_id(struct generator *g);
struct expression *small_uniform(struct generator *g, const struct scope *scope);
struct expression *any_index(struct generator *g, const struct scope *scope, unsigned count);
struct expression *bounded(struct program *program, struct expression *index, unsigned count);
struct expression *tile_index(struct generator *g, struct expression *within);
struct claim any_claim(struct generator *g);

/* expressions.c */
struct expression *any_value(struct generator *g, const struct scope *scope, struct type type,
                             unsigned depth);
struct expression *uniform_value(struct generator *g, const struct scope *scope, struct type type);
struct expression *id_test(struct generator *g, const struct scope *scope);
/* One to three tests of ids, joined. */
struct expression *id_tests(struct generator *g, const struct scope *scope);
struct expression *varying_test(struct generator *g, const struct scope *scope);
struct expression *uniform_test(struct generator *g, const struct scope *scope);
/* A number or a vector inside the object. */
struct expression *any_part(struct generator *g, const struct scope *scope, struct object *object,
                            struct expression *index);
struct expression *private_part(struct generator *g, const struct scope *scope);
struct expression *pointer_value(struct generator *g, const struct scope *scope, enum base base);

/* statements.c. Each returns a list. */
struct statement *chain(struct statement *first, struct statement *second);
struct statement *assignment(struct generator *g, struct expression *to, struct expression *value);
struct statement *accumulation(struct generator *g, struct expression *to,
                               struct expression *value);
struct statement *guarded(struct generator *g, struct expression *condition,
                          struct statement *body);
struct statement *barrier(struct generator *g, enum fence fence);
struct statement *shared_store(struct generator *g, const struct scope *scope);
struct scope nested(const struct scope *scope, bool is_uniform);
struct statement *any_statements(struct generator *g, const struct scope *scope, unsigned count);
struct statement *close_labels(struct generator *g, bool convergent_too);

/* loops.c */
struct statement *counting_loop(struct generator *g, struct expression *start,
                                struct expression *end, struct expression *stride);
struct scope inside(const struct scope *scope, const struct statement *loop, bool is_uniform,
                    bool may_hold_barriers);
/* A few trips, the same for the whole group. */
struct statement *short_loop(struct generator *g, const struct scope *scope);
/* Gives the loop an unroll pragma, this often. */
void maybe_unroll(struct generator *g, struct statement *loop, unsigned percent);
struct statement *any_loop(struct generator *g, const struct scope *scope);

/* idioms.c */
/* Makes the value part of the kernel's results. */
struct statement *observe(struct generator *g, struct expression *value);
struct statement *any_idiom(struct generator *g, const struct scope *scope);

/* matrices.c */
struct statement *row_walk(struct generator *g, const struct scope *scope);
struct statement *plane_sweep(struct generator *g, const struct scope *scope);
struct statement *array_sweep(struct generator *g, const struct scope *scope);

/* calls.c */
void define_function(struct generator *g);
/* NULL if no function may be called here. */
struct statement *any_call(struct generator *g, const struct scope *scope);

/* repair.c */
void repair_program(struct program *program);

#endif
