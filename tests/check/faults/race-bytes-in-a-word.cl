// weir-barriers 1
// rule: Neighbouring bytes do not race, but a word that holds them does.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int words[4];
  local char *bytes = (local char *)words;
  bytes[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  bytes[lid] = lid + 1;
  out[gid] = FAULTY ? words[lid / 4] : bytes[lid]; // race: reads local words[
}
