// weir-barriers 1
// rule: A constant struct keeps its value when a function returns it.
// global: 6
// local: 6
// buffer: long[6]
// expect: 5000000011 41 5000000031 31 5000000021 51

typedef struct {
  char small;
  int middle[3];
  long large;
} record;

constant record table[2] = {{1, {10, 20, 30}, 5000000000}, {-2, {40, 50, 60}, -7}};

__attribute__((noinline)) record pick(int which) {
  if (which)
    return table[1];
  return table[0];
}

kernel void test(global long *out) {
  int lid = get_local_id(0);
  record picked = pick(lid % 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = picked.small + picked.middle[lid % 3] + picked.large;
}
