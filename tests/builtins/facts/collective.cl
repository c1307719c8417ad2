#include "facts.h"

#define LANE ((int)get_sub_group_local_id())
#define LANES ((int)get_sub_group_size())
#define MEMBER ((int)get_local_linear_id())
#define MEMBERS ((int)(get_local_size(0) * get_local_size(1)))
#define SUM_BELOW(n) ((n) * ((n) - 1) / 2)

FACTS(sub_groups_are_runs_of_the_group) {
  int most = get_max_sub_group_size();
  CHECK(get_sub_group_id() == MEMBER / most && LANE == MEMBER % most);
  CHECK(LANES == min(most, MEMBERS - (MEMBER - LANE)));
  CHECK(get_num_sub_groups() == (MEMBERS + most - 1) / most);
}

FACTS(sub_group_folds) {
  CHECK(sub_group_reduce_add(INT(LANE)) == SUM_BELOW(LANES));
  CHECK(sub_group_reduce_max(DOUBLE(LANE - 100)) == LANES - 101);
  CHECK(sub_group_scan_inclusive_add(SHORT(LANE)) == SUM_BELOW(LANE + 1));
  CHECK(sub_group_scan_exclusive_min(CHAR(-LANE)) == (LANE ? 1 - LANE : CHAR_MAX));
  CHECK(sub_group_scan_exclusive_max(FLOAT(LANE)) == (LANE ? LANE - 1 : -INFINITY));
}

FACTS(sub_group_shuffles) {
  CHECK(sub_group_shuffle(LONG(LANE) << 40, LANES - 1 - LANE) == (LANES - 1L - LANE) << 40);
  CHECK(all(sub_group_broadcast((uchar3)(LANE, 1, 2), LANES - 1) == (uchar3)(LANES - 1, 1, 2)));
  float below = sub_group_shuffle_up(FLOAT(LANE), 2);
  CHECK(LANE < 2 || below == LANE - 2);
  int rotated = sub_group_clustered_rotate(INT(LANE), 1, 4);
  CHECK((LANE | 3) >= LANES || rotated == LANE / 4 * 4 + (LANE + 1) % 4);
}

FACTS(sub_group_votes) {
  CHECK(sub_group_any(LANE == LANES - 1));
  CHECK(!sub_group_all(LANE != 0));
  uint4 odd = sub_group_ballot(LANE % 2);
  CHECK(sub_group_ballot_bit_count(odd) == LANES / 2);
  CHECK(sub_group_ballot_exclusive_scan(odd) == LANE / 2);
  CHECK(sub_group_inverse_ballot(odd) == LANE % 2);
  CHECK(sub_group_ballot_find_msb((uint4)(UINT_MAX)) == get_max_sub_group_size() - 1);
}

FACTS(masks_span_the_maximum_size_of_a_sub_group) {
  uint possible = (1UL << get_max_sub_group_size()) - 1;
  CHECK(get_sub_group_ge_mask().x == (possible >> LANE << LANE));
  CHECK(get_sub_group_gt_mask().x == (get_sub_group_ge_mask().x & ~(1u << LANE)));
}

FACTS(each_arm_of_a_branch_votes_alone) {
  if (LANE >= 2)
    CHECK(sub_group_broadcast_first(INT(LANE)) == 2);
  else
    CHECK(sub_group_ballot(1).x == 3);
}

FACTS(a_sub_group_meets_again_after_a_barrier_that_never_runs) {
  int trip = 0;
  do
    if (zeros[trip])
      barrier(CLK_LOCAL_MEM_FENCE);
  while (trip++ < LANE);
  CHECK(sub_group_ballot_bit_count(sub_group_ballot(1)) == LANES);
}

FACTS(work_group_folds) {
  CHECK(work_group_reduce_add(LONG(MEMBER)) == SUM_BELOW(MEMBERS));
  CHECK(work_group_scan_inclusive_add(FLOAT(MEMBER)) == SUM_BELOW(MEMBER + 1));
  CHECK(work_group_scan_exclusive_add(UINT(MEMBER)) == SUM_BELOW(MEMBER));
  CHECK(work_group_scan_exclusive_max(INT(MEMBER)) == (MEMBER ? MEMBER - 1 : INT_MIN));
}

FACTS(work_group_votes_and_broadcasts) {
  CHECK(work_group_any(MEMBER == MEMBERS - 1));
  CHECK(!work_group_all(MEMBER - 1));
  for (int x = 0; x < 2; x++)
    CHECK(work_group_broadcast(DOUBLE(MEMBER), x, 0) == x);
}
