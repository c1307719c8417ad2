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

FACTS(work_group_products_and_bitwise_folds) {
  CHECK(work_group_scan_exclusive_mul(DOUBLE(2)) == 1UL << MEMBER);
  CHECK(work_group_scan_inclusive_xor(ULONG(1) << MEMBER) == (2UL << MEMBER) - 1);
  CHECK(work_group_scan_exclusive_logical_and(INT(1 - MEMBER) * 6) == (MEMBER < 2));
}

/* Those whose lane is no multiple of 3 take part. */
FACTS(folds_among_some_of_a_sub_group) {
  int below = 0, total = 0, in_cluster = 0;
  for (int lane = 0; lane < LANES; lane++) {
    int own = lane % 3 ? lane : 0;
    below += lane < LANE ? own : 0;
    total += own;
    in_cluster |= lane / 4 == LANE / 4 ? own : 0;
  }
  if (LANE % 3) {
    CHECK(sub_group_elect() == (LANE == 1));
    CHECK(sub_group_non_uniform_all_equal(FLOAT(LANE % 3 > 0)) && !sub_group_non_uniform_any(!LANE));
    CHECK(sub_group_non_uniform_scan_exclusive_add(LONG(LANE)) == below);
    CHECK(sub_group_non_uniform_reduce_add(FLOAT(LANE)) == total);
    CHECK(sub_group_clustered_reduce_or(UCHAR(LANE), 4) == in_cluster);
  } else {
    CHECK(sub_group_non_uniform_scan_inclusive_logical_xor(INT(2)) == (LANE % 6 == 0));
  }
}

FACTS(intel_shuffles_and_blocks) {
  int most = get_max_sub_group_size();
  int2 next = intel_sub_group_shuffle_down((int2)INT(LANE), (int2)(most + LANE), 3);
  short previous = intel_sub_group_shuffle_up(SHORT(LANE - most), SHORT(LANE), 1);
  global ushort *block = OWN(ushort) - 256 * LANE;
  CHECK(intel_sub_group_shuffle_xor(HALF(LANE), 0) == LANE);
  if (LANES < most)
    return;
  CHECK(next.y == LANE + 3 && previous == LANE - 1);
  intel_sub_group_block_write_us2(block, (ushort2)(LANE, most + LANE));
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  CHECK(block[2 * LANE] == 2 * LANE);
  CHECK(intel_sub_group_block_read((global uint *)block) == 0x20002 * LANE + 0x10000);
}
