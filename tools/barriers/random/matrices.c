/* Idioms over whole arrays and matrices. Each has buffers of its own, which end with the last
 * element that it uses, so that an inactive lane's access would reach the guard page. */
#include "generator.h"

#include <stddef.h>

enum {
  /* A case lists each cell that may change. */
  MAX_WRITTEN_CELLS = 6000,
  MAX_SPANNED_CELLS = 40000
};

struct matrix {
  struct object *buffer;
  struct expression *pitch;
  bool is_column_major;
};

static struct type element_type(struct generator *g) {
  static const struct type types[] = {{UINT, 1},  {UINT, 1},  {UINT, 1},  {UINT, 1},  {FLOAT, 1},
                                      {FLOAT, 1}, {FLOAT, 1}, {FLOAT, 1}, {UCHAR, 1}, {USHORT, 1},
                                      {ULONG, 1}, {UINT, 2},  {FLOAT, 4}};
  return ONE_OF(g->program, types);
}

static struct expression *counter_start(struct generator *g, int64_t value) {
  return literal(g->program, scalar(index_base(g)), value);
}

/* Rows are dense, a little padded, or a power of two apart. */
static unsigned any_pitch(struct program *p, unsigned length, unsigned most) {
  unsigned pitch = chance(p, 65) ? length : length + 1 + below(p, 4);
  if (chance(p, 20))
    pitch = 16U << below(p, 7);
  return pitch < length || pitch > most ? length : pitch;
}

static struct matrix new_matrix(struct generator *g, struct type type, unsigned rows,
                                unsigned columns, bool is_column_major, bool is_read_only) {
  unsigned lines = is_column_major ? columns : rows;
  unsigned length = is_column_major ? rows : columns;
  unsigned cells = is_read_only ? MAX_SPANNED_CELLS : MAX_WRITTEN_CELLS;
  unsigned pitch = any_pitch(g->program, length, cells / lines / type.cells);
  struct object *buffer =
      new_buffer(g, "matrix", type, ((lines - 1) * pitch) + length, is_read_only);
  return (struct matrix){buffer, literal_or_argument(g, "pitch", pitch), is_column_major};
}

static struct expression *element(struct program *p, struct matrix matrix, struct expression *row,
                                  struct expression *column) {
  struct expression *line = matrix.is_column_major ? column : row;
  struct expression *start = binary(p, MULTIPLY, line, matrix.pitch);
  return place(p, matrix.buffer, binary(p, ADD, start, matrix.is_column_major ? row : column));
}

/* The same matrix, now and then through another argument. */
static struct matrix maybe_aliased(struct generator *g, struct matrix matrix, unsigned percent) {
  if (chance(g->program, percent))
    matrix.buffer = new_alias(g, matrix.buffer);
  return matrix;
}

/* The product, unless C would promote it to an int that can overflow. */
static struct expression *weighted(struct program *p, struct expression *value,
                                   struct expression *weight) {
  return binary(p, value->type.base == USHORT ? XOR : MULTIPLY, value, weight);
}

struct walk {
  struct type type;
  unsigned rows, length;
  struct matrix matrix;
  struct statement *loop;
  struct expression *column;
};

/* Most walks take the whole row from its start. Others stride, go back or stop on their own. */
static void start_walk(struct generator *g, struct walk *walk) {
  struct program *p = g->program;
  struct expression *length = walk->matrix.pitch;
  uint64_t pitch = length->object ? length->object->value : length->value;
  if (pitch != walk->length || chance(p, 30))
    length = literal_or_argument(g, "length", walk->length);
  struct expression *end = length;
  if (chance(p, 15)) {
    struct expression *own = chance(p, 50) ? g->gid : place(p, g->inputs.members[0], g->gid);
    end = with_number(p, REMAINDER, own, walk->length + 1);
  }
  struct expression *stride = literal(p, scalar(INT), chance(p, 12) ? 2 + below(p, 2) : 1);
  walk->loop = counting_loop(g, counter_start(g, chance(p, 15)), end, stride);
  walk->column = walk->loop->place;
  if (chance(p, 10))
    walk->column = binary(p, SUBTRACT, with_number(p, SUBTRACT, length, 1), walk->column);
  maybe_unroll(g, walk->loop, 20);
}

