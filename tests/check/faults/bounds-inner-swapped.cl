// weir-barriers 1
// rule: The indices of a table that is not square are swapped.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

constant int weights[4][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}};

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int row = gid % 4, column = gid / 4 % 3;
  out[gid] = FAULTY ? weights[column][row] : weights[row][column]; // bounds: inner array of 3
}
