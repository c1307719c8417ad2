// weir-barriers 1
// rule: Constant structs and arrays, in the program or in the kernel, can be read field by field.
// global: 6
// local: 6
// buffer: long[6]
// expect: 5000000311 341 5000000231 231 5000000121 151

typedef struct {
  char small;
  int middle[3];
  long large;
} record;

constant record table[2] = {{1, {10, 20, 30}, 5000000000}, {-2, {40, 50, 60}, -7}};

kernel void test(global long *out) {
  constant short own[3] = {300, 200, 100};
  int lid = get_local_id(0);
  constant record *entry = &table[lid % 2];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = entry->small + entry->middle[lid % 3] + entry->large + own[lid / 2];
}