static struct expression *walk_term(struct generator *g, const struct walk *walk,
                                    struct matrix matrix) {
  struct program *p = g->program;
  struct expression *term = element(p, matrix, g->gid, walk->column);
  if (chance(p, 45))
    return term;
  if (chance(p, 25))
    return weighted(p, term, term);
  return weighted(p, term,
                  place(p, new_buffer(g, "weights", walk->type, walk->length, true), walk->column));
}

/* out[row] += ..., where `out` may be the matrix itself, so that the sum is one of its terms. */
static struct statement *sum_in_memory(struct generator *g, const struct walk *walk) {
  struct program *p = g->program;
  struct expression *sum = NULL;
  if (walk->matrix.buffer->is_read_only) {
    sum = place(p, new_buffer(g, "sums", walk->type, walk->rows, false), g->gid);
  } else {
    struct expression *column = literal(p, scalar(INT), below(p, walk->length));
    sum = element(p, maybe_aliased(g, walk->matrix, 85), g->gid, column);
  }
  walk->loop->body = assignment(g, sum, binary(p, ADD, sum, walk_term(g, walk, walk->matrix)));
  return chain(chance(p, 35) ? assignment(g, sum, literal(p, sum->type, 0)) : NULL, walk->loop);
}

/* Each element gains its neighbour, an element of the first row, or a term of its own. */
static struct statement *update_in_place(struct generator *g, const struct walk *walk) {
  struct program *p = g->program;
  struct matrix source = maybe_aliased(g, walk->matrix, 35);
  struct expression *to = element(p, walk->matrix, g->gid, walk->column);
  struct statement *result = walk->loop;
  struct expression *term = NULL;
  if (chance(p, 35)) {
    walk->loop->value = literal(p, walk->loop->value->type, 1);
    bool goes_back = walk->column != walk->loop->place;
    term = element(p, source, g->gid, with_number(p, goes_back ? ADD : SUBTRACT, walk->column, 1));
  } else if (chance(p, 35)) {
    term = element(p, source, literal(p, scalar(INT), 0), walk->column);
    result = guarded(g, with_number(p, GREATER, g->gid, 0), result);
  } else if (chance(p, 40)) {
    source = new_matrix(g, walk->type, walk->rows, walk->length, chance(p, 25), true);
  }
  if (!term)
    term = walk_term(g, walk, source);
  walk->loop->body = assignment(g, to, binary(p, chance(p, 70) ? ADD : SUBTRACT, to, term));
  return result;
}

static struct statement *sum_in_register(struct generator *g, const struct walk *walk) {
  struct program *p = g->program;
  struct expression *sum = new_variable(g, "sum", walk->type);
  struct expression *term = walk_term(g, walk, walk->matrix);
  walk->loop->body = assignment(g, sum, binary(p, chance(p, 85) ? ADD : MAXIMUM, sum, term));
  if (!walk->matrix.buffer->is_read_only)
    chain(walk->loop->body, assignment(g, element(p, walk->matrix, g->gid, walk->column), sum));
  return chain(walk->loop, observe(g, sum));
}

/* Each work-item walks along its own row. */
struct statement *row_walk(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  bool is_guarded = g->n->object->value > 0 && chance(p, 35);
  bool is_read_only = chance(p, 55);
  struct walk walk = {.type = element_type(g),
                      .rows = is_guarded ? (unsigned)g->n->object->value : g->alike->count};
  unsigned most = (is_read_only ? MAX_SPANNED_CELLS : MAX_WRITTEN_CELLS) / walk.type.cells;
  walk.length = 2 + below(p, chance(p, 70) ? 20 : 70);
  if (walk.rows * walk.length > most)
    walk.length = most / walk.rows;
  walk.matrix = new_matrix(g, walk.type, walk.rows, walk.length, chance(p, 12), is_read_only);
  start_walk(g, &walk);
  struct statement *list = NULL;
  if (chance(p, is_read_only ? 40 : 25))
    list = sum_in_memory(g, &walk);
  else
    list = is_read_only || chance(p, 25) ? sum_in_register(g, &walk) : update_in_place(g, &walk);
  struct scope inner = inside(scope, walk.loop, false, false);
  if (chance(p, 10))
    chain(walk.loop->body, any_statements(g, &inner, 1));
  else if (chance(p, 8))
    chain(walk.loop->body, guarded(g, varying_test(g, &inner), statement(p, BREAK)));
  return is_guarded ? guarded(g, binary(p, LESS, g->gid, g->n), list) : list;
}

