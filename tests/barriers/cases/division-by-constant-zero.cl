// weir-barriers 1
// rule: A division by a constant zero gives some value, and leaves the code around it alone.
// options: -w
// global: 8
// local: 8
// buffer: int[8]
// expect: 0..7
// buffer: int[8]
// expect: 3*8

kernel void test(global int *masked, global int *later) {
  int id = get_global_id(0);
  masked[id] = ((id / 0) & 0) + id;
  float converted = 1 / 0;
  int4 components = (int4)8 / (int4)0;
  if (converted > id || components.y == id)
    atomic_inc(&later[id]);
  atomic_xchg(&later[id], 3);
}
