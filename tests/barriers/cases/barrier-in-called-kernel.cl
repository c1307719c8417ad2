// weir-barriers 1
// rule: A kernel may call another kernel that holds a barrier.
// global: 11
// local: 11
// buffer: int[11] 0..10
// expect: 3..10 0 1 2
// scratch: int[11]
// scalar: int 3

kernel void rotate_once(global int *data, local int *ring) {
  int lid = get_local_id(0);
  ring[lid] = data[lid];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[lid] = ring[(lid + 1) % get_local_size(0)];
}

kernel void test(global int *data, local int *ring, int trips) {
  for (int i = 0; i < trips; i++) {
    rotate_once(data, ring);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}
