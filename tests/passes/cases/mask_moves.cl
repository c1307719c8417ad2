// A row's mask is widened from 8 bits to 16. No kmov may do that, since LLVM could spill its source
// in its place, and the store would reach into the next group's bytes.
// RUN(CHECK): --local-size=8,16 --axis=x --lanes=32 --copies=2 --compact --verify -S -o -
// CHECK-NOT: kmovb %k{{.}}, %k
// CHECK: kandb [[MASK:%k.]], [[MASK]], %k
// CHECK-NOT: kmovb %k{{.}}, %k
kernel void rows(global uchar *cells, int last) {
  uint at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if ((int)get_local_id(1) <= last)
    cells[at]++;
}
