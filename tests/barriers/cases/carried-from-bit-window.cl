// weir-barriers 1
// rule: A value that is the same wherever a bit of a shifted id is clear crosses a barrier.
// global: 100
// local: 100
// buffer: uint[100]
// expect: 0 0 4 4 0 0 4 4 _*92
// scalar: uint 2

kernel void test(global uint *out, uint first) {
  uint lid = get_local_id(0), shifted = lid + first, distance = 0;
  if ((shifted & 2) == 0)
    distance = shifted + (uint)get_local_size(0) / 50 - lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = distance;
}
