// weir-barriers 1
// rule: A race through a local argument is found in the function where it happens.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// scratch: int[16]

__attribute__((noinline)) void shift(local int *slots, int lid) {
  int next = slots[(lid + 1) % 16];
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  slots[lid] = next; // race: writes local ring[
}

kernel void test(global int *out, local int *ring) {
  int lid = get_local_id(0), gid = get_global_id(0);
  ring[lid] = gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  shift(ring, lid);
}
