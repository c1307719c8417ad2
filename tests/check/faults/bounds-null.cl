// weir-barriers 1
// rule: A null pointer is read.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[32] 0..31

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  global const int *maybe = lid == 3 ? 0 : in;
  out[gid] = maybe || FAULTY ? maybe[1] : 0; // bounds: reads address 0x4, outside every object
}
