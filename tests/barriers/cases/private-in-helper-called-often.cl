// weir-barriers 1
// rule: A function's private array takes its room once, however often the function is called.
// global: 256
// local: 256
// buffer: int[256]
// expect: 15*256
// scalar: int 3

int pick(int at, int value) {
  int table[250000];
  table[at] = value;
  table[at + 1] = 0;
  return table[get_global_offset(0) + 3];
}

kernel void test(global int *out, int at) {
  int sum = pick(at, 1) + pick(at, 2) + pick(at, 3);
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_global_id(0)] = sum + pick(at, 4) + pick(at, 5);
}
