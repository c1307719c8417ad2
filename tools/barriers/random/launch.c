/* A random kernel's launches. */
#include "generator.h"

enum {
  MAX_RANGE = 640
};

static void choose_sizes(struct program *p, bool is_round) {
  static const unsigned rows[] = {1,  2,  3,  4,  5,  7,  8,  12, 15, 16,  16,  17,  24,
                                  31, 32, 32, 33, 48, 63, 64, 64, 65, 100, 128, 255, 256};
  static const unsigned sides[] = {1, 2, 2, 3, 4, 4, 4, 5, 7, 8, 8, 8, 9, 14, 16, 16, 17, 32};
  static const unsigned round_rows[] = {8, 16, 16, 16, 32, 64};
  unsigned *local = p->local[0];
  bool is_square = chance(p, 25);
  for (unsigned i = 0; i < 3; i++)
    local[i] = p->groups[i] = 1;
  for (unsigned i = 0; i < p->dimensions; i++) {
    local[i] = p->dimensions == 1 ? ONE_OF(p, rows) : ONE_OF(p, sides);
    if (i == 0 && is_round)
      local[i] = ONE_OF(p, round_rows) / (p->dimensions == 1 ? 1 : 2);
    if (i == 1 && is_square)
      local[i] = local[0];
    p->groups[i] = 1 + below(p, i == 0 && local[i] < 9 ? 36 / local[i] : 3) + (i == 0 && is_round);
  }
}

/* A platform may compile the first few sizes apart, and then turn to code for any size. */
static void choose_later_sizes(struct program *p) {
  for (unsigned wanted = chance(p, 50) ? 2 : MAX_LOCAL_SIZES; p->launch_count < wanted;) {
    unsigned *local = p->local[p->launch_count++];
    for (unsigned i = 0; i < 3; i++)
      local[i] = 1 + below(p, p->local[0][i]);
  }
}

void choose_launch(struct program *p, bool is_small) {
  static const enum guard guards[] = {NO_GUARD, GUARD_BEFORE, GUARD_AFTER, GUARD_AFTER};
  const unsigned *local = p->local[0];
  p->launch_count = 1;
  p->dimensions = chance(p, 55) ? 1 : 2 + chance(p, 25);
  bool is_round = chance(p, is_small ? 50 : 15);
  do
    choose_sizes(p, is_round);
  while (group_size(p) > MAX_GROUP || group_size(p) * group_count(p) > MAX_RANGE);
  if (chance(p, 15))
    for (unsigned i = 0; i < p->dimensions; i++)
      p->offset[i] = below(p, 20);
  /* The ids then pass the end of an int or a uint within the range. */
  if (chance(p, 10)) {
    p->offset[0] = chance(p, 50) ? INT32_MAX : UINT32_MAX;
    p->offset[0] -= below(p, local[0] * p->groups[0]);
  }
  bool is_uniform = !p->sub_group_size || chance(p, 60);
  for (unsigned i = 0; !is_uniform && i < p->dimensions; i++)
    p->shortfall[i] = below(p, local[i]);
  if (chance(p, is_small ? 10 : 2))
    choose_later_sizes(p);
  p->requires_size = is_uniform && p->launch_count == 1 && chance(p, 35);
  p->uses_restrict = chance(p, 30);
  p->guard = ONE_OF(p, guards);
}

/* A small offset of a single dimension stays in `gid`, as it does in most real kernels. */
unsigned kept_offset(const struct program *p) {
  return p->dimensions == 1 && p->offset[0] < MAX_RANGE ? p->offset[0] : 0;
}
