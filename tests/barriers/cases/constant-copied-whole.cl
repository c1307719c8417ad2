// weir-barriers 1
// rule: A constant struct keeps its value when it is copied whole, and the copy may change.
// global: 6
// local: 6
// buffer: long[6]
// expect: 5000000011 42 5000000033 34 5000000025 56

typedef struct {
  char small;
  int middle[3];
  long large;
} record;

constant record table[2] = {{1, {10, 20, 30}, 5000000000}, {-2, {40, 50, 60}, -7}};

kernel void test(global long *out) {
  int lid = get_local_id(0);
  record copy = table[lid % 2];
  copy.middle[lid % 3] += lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = copy.small + copy.middle[lid % 3] + copy.large;
}
