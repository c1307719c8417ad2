// weir-barriers 1
// rule: A struct may be copied with holes, but an unwritten field may not be read.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

typedef struct {
  char small;
  long large;
} record;

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local record records[16];
  records[lid].small = lid;
  record copy = records[lid];
  out[gid] = FAULTY ? records[lid].large : copy.small; // uninit: reads local records[
}
