// weir-barriers 1
// rule: A barrier may stand in a function that is called from several places, and through another.
// global: 11
// local: 11
// buffer: int[11]
// expect: 102..910:101 1000 1

int next_of(local int *ring, int value) {
  int lid = get_local_id(0);
  ring[lid] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  value = ring[(lid + 1) % get_local_size(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  return value;
}

int second_next_of(local int *ring, int value) {
  return next_of(ring, next_of(ring, value));
}

kernel void test(global int *out) {
  local int ring[11];
  int lid = get_local_id(0), first = next_of(ring, lid);
  out[lid] = 100 * first + second_next_of(ring, lid);
}
