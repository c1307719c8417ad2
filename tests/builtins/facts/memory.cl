#include "facts.h"

FACTS(three_components_are_packed) {
  vstore3((short3)(1, 2, SHORT(3)), 1, OWN(short) + 1);
  CHECK(all(vload8(0, OWN(short)) == (short8)(0, 0, 0, 0, 1, 2, 3, 0)));
  int own[5] = {0, 1, INT(2), 3, 4};
  CHECK(all(vload2(1, own + 1) == (int2)(3, 4)));
}

FACTS(three_aligned_halves_take_the_room_of_four) {
  vstorea_half3((float3)(1, 2, FLOAT(3)), 1, OWN(half));
  CHECK(all(vload_half8(0, OWN(half)) == (float8)(0, 0, 0, 0, 1, 2, 3, 0)));
  CHECK(all(vloada_half3(1, OWN(half)) == (float3)(1, 2, 3)));
}

FACTS(results_go_to_each_address_space) {
  local float3 wholes[256];
  float3 x = (float3)(FLOAT(1.5f), FLOAT(-0.25f), ITEM);
  CHECK(all(fract(x, &wholes[get_local_linear_id()]) == (float3)(0.5f, 0.75f, 0)));
  CHECK(all(wholes[get_local_linear_id()] == (float3)(1, -1, ITEM)));
  CHECK(all(frexp((double2)(DOUBLE(8), DOUBLE(0x1p-1074)), OWN(int2)) == 0.5));
  CHECK(all(*OWN(int2) == (int2)(4, -1073)));
}

FACTS(async_copies) {
  local int tile[100];
  global int *source = (global int *)(scratch + 64 * (ITEM - get_local_linear_id()));
  if (get_local_linear_id() == 0)
    for (int i = 0; i < 128; i++)
      source[i] = i;
  barrier(CLK_GLOBAL_MEM_FENCE);
  event_t copied = async_work_group_strided_copy(tile, source, 40, 3, 0);
  copied = async_work_group_copy(tile + 40, source, 60, copied);
  wait_group_events(1, &copied);
  CHECK(tile[ITEM % 40] == ITEM % 40 * 3 && tile[99] == 59);
  barrier(CLK_GLOBAL_MEM_FENCE);
  copied = async_work_group_strided_copy(source, tile + 1, 2, 5, 0);
  wait_group_events(1, &copied);
  CHECK(source[0] == 3 && source[1] == 1 && source[5] == 6 && source[10] == 10);
}

FACTS(generic_pointers_know_their_space) {
  local int shared[2];
  int own[2] = {0, 0};
  int *pointers[3] = {OWN(int), shared, own};
  int kind = ITEM % 3;
  int *p = pointers[kind] + INT(1);
  CHECK(to_global(p) == (kind == 0 ? OWN(int) + 1 : NULL));
  CHECK(to_local(p) == (kind == 1 ? shared + 1 : NULL));
  CHECK(to_private(p) == (kind == 2 ? own + 1 : NULL));
  CHECK(kind == 2 || get_fence(p) == (kind == 1 ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE));
}

FACTS(work_items_share_a_vector_by_components) {
  local int4 near[32];
  int me = get_local_linear_id();
  global int4 *far = (global int4 *)(scratch + 64 * (ITEM - me));
  int4 *either = INT(1) ? near + 16 : (int4 *)far;
  near[me / 4][me % 4] = me;
  far[me / 4][me % 4] += me + 1;
  if (me % 4 == 0)
    either[me / 4].even = (int2)(me, me + 2);
  if (me % 4 == 1)
    either[me / 4].hi.y = me + 2, either[me / 4].y = me;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  CHECK(((local int *)near)[me] == me && far[me / 4][me % 4] == me + 1);
  CHECK(me >= 2 && me + 1 == get_local_size(0) * get_local_size(1) || either[me / 4][me % 4] == me);
}

typedef struct {
  float8 position, velocity;
} particle;

FACTS(vectors_need_only_the_alignment_of_a_component) {
  float own[24];
  for (int i = 0; i < 24; i++)
    own[i] = OWN(float)[i] = i;
  int odd = INT(1) + ITEM % 2 * 2;
  *(float4 *)(own + 16 + odd) = *(float4 *)(own + odd) * 2;
  CHECK(own[19 + odd] == 2 * (odd + 3));
  if (get_local_linear_id() == 0) {
    global float *first = OWN(float) + odd;
    *(global float16 *)(first + 32) = *(global float16 *)first + 1;
    *(global particle *)(first + 64) = *(global particle *)(first + 32);
    CHECK(first[79] == odd + 16);
  }
}
