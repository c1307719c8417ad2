// How values cross barriers. tests/barriers has twins that run.
// RUN(CHECK): --local-size=64 --compact --explain -o /dev/null
kernel void keeping(global int *restrict out, global const int *restrict in, int n) {
  int index = 3 * get_global_id(0) + n;
  int loaded = in[index];
  int common = in[0] * n;
  barrier(CLK_GLOBAL_MEM_FENCE);
  // CHECK: region 1, {{.*}} after a barrier
  // CHECK-DAG: carried index: rematerialised
  // CHECK-DAG: carried loaded: saved, 256 bytes per group
  // CHECK-DAG: carried common: uniform
  // CHECK-NOT: load from in
  out[index] = loaded + common;
  barrier(CLK_GLOBAL_MEM_FENCE);
  // A pointer that all advance by the same step keeps its lanes side by side.
  // CHECK: line [[@LINE+2]]: store to out: contiguous
  for (global int *p = out + get_local_id(0), *end = p; n-- > 0; p += 64) {
    *p = index + (p == end);
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}
