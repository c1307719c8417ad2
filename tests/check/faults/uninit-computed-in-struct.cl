// weir-barriers 1
// rule: A sum that was never cleared is stored inside a struct.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

struct list {
  int count, values[3];
};

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int sum;
  if (!FAULTY)
    sum = 0;
  struct list list;
  list.values[0] = sum + gid; // uninit: reads private sum
  list.count = 1;
  if (gid < 8)
    ((global struct list *)out)[gid] = list; // note: stores
}