/* The range as an image, whose width and height may end inside a group. */
struct plane {
  struct type type;
  unsigned width, height;
  struct expression *x, *y;
};

static struct expression *coordinate(struct program *p, struct type type, unsigned dimension) {
  struct expression *id = query(p, GLOBAL_ID, dimension);
  if (p->offset[dimension])
    id = binary(p, SUBTRACT, id, query(p, GLOBAL_OFFSET, dimension));
  return convert(p, type, id);
}

static struct statement *define_plane(struct generator *g, struct plane *plane) {
  struct program *p = g->program;
  struct type type = scalar(index_base(g));
  struct expression *x = coordinate(p, type, 0);
  struct expression *y = coordinate(p, type, 1);
  plane->width = global_size(p, 0, 0);
  plane->height = global_size(p, 0, 1) * global_size(p, 0, 2);
  if (p->dimensions == 1) {
    plane->width = 1 + below(p, 20);
    plane->height = (global_size(p, 0, 0) + plane->width - 1) / plane->width;
    struct expression *width = literal_or_argument(g, "columns", plane->width);
    y = binary(p, DIVIDE, x, width);
    x = binary(p, REMAINDER, x, width);
  } else if (p->dimensions == 3) {
    y = binary(p, ADD, binary(p, MULTIPLY, coordinate(p, type, 2), query(p, GLOBAL_SIZE, 1)), y);
  }
  plane->type = element_type(g);
  plane->x = new_variable(g, "x", type);
  plane->y = new_variable(g, "y", type);
  return chain(assignment(g, plane->x, x), assignment(g, plane->y, y));
}

/* Makes the image a little smaller than the range, and returns the test for being inside it. */
static struct expression *crop(struct generator *g, struct plane *plane) {
  struct program *p = g->program;
  plane->width -= below(p, (plane->width + 2) / 3);
  plane->height -= below(p, (plane->height + 2) / 3);
  struct expression *width = literal_or_argument(g, "width", plane->width);
  struct expression *height = literal_or_argument(g, "height", plane->height);
  return binary(p, BOTH, binary(p, LESS, plane->x, width), binary(p, LESS, plane->y, height));
}

static struct matrix new_image(struct generator *g, const struct plane *plane, bool is_read_only) {
  return new_matrix(g, plane->type, plane->height, plane->width, chance(g->program, 40),
                    is_read_only);
}

static struct expression *clamped_neighbour(struct program *p, struct expression *coordinate,
                                            unsigned size) {
  struct expression *signed_coordinate = convert(p, scalar(INT), coordinate);
  if (chance(p, 35))
    return coordinate;
  if (chance(p, 50))
    return with_number(p, MAXIMUM, with_number(p, SUBTRACT, signed_coordinate, 1), 0);
  return with_number(p, MINIMUM, with_number(p, ADD, signed_coordinate, 1), size - 1);
}

static struct statement *stencil(struct generator *g, const struct plane *plane,
                                 struct expression *sum) {
  struct program *p = g->program;
  struct matrix image = new_image(g, plane, true);
  struct expression *value = element(p, image, plane->y, plane->x);
  for (unsigned i = below(p, 4); i > 0; i--) {
    struct expression *x = clamped_neighbour(p, plane->x, plane->width);
    struct expression *y = clamped_neighbour(p, plane->y, plane->height);
    value = binary(p, ADD, value, element(p, image, y, x));
  }
  return assignment(g, sum, binary(p, ADD, sum, value));
}

