// weir-barriers 1
// rule: A group of one work-item may have 20 MB of private data.
// basis: weir
// global: 3
// local: 1
// buffer: int[3]
// expect: 15 21 27
// scalar: int 6

kernel void test(global int *out, int count) {
  int gid = get_global_id(0), words[5000000], sum = 0;
  for (int i = 0; i < count; i++)
    words[999990 * i + gid] = i + gid;
  for (int i = 0; i < count; i++)
    sum += words[999990 * i + gid];
  out[gid] = sum;
}
