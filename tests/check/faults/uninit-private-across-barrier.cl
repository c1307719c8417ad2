// weir-barriers 1
// rule: A variable stays unwritten across a barrier.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  int kept[2];
  kept[0] = gid;
  if (lid || !FAULTY)
    kept[1] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = kept[(lid + 1) % 2]; // uninit: work-item 0 of group 0 reads private kept[1]
}
