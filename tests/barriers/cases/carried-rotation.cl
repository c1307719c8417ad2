// weir-barriers 1
// rule: Values that change places on each trip round a barrier all read the last trip's values.
// global: 20
// local: 20
// buffer: int[20]
// expect: 7000..7019
// scalar: int 5

kernel void test(global int *out, int trips) {
  int lid = get_local_id(0), a = lid, b = 100 + lid, c = 7;
  for (int i = 0; i < trips; i++) {
    int first = a;
    a = b;
    b = c;
    c = first;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[lid] = a * 1000 + b;
}
