#include "facts.h"

#define MEMBER ((int)get_local_linear_id())

/* test_half.c has the arithmetic and the math. */
FACTS(halves_in_vectors_and_in_memory) {
  half4 v = (half4)(HALF(1), 2, -2, 4);
  CHECK(dot(v, v) == 25 && distance(v.xy, v.wz) == 5 && normalize(v).w == 0.8h);
  CHECK(all(cross(v.xyz, v.wzy) == (half3)(0, -10, -10)));
  CHECK(mix(-HALF_MAX, HALF_MAX, HALF(0.5)) == 0 && smoothstep(v.x, v.x + 2, v.y) == 0.5h);
  CHECK(all(select(v, clamp(v, 0.0h, 1.0h), isless(v, (half4)3)) == (half4)(1, 1, 0, 4)));
  CHECK(all(shuffle(v, (ushort2)(USHORT(3), 2)) == (half2)(4, -2)) && isnan(nan(USHORT(1))));
  half2 whole;
  CHECK(all(fract(v.xw / 3, &whole) == (half2)(0x1.554p-2h, 0x1.55p-2h)) && whole.y == 1);
  vstore3(v.wzy, 1, OWN(half));
  CHECK(vload_half(4, OWN(half)) == -2 && vload2(2, OWN(half)).y == 2);
}

FACTS(halves_in_collectives) {
  local half tile[2];
  if (MEMBER < 2)
    OWN(half)[MEMBER] = 3;
  barrier(CLK_GLOBAL_MEM_FENCE);
  event_t copied = async_work_group_copy(tile, OWN(half) - 256 * MEMBER, 1, 0);
  wait_group_events(1, &copied);
  CHECK(tile[0] == 3);
  CHECK(sub_group_scan_inclusive_add(HALF(0.5)) * 2 == get_sub_group_local_id() + 1);
  CHECK(work_group_scan_exclusive_max(HALF(MEMBER)) == (MEMBER ? MEMBER - 1 : -INFINITY));
}
