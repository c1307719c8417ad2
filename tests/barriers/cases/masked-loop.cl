// weir-barriers 1
// rule: A work-item that has left a loop neither loads nor counts while others go on.
// global: 18
// local: 18
// buffer: int[18] 1073741824 0..16
// buffer: int[18]
// expect: 0..17

kernel void test(global const int *links, global int *out) {
  int hops = -1;
  for (long at = get_local_id(0); at < 18; at = links[at])
    hops++;
  out[get_local_id(0)] = hops;
}
