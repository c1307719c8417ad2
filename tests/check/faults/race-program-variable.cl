// weir-barriers 1
// rule: Work-items race on a variable of the program.
// options: -cl-std=CL3.0
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

global int marks[32];

kernel void test(global int *out) {
  int gid = get_global_id(0);
  marks[FAULTY ? gid / 2 : gid] = gid + 1; // race: writes global marks[
}
