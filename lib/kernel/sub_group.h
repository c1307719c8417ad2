/* The sub-group functions that other parts of the library build on. */
#ifndef WEIR_SUB_GROUP_H
#define WEIR_SUB_GROUP_H

#include "builtin.h"

/* The largest sub-group size offered. */
enum {
  LARGEST_SUB_GROUP = 32
};

#define LANE __weir_sub_group_local_id()
#define FOR_DOUBLING_STEPS(step)                                                                   \
  UNROLLED for (uint step = 1; step < LARGEST_SUB_GROUP;                                           \
                step *= 2) if (step < __weir_max_sub_group_size())

HELPER uint sub_groups_of(uint items) {
  return (items + __weir_max_sub_group_size() - 1) / __weir_max_sub_group_size();
}

/* A constant when the local size is known, which then makes the sub-group's size one too. */
HELPER bool sub_groups_are_full(void) {
  return group_items() % __weir_max_sub_group_size() == 0;
}

HELPER uint sub_group_items(void) {
  uint most = __weir_max_sub_group_size();
  return sub_groups_are_full() ? most : LESSER(most, group_items() - __weir_sub_group_id() * most);
}

#endif
