// weir-barriers 1
// rule: A helper may get either the start of a private array or a later element, as data decide.
// global: 2
// local: 1
// buffer: uint[2] 5 0
// expect: 70 80

__attribute__((noinline)) uint first_of(const uint *words) {
  return *words;
}

kernel void test(global uint *data) {
  uint words[2];
  words[0] = 70;
  words[1] = 80;
  uint chosen = first_of(data[get_global_id(0)] >= 2 ? words : words + 1);
  barrier(CLK_GLOBAL_MEM_FENCE);
  data[get_global_id(0)] = chosen;
}
