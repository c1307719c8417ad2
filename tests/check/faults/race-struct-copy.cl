// weir-barriers 1
// rule: A struct is copied while its owner writes a field.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

typedef struct {
  int first, rest[3];
} record;

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local record records[16];
  records[lid] = (record){lid, {0}};
  barrier(CLK_LOCAL_MEM_FENCE);
  records[lid].rest[1] = gid + 1;
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  record copy = records[15 - lid]; // race: reads local records[
  out[gid] = copy.first;
}