static struct statement *matrix_product(struct generator *g, const struct plane *plane,
                                        struct expression *sum) {
  struct program *p = g->program;
  unsigned depth = 1 + below(p, 20);
  struct matrix left = new_matrix(g, plane->type, plane->height, depth, chance(p, 35), true);
  struct matrix right = new_matrix(g, plane->type, depth, plane->width, chance(p, 35), true);
  struct expression *end = literal_or_argument(g, "depth", depth);
  struct statement *loop = counting_loop(g, counter_start(g, 0), end, NULL);
  struct expression *product = weighted(p, element(p, left, plane->y, loop->place),
                                        element(p, right, loop->place, plane->x));
  loop->body = assignment(g, sum, binary(p, ADD, sum, product));
  maybe_unroll(g, loop, 20);
  return loop;
}

/* The work-items trade `value` through a tile that they write by rows and read by columns. */
static struct statement *transposition(struct generator *g, struct expression *value) {
  struct program *p = g->program;
  struct object *tile = new_object(g, "tile", LOCAL, value->type, group_size(p));
  struct type type = scalar(index_base(g));
  struct expression *column = convert(p, type, query(p, LOCAL_ID, 0));
  struct expression *across =
      binary(p, ADD, binary(p, MULTIPLY, column, query(p, LOCAL_SIZE, 1)), query(p, LOCAL_ID, 1));
  struct statement *list = chain(close_labels(g, false), barrier(g, FENCE_LOCAL));
  chain(list, assignment(g, place(p, tile, g->lid), value));
  chain(list, barrier(g, FENCE_LOCAL));
  return chain(list, assignment(g, value, place(p, tile, across)));
}

static struct statement *only_if(struct generator *g, struct expression *test,
                                 struct statement *body) {
  return test ? guarded(g, test, body) : body;
}

/* Each work-item computes one pixel. Each image's memory runs along x or along y. */
struct statement *plane_sweep(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct plane plane;
  struct statement *list = define_plane(g, &plane);
  struct expression *is_inside = chance(p, 55) ? crop(g, &plane) : NULL;
  struct expression *pixel = element(p, new_image(g, &plane, false), plane.y, plane.x);
  struct expression *sum = chance(p, 30) ? pixel : new_variable(g, "sum", plane.type);
  struct statement *work = chance(p, 60) ? stencil(g, &plane, sum) : matrix_product(g, &plane, sum);
  if (sum == pixel)
    return chain(list, only_if(g, is_inside, work));
  struct statement *store = assignment(g, pixel, sum);
  if (!scope->is_convergent || chance(p, 50))
    return chain(list, only_if(g, is_inside, chain(work, store)));
  chain(list, only_if(g, is_inside, work));
  chain(list, transposition(g, sum));
  return chain(list, only_if(g, is_inside, store));
}

/* A grid-stride loop, or a chunk for each work-item, over arrays that may be one buffer. */
struct statement *array_sweep(struct generator *g, const struct scope *scope) {
  struct program *p = g->program;
  struct type type = element_type(g);
  unsigned chunk = 1 + below(p, type.cells > 1 ? 2 : 6);
  unsigned count = (chunk * g->alike->count) - below(p, g->alike->count);
  struct object *to = new_buffer(g, "target", type, count, false);
  struct object *from =
      chance(p, 40) ? new_alias(g, to) : new_buffer(g, "source", type, count, true);
  struct expression *end = literal_or_argument(g, "count", count);
  struct statement *loop = NULL;
  if (chance(p, 70)) {
    loop = counting_loop(g, g->gid, end, g->total);
  } else {
    struct expression *size = literal_or_argument(g, "chunk", chunk);
    struct expression *start = binary(p, MULTIPLY, g->gid, size);
    loop = counting_loop(g, start, binary(p, MINIMUM, binary(p, ADD, start, size), end), NULL);
  }
  maybe_unroll(g, loop, 20);
  struct expression *sum = new_variable(g, "sum", type);
  struct expression *value = binary(p, ADD, place(p, from, loop->place), small_uniform(g, scope));
  loop->body = assignment(g, place(p, to, loop->place), value);
  if (chance(p, 50))
    return loop;
  chain(loop->body, assignment(g, sum, binary(p, ADD, sum, place(p, from, loop->place))));
  return chain(loop, observe(g, sum));
}
