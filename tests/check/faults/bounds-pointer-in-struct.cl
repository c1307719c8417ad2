// weir-barriers 1
// rule: A pointer that was kept in memory keeps its bounds.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[32] 0..31

typedef struct {
  global const int *data;
  int *end;
} view;

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  int own[4] = {0};
  view made = {in, own + 4};
  out[gid] = made.end[-1] + made.data[gid + FAULTY]; // bounds: reads global in[32]
}
